"""One-to-one pairing by edit distance."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

Costs = NDArray[np.float64]
Pairs = list[tuple[int, int]]

ned = Levenshtein.normalized_distance


def ned_matrix(gold: Sequence[str], pred: Sequence[str]) -> Costs:
    """Edit distances over the longer length, a row for each gold text."""
    return np.asarray(cdist(gold, pred, scorer=ned, dtype=np.float64)).reshape(len(gold), len(pred))


def assign(costs: Costs) -> Pairs:
    """The cheapest pairing of rows with columns."""
    if min(costs.shape) == 0:
        return []
    if min(costs.shape) == 1:
        return [divmod(int(costs.argmin()), costs.shape[1])]
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(costs)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def assign_within(costs: Costs, limit: float) -> Pairs:
    """The cheapest pairing among pairs that cost at most `limit`; ties go to items in like places."""
    rows, columns = (np.linspace(0, 1, size) for size in costs.shape)
    nudged = np.where(costs <= limit, costs + 1e-6 * np.subtract.outer(rows, columns) ** 2, limit + 1e-3)
    return [pair for pair in assign(nudged) if costs[pair] <= limit]
