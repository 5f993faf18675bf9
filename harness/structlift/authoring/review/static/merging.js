// Merging two drafts that grew from one, item by item.

import { PARTS, byKey, contentOf, isSame } from "./items.js";

/** Gives the merged `draft`, and the `conflicts`: items that both changed. There theirs wins, unless it is in `kept`. */
export function merge(base, mine, theirs, kept = []) {
  const draft = { ...theirs, signed: {}, origins: {} };
  const conflicts = [];
  for (const part of [...PARTS, "questions"]) {
    const choose = (conflict) => {
      conflicts.push({ part, ...conflict });
      return kept.some((each) => each.part === part && each.key === conflict.key) ? conflict.mine : conflict.theirs;
    };
    draft[part] = mergeItems(part, [base[part], mine[part], theirs[part]], choose);
  }
  for (const part of PARTS) {
    draft.signed[part] = isSigned(part, draft[part], base, [mine, theirs]);
    draft.origins[part] = (mine.origins[part] === base.origins[part] ? theirs : mine).origins[part];
  }
  return { draft, conflicts };
}

function mergeItems(part, lists, choose) {
  const [base, mine, theirs] = lists.map(byKey);
  const same = (one, other) => contentOf(part, one) === contentOf(part, other);
  const pick = (key) => {
    const [was, my, their] = [base, mine, theirs].map((items) => items.get(key));
    // An item that is still the same object keeps its row on the screen.
    if (same(my, their)) return JSON.stringify(my) === JSON.stringify(their) ? my : their;
    if (same(was, my)) return their;
    return same(was, their) ? my : choose({ key, mine: my, theirs: their });
  };
  const picked = (keys) => keys.flatMap((key) => pick(key) ?? []);
  if (isSame(part, lists[0], lists[1])) return picked([...theirs.keys()]);
  const places = new Map([...placesOf(theirs), ...placesOf(mine)]);
  const place = (key) => (part === "questions" ? 0 : places.get(key));
  const keys = [...new Set([...mine.keys(), ...theirs.keys()])];
  return picked(keys.sort((one, other) => place(one) - place(other)));
}

/** An item that the text lacks stays behind the one that it followed. */
function placesOf(items) {
  let line = -1;
  return [...items].map(([key, item]) => [key, (line = item.line ?? line)]);
}

/** A sign-off stands only for the very items that its signer saw, and only if nobody withdrew it. */
function isSigned(part, items, base, sides) {
  const vouches = (side) => side.signed[part] && isSame(part, side[part], items);
  const withdrew = (side) => base.signed[part] && !side.signed[part] && isSame(part, side[part], base[part]);
  return sides.some(vouches) && !sides.some(withdrew);
}
