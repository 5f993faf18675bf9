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
  const segment = ([value, label]) => button(label, () => choose(value), { ariaPressed: String(value === current) });
  parent.replaceChildren(...Object.entries(labels).map(segment));
}

export const button = (label, onclick, properties = {}) => element("button", { onclick, ...properties }, label);

export const squeezed = (text) => text.replace(/\s+/g, " ").trim();

export const shortened = (text, most = 60) => (text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text);

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export function isInView(child, parent) {
  const [inner, outer] = [child, parent].map((each) => each.getBoundingClientRect());
  return inner.bottom > outer.top && inner.top < outer.bottom;
}

/** Keys and clicks are ignored meanwhile. */
export async function whileBusy(work) {
  document.body.ariaBusy = "true";
  try {
    return await work();
  } finally {
    document.body.ariaBusy = "false";
  }
}

export const coded = (text) => text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));

/** Stays until the next key. */
export function notify(message, look = "") {
  Object.assign(byId("notice"), { textContent: message, hidden: !message, className: look });
}
