"""A document's folded text, with the ways back to its characters, lines and pages."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from structlift.model import Document, Span
from structlift.text.folding import codes_of, fold_with_offsets, margins
from structlift.text.grams import Grams
from structlift.text.scripts import HANGUL, UNSPACED

_LONGEST_SCAN = 500_000
_JOINED = re.compile(f"[{UNSPACED}{HANGUL}]")


class Stretch(NamedTuple):
    """Like a span, but of the folded text."""

    start: int
    end: int


class PerDocument(ABC):
    """Built once for a document, and kept on it as its own cached properties are."""

    @abstractmethod
    def __init__(self, document: Document) -> None: ...

    @classmethod
    def of(cls, document: Document) -> Self:
        cache = vars(document)
        if not isinstance(built := cache.get(cls.__name__), cls):
            built = cache[cls.__name__] = cls(document)
        return built

    def __reduce__(self) -> tuple[type[tuple[()]], tuple[()]]:
        # A document sent to another process travels without it.
        return tuple, ()


class TextIndex(PerDocument):
    def __init__(self, document: Document) -> None:
        self.text = document.text
        self.folded, self._offset_array = fold_with_offsets(codes_of(document.text))
        self._offsets = self._offset_array.data
        self._page_spans = document.page_spans
        self._page_numbers = sorted(self._page_spans)
        self.whole = Stretch(0, len(self.folded))

    @cached_property
    def grams(self) -> Grams:
        return Grams(self.folded)

    @cached_property
    def line_starts(self) -> list[int]:
        """Where each line that has a letter or digit begins in the folded text; last, where that text ends."""
        breaks = np.flatnonzero(codes_of(self.text) == ord("\n")).astype(np.int32)
        starts = np.concatenate([[0], self._offset_array.searchsorted(breaks), [len(self.folded)]])
        return [0, *starts[1:][starts[1:] != starts[:-1]].tolist()]

    def line_at(self, position: int) -> Stretch:
        line = min(bisect_right(self.line_starts, position), len(self.line_starts) - 1)
        return Stretch(self.line_starts[line - 1], self.line_starts[line])

    def offset(self, position: int) -> int:
        return self._offsets[position] if position < len(self.folded) else len(self.text)

    def position(self, offset: int) -> int:
        return bisect_left(self._offsets, offset)

    def stretch(self, span: Span) -> Stretch:
        return Stretch(self.position(span.start), self.position(span.end))

    def span(self, stretch: Stretch) -> Span:
        return Span(self._offsets[stretch.start], self._offsets[stretch.end - 1] + 1)

    def around(self, stretch: Stretch, reach: int) -> Stretch:
        return Stretch(max(stretch.start - reach, 0), min(stretch.end + reach, len(self.folded)))

    def pages(self, first: int, last: int) -> Stretch:
        """The text of these pages; empty if they hold none."""
        numbers = self._page_numbers
        spans = [self._page_spans[page] for page in numbers[bisect_left(numbers, first) : bisect_right(numbers, last)]]
        if not spans:
            return Stretch(0, 0)
        return self.stretch(Span(min(span.start for span in spans), max(span.end for span in spans)))

    def gap_before(self, position: int) -> str:
        """The spaces and punctuation that folding dropped before this position."""
        return self.text[self._offsets[position - 1] + 1 if position else 0 : self.offset(position)]

    def is_line_edge(self, position: int) -> bool:
        return position in (0, len(self.folded)) or "\n" in self.gap_before(position)

    def is_word_edge(self, position: int) -> bool:
        if position in (0, len(self.folded)):
            return True
        before, after = self.folded[position - 1], self.folded[position]
        gap = self.gap_before(position)
        if before.isdigit() and after.isdigit():
            return gap not in ("", ".", ",")
        return bool(gap or _JOINED.search(before + after)) or before.isdigit() != after.isdigit()

    def occurrences(self, key: str, window: Stretch) -> Iterator[Stretch]:
        if not key:
            return
        if window.end - window.start > _LONGEST_SCAN and len(key) > self.grams.size:
            yield from (Stretch(at, at + len(key)) for at in self.grams.occurrences(key, *window))
            return
        at = self.folded.find(key, *window)
        while at >= 0:
            yield Stretch(at, at + len(key))
            at = self.folded.find(key, at + 1, window.end)

    def quoted_span(self, stretch: Stretch, quotation: str) -> Span:
        """The stretch's span, with the punctuation that the quotation opens and closes with where the text has it."""
        start, end = self.span(stretch)
        opening, closing = margins(quotation)
        if opening:
            start -= _shared_length(self.gap_before(stretch.start)[::-1], opening[::-1])
        if closing:
            end += _shared_length(self.gap_before(stretch.end), closing)
        return Span(start, end)

    def line_span(self, stretch: Stretch, quotation: str = "") -> Span:
        """As `quoted_span`, and out to the edge of a line where only punctuation is left."""
        start, end = self.quoted_span(stretch, quotation)
        bare = self.span(stretch)
        if self.is_line_edge(stretch.start):
            start = min(start, bare.start - len(self.gap_before(stretch.start).rpartition("\n")[2].lstrip()))
        if self.is_line_edge(stretch.end):
            end = max(end, bare.end + len(self.gap_before(stretch.end).partition("\n")[0].rstrip()))
        return Span(start, end)


def _shared_length(gap: str, marks: str) -> int:
    """How much of `gap` spells `marks`, spaces aside."""
    length = taken = 0
    for at, character in enumerate(gap):
        if marks.startswith(character, taken):
            length, taken = at + 1, taken + 1
        elif not character.isspace():
            break
    return length
