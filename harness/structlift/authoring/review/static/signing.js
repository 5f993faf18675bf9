// Signing a document off, which alone labels its structure as verified by people.

import { ask, coded, counted, element } from "./dom.js";

const paragraph = (text) => element("p", {}, coded(text));

/** `unseen` counts the disputed places that were never selected. `advice` says what the study file still lacks. */
export async function signOff(session, unseen, advice) {
  const { signed, outline, links } = session.draft;
  if (signed) {
    const text = "The structure will no longer count as verified by people.";
    const choice = await ask("Withdraw the sign-off?", [paragraph(text)], { yes: "Withdraw", no: "Cancel" });
    return choice === "yes" && session.editStructure({ signed: false });
  }
  const lost = [...outline, ...links].filter(({ line }) => line === null).length;
  const doubts = [
    unseen && `You have not looked at ${counted(unseen, "disputed place")}.`,
    lost && `${counted(lost, "item")} could not be found in the text.`,
  ];
  const content = [
    paragraph(
      `You vouch for the outline (${counted(outline.length, "heading")}) and the links ` +
        `(${counted(links.length, "object")}). They count as verified by people until they are edited again. ` +
        "Questions are accepted one by one.",
    ),
    ...doubts.filter(Boolean).map((text) => element("p.doubt", {}, text)),
    ...advice.map(paragraph),
  ];
  const choice = await ask("Sign this document off?", content, { yes: "Sign off", no: "Cancel" });
  if (choice === "yes") session.editStructure({ signed: true });
}
