"""One-to-one pairing by edit distance."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist, cpdist

from structlift.scoring.neighbours import Indices, neighbours

Costs = NDArray[np.float64]
Texts = Sequence[str] | NDArray[np.object_]
Pairs = list[tuple[int, int]]

# Up to these products of the two sides' texts and characters, every pair is compared: about 30 pages a side.
EVERY_PAIR_TEXTS = 250_000
EVERY_PAIR_CHARACTERS = 10**10
_UNRELATED = 0.85
_TEXTS_PER_STRETCH = 100
_PAIRS_PER_SOLVE = 2000

ned = Levenshtein.normalized_distance


def ned_matrix(gold: Texts, pred: Texts) -> Costs:
    """Edit distances over the longer length, a row for each gold text."""
    return np.asarray(cdist(gold, pred, scorer=ned, dtype=np.float64)).reshape(len(gold), len(pred))


def assign(costs: Costs) -> Pairs:
    """The cheapest pairing of rows with columns."""
    if min(costs.shape) == 0:
        return []
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(costs)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def assign_within(costs: Costs, limit: float) -> Pairs:
    """The cheapest pairing among pairs that cost at most `limit`; ties go to items in like places."""
    allowed = costs <= limit
    rows, columns = np.flatnonzero(allowed.any(1)), np.flatnonzero(allowed.any(0))
    apart = np.subtract.outer(rows / max(costs.shape[0] - 1, 1), columns / max(costs.shape[1] - 1, 1))
    within = np.ix_(rows, columns)
    ranked = np.where(allowed[within], costs[within] + 1e-6 * apart**2, limit + 1e-3)
    pairs = _uncontested(ranked) or assign(ranked)
    return [(int(rows[row]), int(columns[column])) for row, column in pairs if allowed[rows[row], columns[column]]]


def _uncontested(costs: Costs) -> Pairs:
    """The cheapest pairing, if all of one side can have their first choice. The solver takes 0.5 s to import."""
    if costs.size:
        if len(set(columns := costs.argmin(1).tolist())) == len(columns):
            return list(enumerate(columns))
        if len(set(rows := costs.argmin(0).tolist())) == len(rows):
            return sorted((row, column) for column, row in enumerate(rows))
    return []


def is_small(gold: Sequence[str], pred: Sequence[str]) -> bool:
    characters = sum(map(len, gold)) * sum(map(len, pred))
    return len(gold) * len(pred) <= EVERY_PAIR_TEXTS and characters <= EVERY_PAIR_CHARACTERS


def candidates(gold: Sequence[str], pred: Sequence[str]) -> list[Sequence[int]]:
    """For each gold text, the ascending indices of the predictions that may have to do with it."""
    if is_small(gold, pred):
        return [range(len(pred))] * len(gold)
    rows, columns = neighbours(gold, pred)
    return [part.tolist() for part in np.split(columns, np.searchsorted(rows, np.arange(1, len(gold))))]


def close_pairs(gold: Sequence[str], pred: Sequence[str], limit: float) -> Pairs:
    """All pairs whose distance is under `limit`."""
    if is_small(gold, pred):
        rows, columns = np.nonzero(ned_matrix(gold, pred) < limit)
    else:
        rows, columns, costs = _neighbour_costs(gold, pred)
        rows, columns = rows[costs < limit], columns[costs < limit]
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def pair_alike(gold: Sequence[str], pred: Sequence[str], limit: float = _UNRELATED) -> Pairs:
    """The cheapest pairing among neighbours at most `limit` apart; ties go to texts in like places."""
    if not gold or not pred:
        return []
    if len(gold) * len(pred) <= _TEXTS_PER_STRETCH**2 and is_small(gold, pred):
        return assign_within(ned_matrix(gold, pred), limit)
    rows, columns, costs = _neighbour_costs(gold, pred)
    rows, columns, costs = rows[costs <= limit], columns[costs <= limit], costs[costs <= limit]
    # The solver wants whole, non-zero weights.
    apart = np.abs(rows / len(gold) - columns / len(pred))
    weights, alone = np.ceil(np.round(costs * 1e4) * 1e3 + apart**2 * 1e3) + 1, np.ceil((limit + 1e-3) * 1e7) + 1
    parts = _unconnected_parts(rows, len(gold) + columns, len(gold) + len(pred))
    return sorted(pair for part in parts for pair in _assign_sparse(rows[part], columns[part], weights[part], alone))


def _unconnected_parts(starts: Indices, ends: Indices, nodes: int) -> list[Indices]:
    """A graph's edges in small groups that share no node, since the solver takes quadratic time."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    graph = csr_array((np.ones(len(starts)), (starts, ends)), shape=(nodes, nodes))
    components = connected_components(graph, directed=False)[1][starts]
    order = np.argsort(components, kind="stable")
    cuts = np.unique(np.searchsorted(components[order], components[order][::_PAIRS_PER_SOLVE]))
    return np.split(order, cuts)[1:]


def _assign_sparse(rows: Indices, columns: Indices, weights: Costs, alone: float) -> Pairs:
    """Each row has a column of its own, of weight `alone`, for staying unpaired."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    (row_ids, rows), (column_ids, columns) = (np.unique(side, return_inverse=True) for side in (rows, columns))
    each = np.arange(len(row_ids))
    places = np.concatenate([rows, each]), np.concatenate([columns, each + len(column_ids)])
    found = min_weight_full_bipartite_matching(
        csr_array((np.concatenate([weights, np.full(len(each), alone)]), places))
    )
    return [
        (int(row_ids[row]), int(column_ids[column]))
        for row, column in zip(*found, strict=True)
        if column < len(column_ids)
    ]


def pair_all(gold: Sequence[str], pred: Sequence[str]) -> Pairs:
    """The cheapest pairing, however poor. In long lists, texts with no like partner pair within their stretch."""
    if is_small(gold, pred):
        return assign(ned_matrix(gold, pred))
    pairs = pair_alike(gold, pred)
    rows, columns = unpaired(pairs, len(gold), len(pred))
    stretches = min(len(rows), len(columns)) // _TEXTS_PER_STRETCH + 1
    for left, right in zip(np.array_split(rows, stretches), np.array_split(columns, stretches), strict=True):
        costs = ned_matrix([gold[row] for row in left], [pred[column] for column in right])
        pairs += [(int(left[row]), int(right[column])) for row, column in assign(costs)]
    return sorted(pairs)


def unpaired(pairs: Iterable[tuple[int, int]], rows: int, columns: int) -> tuple[list[int], list[int]]:
    partners = dict(pairs)
    return sorted(set(range(rows)) - partners.keys()), sorted(set(range(columns)) - set(partners.values()))


def _neighbour_costs(gold: Sequence[str], pred: Sequence[str]) -> tuple[Indices, Indices, Costs]:
    rows, columns = neighbours(gold, pred, parts=False)
    lengths = np.array([len(text) for text in gold])[rows], np.array([len(text) for text in pred])[columns]
    may_be_alike = np.minimum(*lengths) >= (1 - _UNRELATED) * np.maximum(*lengths)
    rows, columns = rows[may_be_alike], columns[may_be_alike]
    left, right = [gold[row] for row in rows.tolist()], [pred[column] for column in columns.tolist()]
    return rows, columns, np.asarray(cpdist(left, right, scorer=ned, dtype=np.float64))
