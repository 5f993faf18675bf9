// Building elements. Strings only ever become text nodes, so a document's text stays text.

const GROUP_SIZE = 40;

export const byId = (id) => document.getElementById(id);

/** `spec` is a tag with its classes, as in "div.row.suggested". */
export function element(spec, properties, ...children) {
  const [tag, ...classes] = spec.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes.filter(Boolean));
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

export const chip = (text, look = "") => element(`span.chip.${look}`, {}, text);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Groups that are out of sight are not laid out, which keeps a long list quick. */
export function setGrouped(parent, wanted) {
  const groups = Array.from({ length: Math.ceil(wanted.length / GROUP_SIZE) }, (_, index) => {
    const group = parent.children[index] ?? element("div.group", {});
    setChildren(group, wanted.slice(index * GROUP_SIZE, (index + 1) * GROUP_SIZE));
    return group;
  });
  setChildren(parent, groups);
}

/** Touches only the children that differ. */
function setChildren(parent, wanted) {
  const kept = new Set(wanted);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of wanted) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

export function segments(parent, labels, current, choose) {
  const button = ([value, label]) =>
    element("button", { ariaPressed: String(value === current), onclick: () => choose(value) }, label);
  parent.replaceChildren(...Object.entries(labels).map(button));
}

export const coded = (text) => text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));

/** Stays until the next key. */
export function notify(message, look = "") {
  Object.assign(byId("notice"), { textContent: message, hidden: !message, className: look });
}

/** Shows a dialog, and gives the key of the button that was pressed, or "" for Escape. The first is the default. */
export function ask(title, content, buttons) {
  const dialog = element("dialog", {});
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
    for (const button of made) button.onclick = () => finish(button.value);
    dialog.oncancel = dialog.onclose = () => finish("");
  });
}

const squeezed = (text) => text.replace(/\s+/g, " ").trim();

/** A form of texts and lists of texts, by label. Gives the new values, or null if it was cancelled. */
export async function edit(title, values) {
  const fields = Object.entries(values).map(([label, value]) => {
    const isList = Array.isArray(value);
    const shown = isList ? value.map(squeezed).join("\n") : squeezed(value);
    return { label, value, isList, shown, input: element(isList ? "textarea" : "input", { value: shown }) };
  });
  const labels = fields.map(({ label, input }) => element("label", {}, label, input));
  const hint = fields.some((field) => field.isList) ? "One to a line. Shift+Enter starts a new line." : "";
  const answer = ask(title, [...labels, element("p.quiet", {}, hint)], { save: "Save", cancel: "Cancel" });
  fields[0].input.setSelectionRange(fields[0].shown.length, fields[0].shown.length);
  if ((await answer) !== "save" || fields.every(({ input, shown }) => input.value === shown)) return null;
  return fields.map(({ value, isList, shown, input }) => {
    if (input.value === shown) return value;
    return isList ? input.value.split("\n").map(squeezed).filter(Boolean) : squeezed(input.value);
  });
}
