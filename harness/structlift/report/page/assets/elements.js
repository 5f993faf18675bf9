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

const offer = (select, labels) => fill(select, labels.map((label) => new Option(label)));
