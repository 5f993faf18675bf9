// Questions and forms, in front of the page.

import { coded, element, pause, squeezed } from "./dom.js";

const CHECK_MILLISECONDS = 50;

export const paragraph = (text) => element("p", {}, coded(text));
export const doubt = (text) => element("p.doubt", {}, text);
export const isAsking = () => Boolean(document.querySelector("dialog"));

export async function untilAnswered() {
  while (isAsking()) await pause(CHECK_MILLISECONDS);
}

/** Shows a dialog, and gives the key of the button that was pressed, or "" for Escape. The first is the default. */
export function ask(title, content, buttons) {
  const dialog = element("dialog", { ariaLabel: title });
  const made = Object.entries(buttons).map(([value, label], index) =>
    element(index ? "button" : "button.primary", { value }, label),
  );
  dialog.append(element("h2", {}, title), ...content, element("div.buttons", {}, made));
  dialog.onkeydown = (event) => {
    // While Chinese or Japanese is being composed, Enter picks a candidate.
    if (event.key !== "Enter" || event.isComposing || event.shiftKey || event.target.tagName === "BUTTON") return;
    event.preventDefault();
    made[0].click();
  };
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    // The close event comes late, and by then the next key may have been pressed.
    const finish = (value) => (dialog.remove(), resolve(value));
    for (const button of dialog.querySelectorAll("button[value]")) button.onclick = () => finish(button.value);
    dialog.oncancel = dialog.onclose = () => finish("");
  });
}

/** For a question that comes unasked: keys meant for the page must not answer it, so it has no default. */
export async function insist(title, content, buttons) {
  for (;;) {
    const asked = ask(title, content, buttons);
    Object.assign(document.querySelector("dialog:last-of-type"), { onkeydown: null, tabIndex: -1 }).focus();
    if (await asked) return asked;
  }
}

/**
 * A form of texts and lists of texts, by label. Gives the new values, or null if it was cancelled or left as it was.
 * It stays open while a field named in `required` is blank.
 */
export async function edit(title, values, required = []) {
  const fields = Object.entries(values).map(([label, value]) => {
    const isList = Array.isArray(value);
    const shown = isList ? value.map(squeezed).join("\n") : squeezed(value);
    return { label, value, isList, shown, input: element(isList ? "textarea" : "input", { value: shown, dir: "auto" }) };
  });
  const labels = fields.map(({ label, input }) => element("label", {}, label, input));
  const hint = fields.some((field) => field.isList) ? "One to a line. Shift+Enter starts a new line." : "";
  let blank = null;
  do {
    const note = blank ? doubt(`${blank.label} cannot be blank.`) : element("p.quiet", {}, hint);
    const answer = ask(title, [...labels, note], { save: "Save", cancel: "Cancel" });
    const { input } = blank ?? fields[0];
    input.focus();
    input.setSelectionRange(input.value.length, input.value.length);
    if ((await answer) !== "save") return null;
    blank = fields.find(({ label, input }) => required.includes(label) && !squeezed(input.value));
  } while (blank);
  if (fields.every(({ input, shown }) => input.value === shown)) return null;
  return fields.map(({ value, isList, shown, input }) => {
    if (input.value === shown) return value;
    return isList ? input.value.split("\n").map(squeezed).filter(Boolean) : squeezed(input.value);
  });
}
