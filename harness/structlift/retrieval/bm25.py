"""BM25 for all of a document's questions at once, over any grouping of one tokenised text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from structlift.retrieval.characters import Offsets, Words
from structlift.retrieval.languages import Terms

Scores = NDArray[np.float32]

K1, B = 1.2, 0.75
_FUNCTION_WORD, _UNASKED = -2, -1


class Queries:
    """The questions' terms. No other term can affect a ranking, so no other is indexed."""

    def __init__(self, questions: Sequence[str], terms: Terms) -> None:
        self._terms = terms
        spelled, offsets = Words("\n".join(questions)).spelled()
        owners = np.searchsorted(np.cumsum([len(question) + 1 for question in questions]), offsets, "right")
        self._columns = {"": _FUNCTION_WORD}
        columns = np.array([self._columns.setdefault(terms[word], len(self._columns) - 1) for word in spelled], np.intp)
        self.term_count = len(self._columns) - 1
        asked = columns >= 0
        self.matrix = _counted(owners[asked], columns[asked], len(questions), self.term_count)
        self.matrix.data[:] = 1

    def find_in(self, spelled: Sequence[str], offsets: Offsets) -> "Hits":
        terms, columns = self._terms, self._columns
        column_of = {word: columns.get(terms[word], _UNASKED) for word in set(spelled)}
        order = np.argsort(offsets, kind="stable")
        found = np.fromiter(map(column_of.__getitem__, spelled), np.intp, len(spelled))[order]
        offsets = offsets[order]
        return Hits(offsets[found != _FUNCTION_WORD], offsets[found >= 0], found[found >= 0])


@dataclass(frozen=True)
class Bag:
    """The terms of some searchable items: a pair of item and term per occurrence, and each item's length."""

    items: Offsets
    columns: Offsets
    lengths: NDArray[np.float64]

    def __add__(self, other: Self) -> "Bag":
        items, columns = np.concatenate((self.items, other.items)), np.concatenate((self.columns, other.columns))
        return Bag(items, columns, self.lengths + other.lengths)


@dataclass(frozen=True)
class Hits:
    """Where a text has terms at all, and where it has which of the questions' terms."""

    term_offsets: Offsets
    offsets: Offsets
    columns: Offsets

    def bag(self, spans: Offsets, items: Offsets, count: int) -> Bag:
        """Give item `items[i]`, of `count` in all, the terms inside `spans[i]`."""
        first, last = np.searchsorted(self.offsets, spans.T)
        sizes = last - first
        taken = np.arange(sizes.sum()) + np.repeat(last - np.cumsum(sizes), sizes)
        begin, end = np.searchsorted(self.term_offsets, spans.T)
        return Bag(np.repeat(items, sizes), self.columns[taken], np.bincount(items, end - begin, count).astype(float))


class Index:
    """The idf is Lucene's, which stays positive, so that a match wins even among two passages."""

    def __init__(self, bag: Bag, queries: Queries) -> None:
        count = len(bag.lengths)
        self._queries = queries.matrix
        self._weights = weights = _counted(bag.columns, bag.items, queries.term_count, count)
        holders = np.diff(weights.indptr)
        idf = np.log1p((count - holders + 0.5) / (holders + 0.5))
        damping = K1 * (1 - B + B * bag.lengths * count / (bag.lengths.sum() or 1))
        weights.data *= np.repeat(idf, holders) * (K1 + 1) / (weights.data + damping[weights.indices])

    def scores(self, questions: slice) -> Scores:
        """A row per question and a column per item."""
        whole = questions.indices(self._queries.shape[0]) == (0, self._queries.shape[0], 1)
        scores: Scores = ((self._queries if whole else self._queries[questions]) @ self._weights).toarray()
        return scores


def _counted(rows: Offsets, columns: Offsets, height: int, width: int) -> csr_array:
    cells, counts = np.unique(rows * width + columns, return_counts=True)
    row_starts = np.searchsorted(cells, np.arange(height + 1) * width)
    return csr_array((counts.astype(np.float32), cells % max(width, 1), row_starts), shape=(height, width))
