"""Where a text has which search term, and which terms questions ask for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from structlift.retrieval.languages import guess_language, search_term
from structlift.text.words import Offsets, Words

Narrow = NDArray[np.int32]

_FUSED = re.compile(r"[a-z]\d|\d[a-z]")
_PARTS = re.compile(r"\d{2,}|[a-z]{3,}")


class Asked(NamedTuple):
    """The distinct terms and pairs of some questions, numbered in that order.

    Question `i` has those numbered `columns[bounds[i] : bounds[i + 1]]`.
    """

    terms: list[str]
    pairs: Offsets
    columns: Offsets
    bounds: Offsets


class Hits(NamedTuple):
    """Each occurrence of an asked term or pair: its number, and its place among the text's terms."""

    columns: Narrow
    places: Narrow


def ranges(first: NDArray[np.integer], last: NDArray[np.integer]) -> Narrow:
    """The numbers from each of `first` up to its `last`, one run after another."""
    sizes = last - first
    numbers = np.repeat((last - np.cumsum(sizes)).astype(np.int32), sizes)
    numbers += np.arange(len(numbers), dtype=np.int32)
    return numbers


@lru_cache(32)  # Each condition asks the same questions.
def ask(questions: tuple[str, ...], language: str) -> Asked:
    spelled, offsets = Words("\n".join(questions)).spelled()
    order = np.argsort(offsets, kind="stable")
    words = [search_term(spelled[word], language) for word in order.tolist()]
    edges = np.searchsorted(offsets[order], np.cumsum([0, *(len(question) + 1 for question in questions)]))
    terms: dict[str, int] = defaultdict(count().__next__)
    pairs: dict[tuple[int, int], int] = defaultdict(count(-1, -1).__next__)
    columns, bounds = list[int](), [0]
    for first, last in pairwise(edges.tolist()):
        own = list(filter(None, words[first:last]))
        # A text may print the 2018 of FY2018 by itself.
        parts = [search_term(part, language) for term in filter(_FUSED.search, own) for part in _PARTS.findall(term)]
        numbers = [terms[term] for term in own]
        paired = map(pairs.__getitem__, pairwise(numbers))
        columns += dict.fromkeys([*numbers, *map(terms.__getitem__, parts), *paired])
        bounds.append(len(columns))
    numbered = np.array(columns, np.intp)
    numbered[numbered < 0] = len(terms) - 1 - numbered[numbered < 0]
    return Asked(list(terms), np.array(list(pairs), np.intp).reshape(-1, 2), numbered, np.array(bounds))


class Terms:
    """A text's terms in order, without its function words. Its offsets are counted from `start`.

    `pieces` are the text's parts in turn, so that only one is spelled out at a time.
    """

    def __init__(self, pieces: Iterable[Words], language: str, start: int = 0) -> None:
        spellings: dict[str, int] = defaultdict(count().__next__)
        words, offsets = [], []
        for piece in pieces:
            spelled, at = piece.spelled()
            order = np.argsort(at, kind="stable")
            words.append(np.fromiter(map(spellings.__getitem__, spelled), np.int32, len(spelled))[order])
            offsets.append((at[order] + start).astype(np.int32))
            start += len(piece.text)
        if language == "auto":
            uses = sum((np.bincount(some, minlength=len(spellings)) for some in words), np.zeros(len(spellings), int))
            language = guess_language(dict(zip(spellings, uses.tolist(), strict=True)))
        self.language = language
        self._numbers = numbers = defaultdict(count(1).__next__, {"": 0})
        term_of = np.array([numbers[search_term(word, language)] for word in spellings], np.intp)
        term_of = term_of.astype(np.min_scalar_type(len(numbers)))
        self._offsets = np.concatenate(
            [at.compress(term_of.take(some)) for at, some in zip(offsets, words, strict=True)]
        )
        self._terms = np.concatenate([terms.compress(terms) for terms in map(term_of.take, words)])
        self._places = np.argsort(self._terms, kind="stable").astype(np.int32)
        self._bounds = np.cumsum([0, *np.bincount(self._terms, minlength=len(numbers)).tolist()])
        self._chosen: dict[Callable[[str], bool], Narrow] = {}
        self._latest: tuple[Asked, Hits] | None = None

    def __len__(self) -> int:
        return len(self._terms)

    def before(self, offsets: NDArray[np.integer]) -> Narrow:
        """How many terms start before each offset."""
        keys = offsets.astype(np.int32, copy=False)  # Wider ones would widen the whole array.
        return np.searchsorted(self._offsets, keys).astype(np.int32)

    def count(self, spans: Offsets, chosen: Callable[[str], bool] | None = None) -> Offsets:
        """How many terms each span holds, of all or of a chosen kind."""
        if chosen and chosen not in self._chosen:
            self._chosen[chosen] = self._offsets[np.fromiter(map(chosen, self._numbers), bool)[self._terms]]
        first, last = np.searchsorted(self._chosen[chosen] if chosen else self._offsets, spans.T.astype(np.int32))
        return np.asarray(last - first)

    def find(self, asked: Asked) -> Hits:
        if (latest := self._latest) and latest[0] is asked:
            return latest[1]
        numbers = np.array([self._numbers.get(term, 0) for term in asked.terms], np.intp)
        first, last = self._bounds[numbers], self._bounds[numbers + 1]
        # A pair is looked for around the rarer of its terms.
        sizes, (left, right) = last - first, asked.pairs.T
        by_left = sizes[left] <= sizes[right]
        rarer, other = np.where(by_left, left, right), np.where(by_left, right, left)
        pair = np.repeat(np.arange(len(rarer), dtype=np.int32), sizes[rarer])
        at = self._places.take(ranges(first[rarer], last[rarer]))
        beside = at + np.repeat(np.where(by_left, 1, -1).astype(np.int32), sizes[rarer])
        paired = np.flatnonzero(self._terms.take(beside, mode="clip") == numbers[other].take(pair))
        paired = paired[(beside[paired] >= 0) & (beside[paired] < len(self))]
        single = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes), self._places.take(ranges(first, last))
        double = len(sizes) + pair[paired], np.minimum(at[paired], beside[paired])
        columns, places = map(np.concatenate, zip(single, double, strict=True))
        self._latest = asked, (hits := Hits(columns, places))
        return hits
