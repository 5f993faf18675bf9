// One open document: its draft and the history for undo. A draft is never changed, only replaced.

import { notify } from "./dom.js";
import { merge } from "./merging.js";
import { Sync } from "./syncing.js";

export class Session {
  isOpen = true;
  #undone = [];
  #done = [];

  /** `listener` has `changed()`, `synced()` and `cursor()`. */
  constructor({ saved, ...opened }, listener) {
    Object.assign(this, opened, { listener, draft: saved, starts: saved.starts });
    this.sync = new Sync(this, saved, () => this.isOpen && listener.synced());
  }

  /** Any change to a part withdraws its sign-off, and no other part's. */
  editPart(part, items, origin = this.draft.origins[part]) {
    const { signed, origins } = this.draft;
    if (signed[part]) notify(`This edit withdrew the sign-off of the ${part}. Sign off again, or undo.`);
    this.#change({ [part]: items, signed: { ...signed, [part]: false }, origins: { ...origins, [part]: origin } });
  }

  sign(part, isSigned) {
    this.#change({ signed: { ...this.draft.signed, [part]: isSigned } });
  }

  editQuestions(questions) {
    this.#change({ questions });
  }

  adopt(draft) {
    this.draft = draft;
    if (this.isOpen) this.listener.changed();
  }

  /** These give the cursor to go back to, or nothing if there is no step to take. */
  undo = () => this.#step(this.#done, this.#undone);
  redo = () => this.#step(this.#undone, this.#done);

  #change(fields) {
    const step = { before: this.draft, after: { ...this.draft, ...fields }, cursor: this.listener.cursor() };
    this.#done.push(step);
    this.#undone = [];
    this.#apply(step.after);
  }

  /** A step is reversed by merging, so that what others changed since then stays. */
  #step(from, to) {
    if (!from.length) return null;
    const { before, after, cursor } = from.pop();
    const { draft, conflicts } = merge(after, before, this.draft);
    if (conflicts.length) notify("That was changed elsewhere since, so it stays as it is.");
    to.push({ before: this.draft, after: draft, cursor });
    this.#apply(draft);
    return cursor;
  }

  #apply(draft) {
    this.adopt(draft);
    this.sync.run();
  }
}
