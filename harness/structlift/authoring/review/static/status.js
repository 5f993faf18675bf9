// What is done and what is saved: the list of documents, the progress, and the sign-off button.

import { byId, counted, element, notify } from "./dom.js";
import { PARTS } from "./items.js";

export const isDone = ({ signed, questions: [checked, all] }) => signed.length === PARTS.length && checked === all;

function labelOf(entry) {
  const { id, signed, questions: [checked, all] } = entry;
  if (isDone(entry)) return `${id} · done`;
  return `${id} · ${signed.length}/${PARTS.length} parts signed${all ? ` · ${checked}/${all} questions` : ""}`;
}

/** Progress counts what is in the files, not what is still on its way there. */
export function showProgress({ documents }, session) {
  const current = documents.find(({ id }) => id === session?.doc);
  if (current) {
    const { signed, questions } = session.sync.saved;
    current.signed = PARTS.filter((part) => signed[part]);
    current.questions = [questions.filter(({ status }) => status !== "open").length, questions.length];
  }
  // A study may have thousands of documents, and an edit changes one.
  const list = byId("documents");
  documents.forEach((entry, index) => {
    const option = list.options[index] ?? list.appendChild(element("option", {}));
    if (option.textContent !== labelOf(entry)) Object.assign(option, { value: entry.id, textContent: labelOf(entry) });
  });
  const total = (side) => documents.reduce((sum, { questions }) => sum + questions[side], 0);
  byId("progress").textContent =
    `${documents.filter(isDone).length} of ${counted(documents.length, "document")} done · ` +
    `${total(0)} of ${counted(total(1), "question")} checked`;
}

export function showSaving({ sync: { isSaved, error } }) {
  const badge = byId("saving");
  const [text, look] = error ? [isSaved ? "Not connected" : "Not saved", "failed"] : isSaved ? ["Saved", "saved"] : ["Saving…", ""];
  if (error || badge.className === "failed") notify(error ?? "", "bad");
  if (badge.textContent !== text) Object.assign(badge, { textContent: text, className: look });
}

export const isSignedOff = ({ draft, sync }, part) => draft.signed[part] && sync.saved.signed[part];

export function showSignOff(session, { name, noun }) {
  const isFailing = session.sync.error && !session.sync.isSaved;
  const isSigned = isSignedOff(session, name) && !isFailing;
  const look = isSigned ? { textContent: "✓ Signed off", className: "signed" } : { textContent: "Sign off", className: "primary" };
  Object.assign(byId("sign"), look, { hidden: !noun, disabled: Boolean(isFailing), title: `The ${name} (Ctrl+Enter)` });
}
