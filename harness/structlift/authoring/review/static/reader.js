// The document: its text or its PDF page, with a cursor on one line and perhaps some words selected.

import { byId, element, segments } from "./dom.js";
import { PageView } from "./page_view.js";
import { lineAt, stretched, textAt } from "./spans.js";
import { TextView } from "./text_view.js";

const LINES_TO_A_TURN = 20;

export class Reader {
  line = 0;
  page = 1;
  /** {at, text}, or null. Words that the PDF prints and the text lacks have an empty span. */
  selection = null;
  /** Whether the person has moved the cursor since a row put it somewhere. */
  hasMoved = false;
  marks = new Map();
  related = new Set();
  #views;

  constructor(session, view, onPick) {
    Object.assign(this, { session, lines: session.lines, onPick });
    this.#views = { text: new TextView(this), page: new PageView(this) };
    this.setView(view);
  }

  get #lastPage() {
    return this.session.pdfPages || this.lines.at(-1)?.page;
  }

  /** The selected words, or else the cursor's whole line. Taking them ends the selection. */
  picked() {
    const { selection, line } = this;
    this.select(null);
    return this.lines[line] && { ...this.lines[line], ...selection, line, isWhole: !selection };
  }

  /** `marks` gives lines a {label, look}, and `at` if only some of their words are meant. */
  mark(marks) {
    this.marks = marks;
    this.#views.text.mark();
  }

  /** `related` are the places that belong to the panel's current row. */
  relate(related) {
    this.related = new Set(related.flatMap((part) => this.#covered(part)));
    this.#draw();
  }

  /** A part that the text lacks has no line, but may have a page. */
  show(line, page = null, block = "center") {
    Object.assign(this, { line: line ?? this.line, page: this.lines[line]?.page ?? page ?? this.page, hasMoved: false });
    this.select(null);
    this.#views[this.view].reveal(block);
  }

  /** The person chose this line, or some words in it. */
  pick(line, selection = null) {
    Object.assign(this, { line, selection, hasMoved: true });
    if (this.view === "text") this.page = this.lines[line].page ?? this.page;
    this.#draw();
    this.onPick(line, true);
  }

  pickWords(at, text = textAt(this.lines, at)) {
    this.pick(lineAt(this.lines, at[0]), { at, text });
  }

  select(at) {
    getSelection().removeAllRanges();
    this.selection = at && { at, text: textAt(this.lines, at) };
    if (at) this.line = lineAt(this.lines, at[0]);
    this.#draw();
  }

  /** With nothing selected, one word more is the line's first, and one word less is all but its last. */
  stretch(side, by) {
    const whole = this.lines[this.line]?.at;
    if (!whole) return;
    const at = this.selection?.at ?? (side && by > 0 ? [whole[0], whole[0]] : whole);
    this.select(stretched(this.lines, at, side, by));
  }

  step(by) {
    this.show(Math.max(0, Math.min(this.line + by, this.lines.length - 1)), null, "nearest");
    this.hasMoved = true;
    this.onPick(this.line, false);
  }

  turn(by) {
    return this.#lastPage ? this.goTo(this.page + by) : this.step(by * LINES_TO_A_TURN);
  }

  goTo(wanted) {
    const page = Math.max(1, Math.min(wanted, this.#lastPage));
    const first = this.lines.findIndex((line) => line.page === page);
    this.show(first < 0 ? null : first, page, "start");
    this.hasMoved = true;
  }

  zoom(by) {
    if (this.view === "page") this.#views.page.zoom(by);
  }

  setView(view) {
    const { pdfPages } = this.session;
    this.view = pdfPages ? view : "text";
    segments(byId("views"), { ...(pdfPages && { page: "PDF" }), text: "Text" }, this.view, (name) => this.setView(name));
    byId("text").hidden = this.view !== "text";
    byId("page").hidden = byId("zoom").hidden = this.view !== "page";
    const isScrolledAway = this.lines[this.line]?.page && this.lines[this.line].page !== this.page;
    if (isScrolledAway) return this.goTo(this.page);
    this.#draw();
    this.#views[this.view].reveal("center");
  }

  /** The text view calls this as it is scrolled. */
  showPage(page) {
    this.page = page ?? this.page;
    byId("paging").hidden = !this.#lastPage;
    byId("page-number").textContent = `Page ${this.page} of ${this.#lastPage}`;
  }

  #covered({ line, at }) {
    const covered = line === null ? [] : [line];
    while (covered.length && at && this.lines[++line]?.at[0] < at[1]) covered.push(line);
    return covered;
  }

  #draw() {
    const line = this.lines[this.line];
    const text = this.selection?.text ?? (line ? line.text || `(${line.kind})` : "");
    byId("picked").replaceChildren(element("b", {}, this.selection ? "Selected " : "Cursor "), text.slice(0, 300));
    this.showPage(this.page);
    this.#views[this.view].draw();
  }
}
