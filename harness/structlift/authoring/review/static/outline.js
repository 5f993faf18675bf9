// The outline tab.

import { ask, edit, paragraph } from "./dialogs.js";
import { chip, element, notify, shortened, squeezed } from "./dom.js";
import { badges, isKept, onKept, opinionTable, placeFor, put, removal, restart, rowsOf, votes } from "./parts.js";
import { overlaps, spanOf } from "./spans.js";

const DEEPEST_INDENT = 9;
const LONGEST_TITLE = 200;
const titleOf = (heading) => heading.title || "(no title)";
const isEmpty = ([start, end]) => start === end;
const lettersOf = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

const replace = (context, fields) => put(context, "outline", { ...context.row.item, ...fields });

/** The cursor's line, or the words selected in it, as a new heading. */
function add(context) {
  const picked = context.reader.picked();
  if (!picked?.text.trim()) return;
  const here = context.rows.find((row) => row.line === picked.line);
  const title = squeezed(picked.text);
  if (picked.isWhole && here && !isKept(here)) return take({ ...context, row: here });
  if (picked.isWhole && title.length > LONGEST_TITLE) {
    return notify("This line is a paragraph. First select the title's words: drag over them, or press . for each.");
  }
  const heading = { title, ...placeOf(picked) };
  const isUnder = ({ item }) => !item.title || overlaps(item.at, picked.at);
  const under = context.rows.find((row) => isKept(row) && row.line === picked.line && isUnder(row));
  if (!under) insert(context, heading);
  else if (picked.isWhole && under.item.title) notify("The cursor's line has a heading already.");
  else replace({ ...context, row: under }, heading);
}

function take(context) {
  const { item, line } = context.row;
  const printed = squeezed(context.session.lines[line].text);
  insert(context, { ...item, title: item.title || item.printed || shortened(printed, LONGEST_TITLE) });
}

/** A heading of the same words that is lost, or stands next to this place, is most likely this one misplaced. */
async function insert(context, heading) {
  const { outline } = context.session.draft;
  const index = placeFor(outline, heading.line);
  const mayBeMisplaced = (row) => row.line === null || isEmpty(row.item.at) || row.index === index - 1 || row.index === index;
  const isAlike = ({ item }) => [item.title, item.printed ?? ""].map(lettersOf).includes(lettersOf(heading.title) || null);
  const twin = context.rows.find((row) => isKept(row) && mayBeMisplaced(row) && isAlike(row));
  const text = twin && `The outline has “${titleOf(twin.item)}” already${twin.item.page ? `, on page ${twin.item.page}` : ""}.`;
  const choice = twin ? await ask("Move it here?", [paragraph(text)], { move: "Move it here", add: "Add another" }) : "add";
  if (choice === "move") replace({ ...context, row: twin }, placeOf(heading));
  if (choice === "add") put({ ...context, row: null }, "outline", { ...heading, level: outline[index - 1]?.level ?? 1 });
}

const placeOf = ({ at, line, page }) => ({ at, line, page, bbox: null });

/** With the cursor still on the heading, this picks it up, so that the cursor can pass other headings. */
function move(context) {
  const { reader, lastKept: row, hold } = context;
  const picked = reader.picked();
  if (!row || !picked) return;
  const { title } = row.item;
  if (picked.isWhole && (picked.line === row.line || !reader.hasMoved)) {
    hold(true);
    return notify(`Put the cursor where “${shortened(title)}” belongs, and press M again.`);
  }
  const isTitleLine = picked.text.length <= LONGEST_TITLE && !/[.。]$/.test(picked.text);
  const whole = isTitleLine ? picked.at : [picked.at[0], picked.at[0]];
  const at = picked.isWhole ? (spanOf(context.session.lines, picked.at, title) ?? whole) : picked.at;
  replace({ ...context, row }, placeOf({ ...picked, at }));
  notify(`Moved “${shortened(title)}” to the cursor.`);
}

/** It stays where it is. If the new title is some of its printed words, the rest are body text again. */
async function retitle(context) {
  const { row, session } = context;
  if (!isKept(row)) return row && take(context);
  const [title] = (await edit("Retitle", { Title: row.item.title }, ["Title"])) ?? [];
  if (title) replace(context, { title, at: row.item.at && (runIn(session.lines, row.item.at, title) ?? row.item.at) });
}

function runIn(lines, at, title) {
  const found = spanOf(lines, at, title);
  return found?.[0] === at[0] ? found : null;
}

const indent = (by, withChildren) => onKept(({ session, row }) => {
  if (row.item.level + by < 1) return;
  const { outline } = session.draft;
  let end = row.index + 1;
  while (withChildren && outline[end]?.level > row.item.level) end++;
  const moved = (heading, at) => (at >= row.index && at < end ? { ...heading, level: heading.level + by } : heading);
  session.editPart("outline", outline.map(moved));
});

const toggleIgnorable = onKept((context) => replace(context, { ignorable: !context.row.item.ignorable }));

/** What it stands on, if those are not its own words. */
function standing({ title, printed, line }) {
  if (!title || line === null || lettersOf(printed ?? title) === lettersOf(title)) return null;
  return element("span.quiet", {}, printed ? ` on “${shortened(printed)}”` : " (not printed there)");
}

function opinion({ items, at }) {
  if (at < 0) return element("span.quiet", {}, "not a heading");
  const parent = items.findLast((heading, index) => index < at && heading.level < items[at].level);
  return [`level ${items[at].level}`, parent && element("span.quiet", {}, ` under ${titleOf(parent)}`)];
}

export const outline = {
  name: "outline",
  label: "Outline",
  noun: "heading",
  empty: "No headings. Put the cursor on a line of the document and press A.",
  rows: (session) => rowsOf(session, "outline"),
  related: (row) => [row.item],
  follows: () => true,
  detail: opinionTable("outline", opinion, take),
  marks: (session) => session.draft.outline.map(({ line, level, at }) => [line, { label: `H${level}`, look: "heading", at }]),
  edit: retitle,

  faults({ title, line, page }) {
    if (!title.trim()) return [`A heading${page ? ` on page ${page}` : ""} has no title`];
    return line === null ? [`Not in the text: “${title}”`] : [];
  },

  render(session, row) {
    const { level, ignorable, title } = row.item;
    const text = title || (!isKept(row) && session.lines[row.line].text.slice(0, LONGEST_TITLE)) || titleOf(row.item);
    const name = element(level === 1 && isKept(row) ? "b.title" : "span.title", { dir: "auto" }, text, standing(row.item));
    const mark = element("span.level", {}, isKept(row) ? `H${level}` : "+");
    mark.style.marginLeft = `${isKept(row) ? Math.min(level - 1, DEEPEST_INDENT) * 14 : 0}px`;
    const dispute = row.isDisputed && (votes(session, "outline", row.line) || "level");
    return [mark, name, ignorable && chip("ignorable"), ...badges(row, dispute)];
  },

  keys: [
    { keys: ["a"], label: "add", help: "Make the cursor's line, or the selected words, a heading", run: add },
    removal("outline", titleOf),
    { keys: ["e", "Enter"], label: "retitle", help: "Retitle the heading, or add the suggestion", run: retitle },
    { keys: ["m"], label: "move", help: "Move the heading to the cursor", deliberate: true, run: move },
    { keys: ["ArrowLeft", "h"], label: "", help: "Outdent it", onRow: true, run: indent(-1, false) },
    { keys: ["ArrowRight", "l"], label: "level", help: "Indent it", onRow: true, run: indent(1, false) },
    { keys: ["Shift+ArrowLeft", "Shift+h"], label: "", help: "Outdent it with its subsections", onRow: true, run: indent(-1, true) },
    { keys: ["Shift+ArrowRight", "Shift+l"], label: "branch", help: "Indent it with them", onRow: true, run: indent(1, true) },
    { keys: ["i"], label: "ignorable", help: "Mark it as doubtful, so that scores ignore it", onRow: true, run: toggleIgnorable },
    restart("outline"),
  ],
};
