// The document: its text or its PDF page, with a cursor on one line.

import { byId, element, segments } from "./dom.js";
import { Paper } from "./paper.js";

const LINES_TO_A_SHEET = 80;

export class Reader {
  line = 0;
  #page = 1;
  #elements = [];
  #marks = new Map();
  #related = new Set();
  #paper;
  #frame = element("div.paper", {});

  constructor(session, view, onPick) {
    Object.assign(this, { session, lines: session.lines, onPick });
    this.#paper = new Paper(session.doc, session.pdfPages, () => this.#isShown && this.#reveal("center"));
    byId("text").replaceChildren(...this.#sheets());
    byId("text").scrollTop = 0;
    byId("page").replaceChildren(this.#frame);
    this.setView(view);
  }

  /** Another document may have been opened while a page was loading. */
  get #isShown() {
    return this.#frame.isConnected;
  }

  get #lastPage() {
    return this.session.pdfPages || this.lines.at(-1)?.page;
  }

  /** The cursor's line, or the words selected with the mouse. */
  picked() {
    const line = this.lines[this.line];
    const selection = getSelection();
    const selected = byId("text").contains(selection.anchorNode) ? selection.toString().trim() : "";
    selection.removeAllRanges();
    return line && { ...line, line: this.line, text: selected || line.text };
  }

  /** `marks` gives lines a {label, look}. */
  mark(marks) {
    for (const line of new Set([...this.#marks.keys(), ...marks.keys()])) {
      const { label = "", look = "" } = marks.get(line) ?? {};
      const { dataset } = this.#elements[line];
      if (dataset.label !== label || dataset.look !== look) Object.assign(dataset, { label, look });
    }
    this.#marks = marks;
  }

  /** `related` are the spans that belong to the panel's current row. */
  relate(related) {
    for (const line of this.#related) this.#elements[line].classList.remove("related");
    this.#related = new Set(related.flatMap((part) => this.#covered(part)));
    for (const line of this.#related) this.#elements[line].classList.add("related");
    this.#draw();
  }

  /** A part that the text lacks has no line, but may have a page. */
  show(line, page = null, block = "center") {
    if (line !== null && this.lines[line]) {
      this.#elements[this.line].classList.remove("cursor");
      this.#elements[(this.line = line)].classList.add("cursor");
      getSelection().removeAllRanges();
    }
    this.#page = this.lines[line]?.page ?? page ?? this.#page;
    this.#reveal(block);
  }

  #reveal(block) {
    this.#draw();
    const cursor = this.view === "text" ? this.#elements[this.line] : this.#frame.querySelector(".cursor");
    cursor?.scrollIntoView({ block });
  }

  step(by) {
    this.show(Math.max(0, Math.min(this.line + by, this.lines.length - 1)), null, "nearest");
    this.onPick(this.line);
  }

  turn(by) {
    return this.#lastPage ? this.goTo(this.#page + by) : this.step(by * 20);
  }

  goTo(wanted) {
    const page = Math.max(1, Math.min(wanted, this.#lastPage));
    const first = this.lines.findIndex((line) => line.page === page);
    this.show(first < 0 ? null : first, page, "start");
  }

  setView(view) {
    const { pdfPages } = this.session;
    this.view = pdfPages ? view : "text";
    segments(byId("views"), { ...(pdfPages && { page: "PDF page" }), text: "Text" }, this.view, (v) => this.setView(v));
    byId("text").hidden = this.view !== "text";
    byId("page").hidden = byId("picked").hidden = this.view !== "page";
    this.#elements[this.line]?.classList.add("cursor");
    this.#reveal("center");
  }

  #covered({ line, at }) {
    const covered = [];
    while (line !== null && this.lines[line] && (!covered.length || this.lines[line].at[0] < at[1])) covered.push(line++);
    return covered;
  }

  #pick(line) {
    this.#elements[this.line].classList.remove("cursor");
    this.#elements[(this.line = line)].classList.add("cursor");
    this.#page = this.lines[line].page ?? this.#page;
    this.#draw();
    this.onPick(line, true);
  }

  /** Sheets that are out of sight are not laid out, which keeps a long document quick. */
  #sheets() {
    const sheets = [];
    this.lines.forEach((line, index) => {
      const opensPage = line.page !== this.lines[index - 1]?.page;
      if (opensPage || sheets.at(-1).childElementCount > LINES_TO_A_SHEET) {
        sheets.push(element("div.sheet", {}, opensPage && line.page && element("div.folio", {}, `Page ${line.page}`)));
      }
      const content = line.kind === "table" ? grid(line.text) : line.text || element("i.quiet", {}, `(${line.kind})`);
      this.#elements.push(element(`div.line.${line.kind}`, { dir: "auto", onclick: () => this.#pick(index) }, content));
      sheets.at(-1).append(this.#elements[index]);
    });
    return sheets;
  }

  #draw() {
    const last = this.#lastPage;
    Object.assign(byId("page-number"), { textContent: `Page ${this.#page} of ${last}`, hidden: !last });
    if (this.view === "page") this.#drawPage();
  }

  /** Until a page has loaded, the one before it stays, faded and without boxes. */
  #drawPage() {
    const image = this.#paper.image(this.#page);
    const boxes = this.lines.flatMap((line, index) => (line.page === this.#page && line.box ? [this.#box(index)] : []));
    const shown = image ?? this.#frame.querySelector("img");
    this.#frame.replaceChildren(...(shown ? [shown] : []), ...(image ? boxes : []));
    this.#frame.ariaBusy = String(!image);
    const line = this.lines[this.line];
    byId("picked").replaceChildren(element("b", {}, "Cursor "), line ? line.text.slice(0, 300) || `(${line.kind})` : "");
  }

  #box(line) {
    const [left, top, right, bottom] = this.lines[line].box.map((edge) => edge / 10);
    const looks = [line === this.line && "cursor", this.#related.has(line) && "related"].filter(Boolean);
    const box = element(["div", "box", ...looks].join("."), { onclick: () => this.#pick(line) });
    Object.assign(box.style, { left: `${left}%`, top: `${top}%`, width: `${right - left}%`, height: `${bottom - top}%` });
    Object.assign(box.dataset, this.#marks.get(line));
    return box;
  }
}

function grid(text) {
  const cells = (row) => row.split(/ ?\| /).map((cell) => element("td", {}, cell));
  const rows = text.split("\n").map((row) => element("tr", {}, cells(row)));
  return text ? element("table", {}, rows) : element("i.quiet", {}, "(table)");
}
