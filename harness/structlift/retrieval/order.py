"""Passages from best to worst, sorting only as many as are likely to be wanted."""

from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from structlift.retrieval.bm25 import Scores

_GROUPS_PER_WANTED = 4


def best_first(scores: Scores, wanted: int) -> Iterator[Iterator[int]]:
    """For each row, all its columns by falling score. Ties go to the earlier column."""
    count, width = scores.shape
    cells = np.flatnonzero(scores > _floors(scores, wanted))
    rows, columns = np.divmod(cells, width)
    best = columns[np.lexsort((-scores.take(cells), rows))].tolist()
    for row, (first, last) in zip(scores, pairwise(np.searchsorted(rows, range(count + 1)).tolist()), strict=True):
        yield chain(best[first:last], _rest(row, last - first))


def _floors(scores: Scores, wanted: int) -> Scores:
    """For each row, a score that about `wanted` of its columns beat, from the best of each of a few groups."""
    count, width = scores.shape
    groups = min(_GROUPS_PER_WANTED * (wanted + 1), width)
    bests = scores[:, : width - width % groups].reshape(count, -1, groups).max(axis=1)
    place = max(groups - wanted - 1, 0)
    return np.partition(bests, place)[:, [place]]


def _rest(row: Scores, skipped: int) -> Iterator[int]:
    yield from np.argsort(-row, kind="stable")[skipped:].tolist()
