// Keeping a draft and the files alike: saving its edits, and taking in those made elsewhere.

import { request } from "./api.js";
import { chooseAmong } from "./conflicts.js";
import { untilAnswered } from "./dialogs.js";
import { notify, pause } from "./dom.js";
import { PARTS, byKey, contentOf, isSame } from "./items.js";
import { merge } from "./merging.js";

const RETRY_MILLISECONDS = 1000;
const CHECK_MILLISECONDS = 20;

const isStructureSame = (one, other) =>
  PARTS.every((part) => one.signed[part] === other.signed[part] && isSame(part, one[part], other[part]));

function changedQuestion(one, other) {
  const [ones, others] = [one, other].map(({ questions }) => byKey(questions));
  const differs = (key) => contentOf("questions", ones.get(key)) !== contentOf("questions", others.get(key));
  return [...ones.keys(), ...others.keys()].find(differs);
}

const isAlike = (one, other) => isStructureSame(one, other) && changedQuestion(one, other) === undefined;

export class Sync {
  /** Why the last exchange with the server failed, if it did. */
  error = null;
  #isRunning = false;

  /** `saved` is the draft as the files last held it. */
  constructor(session, saved, onState) {
    Object.assign(this, { session, saved, onState });
  }

  get isSaved() {
    return isAlike(this.session.draft, this.saved);
  }

  /** Whether the edits could be saved. Only then is it known where their texts are. */
  async settled() {
    while (!this.isSaved && !this.error) await pause(CHECK_MILLISECONDS);
    if (!this.isSaved) notify(`Your edits must be saved first. ${this.error}`, "bad");
    return this.isSaved;
  }

  /** One request at a time; edits made meanwhile go together in the next. */
  async run() {
    this.onState();
    if (this.#isRunning) return;
    this.#isRunning = true;
    do {
      try {
        await this.#exchange();
        this.error = null;
      } catch (error) {
        this.error = error.message;
      }
      this.onState();
      if (this.error && !this.isSaved) await pause(RETRY_MILLISECONDS);
    } while (!this.isSaved);
    this.#isRunning = false;
  }

  async #exchange() {
    const written = this.isSaved ? null : await this.#write().catch((error) => (error.isConflict ? null : Promise.reject(error)));
    if (written) return this.#adopt(written.base, written.reply);
    const theirs = await request("saved", { doc: this.session.doc, stamp: this.isSaved ? this.saved.stamp : "" });
    if (!theirs) return;
    const isNews = !isAlike(this.saved, theirs);
    await this.#adopt(this.saved, theirs);
    if (isNews && this.session.isOpen) notify("Edits from another tab or program were taken in.");
  }

  /** Writes the structure or else one question. `base` is what the files then hold, as far as this tab knows. */
  async #write() {
    const { saved, session: { draft, doc } } = this;
    if (!isStructureSame(draft, saved)) {
      const reply = await request("structure", { doc }, { ...draft, questions: [], version: saved.version });
      return { reply, base: { ...draft, questions: saved.questions } };
    }
    const key = changedQuestion(draft, saved);
    const stored = byKey(saved.questions);
    const [before, after] = [stored.get(key), byKey(draft.questions).get(key)];
    const question = { ...(after ?? { ...before, status: "withdrawn" }), version: before?.version ?? "" };
    const reply = await request("question", { doc }, question);
    return { reply, base: { ...saved, questions: [...stored.set(key, after).values()].filter(Boolean) } };
  }

  async #adopt(base, theirs) {
    if (theirs.textVersion !== base.textVersion) throw new Error("The document's text has changed. Reload this page.");
    // An open form or sign-off is about the draft as it was when it opened.
    await untilAnswered();
    const { session } = this;
    const kept = await chooseAmong(session, merge(base, session.draft, theirs).conflicts);
    this.saved = theirs;
    session.adopt(merge(base, session.draft, theirs, kept).draft);
  }
}
