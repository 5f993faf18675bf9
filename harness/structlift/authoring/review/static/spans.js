// Places in the text. They count code points, as the server does, and JavaScript's strings do not.

const SEGMENTER = new Intl.Segmenter(undefined, { granularity: "word" });

export const offsetIn = (line, index) => line.at[0] + [...line.text.slice(0, index)].length;
export const indexIn = (line, offset) => [...line.text].slice(0, Math.max(offset - line.at[0], 0)).join("").length;
export const overlaps = (one, other) => one[0] < other[1] && other[0] < one[1];

/** The last line that starts at or before `offset`. */
export const lineAt = (lines, offset) => Math.max(lines.findLastIndex(({ at }) => at[0] <= offset), 0);

export function textAt(lines, at) {
  const piece = (line) => line.text.slice(indexIn(line, at[0]), indexIn(line, at[1]));
  return lines.filter((line) => overlaps(line.at, at)).map(piece).join("\n");
}

/** Where `words` are printed in the first line of the span `at`, if they are. */
export function spanOf(lines, at, words) {
  const line = lines[lineAt(lines, at[0])];
  const index = words ? line.text.indexOf(words, indexIn(line, at[0])) : -1;
  const found = index >= 0 && [offsetIn(line, index), offsetIn(line, index + words.length)];
  return found && found[1] <= at[1] ? found : null;
}

/** The span with its start (`side` 0) or end (1) moved by one word. The end may go on into the next line. */
export function stretched(lines, at, side, by) {
  const number = lineAt(lines, at[side] - side * (at[1] > at[0]));
  const edges = lines.slice(Math.max(number - side, 0), number + 1 + side).flatMap((line) => {
    const words = [...SEGMENTER.segment(line.text)].filter(({ isWordLike }) => isWordLike);
    return [...words.map(({ index, segment }) => offsetIn(line, index + side * segment.length)), line.at[side]];
  });
  edges.sort((one, other) => one - other);
  const edge = by > 0 ? edges.find((each) => each > at[side]) : edges.findLast((each) => each < at[side]);
  const moved = at.with(side, edge ?? at[side]);
  return moved[0] < moved[1] ? moved : null;
}
