// A PDF's pages as images. One loads at a time, so a held key queues no work and delays no save.

import { address } from "./api.js";
import { element } from "./dom.js";

const PAGES_KEPT = 12;

export class Paper {
  #images = new Map();
  #wanted = 1;
  #isLoading = false;

  constructor(doc, count, onLoad) {
    Object.assign(this, { doc, count, onLoad });
  }

  /** The page's image, or nothing until `onLoad` has been called. */
  image(page) {
    this.#wanted = page;
    this.#load();
    return this.#images.get(page);
  }

  async #load() {
    const number = [this.#wanted, this.#wanted + 1].find((page) => page <= this.count && !this.#images.has(page));
    if (this.#isLoading || !number) return;
    this.#isLoading = true;
    const image = element("img", { src: address("page", { doc: this.doc, number }), alt: `Page ${number}` });
    await image.decode().catch(() => (image.alt += " cannot be shown. Press V for its text."));
    this.#images.set(number, image);
    if (this.#images.size > PAGES_KEPT) this.#images.delete(this.#images.keys().next().value);
    this.#isLoading = false;
    if (number === this.#wanted) this.onLoad();
    this.#load();
  }
}
