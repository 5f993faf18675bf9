// Keys, their legend and their help, from the same list. Each entry of the legend is a button too.

import { ask, byId, element, notify } from "./dom.js";

const SIGNS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", PageUp: "PgUp", PageDown: "PgDn" };

function nameOf(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // On many keyboards a digit or a bracket itself takes Shift or AltGr.
  if (/^[^a-z]$/.test(key) && !event.metaKey && event.ctrlKey === event.altKey) return key;
  const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held.filter(Boolean), key].join("+");
}

function cap(name) {
  const parts = name.split("+").map((part) => SIGNS[part] ?? (part.length === 1 ? part.toUpperCase() : part));
  return element("kbd", {}, parts.join("+").replace("Shift+", "⇧"));
}

/** `groups` maps a title to a list of actions. */
export function showKeys(groups) {
  const line = ({ keys, help }) => element("tr", {}, element("th", {}, keys.map(cap)), element("td", {}, help));
  const group = ([title, actions]) => element("div", {}, element("h3", {}, title), element("table", {}, actions.map(line)));
  ask("Keys", [element("div.help", { tabIndex: -1, autofocus: true }, Object.entries(groups).map(group))], { close: "Close" });
}

/**
 * `groups` are lists of actions, {keys, help, run}. One with a `label` is in the legend.
 * One that is `deliberate` does not repeat while its key is held.
 */
export function bindKeys(groups, context) {
  const perform = (action) => {
    notify("");
    action.run(context());
  };
  const button = (action) =>
    element("button", { title: action.help, onclick: () => perform(action) }, cap(action.keys[0]), action.label);
  const legend = (actions) => element("div", {}, actions.filter(({ label }) => label !== undefined).map(button));
  byId("legend").replaceChildren(...groups.map(legend));

  document.onkeydown = (event) => {
    const isPress = event.key === "Enter" && !event.ctrlKey && event.target.matches("button");
    if (isPress || event.target.closest("dialog, select") || document.querySelector("dialog")) return;
    const action = groups.flat().find(({ keys }) => keys.includes(nameOf(event)));
    if (!action) return;
    event.preventDefault();
    if (!(event.repeat && action.deliberate)) perform(action);
  };
  // After a click, Enter should edit the row, not press that button again.
  document.onmouseup = () => document.activeElement.matches("button:not(dialog *)") && document.activeElement.blur();
}
