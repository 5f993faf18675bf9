// The side that is edited: a tab's rows, with a cursor on one.

import { button, byId, coded, counted, element, isInView, notify, segments, setGrouped } from "./dom.js";
import { PARTS } from "./items.js";
import { isKept, sourcesOf } from "./parts.js";
import { Seen } from "./seen.js";
import { isSignedOff } from "./status.js";
import { TABS } from "./tabs.js";

const FILTERS = { all: () => true, disputed: (row) => row.isDisputed, kept: isKept };
const FILTER_LABELS = { all: "All", disputed: "Disputed", kept: "Kept" };

export class Panel {
  filter = "all";
  #every = [];
  #rows = [];
  #at = 0;
  #left = new Map();
  // An item may be a suggestion first and kept later, and looks different then.
  #elements = { true: new WeakMap(), false: new WeakMap() };
  // Each tab keeps its list, so that switching tabs builds nothing twice.
  #lists = new Map(TABS.map((tab) => [tab, element("div.list", { role: "listbox", ariaLabel: tab.label })]));
  #current = null;
  #isHeld = false;
  #lastKept = null;

  constructor(session, reader, onTab) {
    Object.assign(this, { session, reader, onTab, seen: new Seen(session.file, () => this.#showSummary()) });
    for (const part of PARTS) if (session.draft.signed[part]) this.seen.addAll(part, session.draft[part]);
    byId("lists").replaceChildren(...this.#lists.values());
  }

  get unseenItems() {
    const { name, noun } = this.tab;
    return noun ? this.session.draft[name].filter((item) => !this.seen.has(name, item)) : [];
  }

  get unseenDisputes() {
    return this.session.disputes[this.tab.name].filter((line) => !this.seen.hasDispute(this.tab.name, line));
  }

  get cursor() {
    return { tab: this.tab, at: this.#at, filter: this.filter };
  }

  /** What a key acts on. */
  get context() {
    return {
      session: this.session,
      reader: this.reader,
      rows: this.#every,
      row: this.#rows[this.#at],
      lastKept: this.#every.find((row) => row.key === this.#lastKept),
      select: (...chosen) => this.select(...chosen),
      move: (by) => this.move(by),
      hold: (isHeld) => this.hold(isHeld),
      reveal: () => this.#reveal(),
    };
  }

  /** A tab first opens at its first dispute. */
  open({ tab, at = this.#left.get(tab), filter = this.filter }) {
    Object.assign(this, { tab, filter });
    for (const [each, list] of this.#lists) list.id = each === tab ? "rows" : "";
    this.refresh();
    this.#select(Math.min(at ?? Math.max(this.#rows.findIndex(FILTERS.disputed), 0), this.#rows.length - 1), true, "center");
    this.onTab();
  }

  /** A row that the filter hides would leave the cursor on another, so the filter gives way. */
  select(item, movesReader = false, block = "nearest") {
    const find = () => this.#rows.findIndex((row) => row.item === item);
    if (find() < 0) this.setFilter("all", false);
    this.#select(find(), movesReader, block);
  }

  move(by) {
    this.#select(Math.max(0, Math.min(this.#at + by, this.#rows.length - 1)));
  }

  /** A held row stays selected wherever the document's cursor goes. */
  hold(isHeld) {
    this.#isHeld = isHeld;
    byId("lists").classList.toggle("holding", isHeld);
  }

  nextDispute(by) {
    const count = this.#rows.length;
    const ahead = this.#rows.map((_, step) => (this.#at + by * (step + 1) + count) % count);
    this.#select(ahead.find((at) => this.#rows[at].isDisputed) ?? -1, true, "center");
  }

  nextUnseen() {
    const [item] = this.unseenItems;
    if (item) this.select(item, true, "start");
    else if (this.tab.noun) notify("Every row has been on the screen.");
    else this.nextDispute(1);
  }

  setFilter(filter, movesReader = true) {
    const line = this.#rows[this.#at]?.line;
    this.filter = filter;
    this.refresh();
    if (this.tab.noun) this.#select(Math.max(this.#rows.findIndex((row) => row.line >= line), 0), movesReader);
  }

  nextFilter() {
    const names = Object.keys(FILTERS);
    this.setFilter(names[(names.indexOf(this.filter) + 1) % names.length]);
  }

  /** The document's cursor moved. */
  follow(line, isClick) {
    if (this.#isHeld || !this.tab.follows(this.session.lines[line], isClick)) return;
    this.#select(this.#rows.findIndex((row) => row.line === line), false);
  }

  /** The cursor stays on its item, though rows may have come or gone before it. */
  refresh() {
    const { session, tab } = this;
    const key = this.#rows[this.#at]?.key;
    this.#every = tab.rows(session);
    this.#rows = tab.noun ? this.#every.filter(FILTERS[this.filter]) : this.#every;
    const empty = element("p.empty", {}, coded(this.#every.length ? "Nothing here under this filter." : tab.empty));
    setGrouped(byId("rows"), this.#rows.length ? this.#rows.map((row) => this.#element(row)) : [empty]);
    byId("tabs").replaceChildren(...TABS.map((each) => this.#tabButton(each)));
    segments(byId("filters"), tab.noun ? FILTER_LABELS : {}, this.filter, (name) => this.setFilter(name));
    this.reader.mark(new Map(tab.marks(session).filter(([line]) => line !== null)));
    const same = this.#rows.findIndex((row) => row.key === key);
    this.#at = same >= 0 ? same : Math.max(Math.min(this.#at, this.#rows.length - 1), 0);
    this.#showCurrent();
  }

  #select(at, movesReader = true, block = "nearest") {
    const row = this.#rows[at];
    if (!row) return;
    this.hold(false);
    this.#left.set(this.tab, (this.#at = at));
    if (this.tab.noun) this.seen.addRow(this.tab.name, row);
    this.#showCurrent();
    this.#current.classList.add("seen");
    this.#current.scrollIntoView({ block });
    if (movesReader) this.reader.show(row.line, row.item.page);
  }

  /** Whether the selected row was in view already. */
  #reveal() {
    if (!this.#current || isInView(this.#current, byId("rows"))) return true;
    this.#current.scrollIntoView({ block: "center" });
    return false;
  }

  #showCurrent() {
    const { session, tab } = this;
    const row = this.#rows[this.#at];
    if (isKept(row)) this.#lastKept = row.key;
    this.#current?.setAttribute("aria-selected", "false");
    this.#current = row && this.#element(row);
    this.#current?.setAttribute("aria-selected", "true");
    byId("detail").replaceChildren(row ? tab.detail(session, row, () => this.context) : "");
    this.reader.relate(row ? tab.related(row) : []);
    this.#showSummary();
  }

  /** An edit replaces an item, so the element of one that is still there needs no change. */
  #element(row) {
    const { item, line } = row;
    const { tab, seen } = this;
    const elements = this.#elements[isKept(row)];
    if (!elements.has(item)) {
      const properties = { role: "option", onclick: () => this.select(item, true), ondblclick: () => tab.edit(this.context) };
      const looks = [!isKept(row) && "suggested", seen.hasDispute(tab.name, line) && "seen"].filter(Boolean);
      elements.set(item, element(["div", "row", ...looks].join("."), properties, tab.render(this.session, row)));
      if (tab.noun) seen.watch(elements.get(item), tab.name, item);
    }
    return elements.get(item);
  }

  #tabButton(tab) {
    const { session } = this;
    const note = isSignedOff(session, tab.name) ? element("span.tick", {}, "✓") : element("span.count", {}, session.draft[tab.name].length);
    return button([tab.label, note], () => this.open({ tab }), { role: "tab", ariaSelected: String(tab === this.tab) });
  }

  #showSummary() {
    const { session, tab } = this;
    if (!tab.noun) {
      const open = counted(this.#every.filter(FILTERS.disputed).length, "question");
      return byId("summary").replaceChildren(`${open} to check. Accepting one labels it as verified by people.`);
    }
    const [max, disputes] = [session.draft[tab.name].length, session.disputes[tab.name].length];
    const value = max - this.unseenItems.length;
    const agreement = sourcesOf(session, tab.name).length > 1 ? "no disputes" : "one source";
    const checked = disputes ? `${disputes - this.unseenDisputes.length} of ${counted(disputes, "dispute")}` : agreement;
    byId("summary").replaceChildren(element("progress", { max: max || 1, value }), `Seen ${value} of ${max} · ${checked}`);
  }
}
