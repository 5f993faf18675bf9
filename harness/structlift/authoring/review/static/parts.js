// What the outline, links and continuations have in common: the draft's items, among those that only others have.

import { ask, paragraph } from "./dialogs.js";
import { button, chip, counted, element, notify, shortened } from "./dom.js";
import { byKey } from "./items.js";

/** Rows of {item, key, index, line, isDisputed}, in text order. A suggestion has no index. */
export function rowsOf(session, part) {
  const items = session.draft[part];
  const disputed = new Set(session.disputes[part]);
  const taken = new Set([null, ...items.map((item) => item.line)]);
  const suggestions = Object.values(session.sources)
    .flatMap((source) => source[part])
    .filter((item) => !taken.has(item.line) && taken.add(item.line))
    .sort((one, other) => other.line - one.line);
  const rows = [];
  const add = (item, key = item.line, index = undefined) =>
    rows.push({ item, key: `${part} ${key}`, index, line: item.line, isDisputed: disputed.has(item.line) });
  [...byKey(items)].forEach(([key, item], index) => {
    while (suggestions.length && item.line !== null && suggestions.at(-1).line < item.line) add(suggestions.pop());
    add(item, key, index);
  });
  while (suggestions.length) add(suggestions.pop());
  return rows;
}

export const isKept = (row) => row?.index !== undefined;

/** An action on the selected row that makes no sense for a suggestion. */
export const onKept = (run) => (context) =>
  isKept(context.row) ? run(context) : context.row && notify("This is only a suggestion. Enter adds it.");

/** Where in the draft an item on this line belongs. */
export function placeFor(items, line) {
  const index = items.findIndex((item) => item.line !== null && item.line > line);
  return index < 0 ? items.length : index;
}

/** Puts `item` in place of the row's. To edit a suggestion is to take it into the draft. */
export function put({ session, row, select }, part, item) {
  const items = session.draft[part];
  const others = isKept(row) ? items.toSpliced(row.index, 1) : items;
  const index = isKept(row) && row.line === item.line ? row.index : placeFor(others, item.line);
  session.editPart(part, others.toSpliced(index, 0, item));
  select(item);
}

export function removal(part, nameOf) {
  function run({ session, row }) {
    const withdrawn = session.draft.signed[part] ? " This withdrew the sign-off." : "";
    session.editPart(part, session.draft[part].toSpliced(row.index, 1));
    notify(`Removed “${shortened(nameOf(row.item))}”.${withdrawn} U undoes it.`);
  }
  return { keys: ["x", "Delete"], label: "remove", help: "Remove the selected row", onRow: true, run: onKept(run) };
}

export const sourcesOf = (session, part) => Object.keys(session.sources).filter((name) => session.sources[name][part].length);

export function restart(part) {
  async function run({ session }) {
    const names = sourcesOf(session, part);
    if (!names.length) return notify(`No structure has any ${part}.`);
    const started = session.starts[part] ? `This draft started from ${session.starts[part]}. ` : "";
    const text = `${started}Another structure replaces all ${counted(session.draft[part].length, "row")}, with your edits.`;
    const choices = names.map((name) => [`from ${name}`, `${name} (${session.sources[name][part].length})`]);
    const choice = await ask(`Start the ${part} again?`, [paragraph(text)], { no: "Cancel", ...Object.fromEntries(choices) });
    const name = names.find((each) => choice === `from ${each}`);
    if (name === undefined) return;
    session.starts = { ...session.starts, [part]: name };
    session.editPart(part, session.sources[name][part], session.sources[name].origin);
  }
  return { keys: ["r"], label: "restart", help: "Start again from another structure", deliberate: true, run };
}

/** The structures that have this part, each with its items and the index of the one on `line`, or -1. */
export function opinions(session, part, line) {
  return sourcesOf(session, part).map((name) => {
    const items = session.sources[name][part];
    return { name, items, at: items.findLastIndex((item) => item.line === line) };
  });
}

/** How many structures have an item on this line, unless all do. */
export function votes(session, part, line) {
  const all = opinions(session, part, line);
  const count = all.filter(({ at }) => at >= 0).length;
  return count < all.length && `${count} of ${all.length}`;
}

/** A tab's `detail`: what each structure says of the row. `take` adds a suggestion. */
export const opinionTable = (part, describe, take) => (session, row, context) => {
  if (row.line === null) return element("p.quiet", {}, "This was not found in the text, so a run cannot place it.");
  const line = (opinion) => element("tr", {}, element("th", {}, opinion.name), element("td", {}, describe(opinion)));
  const title = isKept(row) ? "What each structure says" : ["A suggestion ", button("Add it (Enter)", () => take(context()))];
  return element("div", {}, element("h3", {}, title), element("table", {}, opinions(session, part, row.line).map(line)));
};

export const lostChip = ({ line }) => line === null && chip("not in text", "bad");

export function badges(row, dispute) {
  return [
    lostChip(row),
    row.isDisputed && element("span.chip.dispute", { title: "The structures disagree here" }, dispute),
    element("span.folio", {}, row.item.page ? `p. ${row.item.page}` : ""),
  ];
}
