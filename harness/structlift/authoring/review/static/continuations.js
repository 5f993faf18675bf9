// The continuations tab: paragraphs and tables that break off and go on, usually on the next page.

import { chip, element, notify } from "./dom.js";
import { badges, isKept, opinionTable, put, removal, restart, rowsOf, votes } from "./parts.js";

const QUOTED = 100;
const MERGED = "(empty: the parser moved its rows to the first part)";

const isTable = (line) => line.kind === "table";
const isProse = (line) => ["paragraph", "list_item"].includes(line.kind);
const take = (context) => context.row && !isKept(context.row) && put(context, "continuations", { ...context.row.item });

/** From the end of the block that holds line `first` to the start of the one that holds line `second`. */
function joined(lines, first, second) {
  const before = lines.findLastIndex(({ block }) => block === lines[first].block);
  const line = lines.findIndex(({ block }) => block === lines[second].block);
  return {
    object: isTable(lines[before]) ? "table" : "paragraph",
    ends: lines[before].text.slice(-QUOTED).toWellFormed(),
    starts: lines[line].text.slice(0, QUOTED).toWellFormed(),
    page: lines[before].page,
    next_page: lines[line].page,
    at: lines[line].at,
    line,
    after: { at: lines[before].at, line: before },
    fresh: true,
  };
}

function add(context) {
  const { lines } = context.session;
  const picked = context.reader.picked();
  if (!picked) return;
  const isLike = isTable(picked) ? isTable : isProse;
  const first = lines.findLastIndex((line) => line.block < picked.block && isLike(line));
  if (first < 0) return notify("Nothing of its kind comes before the cursor's line.");
  const item = joined(lines, first, picked.line);
  const here = context.rows.find((row) => row.line === item.line);
  if (isKept(here)) return notify("The cursor's line goes on from an earlier one already.");
  put({ ...context, row: null }, "continuations", here ? { ...here.item } : item);
}

function breakOff(context) {
  const { row, reader, session: { lines } } = context;
  const picked = reader.picked();
  if (!row || row.line === null || !picked) return;
  if (picked.block >= lines[row.line].block) return notify("First put the cursor on the earlier part, which breaks off.");
  put(context, "continuations", joined(lines, picked.line, row.line));
}

const isMended = ({ line, after }) => line !== null && line === after.line;
const opinion = ({ items, at }) => (at < 0 ? element("span.quiet", {}, "starts afresh") : `goes on from …${items[at].ends}`);

export const continuations = {
  name: "continuations",
  label: "Continuations",
  noun: "continuation",
  empty: "No split paragraphs or tables. To join one, put the cursor on its second part and press A.",
  rows: (session) => rowsOf(session, "continuations"),
  related: ({ item }) => [item, item.after].map(({ line }) => ({ line })),
  follows: (line, isClick) => isClick,
  detail: opinionTable("continuations", opinion, take),
  faults: ({ line, starts }) => (line === null ? [`Not in the text: “${starts}”`] : []),
  edit: take,
  marks: (session) =>
    session.draft.continuations.flatMap(({ line, after }) => [
      [after.line, { label: "breaks", look: "object" }],
      [line, { label: "goes on", look: "object" }],
    ]),

  render(session, row) {
    const { object, ends, starts, page, next_page: nextPage } = row.item;
    const kind = element("span.level", {}, `${isKept(row) ? "" : "+ "}${object}`);
    const note = element("span.title.quiet", {}, isMended(row.item) && "one piece in this text");
    const head = element("div.head", {}, kind, note, badges(row, votes(session, "continuations", row.line)).slice(0, -1));
    const side = (name, at, text) => element("div.linked", {}, chip(at ? `p. ${at}` : name), element("span", { dir: "auto" }, text || MERGED));
    return [element("div.card", {}, head, side("breaks", page, ends && `…${ends}`), side("goes on", nextPage, starts && `${starts}…`))];
  },

  keys: [
    { keys: ["a"], label: "join to previous", help: "The cursor's paragraph or table goes on from the one before", run: add },
    { keys: ["b"], label: "breaks off here", help: "The selected one goes on from the cursor's instead", onRow: true, run: breakOff },
    removal("continuations", ({ starts, object }) => starts || object),
    { keys: ["Enter"], help: "Add the suggestion", run: take },
    restart("continuations"),
  ],
};
