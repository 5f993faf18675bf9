// Keys, their legend and their help, from the same list. Each entry of the legend and the help is a button too.

import { ask, isAsking } from "./dialogs.js";
import { button, byId, element, notify } from "./dom.js";

const SIGNS = {
  ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", PageUp: "PgUp", PageDown: "PgDn", Escape: "Esc", " ": "Space",
};

function nameOf(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // On many keyboards a digit or a bracket itself takes Shift or AltGr.
  if (/^[^a-z]$/.test(key) && !event.metaKey && event.ctrlKey === event.altKey) return key;
  const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held.filter(Boolean), key].join("+");
}

function cap(name) {
  const parts = name.split("+").map((part) => SIGNS[part] ?? (part.length === 1 ? part.toUpperCase() : part));
  return element(name.includes("Arrow") ? "kbd.arrow" : "kbd", {}, parts.join("+").replace("Shift+", "⇧"));
}

function perform(action, context) {
  if (document.body.ariaBusy === "true") return;
  notify("");
  if (action.onRow && !context.reveal()) return notify("The selected row was out of view. Here it is; press again to go on.");
  action.run(context);
}

/** `groups` maps a title to a list of actions. */
export async function showKeys(groups, context) {
  const actions = Object.values(groups).flat();
  const line = (action) =>
    element("button", { value: `action ${actions.indexOf(action)}` }, element("span", {}, action.keys.map(cap)), action.help);
  const group = ([title, listed]) => [element("h3", {}, title), ...listed.map(line)];
  const help = element("div.help", { tabIndex: -1, autofocus: true }, Object.entries(groups).flatMap(group));
  const chosen = actions[(await ask("Actions and keys", [help], { close: "Close" })).split(" ")[1]];
  if (chosen) perform(chosen, context());
}

/**
 * `groups` are lists of actions, {keys, help, run}. One with a `label` is in the legend.
 * One that is `deliberate` does not repeat while its key is held. One that is `onRow` needs that row to be in view.
 */
export function bindKeys(groups, context) {
  const performer = (action) => () => perform(action, context());
  const entry = (action) => button([cap(action.keys[0]), action.label], performer(action), { title: action.help });
  const legend = (actions) => element("div", {}, actions.filter(({ label }) => label !== undefined).map(entry));
  byId("legend").replaceChildren(...groups.map(legend));
  for (const action of groups.flat()) if (action.button) byId(action.button).onclick = performer(action);

  document.onkeydown = (event) => {
    const isPress = ["Enter", " "].includes(event.key) && !event.ctrlKey && event.target.matches("button");
    if (isPress || event.target.closest("dialog, select") || isAsking()) return;
    const action = groups.flat().find(({ keys }) => keys.includes(nameOf(event)));
    if (!action) return;
    event.preventDefault();
    if (!(event.repeat && action.deliberate)) perform(action, context());
  };
  // After a click, Enter should edit the row, not press that button again.
  document.onmouseup = () => document.activeElement.matches("button:not(dialog *)") && document.activeElement.blur();
}
