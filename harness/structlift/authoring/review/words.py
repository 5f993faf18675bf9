"""Matching the words printed on a PDF page to the shared text, which may have no boxes of its own."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from structlift.authoring.review.placing import Item
from structlift.model import Box, around
from structlift.text.folding import codes_of, fold, fold_with_offsets, margins

_LEAST_ALIKE = 70
_SHORTEST_MISREAD = 8
_SHORTEST_RUN = 3
# How far a word may stand outside its block's box, on the 0-1000 scale.
_SLACK = 8
# A parser files a paragraph that it has joined under the page where it starts: among that page's last lines.
_LAST_LINES, _CARRIED_LETTERS = 4, 20
_TAKEN = "\0"


def match_words(words: Sequence[tuple[str, Box]], lines: Sequence[Item], page: int) -> Item:
    """Each word with its span `at` and its `line`, where the text has it; and the box of each line."""
    printed = _Printed(words)
    numbers = [number for number, line in enumerate(lines) if line["page"] == page]
    # The longest first, so that a title is not found inside the paragraph that repeats it.
    for number in sorted(numbers, key=lambda number: -len(lines[number]["text"])):
        printed.claim(lines[number], number)
    carried = range(max(numbers[0] - _LAST_LINES, 0), numbers[0]) if numbers else ()
    for number in carried:
        printed.claim_end(lines[number], number)
    boxes = {number: box for number in [*carried, *numbers] if (box := _box(lines, number, page, printed.words))}
    return {"words": printed.words, "boxes": [{"line": number, "box": box} for number, box in boxes.items()]}


class _Printed:
    """The page's letters and digits in one string. Each is matched to one line at most."""

    def __init__(self, words: Sequence[tuple[str, Box]]) -> None:
        self.words: list[Item] = [{"text": text, "box": box, "at": None, "line": None} for text, box in words]
        keys = [fold(text) for text, _ in words]
        self._letters = "".join(keys)
        self._word_of = np.repeat(np.arange(len(keys)), list(map(len, keys))).tolist()

    def claim(self, line: Item, number: int) -> None:
        key, offsets = fold_with_offsets(codes_of(line["text"]))
        spans: dict[int, tuple[int, int]] = {}
        letters = list(self._letters)
        for in_key, in_page, length in self._runs(key, self._within(line["box"])):
            for offset, at in zip(
                offsets[in_key : in_key + length].tolist(), range(in_page, len(letters)), strict=False
            ):
                word = self._word_of[at]
                spans[word] = (spans[word][0] if word in spans else offset, offset + 1)
                letters[at] = _TAKEN
        self._letters = "".join(letters)
        for word, (start, end) in spans.items():
            before, after = margins(self.words[word]["text"])
            start -= len(before) * line["text"].endswith(before, 0, start)
            end += len(after) * line["text"].startswith(after, end)
            self.words[word] |= {"at": (line["at"][0] + start, line["at"][0] + end), "line": number}

    def claim_end(self, line: Item, number: int) -> None:
        """The end of an earlier page's line, if one of the stretches that are left over begins there."""
        key, offsets = fold_with_offsets(codes_of(line["text"]))
        openings = (left[:_CARRIED_LETTERS] for left in self._letters.split(_TAKEN) if len(left) >= _CARRIED_LETTERS)
        if found := [at for opening in openings if (at := key.rfind(opening)) > 0]:
            start = int(offsets[min(found)])
            self.claim({"text": line["text"][start:], "at": (line["at"][0] + start,), "box": None}, number)

    def _within(self, box: Box | None) -> str:
        if box is None:
            return self._letters
        inside = [_holds(box, word["box"]) for word in self.words]
        return "".join(
            letter if inside[word] else _TAKEN for letter, word in zip(self._letters, self._word_of, strict=True)
        )

    def _runs(self, key: str, letters: str) -> list[tuple[int, int, int]]:
        """Where each stretch that they share starts in the key and on the page, and its length."""
        if not key:
            return []
        at = letters.find(key)
        while at >= 0 and not (self._is_word_edge(at) and self._is_word_edge(at + len(key))):
            at = letters.find(key, at + 1)
        if at >= 0:
            return [(0, at, len(key))]
        near = len(key) >= _SHORTEST_MISREAD and fuzz.partial_ratio_alignment(key, letters, score_cutoff=_LEAST_ALIKE)
        if not near:
            return []
        steps = Levenshtein.opcodes(key[near.src_start : near.src_end], letters[near.dest_start : near.dest_end])
        runs = [run for run in steps.as_matching_blocks() if run.size >= _SHORTEST_RUN]
        return [(near.src_start + run.a, near.dest_start + run.b, run.size) for run in runs]

    def _is_word_edge(self, at: int) -> bool:
        return at in (0, len(self._word_of)) or self._word_of[at - 1] != self._word_of[at]


def _holds(box: Box, word: Box) -> bool:
    across, down = (word[0] + word[2]) / 2, (word[1] + word[3]) / 2
    return box[0] - _SLACK <= across <= box[2] + _SLACK and box[1] - _SLACK <= down <= box[3] + _SLACK


def _box(lines: Sequence[Item], number: int, page: int, words: list[Item]) -> Box | None:
    """The lines of one block all carry its box, so their words tell them apart."""
    own: Box | None = lines[number]["box"] if lines[number]["page"] == page else None
    is_whole_block = (
        sum(line["block"] == lines[number]["block"] for line in lines[max(number - 1, 0) : number + 2]) == 1
    )
    boxes = [word["box"] for word in words if word["line"] == number]
    if (own and is_whole_block) or not boxes:
        return own
    return around(boxes)
