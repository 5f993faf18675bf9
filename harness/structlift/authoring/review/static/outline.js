// The outline tab.

import { chip, edit, element, notify } from "./dom.js";
import { badges, isKept, opinions, opinionTable, placeFor, rowsOf } from "./parts.js";

const DEEPEST_INDENT = 9;
const titleOf = (heading) => heading.title || "(no title)";

function replace({ session, row }, fields) {
  if (!isKept(row)) return;
  session.editStructure({ outline: session.draft.outline.with(row.index, { ...row.item, ...fields }) });
}

function add({ session, reader, rows, select }) {
  const { outline } = session.draft;
  const picked = reader.picked();
  if (!picked?.text) return;
  const title = picked.text.replace(/\s+/g, " ");
  const here = rows.find((row) => row.line === picked.line);
  if (isKept(here) && !here.item.title) return replace({ session, row: here }, { title, at: picked.at, fresh: true });
  if (isKept(here) && here.item.at[1] > here.item.at[0]) return notify("The cursor's line is a heading already.");
  const index = placeFor(outline, picked.line);
  const typed = { title, page: picked.page, at: picked.at, line: picked.line, fresh: true };
  const isSuggested = here && !isKept(here) && here.item.title && picked.text === session.lines[picked.line].text;
  const heading = { ...(isSuggested ? here.item : typed), level: outline[index - 1]?.level ?? 1 };
  session.editStructure({ outline: outline.toSpliced(index, 0, heading) });
  select(heading);
}

function remove({ session, row }) {
  if (isKept(row)) session.editStructure({ outline: session.draft.outline.toSpliced(row.index, 1) });
}

async function retitle(context) {
  if (!isKept(context.row)) return;
  const values = await edit("Retitle", { Title: context.row.item.title });
  if (values) replace(context, { title: values[0], fresh: true });
}

const indent = (by, withChildren) => ({ session, row }) => {
  if (!isKept(row) || row.item.level + by < 1) return;
  const { outline } = session.draft;
  let end = row.index + 1;
  while (withChildren && outline[end]?.level > row.item.level) end++;
  const moved = (heading, at) => (at >= row.index && at < end ? { ...heading, level: heading.level + by } : heading);
  session.editStructure({ outline: outline.map(moved) });
};

const toggleIgnorable = (context) => replace(context, { ignorable: !context.row?.item.ignorable });

/** How many structures have a heading here. If all do, they differ on its place in the tree. */
function votes(session, row) {
  const all = opinions(session, "outline", row.line);
  const count = all.filter(({ at }) => at >= 0).length;
  return count < all.length ? `${count} of ${all.length}` : "level";
}

function opinion({ items, at }) {
  if (at < 0) return element("span.quiet", {}, "not a heading");
  const parent = items.findLast((heading, index) => index < at && heading.level < items[at].level);
  return [`level ${items[at].level}`, parent && element("span.quiet", {}, ` under ${titleOf(parent)}`)];
}

export const outline = {
  name: "outline",
  label: "Outline",
  empty: "No headings. Put the cursor on a line of the document and press A.",
  count: (session) => session.draft.outline.length,
  rows: (session) => rowsOf(session, "outline"),
  related: (row) => [row.item],
  detail: (session, row) => opinionTable(session, "outline", row, opinion),
  marks: (session) => session.draft.outline.map(({ line, level }) => [line, { label: `H${level}`, look: "heading" }]),
  edit: retitle,

  render(session, row) {
    const { level, ignorable, title } = row.item;
    const text = title || (!isKept(row) && session.lines[row.line].text.slice(0, 200)) || titleOf(row.item);
    const name = element(level === 1 && isKept(row) ? "b.title" : "span.title", { dir: "auto" }, text);
    const mark = element("span.level", {}, isKept(row) ? `H${level}` : "+");
    mark.style.marginLeft = `${isKept(row) ? Math.min(level - 1, DEEPEST_INDENT) * 18 : 0}px`;
    return [mark, name, ignorable && chip("ignorable"), ...badges(row, row.isDisputed && votes(session, row))];
  },

  keys: [
    { keys: ["a"], label: "add", help: "Make the cursor's line a heading", run: add },
    { keys: ["x", "Delete"], label: "remove", help: "Remove the heading", run: remove },
    { keys: ["e", "Enter"], label: "retitle", help: "Retitle it", run: retitle },
    { keys: ["ArrowLeft", "h"], label: "outdent", help: "Outdent it", run: indent(-1, false) },
    { keys: ["ArrowRight", "l"], label: "indent", help: "Indent it", run: indent(1, false) },
    { keys: ["Shift+ArrowLeft", "Shift+h"], label: "", help: "Outdent it with its subsections", run: indent(-1, true) },
    { keys: ["Shift+ArrowRight", "Shift+l"], label: "branch", help: "Indent it with them", run: indent(1, true) },
    { keys: ["i"], label: "ignorable", help: "Mark it as doubtful, so that scores ignore it", run: toggleIgnorable },
  ],
};
