// Keys and their legend, from the same list. Each entry of the legend is a button too.

import { byId, element, notify } from "./dom.js";

const SIGNS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", PageUp: "PgUp", PageDown: "PgDn" };

function nameOf(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // On many keyboards a digit or a bracket itself takes Shift or AltGr.
  if (/^[^a-z]$/.test(key) && !event.metaKey && event.ctrlKey === event.altKey) return key;
  const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held.filter(Boolean), key].join("+");
}

function spelled(name) {
  const parts = name.split("+").map((part) => SIGNS[part] ?? (part.length === 1 ? part.toUpperCase() : part));
  return parts.join("+").replace("Shift+", "⇧");
}

/** `groups` are lists of {keys, label, run}. Entries that share a label share a place in the legend. */
export function bindKeys(groups, context) {
  const perform = (action) => {
    notify("");
    action.run(context());
  };
  const legend = (actions) =>
    [...Map.groupBy(actions, (action) => action.label)].map(([label, members]) => {
      const key = (action) => element("button", { onclick: () => perform(action) }, spelled(action.keys[0]));
      return element("span.key", {}, members.map(key), label);
    });
  byId("legend").replaceChildren(...groups.map((actions) => element("div", {}, legend(actions))));

  document.onkeydown = (event) => {
    const isPress = event.key === "Enter" && !event.ctrlKey && event.target.matches("button");
    if (isPress || event.target.closest("dialog, select") || document.querySelector("dialog")) return;
    const action = groups.flat().find(({ keys }) => keys.includes(nameOf(event)));
    if (!action) return;
    event.preventDefault();
    perform(action);
  };
  // After a click, Enter should edit the row, not press that button again.
  document.onmouseup = () => document.activeElement.matches("button:not(dialog *)") && document.activeElement.blur();
}
