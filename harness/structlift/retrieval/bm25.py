"""BM25 for many questions at once, over several groupings of the same text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from structlift.retrieval.terms import Asked, Narrow, Terms, ranges
from structlift.text.words import Offsets

Scores = NDArray[np.float32]

K1, B = 1.2, 0.75
# A pair of neighbouring terms is matched as one more term, at this share of a single one's weight.
PAIR_WEIGHT = 0.3


@dataclass(frozen=True)
class Items:
    """`count` things to be scored. The one numbered `owners[i]` holds the terms inside `spans[i]`."""

    count: int
    spans: NDArray[np.integer]
    owners: NDArray[np.integer]

    @classmethod
    def of(cls, spans: Offsets) -> Self:
        return cls(len(spans), spans, np.arange(len(spans)))

    def adding(self, spans: NDArray[np.integer], owners: NDArray[np.integer]) -> "Items":
        return Items(self.count, _joined([self.spans, spans]), _joined([self.owners, owners]))


class Matches(NamedTuple):
    """`scores` has a row per question and a column per item. `echo` is the score of an item that repeats a question."""

    scores: Scores
    echo: NDArray[np.number]


class BM25Index:
    """Each grouping is scored as a collection of its own. Offsets run on from one of `texts` to the next.

    The idf is Lucene's, which stays positive, so that a match wins even among two passages.
    """

    def __init__(self, texts: Sequence[Terms], groupings: Mapping[str, Items]) -> None:
        from scipy.sparse import csr_array

        self._texts = texts
        self._sizes = np.array([items.count for items in groupings.values()])
        firsts = [0, *accumulate(self._sizes.tolist())]
        self._columns = {name: slice(*bounds) for name, bounds in zip(groupings, pairwise(firsts), strict=True)}
        self._grouping_of = np.repeat(np.arange(len(groupings), dtype=np.int32), self._sizes)
        spans = _joined([items.spans for items in groupings.values()])
        owners = _joined([items.owners + first for items, first in zip(groupings.values(), firsts, strict=False)])
        # The spans' edges cut the terms into segments, so that one sparse product counts for every grouping.
        places, total = reduce(np.add, (terms.before(spans.T) for terms in texts)), sum(map(len, texts))
        lengths = np.bincount(owners, places[1] - places[0], firsts[-1])
        is_edge = np.zeros(total + 1, bool)
        is_edge[places] = True
        self._segment_of = np.cumsum(is_edge, dtype=np.int32)
        first, last = self._segment_of[places]
        del spans, places, is_edge
        cells = ranges(first, last), np.repeat(owners, last - first)
        shape = (self._segment_of[-1] + 1, firsts[-1])
        self._members = csr_array((np.ones(len(cells[0]), np.float32), cells), shape=shape)
        means = np.bincount(self._grouping_of, lengths, len(groupings)) / np.maximum(self._sizes, 1)
        self._damping = (K1 * (1 - B + B * lengths / np.maximum(means, 1e-9)[self._grouping_of])).astype(np.float32)

    def scores(self, asked: Asked) -> dict[str, Matches]:
        from scipy.sparse import csr_array

        height, groupings = len(asked.terms) + len(asked.pairs), len(self._sizes)
        weights, start = None, 0
        for terms in self._texts:
            columns, places = terms.find(asked)
            rows = np.searchsorted(columns, np.arange(height + 1, dtype=np.int32)).astype(np.int32)
            cells = np.ones(len(places), np.float32), self._segment_of[start:].take(places), rows
            counts = csr_array(cells, shape=(height, self._members.shape[0]))
            weights, start = counts if weights is None else weights + counts, start + len(terms)
        assert weights is not None
        weights = weights @ self._members
        kinds = np.repeat(np.arange(height) * groupings, np.diff(weights.indptr)) + self._grouping_of.take(
            weights.indices
        )
        holders = np.bincount(kinds, minlength=height * groupings).reshape(height, groupings)
        idf = ((K1 + 1) * np.log1p((self._sizes - holders + 0.5) / (holders + 0.5))).astype(np.float32)
        idf[len(asked.terms) :] *= PAIR_WEIGHT
        weights.data *= idf.take(kinds) / (weights.data + self._damping.take(weights.indices))
        postings = weights[asked.columns]
        # Repeated cells add up when made dense, which is several times faster than a sparse product.
        cells = (postings.data, postings.indices, postings.indptr[asked.bounds])
        scores = csr_array(cells, shape=(len(asked.bounds) - 1, weights.shape[1])).toarray()
        owners = np.repeat(np.arange(len(scores)), np.diff(asked.bounds))
        return {
            name: Matches(scores[:, columns], np.bincount(owners, own[asked.columns] / (K1 + 1), len(scores)))
            for (name, columns), own in zip(self._columns.items(), idf.T, strict=True)
        }


def _joined(arrays: Sequence[NDArray[np.integer]]) -> Narrow:
    return np.concatenate(arrays, dtype=np.int32, casting="same_kind")
