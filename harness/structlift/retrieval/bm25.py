"""BM25 for all of a document's questions at once, over any grouping of one tokenised text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from structlift.retrieval.languages import search_term
from structlift.text.words import Offsets, Words

Scores = NDArray[np.float32]

K1, B = 1.2, 0.75
_FUNCTION_WORD, _UNASKED = -2, -1


class Queries:
    """The questions' terms. No other term can affect a ranking, so no other is indexed."""

    def __init__(self, questions: Sequence[str], language: str) -> None:
        spelled, offsets = Words("\n".join(questions)).spelled()
        owners = np.searchsorted(np.cumsum([len(question) + 1 for question in questions]), offsets, "right")
        known = {"": _FUNCTION_WORD}
        terms = (search_term(word, language) for word in spelled)
        columns = np.array([known.setdefault(term, len(known) - 1) for term in terms], np.intp)
        self._column_of = cache(lambda word: known.get(search_term(word, language), _UNASKED))
        self.term_count = len(known) - 1
        asked = columns >= 0
        self._matrix = _counted(owners[asked], columns[asked], len(questions), self.term_count)

    def terms_of(self, questions: slice) -> tuple[Offsets, Offsets]:
        """The distinct terms of each question in turn, and the bounds of each question among them."""
        first, last, _ = questions.indices(self._matrix.shape[0])
        bounds = self._matrix.indptr[first : last + 1]
        return self._matrix.indices[bounds[0] : bounds[-1]], bounds - bounds[0]

    def find_in(self, spelled: Sequence[str], offsets: Offsets) -> "Hits":
        order = np.argsort(offsets, kind="stable")
        found = np.fromiter(map(self._column_of, spelled), np.intp, len(spelled))[order]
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


class BM25Index:
    """The idf is Lucene's, which stays positive, so that a match wins even among two passages."""

    def __init__(self, bag: Bag, queries: Queries) -> None:
        count = len(bag.lengths)
        self._queries = queries
        self._weights = weights = _counted(bag.columns, bag.items, queries.term_count, count)
        holders = np.diff(weights.indptr)
        idf = np.log1p((count - holders + 0.5) / (holders + 0.5))
        damping = K1 * (1 - B + B * bag.lengths * count / (bag.lengths.sum() or 1))
        weights.data *= np.repeat(idf, holders) * (K1 + 1) / (weights.data + damping[weights.indices])

    def scores(self, questions: slice) -> Scores:
        """A row per question and a column per item."""
        terms, bounds = self._queries.terms_of(questions)
        postings = self._weights[terms]
        # Repeated cells add up when made dense, which is several times faster than a sparse product.
        cells = (postings.data, postings.indices, postings.indptr[bounds])
        scores: Scores = csr_array(cells, shape=(len(bounds) - 1, postings.shape[1])).toarray()
        return scores


def _counted(rows: Offsets, columns: Offsets, height: int, width: int) -> csr_array:
    narrowest = np.min_scalar_type((height + 1) * (width + 1))  # Sorting is most of the work.
    cells, counts = np.unique((rows * width + columns).astype(narrowest), return_counts=True)
    row_starts = np.searchsorted(cells, (np.arange(height + 1) * width).astype(narrowest))
    layout = (cells % max(width, 1)).astype(np.int32), row_starts.astype(np.int32)
    return csr_array((counts.astype(np.float32), *layout), shape=(height, width))
