// The links tab: each table and figure with its captions, notes and sources.

import { edit } from "./dialogs.js";
import { chip, element, notify } from "./dom.js";
import { ROLES } from "./items.js";
import { badges, isKept, lostChip, opinions, opinionTable, placeFor, put, removal, restart, rowsOf } from "./parts.js";

const textsOf = (link) => ROLES.flatMap((role) => link[role].map((text) => ({ ...text, role })));
const byRole = (texts) => Object.fromEntries(ROLES.map((role, index) => [role, texts(role, index)]));
const wording = (link) => JSON.stringify(ROLES.map((role) => link[role].map(({ text }) => text)));
const nameOf = (link) => link.caption[0]?.text || link.starts || link.object;

const replace = (context, fields) => put(context, "links", { ...context.row.item, ...fields });
const take = (context) => replace(context, {});

function add(context) {
  const picked = context.reader.picked();
  if (!picked) return;
  const { line } = picked;
  const { kind, page, at, text } = context.session.lines[line];
  const here = context.rows.find((row) => row.line === line);
  if (isKept(here)) return notify("The cursor's line is a table or figure already.");
  const object = kind === "figure" ? "figure" : "table";
  const item = { object, page, at, line, starts: text.slice(0, 100).toWellFormed(), fresh: true, ...byRole(() => []) };
  replace({ ...context, row: here ?? { item, line } }, {});
}

/** A line has one role at most, and the same key takes it away again. */
function toggle(context, role) {
  const picked = context.reader.picked();
  if (!context.row || !picked) return;
  const { item } = context.row;
  const { text, at, line, kind, isWhole } = picked;
  const isPicked = (other) => other.text === text || (isWhole && other.line === line);
  const isLinked = item[role].some(isPicked);
  if (!isLinked && (!text || (isWhole && kind === "table"))) {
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

const editOrTake = (context) => (context.row && !isKept(context.row) ? take(context) : retype(context));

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
  textsOf(link).map(({ role, text, line }) =>
    element("div.linked", {}, chip(role, role), element("span", { dir: "auto" }, text), lostChip({ line })),
  );

function opinion({ items, at }) {
  if (at >= 0 && textsOf(items[at]).length) return listed(items[at]);
  return element("span.quiet", {}, at < 0 ? "no table or figure" : "nothing linked");
}

export const links = {
  name: "links",
  label: "Links",
  noun: "object",
  empty: "No tables or figures. Put the cursor on one in the document and press A.",
  rows: (session) => rowsOf(session, "links"),
  related: (row) => [row.item, ...textsOf(row.item)],
  // The cursor must be free to step past other tables to a caption.
  follows: ({ kind }, isClick) => isClick && ["table", "figure"].includes(kind),
  detail: opinionTable("links", opinion, take),
  faults: (link) =>
    [{ ...link, role: link.object, text: nameOf(link) }, ...textsOf(link)]
      .filter(({ line }) => line === null)
      .map(({ role, text }) => `This ${role} is not in the text: “${text}”`),
  marks: (session) =>
    session.draft.links.flatMap((link) => [
      [link.line, { label: link.object, look: "object" }],
      ...textsOf(link).map(({ line, role }) => [line, { label: role, look: role }]),
    ]),
  edit: editOrTake,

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
      onRow: true,
      run: (context) => toggle(context, role),
    })),
    { keys: ["o"], label: "take another's", help: "Take the next structure's links for this one", onRow: true, run: takeOther },
    { keys: ["e"], label: "edit", help: "Type the linked texts", run: retype },
    { keys: ["Enter"], help: "The same, or add the suggestion", run: editOrTake },
    { keys: ["a"], label: "add", help: "Make the cursor's line a table or figure", run: add },
    removal("links", nameOf),
    { keys: ["t"], label: "table/figure", help: "Switch between table and figure", onRow: true, run: switchKind },
    restart("links"),
  ],
};
