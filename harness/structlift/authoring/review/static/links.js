// The links tab: each table and figure with its captions, notes and sources.

import { chip, edit, element, notify } from "./dom.js";
import { badges, isKept, opinions, opinionTable, placeFor, rowsOf } from "./parts.js";

const ROLES = ["caption", "note", "source"];
const textsOf = (link) => ROLES.flatMap((role) => link[role].map((text) => ({ ...text, role })));
const byRole = (texts) => Object.fromEntries(ROLES.map((role, index) => [role, texts(role, index)]));
const wording = (link) => JSON.stringify(ROLES.map((role) => link[role].map(({ text }) => text)));

/** To edit a suggestion is to take it into the draft. */
function replace({ session, row, select }, fields) {
  const { links } = session.draft;
  const link = { ...row.item, ...fields };
  const index = isKept(row) ? row.index : placeFor(links, row.line);
  session.editStructure({ links: links.toSpliced(index, isKept(row) ? 1 : 0, link) });
  select(link);
}

function add(context) {
  const picked = context.reader.picked();
  if (!picked) return;
  const { kind, page, at, line, text } = picked;
  const here = context.rows.find((row) => row.line === line);
  if (isKept(here)) return notify("The cursor's line is a table or figure already.");
  const object = kind === "figure" ? "figure" : "table";
  const item = { object, page, at, line, starts: text.slice(0, 100).toWellFormed(), fresh: true, ...byRole(() => []) };
  replace({ ...context, row: here ?? { item, line } }, {});
}

function remove({ session, row }) {
  if (isKept(row)) session.editStructure({ links: session.draft.links.toSpliced(row.index, 1) });
}

/** A line has one role at most, and the same key takes it away again. */
function toggle(context, role) {
  const picked = context.reader.picked();
  if (!context.row || !picked) return;
  const { item } = context.row;
  const { text, at, line, kind } = picked;
  const isWholeLine = text === context.session.lines[line].text;
  const isPicked = (other) => other.text === text || (isWholeLine && other.line === line);
  const isLinked = item[role].some(isPicked);
  if (!isLinked && (!text || (isWholeLine && kind === "table"))) {
    return notify(`First put the cursor on the ${role}'s line, with Shift+↑ and Shift+↓ or a click.`);
  }
  const texts = byRole((each) => item[each].filter((other) => !isPicked(other)));
  if (!isLinked) texts[role].splice(placeFor(texts[role], line), 0, { text, at, line });
  replace(context, texts);
}

async function retype(context) {
  if (!context.row) return;
  const { item } = context.row;
  const [Captions, Notes, Sources] = ROLES.map((role) => item[role].map(({ text }) => text));
  const values = await edit(`Texts of this ${item.object}`, { Captions, Notes, Sources });
  const placed = (text) => textsOf(item).find((known) => known.text === text) ?? { text, at: null, line: null };
  if (values) replace(context, byRole((_, index) => values[index].map(placed)));
}

function takeOther(context) {
  if (!context.row || context.row.line === null) return;
  const others = opinions(context.session, "links", context.row.line).flatMap(({ items, at }) => items[at] ?? []);
  const distinct = [...new Map(others.map((link) => [wording(link), link])).values()];
  const next = distinct[(distinct.map(wording).indexOf(wording(context.row.item)) + 1) % distinct.length];
  if (next && wording(next) !== wording(context.row.item)) replace(context, byRole((role) => next[role]));
}

function switchKind(context) {
  if (context.row) replace(context, { object: context.row.item.object === "table" ? "figure" : "table" });
}

const listed = (link) =>
  textsOf(link).map(({ role, text }) => element("div.linked", {}, chip(role, role), element("span", {}, text)));

function opinion({ items, at }) {
  if (at >= 0 && textsOf(items[at]).length) return listed(items[at]);
  return element("span.quiet", {}, at < 0 ? "no table or figure" : "nothing linked");
}

export const links = {
  name: "links",
  label: "Links",
  empty: "No tables or figures. Put the cursor on one in the document and press A.",
  count: (session) => session.draft.links.length,
  rows: (session) => rowsOf(session, "links"),
  related: (row) => [row.item, ...textsOf(row.item)],
  detail: (session, row) => opinionTable(session, "links", row, opinion),
  marks: (session) =>
    session.draft.links.flatMap((link) => [
      [link.line, { label: link.object, look: "object" }],
      ...textsOf(link).map(({ line, role }) => [line, { label: role, look: role }]),
    ]),
  edit: retype,

  render(session, row) {
    const kind = element("span.level", {}, `${isKept(row) ? "" : "+ "}${row.item.object}`);
    const head = element("div.head", {}, kind, element("span.title.quiet", {}, row.item.starts), badges(row, "differs"));
    return [element("div.card", {}, head, listed(row.item))];
  },

  keys: [
    ...ROLES.map((role) => ({
      keys: [role[0]],
      label: role,
      help: `Link the cursor's line as a ${role}, or unlink it`,
      run: (context) => toggle(context, role),
    })),
    { keys: ["o"], label: "take another's", help: "Take the next structure's links for this one", run: takeOther },
    { keys: ["e", "Enter"], label: "edit", help: "Type the linked texts", run: retype },
    { keys: ["a"], label: "add", help: "Make the cursor's line a table or figure", run: add },
    { keys: ["x", "Delete"], label: "remove", help: "Remove it with its links", run: remove },
    { keys: ["t"], label: "table/figure", help: "Switch between table and figure", run: switchKind },
  ],
};
