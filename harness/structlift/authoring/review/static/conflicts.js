// Asking which version of an item stands, when two people changed it.

import { insist, paragraph } from "./dialogs.js";
import { element } from "./dom.js";
import { TABS } from "./tabs.js";

/** Gives those conflicts in which this tab's version is to be kept. */
export async function chooseAmong(session, conflicts) {
  const kept = [];
  for (const [index, conflict] of conflicts.entries()) {
    const rest = conflicts.slice(index);
    const buttons = { theirs: "Take theirs", mine: "Keep mine" };
    if (rest.length > 1) Object.assign(buttons, { allTheirs: `Take all ${rest.length}`, allMine: `Keep all ${rest.length}` });
    const choice = await insist("Changed elsewhere", compared(session, conflict), buttons);
    if (choice === "mine") kept.push(conflict);
    if (choice === "allMine") kept.push(...rest);
    if (choice.startsWith("all")) break;
  }
  return kept;
}

function compared(session, { part, mine, theirs }) {
  const tab = TABS.find(({ name }) => name === part);
  const shown = (item) => (item ? [tab.render(session, { item, index: 0, line: item.line }), tab.more?.(item)].flat() : "Removed");
  const side = (name, item) => element("div.side", {}, element("h3", {}, name), element("div.row", {}, shown(item)));
  const text = "Another tab or program changed this too. All other edits, yours and theirs, are kept.";
  return [paragraph(text), side("Mine", mine), side("Theirs", theirs)];
}
