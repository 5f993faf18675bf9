"""Finding where in a document a pipeline's text came from. Only what the text really holds is credited."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from structlift.model import Document, Span
from structlift.recovery.anchoring.index import Stretch, TextIndex
from structlift.recovery.anchoring.locator import exact_hits
from structlift.recovery.anchoring.matching import REACH, Piece, best_match
from structlift.text.folding import codes_of, fold, fold_with_offsets
from structlift.text.scripts import weight

# Lengths are in letters and digits.
_LONGEST_GAP = 64
_MOST_ADDED_LINES = 10
_SHORTEST_RUN = 3
_TELLING = 24
_LEAST_SHARE, _LEAST_SHARE_OF_REST, _LEAST_SHARE_IN_LINES = 0.5, 0.8, 0.2
_NEARLY_ALL = 0.9
_NUMBER = re.compile(r"\d[\d,.]*\d")


class Run(NamedTuple):
    """Letters and digits `first` to `last` of a text are those of `span`."""

    first: int
    last: int
    span: Span


class Placement(NamedTuple):
    """`runs` begins with the longest. A text that is in the document verbatim has just one."""

    runs: Sequence[Run] = ()
    is_verbatim: bool = False

    @classmethod
    def verbatim(cls, span: Span) -> "Placement":
        return cls((Run(0, 0, span),), True)

    @property
    def strength(self) -> tuple[bool, int]:
        return self.is_verbatim, sum(run.last - run.first for run in self.runs)

    def moved(self, by: int) -> "Placement":
        return self._replace(runs=tuple(run._replace(span=run.span.moved(by)) for run in self.runs))

    def spans(self, shown: str, document: str) -> Iterator[Span]:
        """What the document has of `shown`, which is the placed text or its opening."""
        if self.is_verbatim:
            yield Span(self.runs[0].span.start, self.runs[0].span.start + len(shown))
            return
        length = len(fold(shown))
        for first, last, span in self.runs:
            if last <= length:
                yield span
            elif first < length:
                offsets = fold_with_offsets(codes_of(document[span.start : span.end]))[1]
                yield Span(span.start, span.start + int(offsets[length - first - 1]) + 1)


class Placer:
    def __init__(self, text: str) -> None:
        self._text = text

    def in_order(self, texts: Iterable[str]) -> Iterator[Placement]:
        """Of a repeated passage, the occurrence that follows or overlaps the chunk before is the one meant."""
        start = end = 0
        for text in texts:
            size = len(text)
            likely = (
                Span(end, end + size + _LONGEST_GAP),
                Span(max(start, end - size + 1), end + 2 * size + _LONGEST_GAP),
                Span(end, len(self._text)),
            )
            yield (placement := self.place(text, likely, expected=Span(start, end + 2 * size + _LONGEST_GAP)))
            if placement.runs:
                start, end = placement.runs[0].span

    def place(self, text: str, likely: Sequence[Span] = (), expected: Span | None = None) -> Placement:
        """`likely` stretches of the document, the likeliest first, only settle ties.

        Where it is `expected`, a near match beats an exact one elsewhere: two readers seldom agree on every letter.
        """
        key, windows = "", [*likely, Span(0, len(self._text))]
        for window in windows:
            if (start := self._text.find(text, max(window.start, 0), window.end)) >= 0:
                return Placement.verbatim(Span(start, start + len(text)))
            # Far from where it is expected, a verbatim occurrence anywhere comes before a folded one.
            if window.end - window.start < REACH + len(text):
                key = key or fold(text)
                if pieces := self._exact(key, 0, [self._index.stretch(window)]):
                    return self._placement(text, pieces)
        key, stretches = key or fold(text), list(map(self._index.stretch, windows))
        lines = _line_edges(text)
        bodies = (first for first in lines[:_MOST_ADDED_LINES] if 2 * first <= len(key))
        pieces = self._inexact(text, key, 0, [self._index.stretch(expected)], _NEARLY_ALL) if expected else []
        pieces = pieces or next(filter(None, (self._exact(key, first, stretches) for first in bodies)), [])
        pieces = pieces or self._inexact(text, key, 0, stretches, _LEAST_SHARE)
        rest = list(self._rest(text, key, lines, pieces))
        if not pieces and _matched(rest) < _LEAST_SHARE_IN_LINES * len(key):
            return Placement()
        return self._placement(text, pieces + rest)

    @cached_property
    def _index(self) -> TextIndex:
        return TextIndex(Document("", self._text, (), "text"))

    def _exact(self, key: str, first: int, windows: Sequence[Stretch]) -> list[Piece]:
        """The key from `first` on."""
        hit = next((hit for window in windows for hit in exact_hits(self._index, key[first:], window)), None)
        return [Piece(first, len(key), *hit, len(key) - first)] if hit else []

    def _inexact(self, text: str, key: str, first: int, windows: Sequence[Stretch], least: float) -> list[Piece]:
        matches = filter(None, (best_match(self._index, key[first:], window, least) for window in windows))
        if (match := max(matches, key=lambda match: match.share, default=None)) is None:
            return []
        # Reports repeat their sentences with other figures. One alone may be a page number.
        wanted = key[first + match.pieces[0].first :]
        printed = self._index.folded[slice(*self._index.around(match.extent, _LONGEST_GAP))]
        numbers = [number for number in map(fold, _NUMBER.findall(text)) if number in wanted]
        if (absent := sum(number not in printed for number in numbers)) > 1 and 2 * absent > len(numbers):
            return []
        return [run for piece in match.pieces for run in self._agreeing(key, piece, first)]

    def _agreeing(self, key: str, piece: Piece, by: int) -> Iterator[Piece]:
        """The parts of an inexact piece that agree letter for letter."""
        theirs, ours = key[by + piece.first : by + piece.last], self._index.folded[piece.start : piece.end]
        for at, there, size in Levenshtein.opcodes(theirs, ours).as_matching_blocks():
            if weight(theirs[at : at + size]) >= _SHORTEST_RUN:
                first, start = by + piece.first + at, piece.start + there
                yield Piece(first, first + size, start, start + size, size)

    def _rest(self, text: str, key: str, lines: Sequence[int], pieces: Sequence[Piece]) -> Iterator[Piece]:
        """What was brought in from elsewhere in the document: added headings, a table's header, other passages."""
        index = self._index
        home = max(pieces, key=lambda piece: piece.matched).start if pieces else 0
        windows = [index.around(Stretch(home, home), REACH), index.whole]
        edges = [0, *(edge for piece in sorted(pieces) for edge in (piece.first, piece.last)), len(key)]
        for first, last in zip(edges[::2], edges[1::2], strict=True):
            is_long = pieces and weight(key[first:last]) >= 2 * _TELLING
            if is_long and (found := self._inexact(text, key[:last], first, windows, _LEAST_SHARE_OF_REST)):
                yield from found
                continue
            for start, end in pairwise([first, *(edge for edge in lines if first < edge < last), last]):
                if weight(key[start:end]) >= _TELLING:
                    yield from self._exact(key[:end], start, windows)
                elif start < end and first == 0:
                    hits = exact_hits(index, key[start:end], Stretch(0, home))
                    if heading := max((hit for hit in hits if all(map(index.is_line_edge, hit))), default=None):
                        yield Piece(start, end, *heading, end - start)

    def _placement(self, text: str, pieces: Sequence[Piece]) -> Placement:
        """Each run takes the punctuation around it that both texts have."""
        offsets = [-1, *fold_with_offsets(codes_of(text))[1].tolist(), len(text)]
        runs = []
        for first, last, start, end, _ in sorted(pieces, key=lambda piece: -piece.matched):
            quoted = text[offsets[first] + 1 : offsets[last + 1]]
            runs.append(Run(first, last, self._index.quoted_span(Stretch(start, end), quoted)))
        return Placement(tuple(runs))


def _line_edges(text: str) -> list[int]:
    """Where each line, or step of a heading path, begins among the text's letters and digits."""
    edges = [0]
    for line in re.split(r"\n| > ", text):
        if length := len(fold(line)):
            edges.append(edges[-1] + length)
    return edges


def _matched(pieces: Iterable[Piece]) -> int:
    return sum(piece.matched for piece in pieces)
