// What the outline and the links have in common: the draft's items, among those that only other structures have.

import { chip, element } from "./dom.js";

/** Rows of {item, index, line, isDisputed}, in text order. A suggestion has no index. */
export function rowsOf(session, part) {
  const items = session.draft[part];
  const disputed = new Set(session.disputes[part]);
  const taken = new Set([null, ...items.map((item) => item.line)]);
  const suggestions = Object.values(session.sources)
    .flatMap((source) => source[part])
    .filter((item) => !taken.has(item.line) && taken.add(item.line))
    .sort((one, other) => other.line - one.line);
  const rows = [];
  const add = (item, index) => rows.push({ item, index, line: item.line, isDisputed: disputed.has(item.line) });
  items.forEach((item, index) => {
    while (suggestions.length && item.line !== null && suggestions.at(-1).line < item.line) add(suggestions.pop());
    add(item, index);
  });
  while (suggestions.length) add(suggestions.pop());
  return rows;
}

export const isKept = (row) => row?.index !== undefined;

/** Where in the draft an item on this line belongs. */
export function placeFor(items, line) {
  const index = items.findIndex((item) => item.line !== null && item.line > line);
  return index < 0 ? items.length : index;
}

/** The structures that have this part, each with its items and the index of the one on `line`, or -1. */
export function opinions(session, part, line) {
  return Object.entries(session.sources)
    .filter(([, source]) => source[part].length)
    .map(([name, { [part]: items }]) => ({ name, items, at: items.findLastIndex((item) => item.line === line) }));
}

export function opinionTable(session, part, row, describe) {
  if (row.line === null) return element("p.quiet", {}, "This was not found in the text, so a run cannot place it.");
  const line = (opinion) => element("tr", {}, element("th", {}, opinion.name), element("td", {}, describe(opinion)));
  const title = isKept(row) ? "What each structure says" : "A suggestion: press A to add it";
  return element("div", {}, element("h3", {}, title), element("table", {}, opinions(session, part, row.line).map(line)));
}

export function badges(row, dispute) {
  return [
    row.line === null && chip("not in text", "bad"),
    row.isDisputed && element("span.chip.dispute", { title: "The structures disagree here" }, dispute),
    element("span.folio", {}, row.item.page ? `p. ${row.item.page}` : ""),
  ];
}
