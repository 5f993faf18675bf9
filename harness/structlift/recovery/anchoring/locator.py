"""Where a quotation is in a text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from rapidfuzz.distance import LCSseq

from structlift.model import Document, Span
from structlift.recovery.anchoring.index import Stretch, TextIndex
from structlift.recovery.anchoring.matching import REACH, best_match
from structlift.text.folding import fold
from structlift.text.scripts import weight

MOST_OCCURRENCES = 50

# Reports repeat their sentences with other figures, so a match away from the stated pages must be closer.
_LEAST_FOUND = 0.5
_LEAST_FOUND_ELSEWHERE = 0.8
_MAY_CUT_WORDS = 20
_STOCK_PHRASE = 30
_NOT_DIGIT = re.compile(r"\D+")
_ELLIPSIS = re.compile(r"\.\s?\.\s?\.|…")


@dataclass(frozen=True, slots=True)
class Located:
    """One occurrence. `found` is the share of the quotation's letters and digits that `spans` match."""

    spans: tuple[Span, ...]
    found: float


class Locator:
    def __init__(self, document: Document) -> None:
        self._index = TextIndex.of(document)

    def locate(self, quotation: str, pages: Sequence[int] = ()) -> list[Located]:
        """Exact occurrences on `pages`, or else anywhere; or else the best inexact one; or else none."""
        index, key = self._index, fold(quotation)
        windows = self._windows(pages)
        for places in (windows, [index.whole]):
            hits = (hit for window in places for hit in exact_hits(index, key, window))
            if exact := [Located((index.quoted_span(hit, quotation),), 1.0) for hit in islice(hits, MOST_OCCURRENCES)]:
                return exact
        parts = list(filter(None, map(fold, _ELLIPSIS.split(quotation))))
        best = self._inexact(parts, windows, _LEAST_FOUND)
        if best is None or best.found < _LEAST_FOUND_ELSEWHERE:
            best = self._inexact(parts, [index.whole], _LEAST_FOUND_ELSEWHERE if windows else _LEAST_FOUND) or best
        return [best] if best else []

    def _windows(self, pages: Sequence[int]) -> list[Stretch]:
        """Consecutive pages make one window, since a quotation may run across them."""
        wanted = set(pages)
        firsts = sorted(page for page in wanted if page - 1 not in wanted)
        lasts = sorted(page for page in wanted if page + 1 not in wanted)
        return [window for window in map(self._index.pages, firsts, lasts) if window.end > window.start]

    def _inexact(self, parts: list[str], windows: list[Stretch], least: float) -> Located | None:
        key = "".join(parts)
        options = [self._part(key, window) for window in windows]
        if len(parts) > 1:
            options += [self._elided(parts, window) for window in windows]
        matched, stretches = max(options, key=lambda option: option[0], default=(0, []))
        printed = "".join(self._index.folded[start:end] for start, end in stretches)
        if not stretches or matched < least * len(key) or not _is_telling(key, printed, matched / len(key)):
            return None
        spans: list[Span] = []
        for span in sorted(map(self._index.span, stretches)):
            touches = spans and span.start <= spans[-1].end
            spans.append(Span(spans[-1].start, max(spans.pop().end, span.end)) if touches else span)
        return Located(tuple(spans), matched / len(key))

    def _elided(self, parts: list[str], window: Stretch) -> tuple[int, list[Stretch]]:
        """The longest part is placed first, and each other part next to its neighbour."""
        longest = max(range(len(parts)), key=lambda at: len(parts[at]))
        matched, stretches = self._exact_part(parts[longest], window) or self._part(parts[longest], window)
        if not stretches:
            return 0, []
        for backwards, others in ((True, parts[:longest][::-1]), (False, parts[longest + 1 :])):
            edge = min(stretches).start if backwards else max(stretches).end
            for part in others:
                reach = self._index.around(Stretch(edge, edge), 3 * REACH + len(part))
                beside = Stretch(reach.start, edge) if backwards else Stretch(edge, reach.end)
                count, found = self._exact_part(part, beside, last=backwards) or self._part(part, beside)
                if found:
                    matched, edge = matched + count, min(found).start if backwards else max(found).end
                    stretches += found
        return matched, stretches

    def _exact_part(self, key: str, window: Stretch, last: bool = False) -> tuple[int, list[Stretch]] | None:
        hits = exact_hits(self._index, key, window)
        hit = max(hits, default=None) if last else next(hits, None)
        return (len(key), [hit]) if hit else None

    def _part(self, key: str, window: Stretch) -> tuple[int, list[Stretch]]:
        match = best_match(self._index, key, window, _LEAST_FOUND)
        pieces = match.pieces if match else []
        return sum(piece.matched for piece in pieces), [Stretch(piece.start, piece.end) for piece in pieces]


def _is_telling(key: str, printed: str, share: float) -> bool:
    """A stock phrase is not the quotation, and nor is a row's name without its figures."""
    wanted, there = _NOT_DIGIT.sub("", key), _NOT_DIGIT.sub("", printed)
    if len(wanted) >= 4 and 10 * len(wanted) >= len(key) and 3 * LCSseq.similarity(wanted, there) < len(wanted):
        return False
    return share >= _LEAST_FOUND_ELSEWHERE or weight(printed) >= _STOCK_PHRASE


def exact_hits(index: TextIndex, key: str, window: Stretch) -> Iterator[Stretch]:
    """A short key must be whole words: 35 is not in 1,350."""
    hits = index.occurrences(key, window)
    if weight(key[:_MAY_CUT_WORDS]) >= _MAY_CUT_WORDS:
        return hits
    return (hit for hit in hits if index.is_word_edge(hit.start) and index.is_word_edge(hit.end))
