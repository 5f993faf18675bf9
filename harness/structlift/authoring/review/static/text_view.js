// The document as text.

import { byId, element, isInView } from "./dom.js";
import { indexIn, offsetIn, overlaps } from "./spans.js";

const LINES_TO_A_SHEET = 80;
// The page number is that of the text this far down the view.
const READING_HEIGHT = 0.3;

export class TextView {
  #pane = byId("text");
  #elements = [];
  #sheets = [];
  // For each line its text nodes, and for each text node its {line, index} in that line.
  #nodes = [];
  #places = new WeakMap();
  #marked = new Set();
  #lit = [];

  constructor(reader) {
    Object.assign(this, { reader, lines: reader.lines });
    this.#pane.replaceChildren(...this.#build());
    this.#pane.scrollTop = 0;
    this.#pane.onscroll = () => reader.view === "text" && reader.showPage(this.#pageInView());
    document.onselectionchange = () => this.#takeSelection();
  }

  mark() {
    const { marks } = this.reader;
    const titles = [];
    for (const line of new Set([...this.#marked, ...marks.keys()])) {
      const { label = "", look = "", at } = marks.get(line) ?? {};
      const isPart = at && (at[0] > this.lines[line].at[0] || at[1] < this.lines[line].at[1]);
      if (isPart) titles.push(...this.#ranges(at, [line]));
      const { dataset, classList } = this.#elements[line];
      if (dataset.label !== label || dataset.look !== look) Object.assign(dataset, { label, look });
      classList.toggle("in-part", Boolean(isPart));
    }
    this.#marked = new Set(marks.keys());
    CSS.highlights.set("title", new Highlight(...titles));
  }

  draw() {
    const { line, related, selection } = this.reader;
    for (const each of this.#lit) each.classList.remove("cursor", "related");
    this.#lit = [line, ...related].flatMap((each) => this.#elements[each] ?? []);
    for (const each of related) this.#elements[each].classList.add("related");
    this.#elements[line]?.classList.add("cursor");
    CSS.highlights.set("picked", new Highlight(...(selection ? this.#ranges(selection.at, [...this.lines.keys()]) : [])));
  }

  reveal(block) {
    this.#elements[this.reader.line]?.scrollIntoView({ block });
  }

  #pageInView() {
    const { line } = this.reader;
    if (this.#elements[line] && isInView(this.#elements[line], this.#pane)) return this.lines[line].page;
    const { top, height } = this.#pane.getBoundingClientRect();
    return this.#sheets.find(({ sheet }) => sheet.getBoundingClientRect().bottom > top + READING_HEIGHT * height)?.page;
  }

  #ranges(at, numbers) {
    const range = (node) => {
      const { line, index } = this.#places.get(node);
      const [startOffset, endOffset] = at.map((offset) => Math.max(0, Math.min(indexIn(line, offset) - index, node.length)));
      return new StaticRange({ startContainer: node, startOffset, endContainer: node, endOffset });
    };
    return numbers.filter((number) => overlaps(this.lines[number].at, at)).flatMap((number) => this.#nodes[number].map(range));
  }

  /** Whether words are selected with the mouse. They are kept, as a tap on a button clears the browser's selection. */
  #takeSelection() {
    const selection = getSelection();
    if (selection.isCollapsed || !this.#pane.contains(selection.anchorNode)) return false;
    const range = selection.getRangeAt(0);
    const nodes = this.#nodes.flat().filter((node) => range.intersectsNode(node));
    const spans = nodes.flatMap((node) => {
      const { line, index } = this.#places.get(node);
      const start = node === range.startContainer ? range.startOffset : 0;
      const text = node.data.slice(start, node === range.endContainer ? range.endOffset : node.length);
      const edges = [text.length - text.trimStart().length, text.trimEnd().length];
      return text.trim() ? [edges.map((edge) => offsetIn(line, index + start + edge))] : [];
    });
    if (spans.length) this.reader.pickWords([spans[0][0], spans.at(-1)[1]]);
    return spans.length > 0;
  }

  /** Sheets that are out of sight are not laid out, which keeps a long document quick. */
  #build() {
    this.lines.forEach((line, number) => {
      const { page, kind, text } = line;
      const opensPage = page !== this.lines[number - 1]?.page;
      if (opensPage || this.#sheets.at(-1).sheet.childElementCount > LINES_TO_A_SHEET) {
        const sheet = element("div.sheet", {}, opensPage && page && element("div.folio", {}, `Page ${page}`));
        this.#sheets.push({ page, sheet });
      }
      this.#nodes.push([]);
      const content = !text ? element("i.quiet", {}, `(${kind})`) : kind === "table" ? this.#grid(line) : this.#node(line, 0, text);
      const onclick = () => this.#takeSelection() || this.reader.pick(number);
      this.#elements.push(element(`div.line.${kind}`, { dir: "auto", onclick }, content));
      this.#sheets.at(-1).sheet.append(this.#elements[number]);
    });
    return this.#sheets.map(({ sheet }) => sheet);
  }

  #node(line, index, text) {
    const node = new Text(text);
    this.#places.set(node, { line, index });
    this.#nodes.at(-1).push(node);
    return node;
  }

  #grid(line) {
    let index = 0;
    const cell = (text) => {
      const node = this.#node(line, (index = line.text.indexOf(text, index)), text);
      index += text.length;
      return element("td", {}, node);
    };
    return element("table", {}, line.text.split("\n").map((row) => element("tr", {}, row.split(/ ?\| /).map(cell))));
  }
}
