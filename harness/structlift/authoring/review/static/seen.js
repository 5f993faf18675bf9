// Which rows a person has had on the screen, and which disputes they have selected. It lasts through a reload.

import { contentOf } from "./items.js";

const LEAST_SHOWN = 0.9;

const digest = (text) => [...text].reduce((sum, letter) => (Math.imul(sum, 31) + letter.codePointAt(0)) | 0, 0);

export class Seen {
  #marks;
  #digests = new WeakMap();
  #watched = new WeakMap();
  #observer;

  constructor(file, onSeen) {
    this.file = file;
    this.#marks = new Set(JSON.parse(sessionStorage.getItem(file)));
    this.#observer = new IntersectionObserver((entries) => this.#note(entries) && onSeen(), { threshold: LEAST_SHOWN });
  }

  watch(row, part, item) {
    this.#watched.set(row, this.#mark(part, item));
    this.#observer.observe(row);
  }

  /** An item that has changed since it was shown is not seen. */
  has = (part, item) => this.#marks.has(this.#mark(part, item));
  hasDispute = (part, line) => this.#marks.has(`${part} ${line}`);
  addAll = (part, items) => items.forEach((item) => this.#marks.add(this.#mark(part, item)));

  /** Selecting a row counts too, as a tall one may never fit on the screen. */
  addRow(part, { item, line, isDisputed }) {
    this.#marks.add(this.#mark(part, item));
    if (isDisputed) this.#marks.add(`${part} ${line}`);
    this.#store();
  }

  /** The observer reports only after the next frame, and a sign-off may be asked for sooner. */
  async caughtUp() {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    this.#note(this.#observer.takeRecords());
  }

  stop = () => this.#observer.disconnect();

  #note(entries) {
    const shown = entries.filter(({ intersectionRatio }) => intersectionRatio >= LEAST_SHOWN);
    for (const { target } of shown) {
      this.#marks.add(this.#watched.get(target));
      this.#observer.unobserve(target);
    }
    if (shown.length) this.#store();
    return shown.length > 0;
  }

  #mark(part, item) {
    if (!this.#digests.has(item)) this.#digests.set(item, digest(part + contentOf(part, item)));
    return this.#digests.get(item);
  }

  #store = () => sessionStorage.setItem(this.file, JSON.stringify([...this.#marks]));
}
