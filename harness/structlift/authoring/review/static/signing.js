// Signing one part of a structure off, which alone labels it as verified by people.

import { ask, doubt, paragraph } from "./dialogs.js";
import { counted, element, notify, shortened, whileBusy } from "./dom.js";

const MOST_NAMED = 5;

/** Acts on the open tab. `advice` says what the study file still lacks. */
export async function signOff(session, panel, advice) {
  const { tab } = panel;
  const part = tab.name;
  if (!tab.noun) return notify("Questions are accepted one by one.");
  if (session.draft.signed[part]) return withdraw(session, part);
  if (!(await whileBusy(async () => (await session.sync.settled()) && (await panel.seen.caughtUp(), true)))) return;
  const items = session.draft[part];
  if (panel.unseenItems.length) return showUnseen(panel, items.length);
  const [faults, disputes] = [items.flatMap(tab.faults), panel.unseenDisputes.length];
  const content = [
    paragraph(`You vouch for ${counted(items.length, tab.noun)}, and that none is missing. An edit withdraws this.`),
    faults.length > 0 && listed(faults),
    disputes > 0 && doubt(`You have not selected ${counted(disputes, "place")} where the structures disagree.`),
    ...advice.map(paragraph),
  ];
  const buttons = faults.length ? { no: "Go back", yes: "Sign off anyway" } : { yes: "Sign off", no: "Cancel" };
  const choice = await ask(`Sign the ${part} off?`, content.filter(Boolean), buttons);
  if (choice === "yes") session.sign(part, true);
  else if (choice === "no" && faults.length) panel.select(items.find((item) => tab.faults(item).length), true);
}

async function withdraw(session, part) {
  const text = `The ${part} will no longer count as verified by people.`;
  const choice = await ask("Withdraw the sign-off?", [paragraph(text)], { yes: "Withdraw", no: "Cancel" });
  if (choice === "yes") session.sign(part, false);
}

async function showUnseen(panel, all) {
  const unseen = panel.unseenItems;
  const text =
    `Only what you have seen can be signed off, and ${unseen.length} of ${counted(all, panel.tab.noun)} ` +
    "have not been on the screen. Scroll through the list, or press `Space` for the next that you have not seen.";
  const choice = await ask("Some rows are still unseen", [paragraph(text)], { yes: "Show them", no: "Cancel" });
  if (choice === "yes") panel.nextUnseen();
}

function listed(faults) {
  const named = faults.slice(0, MOST_NAMED).map((fault) => shortened(fault, 120));
  const lines = faults.length > MOST_NAMED ? [...named, `and ${faults.length - MOST_NAMED} more`] : named;
  const list = element("ul", {}, lines.map((line) => element("li", {}, line)));
  return element("div.doubt", {}, "A run cannot use these as they are:", list);
}
