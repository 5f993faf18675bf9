"""A text's lines as places for titles: looked up with or without their number, and known as page furniture."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from structlift.model import Document, Kind
from structlift.recovery.anchoring.index import PerDocument, Stretch, TextIndex
from structlift.text.folding import fold
from structlift.text.furniture import edge_lines
from structlift.text.numbering import number_end
from structlift.text.sections import LONGEST_TITLE

_OPENING = re.compile(r"\W*")
_LONGEST_LISTING = 30


class Title(NamedTuple):
    """A folded title; `bare` is what follows its printed number."""

    key: str
    bare: str

    @staticmethod
    def of(text: str) -> "Title":
        key = fold(text)
        opening = _OPENING.match(text)
        return Title(key, key[number_length(text, opening.end() if opening else 0) :] or key)

    @property
    def number(self) -> str:
        return self.key[: -len(self.bare)]


def number_length(text: str, offset: int) -> int:
    """How many folded characters the heading number at `offset` has."""
    return len(fold(text[offset : number_end(text, offset)]))


class Lines(PerDocument):
    def __init__(self, document: Document) -> None:
        self._index = index = TextIndex.of(document)
        self._document = document
        self.starts = index.line_starts
        self.keys = [index.folded[start:end] for start, end in pairwise(self.starts)]
        self._reading: defaultdict[str, list[Stretch]] = defaultdict(list)
        for start, key in zip(self.starts, self.keys, strict=False):
            if len(key) <= LONGEST_TITLE:
                self._add(key, start)
        for block in document.blocks:
            if block.kind is Kind.HEADING and (
                block.end - block.start > LONGEST_TITLE or "\n" in document.text_of(block)
            ):
                start, end = index.stretch(block.span)
                self._add(index.folded[start:end], start)

    def _add(self, key: str, start: int) -> None:
        stretch = Stretch(start, start + len(key))
        self._reading[key].append(stretch)
        if 0 < (length := number_length(self._index.text, self._index.offset(start))) < len(key):
            self._reading[key[length:]].append(stretch)

    def reading(self, title: Title) -> list[Stretch]:
        """The lines that are this title, give or take a number on one side, in order."""
        found = set(self._reading.get(title.key, ()))
        if title.number:
            found.update(self._reading.get(title.bare, ()))
        return sorted(found)

    def has_leader(self, position: int) -> bool:
        offset = self._index.offset(position)
        dots = self._index.text[offset : offset + LONGEST_TITLE].partition("\n")[0].rstrip("0123456789")
        return dots.replace(" ", "").endswith(("....", "……"))

    def within(self, window: Stretch) -> range:
        return range(bisect_left(self.starts, window.start), bisect_right(self.starts, window.end) - 1)

    @cached_property
    def page_edges(self) -> dict[str, dict[int, int]]:
        """For each line at the top or bottom of several pages: its position on each, by page."""
        edges: defaultdict[str, dict[int, int]] = defaultdict(dict)
        for block, span in edge_lines(self._document):
            start, end = self._index.stretch(span)
            edges[self._index.folded[start:end]].setdefault(block.page or 0, start)
        return {key: pages for key, pages in edges.items() if len(pages) > 1}


class Listings:
    """Lines that only list titles, as a chapter's own contents do, known by sections that would have no text."""

    def __init__(self, lines: Lines, readings: Sequence[Sequence[Stretch]], levels: Sequence[int]) -> None:
        """`readings` are the lines of each heading whose title is new."""
        self._lines, self._levels = lines, levels
        self._starting = {line.start: (line, number) for number, found in enumerate(readings) for line in found}
        self._ending = {line.end: number for line, number in self._starting.values()}

    def holds(self, line: Stretch, number: int) -> bool:
        level, before = self._levels[number], self._ending.get(line.start, number)
        if before < number and self._levels[before] >= level:
            return True
        for _ in range(_LONGEST_LISTING):
            line, after = self._starting.get(line.end, (line, -1))
            if after <= number:
                return self._lines.has_leader(line.end)
            if self._levels[after] <= level:
                return True
            number = after
        return False
