// Shared by the scripts that follow. Text only ever enters the page as text nodes.

const byId = (id) => document.getElementById(id);
const embedded = (name) => JSON.parse(byId(`${name}-data`).textContent);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
}

const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const grouped = (number) => number.toLocaleString("en");

// `choices` are [value, label].
function offer(select, choices, chosen) {
  fill(select, choices.map(([value, label]) => new Option(label, value, false, value === chosen)));
}

// A button with a count for each [value, label, items]. Gives the items of the chosen one, or else of the first.
function offerGroups(parent, groups, chosen, choose) {
  const shown = groups.find(([value]) => value === chosen) ?? groups[0];
  const hadFocus = parent.contains(document.activeElement);
  const buttons = groups.map(([value, label, items]) => {
    const button = element("button", "", `${label} `, element("b", "", grouped(items.length)));
    button.ariaPressed = value === shown[0];
    button.onclick = () => choose(value);
    return button;
  });
  fill(parent, buttons);
  if (hadFocus) buttons[groups.indexOf(shown)].focus({ preventScroll: true });
  return shown[2];
}
