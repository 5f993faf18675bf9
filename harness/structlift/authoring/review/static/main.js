// The page: choosing a document, signing it off, and the keys that every tab has.

import { request } from "./api.js";
import { ask, byId, coded, counted, edit, element, notify } from "./dom.js";
import { bindKeys, showKeys } from "./keys.js";
import { Panel, TABS } from "./panel.js";
import { Reader } from "./reader.js";
import { Session } from "./session.js";
import { signOff } from "./signing.js";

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
    if (message || (state === "saved" && badge.dataset.hasFailed)) notify(message ?? "", "bad");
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
    // The same document is opened again after a conflict, and keeps its place.
    const cursor = doc === session?.doc ? panel.cursor : { tab: TABS[0] };
    study = listed;
    session = new Session(opened, listener);
    reader = new Reader(session, reader?.session.pdfPages ? reader.view : "page", (...picked) => panel.follow(...picked));
    panel = new Panel(session, reader, () => bindKeys([panel.tab.keys, KEYS], () => panel.context));
    panel.open(cursor);
    history.replaceState(null, "", `#${new URLSearchParams({ doc })}`);
    document.title = `${doc} · structlift review`;
    notify("");
  } catch (error) {
    notify(`${doc} cannot be opened. ${error.message}`, "bad");
  }
  document.body.ariaBusy = String((isOpening = false));
  showStatus(true);
  if (wanted) open(wanted);
}

function showStatus(isNewList = false) {
  const current = study.documents.find(({ id }) => id === session?.doc);
  if (current) {
    const { draft, isEdited, questions } = session;
    current.status = draft.signed ? "signed" : isEdited || current.status !== "new" ? "edited" : "new";
    current.questions = [questions.filter(({ status }) => status !== "open").length, questions.length];
  }
  const option = ({ id, status, questions: [decided, all] }) => {
    const label = `${id} · ${STATUS[status]}${all ? ` · ${decided}/${all} questions` : ""}`;
    return element("option", { value: id, selected: id === session?.doc }, label);
  };
  // A study may have thousands of documents, and an edit changes one.
  const list = byId("documents");
  if (current && !isNewList) list.options[study.documents.indexOf(current)].replaceWith(option(current));
  else list.replaceChildren(...study.documents.map(option));
  const signed = study.documents.filter(({ status }) => status === "signed").length;
  byId("progress").textContent = `${signed} of ${counted(study.documents.length, "document")} signed off`;
  const isSigned = session?.draft.signed;
  const look = { textContent: isSigned ? "✓ Signed off" : "Sign off", className: isSigned ? "signed" : "primary" };
  Object.assign(byId("sign"), look, { disabled: !session });
}

const sign = () => signOff(session, panel.unseen, study.advice.slice(1));
const showFiles = () => ask("Where edits go", study.advice.map((line) => element("p", {}, coded(line))), { close: "Close" });
const showHelp = () => showKeys({ ...Object.fromEntries(TABS.map((tab) => [tab.label, tab.keys])), Everywhere: KEYS });

async function goToPage() {
  const [typed] = (await edit("Go to a page", { Page: "" })) ?? [];
  if (Number.parseInt(typed)) reader.goTo(Number.parseInt(typed));
}

function openNeighbour(by) {
  const ids = study.documents.map(({ id }) => id);
  const next = ids[ids.indexOf(wanted ?? session.doc) + by];
  if (next !== undefined) open(next);
}

const goBack = (cursor) => cursor && panel.open(cursor);

const KEYS = [
  { keys: ["ArrowUp", "k"], help: "Previous row", run: () => panel.move(-1) },
  { keys: ["ArrowDown", "j"], help: "Next row", run: () => panel.move(1) },
  { keys: ["Shift+ArrowUp", "Shift+k"], label: "", help: "Move the document's cursor up", run: () => reader.step(-1) },
  { keys: ["Shift+ArrowDown", "Shift+j"], label: "cursor", help: "Move it down", run: () => reader.step(1) },
  { keys: ["d"], label: "next dispute", help: "Next dispute, or question to check", run: () => panel.nextDispute(1) },
  { keys: ["Shift+d"], help: "Previous one", run: () => panel.nextDispute(-1) },
  { keys: ["PageUp"], help: "Previous page", run: () => reader.turn(-1) },
  { keys: ["PageDown"], help: "Next page", run: () => reader.turn(1) },
  { keys: ["g"], help: "Go to a page", run: goToPage },
  { keys: ["v"], help: "PDF page or text", run: () => reader.setView(reader.view === "text" ? "page" : "text") },
  ...TABS.map((tab, index) => ({ keys: [String(index + 1)], help: tab.label, run: () => panel.open({ tab }) })),
  { keys: ["f"], help: "All, disputed or kept rows", run: () => panel.nextFilter() },
  { keys: ["["], help: "Previous document", run: () => openNeighbour(-1) },
  { keys: ["]"], help: "Next document", run: () => openNeighbour(1) },
  { keys: ["u", "Ctrl+z"], label: "undo", help: "Undo", run: () => goBack(session.undo()) },
  { keys: ["Shift+u", "Ctrl+Shift+z", "Ctrl+y"], help: "Redo", run: () => goBack(session.redo()) },
  { keys: ["Ctrl+Enter"], help: "Sign the document off", deliberate: true, run: sign },
  { keys: ["?"], label: "all keys", help: "This list", run: showHelp },
];

byId("sign").onclick = sign;
byId("page-number").onclick = goToPage;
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
  notify(error.message, "bad");
}
