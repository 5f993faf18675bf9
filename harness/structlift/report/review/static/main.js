// The page: choosing a document, signing it off, and the keys that every tab has.

import { request } from "./api.js";
import { ask, byId, counted, element, notify } from "./dom.js";
import { bindKeys } from "./keys.js";
import { Panel, TABS } from "./panel.js";
import { Reader } from "./reader.js";
import { Session } from "./session.js";

const SAVING = { saving: "Saving…", saved: "Saved", failed: "Not saved", conflict: "Not saved: conflict" };
const STATUS = { new: "not started", edited: "edited", signed: "signed off" };

let study, session, reader, panel;
let wanted = null;
let isOpening = false;

const listener = {
  cursor: () => panel.cursor,
  reload: () => open(session.doc),
  changed() {
    panel.refresh();
    showStatus();
  },
  saving(state, message) {
    const badge = byId("saving");
    if (message || (state === "saved" && badge.dataset.hasFailed)) notify(message ?? "");
    Object.assign(badge, { textContent: SAVING[state], className: state });
    if (state !== "saving") badge.dataset.hasFailed = message ? "yes" : "";
    if (state === "saved" && wanted) open(wanted);
  },
};

/** Waits for the open document's edits to be saved. */
async function open(doc) {
  wanted = doc;
  if (isOpening || (session && !session.isSaved)) return;
  wanted = null;
  document.body.ariaBusy = String((isOpening = true));
  try {
    const [opened, listed] = await Promise.all([request("document", { doc }), request("study")]);
    const tab = panel?.tab ?? TABS[0];
    study = listed;
    session = new Session(opened, listener);
    session.first = session.draft;
    reader = new Reader(session, reader?.session.pdfPages ? reader.view : "page", (line) => panel.follow(line));
    panel = new Panel(session, reader, () => bindKeys([panel.tab.keys, KEYS], () => panel.context));
    panel.open({ tab });
    history.replaceState(null, "", `#${new URLSearchParams({ doc })}`);
    document.title = `${doc} · structlift review`;
    notify("");
  } catch (error) {
    notify(`${doc} cannot be opened. ${error.message}`);
  }
  document.body.ariaBusy = String((isOpening = false));
  showStatus();
  if (wanted) open(wanted);
}

function showStatus() {
  const current = study.documents.find(({ id }) => id === session?.doc);
  if (current) {
    const { draft, first, questions } = session;
    if (draft !== first || current.status === "signed") current.status = draft.signed ? "signed" : "edited";
    if (draft.signed) current.status = "signed";
    current.questions = [questions.filter(({ status }) => status !== "open").length, questions.length];
  }
  const option = ({ id, status, questions: [decided, all] }) => {
    const label = `${id} · ${STATUS[status]}${all ? ` · ${decided}/${all} questions` : ""}`;
    return element("option", { value: id, selected: id === session?.doc }, label);
  };
  byId("documents").replaceChildren(...study.documents.map(option));
  const signed = study.documents.filter(({ status }) => status === "signed").length;
  byId("progress").textContent = `${signed} of ${counted(study.documents.length, "document")} signed off`;
  const isSigned = session?.draft.signed;
  const look = { textContent: isSigned ? "✓ Signed off" : "Sign off", className: isSigned ? "signed" : "primary" };
  Object.assign(byId("sign"), look, { disabled: !session });
}

async function signOff() {
  const { signed, outline, links } = session.draft;
  const parts = `the outline (${counted(outline.length, "heading")}) and the links (${counted(links.length, "object")})`;
  const [title, text, yes] = signed
    ? ["Withdraw the sign-off?", "The structure will no longer count as verified by people.", "Withdraw"]
    : ["Sign this document off?", `You vouch for ${parts}. They will count as verified by people until they are edited again. Questions are accepted one by one.`, "Sign off"];
  const choice = await ask(title, [element("p", {}, text)], { yes, no: "Cancel" });
  if (choice === "yes") session.editStructure({ signed: !signed });
}

function showFiles() {
  const coded = (line) => line.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
  ask("Where edits go", study.advice.map((line) => element("p", {}, coded(line))), { close: "Close" });
}

function openNeighbour(by) {
  const ids = study.documents.map(({ id }) => id);
  const next = ids[ids.indexOf(wanted ?? session.doc) + by];
  if (next !== undefined) open(next);
}

const goBack = (cursor) => cursor && panel.open(cursor);
const pair = (label, back, forward, run) => [
  { keys: back, label, run: () => run(-1) },
  { keys: forward, label, run: () => run(1) },
];

const KEYS = [
  ...pair("row", ["ArrowUp", "k"], ["ArrowDown", "j"], (by) => panel.move(by)),
  ...pair("cursor", ["Shift+ArrowUp", "Shift+k"], ["Shift+ArrowDown", "Shift+j"], (by) => reader.step(by)),
  ...pair("dispute", ["Shift+d"], ["d"], (by) => panel.nextDispute(by)),
  ...pair("page", ["PageUp"], ["PageDown"], (by) => reader.turn(by)),
  ...pair("document", ["["], ["]"], openNeighbour),
  ...TABS.map((tab, index) => ({ keys: [String(index + 1)], label: "tab", run: () => panel.open({ tab }) })),
  { keys: ["f"], label: "filter", run: () => panel.nextFilter() },
  { keys: ["v"], label: "view", run: () => reader.setView(reader.view === "text" ? "page" : "text") },
  { keys: ["u", "Ctrl+z"], label: "undo", run: () => goBack(session.undo()) },
  { keys: ["Shift+u", "Ctrl+Shift+z", "Ctrl+y"], label: "redo", run: () => goBack(session.redo()) },
  { keys: ["Ctrl+Enter"], label: "sign off", run: signOff },
];

byId("sign").onclick = signOff;
byId("files").onclick = showFiles;
byId("documents").onchange = ({ target }) => (target.blur(), open(target.value));
addEventListener("beforeunload", (event) => session && !session.isSaved && event.preventDefault());
// An edit made while another document loads would be left behind.
addEventListener("keydown", (event) => isOpening && event.stopImmediatePropagation(), true);

try {
  study = await request("study");
  const named = new URLSearchParams(location.hash.slice(1)).get("doc");
  const { documents } = study;
  await open((documents.find(({ id }) => id === named) ?? documents.find((d) => d.status !== "signed") ?? documents[0]).id);
} catch (error) {
  notify(error.message);
}
