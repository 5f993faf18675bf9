// The document as PDF pages, with a box on each line of the text and words that can be selected.

import { byId, element } from "./dom.js";
import { Paper } from "./paper.js";
import { overlaps } from "./spans.js";

const ZOOMS = [0.6, 0.8, 1, 1.5, 2, 3];
const DRAG_PIXELS = 4;

// It outlasts a document.
let zoomed = ZOOMS.indexOf(1);

const placedAt = (made, [left, top, right, bottom]) => {
  const percent = (length) => `${length / 10}%`;
  Object.assign(made.style, { left: percent(left), top: percent(top), width: percent(right - left), height: percent(bottom - top) });
  return made;
};

const areaOf = ([left, top, right, bottom]) => (right - left) * (bottom - top);

/** A word on the same line is nearer than one above or below. */
function distance([left, top, right, bottom], [x, y]) {
  return Math.max(left - x, 0, x - right) + 8 * Math.max(top - y, 0, y - bottom);
}

const least = (items, measure) => items.reduce((best, item) => (!best || measure(item) < measure(best) ? item : best), null);

export class PageView {
  #frame = element("div.paper", {});
  #marks = element("div.marks", {});
  #paper;
  #sheet;
  #block = "center";
  #dragged = [];

  constructor(reader) {
    this.reader = reader;
    const { doc, pdfPages } = reader.session;
    // Another document may have been opened while a page was loading.
    this.#paper = new Paper(doc, pdfPages, () => this.#frame.isConnected && (this.draw(), this.reveal(this.#block)));
    byId("page").replaceChildren(this.#frame);
    this.#frame.style.setProperty("--zoom", ZOOMS[zoomed]);
    this.#listen();
  }

  /** Until a page has loaded, the one before it stays, faded and without boxes. */
  draw() {
    const sheet = (this.#sheet = this.#paper.sheet(this.reader.page));
    if (sheet && !sheet.image.isConnected) this.#frame.replaceChildren(sheet.image, this.#marks);
    this.#marks.replaceChildren(...(sheet ? [...sheet.boxes.map((box) => this.#box(box)), ...this.#litWords(sheet.words)] : []));
    this.#frame.ariaBusy = String(!sheet);
  }

  /** A page that is turned to shows its top. */
  reveal(block) {
    this.#block = block;
    if (block === "start") byId("page").scrollTop = 0;
    else this.#marks.querySelector(".cursor")?.scrollIntoView({ block, inline: "nearest" });
  }

  zoom(by) {
    zoomed = Math.max(0, Math.min(zoomed + by, ZOOMS.length - 1));
    this.#frame.style.setProperty("--zoom", ZOOMS[zoomed]);
    this.reveal("center");
  }

  #box({ line, box }) {
    const { marks, related } = this.reader;
    const looks = [line === this.reader.line && "cursor", related.has(line) && "related"].filter(Boolean);
    const made = placedAt(element(["div", "box", ...looks].join("."), {}), box);
    if (marks.has(line)) Object.assign(made.dataset, { label: marks.get(line).label, look: marks.get(line).look });
    return made;
  }

  /** The selected words, and the titles that run into their paragraphs. */
  #litWords(words) {
    const { selection, marks, lines } = this.reader;
    const isWithin = (word, at) => word.at && at && overlaps(word.at, at);
    const isPicked = (word) => selection && (selection.at[0] === selection.at[1] ? this.#dragged.includes(word) : isWithin(word, selection.at));
    const isRunIn = (word) => isWithin(word, marks.get(word.line)?.at) && marks.get(word.line).at[1] < lines[word.line].at[1];
    const lit = (look, isLit) => words.filter(isLit).map(({ box }) => placedAt(element(`div.word.${look}`, {}), box));
    return [...lit("run-in", isRunIn), ...lit("picked", isPicked)];
  }

  /** A click picks a line; a drag or a double click, words. On a touch screen a drag scrolls. */
  #listen() {
    const frame = this.#frame;
    let from = null;
    const isDrag = (event) => from && Math.hypot(event.clientX - from.clientX, event.clientY - from.clientY) > DRAG_PIXELS;
    frame.onpointerdown = (event) => (from = event);
    frame.onpointermove = (event) => event.pointerType !== "touch" && event.buttons === 1 && isDrag(event) && this.#pickWords(from, event);
    frame.onclick = (event) => isDrag(event) || this.#pickLine(this.#point(event));
    frame.ondblclick = (event) => this.#pickWords(event, event);
    frame.onpointerleave = ({ buttons }) => buttons || (from = null);
  }

  #point({ clientX, clientY }) {
    const { left, top, width, height } = this.#frame.getBoundingClientRect();
    return [(1000 * (clientX - left)) / width, (1000 * (clientY - top)) / height];
  }

  #pickLine(point) {
    const under = this.#sheet?.boxes.filter(({ box }) => distance(box, point) === 0) ?? [];
    const word = this.#sheet?.words.find(({ box, line }) => line !== null && distance(box, point) === 0);
    const found = word ?? least(under, ({ box }) => areaOf(box));
    if (found) this.reader.pick(found.line);
  }

  #pickWords(...events) {
    const words = this.#sheet?.words ?? [];
    const nearest = (point) => words.indexOf(least(words, ({ box }) => distance(box, point)));
    const [first, last] = events.map((event) => nearest(this.#point(event))).sort((one, other) => one - other);
    this.#dragged = words.slice(first, last + 1);
    const found = this.#dragged.filter(({ at }) => at);
    const edges = [found[0], found.at(-1)].flatMap((word) => word?.at ?? []);
    if (edges.length) return this.reader.pickWords([Math.min(...edges), Math.max(...edges)]);
    // The text lacks these words, so they stand before the next that it has.
    const next = words.slice(last).find(({ at }) => at)?.at[0];
    if (next !== undefined) this.reader.pickWords([next, next], this.#dragged.map(({ text }) => text).join(" "));
  }
}
