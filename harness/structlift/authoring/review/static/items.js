// What makes two headings, links, continuations or questions the same item, and the same in content.

export const PARTS = ["outline", "links", "continuations"];
export const ROLES = ["caption", "note", "source"];

const texts = (list) => list.map(({ text }) => text);

const CONTENT = {
  outline: ({ level, title, ignorable, at }) => [level, title, Boolean(ignorable), at],
  links: (link) => [link.object, link.line ?? link.starts, ...ROLES.map((role) => texts(link[role]))],
  continuations: ({ line, after, starts }) => [line ?? starts, after.line],
  questions: ({ status, question, answers, evidence }) => [status, question, answers, texts(evidence)],
};
const contents = new WeakMap();

/** What a person decides about an item, without what the server works out from that. */
export function contentOf(part, item) {
  if (item && !contents.has(item)) contents.set(item, JSON.stringify(CONTENT[part](item)));
  return contents.get(item);
}

export const isSame = (part, one, other) =>
  one.length === other.length && one.every((item, index) => contentOf(part, item) === contentOf(part, other[index]));

/** Items are known by their id or their line, and those that share one by their order. */
export function byKey(items) {
  const found = new Map();
  for (const item of items) {
    let key = String(item.id ?? item.line ?? `${item.page} ${item.title ?? item.starts}`);
    while (found.has(key)) key += "\n";
    found.set(key, item);
  }
  return found;
}
