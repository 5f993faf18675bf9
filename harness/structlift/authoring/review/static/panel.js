// The side that is edited: a tab's rows, with a cursor on one.

import { byId, coded, counted, element, segments, setGrouped } from "./dom.js";
import { links } from "./links.js";
import { outline } from "./outline.js";
import { isKept } from "./parts.js";
import { questions } from "./questions.js";

export const TABS = [outline, links, questions];
const FILTERS = { all: () => true, disputed: (row) => row.isDisputed, kept: isKept };
const FILTER_LABELS = { all: "All", disputed: "Disputed", kept: "Kept" };

export class Panel {
  filter = "all";
  #every = [];
  #rows = [];
  #at = 0;
  #left = new Map();
  #elements = new WeakMap();
  // Each tab keeps its list, so that switching tabs builds nothing twice.
  #lists = new Map(TABS.map((tab) => [tab, element("div.list", { role: "listbox", ariaLabel: tab.label })]));
  #current = null;
  #seen;

  constructor(session, reader, onTab) {
    Object.assign(this, { session, reader, onTab });
    this.#seen = new Set(JSON.parse(sessionStorage.getItem(session.file)));
    byId("lists").replaceChildren(...this.#lists.values());
  }

  /** How many disputed places were never selected in this browser tab. */
  get unseen() {
    return this.#unseen(outline).length + this.#unseen(links).length;
  }

  get cursor() {
    return { tab: this.tab, at: this.#at, filter: this.filter };
  }

  /** What a key acts on. */
  get context() {
    const { session, reader } = this;
    const select = (item) => this.#select(this.#rows.findIndex((row) => row.item === item), false);
    return { session, reader, rows: this.#every, row: this.#rows[this.#at], select, move: (by) => this.move(by) };
  }

  /** A tab first opens at its first dispute. */
  open({ tab, at = this.#left.get(tab), filter = this.filter }) {
    Object.assign(this, { tab, filter });
    for (const [each, list] of this.#lists) list.id = each === tab ? "rows" : "";
    this.refresh();
    this.#select(at ?? Math.max(this.#rows.findIndex(FILTERS.disputed), 0), true, "center");
    this.onTab();
  }

  move(by) {
    this.#select(Math.max(0, Math.min(this.#at + by, this.#rows.length - 1)));
  }

  nextDispute(by) {
    const count = this.#rows.length;
    const ahead = this.#rows.map((_, step) => (this.#at + by * (step + 1) + count) % count);
    this.#select(ahead.find((at) => this.#rows[at].isDisputed) ?? -1, true, "center");
  }

  setFilter(filter) {
    const line = this.#rows[this.#at]?.line;
    this.filter = filter;
    this.refresh();
    if (this.tab !== questions) this.#select(Math.max(this.#rows.findIndex((row) => row.line >= line), 0));
  }

  nextFilter() {
    const names = Object.keys(FILTERS);
    this.setFilter(names[(names.indexOf(this.filter) + 1) % names.length]);
  }

  /** The document's cursor moved. Among links it must be free to step past other tables to a caption. */
  follow(line, isClick) {
    const isObject = isClick && ["table", "figure"].includes(this.session.lines[line].kind);
    if (this.tab !== outline && !(this.tab === links && isObject)) return;
    this.#select(this.#rows.findIndex((row) => row.line === line), false);
  }

  refresh() {
    const { session, tab } = this;
    this.#every = tab.rows(session);
    this.#rows = tab === questions ? this.#every : this.#every.filter(FILTERS[this.filter]);
    const empty = element("p.empty", {}, coded(this.#every.length ? "Nothing here under this filter." : tab.empty));
    setGrouped(byId("rows"), this.#rows.length ? this.#rows.map((row) => this.#element(row)) : [empty]);
    byId("tabs").replaceChildren(...TABS.map((each) => this.#tabButton(each)));
    segments(byId("filters"), tab === questions ? {} : FILTER_LABELS, this.filter, (name) => this.setFilter(name));
    byId("lead").replaceChildren(...(tab === questions ? this.#questionsLead() : this.#structureLead()));
    this.reader.mark(new Map(tab.marks(session).filter(([line]) => line !== null)));
    this.#at = Math.max(Math.min(this.#at, this.#rows.length - 1), 0);
    this.#showCurrent();
  }

  #select(at, movesReader = true, block = "nearest") {
    const row = this.#rows[at];
    if (!row) return;
    this.#left.set(this.tab, (this.#at = at));
    if (row.isDisputed && this.tab !== questions) this.#see(row);
    this.#showCurrent();
    this.#element(row).scrollIntoView({ block });
    if (movesReader) this.reader.show(row.line, row.item.page);
  }

  #showCurrent() {
    const { session, tab } = this;
    const row = this.#rows[this.#at];
    this.#current?.setAttribute("aria-selected", "false");
    this.#current = row && this.#element(row);
    this.#current?.setAttribute("aria-selected", "true");
    byId("detail").replaceChildren(row ? tab.detail(session, row) : "");
    this.reader.relate(row ? tab.related(row) : []);
  }

  #see(row) {
    this.#seen.add(`${this.tab.name} ${row.line}`);
    sessionStorage.setItem(this.session.file, JSON.stringify([...this.#seen]));
    this.#element(row).classList.add("seen");
    byId("lead").firstChild.replaceWith(this.#progress());
  }

  #unseen({ name }) {
    return this.session.disputes[name].filter((line) => !this.#seen.has(`${name} ${line}`));
  }

  /** An edit replaces an item, so the element of one that is still there needs no change. */
  #element(row) {
    const { item } = row;
    if (!this.#elements.has(item)) {
      const onclick = () => this.#select(this.#rows.findIndex((other) => other.item === item));
      const properties = { role: "option", onclick, ondblclick: () => this.tab.edit(this.context) };
      const looks = [!isKept(row) && "suggested", this.#seen.has(`${this.tab.name} ${row.line}`) && "seen"];
      const made = element(["div", "row", ...looks.filter(Boolean)].join("."), properties, this.tab.render(this.session, row));
      this.#elements.set(item, made);
    }
    return this.#elements.get(item);
  }

  #tabButton(tab) {
    const properties = { role: "tab", ariaSelected: String(tab === this.tab), onclick: () => this.open({ tab }) };
    return element("button", properties, tab.label, element("span.count", {}, tab.count(this.session)));
  }

  #questionsLead() {
    const open = this.#every.filter(FILTERS.disputed).length;
    return [element("span", {}, `${counted(open, "question")} to check. Accepting one labels it as verified by people.`)];
  }

  get #sources() {
    const { sources } = this.session;
    return Object.keys(sources).filter((name) => sources[name][this.tab.name].length);
  }

  #progress() {
    const max = this.session.disputes[this.tab.name].length;
    const value = max - this.#unseen(this.tab).length;
    const agreement = this.#sources.length > 1 ? "The structures agree." : "No second structure to compare with.";
    const disputes = [element("progress", { max: max || 1, value }), `${value} of ${counted(max, "dispute")} seen`];
    return element("span.summary", {}, max ? disputes : agreement);
  }

  #structureLead() {
    const { session } = this;
    const [part, names] = [this.tab.name, this.#sources];
    const start = session.starts[part] ? `Started from ${session.starts[part]}` : "Start again from…";
    const options = names.map((name) => element("option", { value: name }, `Replace with ${name}`));
    const restart = element("select", { ariaLabel: "Start again from" }, element("option", {}, start), options);
    restart.onchange = () => {
      delete session.starts[part];
      session.editStructure({ [part]: structuredClone(session.sources[restart.value][part]) });
    };
    return [this.#progress(), ...(names.length ? [restart] : [])];
  }
}
