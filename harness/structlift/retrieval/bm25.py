"""BM25 for many questions at once."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from structlift.retrieval.terms import Asked

Scores = NDArray[np.float32]

K1, B = 1.2, 0.75


class BM25Index:
    """`counts` has a row per term and a column per item.

    The idf is Lucene's, which stays positive, so that a match wins even among two passages.
    """

    def __init__(self, counts: csr_array) -> None:
        self._counts, items = counts, counts.shape[1]
        lengths = counts.sum(axis=0)
        self._damping = (K1 * (1 - B + B * lengths * items / (lengths.sum() or 1))).astype(np.float32)

    def scores(self, asked: Asked) -> Scores:
        """A row per question and a column per item."""
        distinct, places = np.unique(asked.terms, return_inverse=True)
        weights, items = self._counts[distinct], len(self._damping)
        holders = np.diff(weights.indptr)
        idf = np.log1p((items - holders + 0.5) / (holders + 0.5)).astype(np.float32)
        weights.data *= np.repeat(idf * (K1 + 1), holders) / (weights.data + self._damping[weights.indices])
        postings = weights[places]
        # Repeated cells add up when made dense, which is several times faster than a sparse product.
        cells = (postings.data, postings.indices, postings.indptr[asked.bounds])
        scores: Scores = csr_array(cells, shape=(len(asked.bounds) - 1, items)).toarray()
        return scores
