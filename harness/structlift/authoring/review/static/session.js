// One open document: its state, the history for undo, and saving. A state is never changed, only replaced.

import { request } from "./api.js";
import { ask, element, notify } from "./dom.js";

const RETRY_MILLISECONDS = 2000;

export class Session {
  isEdited = false;
  #undone = [];
  #done = [];
  #saved;
  #versions;
  #isSaving = false;

  /** `listener` has `changed()`, `saving(state, message)`, `reload()` and `cursor()`. */
  constructor(opened, listener) {
    Object.assign(this, opened, { listener });
    this.#saved = { draft: this.draft, questions: [...this.questions] };
    this.#versions = { draft: opened.version, questions: this.questions.map((question) => question.version) };
  }

  get isSaved() {
    return this.draft === this.#saved.draft && this.#unsavedQuestion() < 0;
  }

  /** Any change to a structure withdraws its sign-off. */
  editStructure(parts) {
    if (this.draft.signed && !("signed" in parts)) notify("This edit withdrew the sign-off. Sign off again, or undo.");
    this.isEdited = true;
    this.#change({ draft: { ...this.draft, signed: false, ...parts } });
  }

  editQuestion(index, fields) {
    this.#change({ questions: this.questions.with(index, { ...this.questions[index], ...fields }) });
  }

  /** These give the cursor to go back to, or nothing if there is no step to take. */
  undo = () => this.#step(this.#done, this.#undone);
  redo = () => this.#step(this.#undone, this.#done);

  #snapshot(cursor = this.listener.cursor()) {
    return { state: { draft: this.draft, questions: this.questions }, cursor };
  }

  #change(state) {
    this.#done.push(this.#snapshot());
    this.#undone = [];
    this.#apply(state);
  }

  #step(from, to) {
    if (!from.length) return null;
    const { state, cursor } = from.pop();
    to.push(this.#snapshot(cursor));
    this.#apply(state);
    return cursor;
  }

  #apply(state) {
    Object.assign(this, state);
    this.listener.changed();
    this.#save();
  }

  #unsavedQuestion() {
    return this.questions.findIndex((question, index) => question !== this.#saved.questions[index]);
  }

  /** One request at a time; edits made meanwhile go together in the next. */
  async #save() {
    if (this.#isSaving) return;
    this.#isSaving = true;
    let isStale = false;
    while (!this.isSaved) {
      try {
        this.listener.saving("saving");
        const isKept = this.draft === this.#saved.draft ? await this.#saveQuestion() : await this.#saveStructure();
        isStale ||= !isKept;
      } catch (error) {
        this.listener.saving("failed", error.message);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      }
    }
    this.#isSaving = false;
    this.listener.saving("saved");
    if (isStale) this.listener.reload();
  }

  async #saveStructure() {
    const draft = this.draft;
    const reply = await this.#put("structure", draft, this.#versions.draft);
    this.#saved.draft = reply ? draft : this.draft;
    if (reply) this.#versions.draft = reply.version;
    return Boolean(reply);
  }

  async #saveQuestion() {
    const index = this.#unsavedQuestion();
    const question = this.questions[index];
    const evidence = question.evidence.map((quotation) => quotation.text);
    const reply = await this.#put("question", { ...question, evidence }, this.#versions.questions[index]);
    this.#saved.questions[index] = reply ? question : this.questions[index];
    if (reply) {
      this.#versions.questions[index] = reply.version;
      question.evidence = reply.evidence; // Only the server can tell where a quotation is.
      this.listener.changed();
    }
    return Boolean(reply);
  }

  /** Gives null if someone else's change is to stand. */
  async #put(path, body, version) {
    for (let overrule = false; ; overrule = true) {
      try {
        return await request(path, { doc: this.doc }, { ...body, version, overrule });
      } catch (error) {
        if (!error.isConflict) throw error;
        this.listener.saving("conflict");
        if (!(await keepsMine(error))) return null;
        version = error.version;
      }
    }
  }
}

async function keepsMine(conflict) {
  const isThere = conflict.version !== "";
  const lines = [conflict.message, isThere && "If you keep yours, the other is copied to the same folder."];
  const buttons = { theirs: "Load the other version", ...(isThere && { mine: "Keep mine" }) };
  const content = lines.filter(Boolean).map((line) => element("p", {}, line));
  // Keys meant for the outline must not answer this, so it has no default and cannot be dismissed.
  let choice = "";
  while (!choice) {
    const asked = ask("Changed elsewhere", content, buttons);
    Object.assign(document.querySelector("dialog:last-of-type"), { onkeydown: null, tabIndex: -1 }).focus();
    choice = await asked;
  }
  return choice === "mine";
}
