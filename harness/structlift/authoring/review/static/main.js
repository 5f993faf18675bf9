// The page: choosing a document, and the keys that every tab has.

import { request } from "./api.js";
import { ask, edit, paragraph } from "./dialogs.js";
import { byId, notify, whileBusy } from "./dom.js";
import { bindKeys, showKeys } from "./keys.js";
import { Panel } from "./panel.js";
import { Reader } from "./reader.js";
import { Session } from "./session.js";
import { signOff } from "./signing.js";
import { isDone, showProgress, showSaving, showSignOff } from "./status.js";
import { TABS } from "./tabs.js";

const DOCUMENT_POLL_MILLISECONDS = 1000;
const STUDY_POLL_MILLISECONDS = 5000;

let study, session, reader, panel;
let wanted = null;
let isOpening = false;

const listener = {
  cursor: () => panel.cursor,
  changed: () => panel.refresh(),
  synced() {
    showStatus();
    if (wanted) open(wanted);
  },
};

/** Waits for the open document's edits to be saved. */
async function open(doc) {
  wanted = doc;
  if (isOpening || (session && !session.sync.isSaved)) return;
  [wanted, isOpening] = [null, true];
  await whileBusy(() => load(doc)).catch((error) => notify(`${doc} cannot be opened. ${error.message}`, "bad"));
  isOpening = false;
  byId("documents").value = session?.doc;
  if (wanted) open(wanted);
}

async function load(doc) {
  const opened = await request("document", { doc });
  if (session) session.isOpen = false;
  panel?.seen.stop();
  session = new Session(opened, listener);
  reader = new Reader(session, reader?.session.pdfPages ? reader.view : "page", (...picked) => panel.follow(...picked));
  panel = new Panel(session, reader, () => (bindKeys([panel.tab.keys, KEYS], () => panel.context), showStatus()));
  panel.open({ tab: TABS[0] });
  history.replaceState(null, "", `#${new URLSearchParams({ doc })}`);
  document.title = `${doc} · structlift review`;
  notify("");
}

function showStatus() {
  showProgress(study, session);
  showSaving(session);
  showSignOff(session, panel.tab);
}

/** The list keeps its order, though the server puts documents with questions first. */
async function refreshStudy() {
  const fresh = await request("study");
  const entries = new Map([...(study?.documents ?? []), ...fresh.documents].map((entry) => [entry.id, entry]));
  study = { ...fresh, documents: [...entries.values()] };
  showProgress(study, session);
}

/** A hidden tab catches up when it is shown again. */
function poll(work, milliseconds) {
  const check = () => document.hidden || !session || work();
  setInterval(check, milliseconds);
  document.addEventListener("visibilitychange", check);
}

const sign = () => signOff(session, panel, study.advice.slice(1));
const showFiles = () => ask("Where edits go", study.advice.map(paragraph), { close: "Close" });
const showHelp = () => showKeys({ [panel.tab.label]: panel.tab.keys, Everywhere: KEYS }, () => panel.context);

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

// An action's `button` is the id of the one on the page that does the same.
const KEYS = [
  { keys: ["ArrowUp", "k"], help: "Previous row", run: () => panel.move(-1) },
  { keys: ["ArrowDown", "j"], help: "Next row", run: () => panel.move(1) },
  { keys: [" "], label: "next unseen", help: "Next row that has not been on the screen", run: () => panel.nextUnseen() },
  { keys: ["d"], label: "next dispute", help: "Next dispute, or question to check", run: () => panel.nextDispute(1) },
  { keys: ["Shift+d"], help: "Previous one", run: () => panel.nextDispute(-1) },
  { keys: ["Shift+ArrowUp", "Shift+k"], label: "", help: "Move the document's cursor up", run: () => reader.step(-1) },
  { keys: ["Shift+ArrowDown", "Shift+j"], label: "cursor", help: "Move it down", run: () => reader.step(1) },
  { keys: ["."], button: "more-words", help: "Select one word more", run: () => reader.stretch(1, 1) },
  { keys: [","], button: "fewer-words", help: "Select one word less", run: () => reader.stretch(1, -1) },
  { keys: [">"], help: "Start the selection a word later", run: () => reader.stretch(0, 1) },
  { keys: ["<"], help: "Start it a word earlier", run: () => reader.stretch(0, -1) },
  { keys: ["Escape"], help: "Drop the selection, or stop moving a heading", run: () => (panel.hold(false), reader.select(null)) },
  { keys: ["PageUp"], button: "previous-page", help: "Previous page", run: () => reader.turn(-1) },
  { keys: ["PageDown"], button: "next-page", help: "Next page", run: () => reader.turn(1) },
  { keys: ["g"], button: "page-number", help: "Go to a page", run: goToPage },
  { keys: ["+", "="], button: "zoom-in", help: "Zoom in", run: () => reader.zoom(1) },
  { keys: ["-"], button: "zoom-out", help: "Zoom out", run: () => reader.zoom(-1) },
  { keys: ["v"], help: "PDF page or text", run: () => reader.setView(reader.view === "text" ? "page" : "text") },
  ...TABS.map((tab, index) => ({ keys: [String(index + 1)], help: tab.label, run: () => panel.open({ tab }) })),
  { keys: ["f"], help: "All, disputed or kept rows", run: () => panel.nextFilter() },
  { keys: ["["], help: "Previous document", run: () => openNeighbour(-1) },
  { keys: ["]"], help: "Next document", run: () => openNeighbour(1) },
  { keys: ["u", "Ctrl+z"], label: "undo", help: "Undo", run: () => goBack(session.undo()) },
  { keys: ["Shift+u", "Ctrl+Shift+z", "Ctrl+y"], help: "Redo", run: () => goBack(session.redo()) },
  { keys: ["Ctrl+Enter"], button: "sign", help: "Sign this part off", deliberate: true, run: sign },
  { keys: ["?"], label: "all actions", help: "This list", run: showHelp },
];

byId("files").onclick = showFiles;
byId("documents").onchange = ({ target }) => (target.blur(), open(target.value));
addEventListener("beforeunload", (event) => session && !session.sync.isSaved && event.preventDefault());
poll(() => session.sync.run(), DOCUMENT_POLL_MILLISECONDS);
poll(() => session.sync.error || refreshStudy().catch(() => {}), STUDY_POLL_MILLISECONDS);

try {
  await refreshStudy();
  const named = new URLSearchParams(location.hash.slice(1)).get("doc");
  const { documents } = study;
  await open((documents.find(({ id }) => id === named) ?? documents.find((entry) => !isDone(entry)) ?? documents[0]).id);
} catch (error) {
  notify(error.message, "bad");
}
