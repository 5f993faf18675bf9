// A PDF's pages as images, with their words. One loads at a time, so a held key queues no work and delays no save.

import { address, request } from "./api.js";
import { element } from "./dom.js";

const PAGES_KEPT = 12;

export class Paper {
  #sheets = new Map();
  #wanted = 1;
  #isLoading = false;

  constructor(doc, count, onLoad) {
    Object.assign(this, { doc, count, onLoad });
  }

  /** The page's {image, words, boxes}, or nothing until `onLoad` has been called. */
  sheet(page) {
    this.#wanted = page;
    this.#load();
    return this.#sheets.get(page);
  }

  async #load() {
    const number = [this.#wanted, this.#wanted + 1].find((page) => page <= this.count && !this.#sheets.has(page));
    if (this.#isLoading || !number) return;
    this.#isLoading = true;
    const query = { doc: this.doc, number };
    const image = element("img", { src: address("page", query), alt: `Page ${number}`, draggable: false });
    const layout = await request("words", query).catch(() => ({ words: [], boxes: [] }));
    await image.decode().catch(() => (image.alt += " cannot be shown. Press V for its text."));
    this.#sheets.set(number, { image, ...layout });
    if (this.#sheets.size > PAGES_KEPT) this.#sheets.delete(this.#sheets.keys().next().value);
    this.#isLoading = false;
    if (number === this.#wanted) this.onLoad();
    this.#load();
  }
}
