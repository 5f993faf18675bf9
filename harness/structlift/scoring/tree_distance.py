"""Exact edit distance between ordered trees. Inserting or deleting a node costs 1.

A mapping that pairs the first p nodes of one forest with the first q of the other, in postorder, inserts or deletes
at least |q - p| of them and |(m - q) - (n - p)| of the rest. So once a mapping of cost U is known, a better one lies
within a band of about U diagonals. The band starts narrow and widens until it holds every mapping that could be better.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from structlift import limits

Indices = NDArray[np.int64]
RenameCosts = Callable[[slice, slice], NDArray[np.float64]]

_FIRST_SLACK = 16
_BLOCK_NODES = 96


def tree_distance(parents_a: Sequence[int], parents_b: Sequence[int], rename_cost: ArrayLike) -> float:
    """Nodes are in preorder, the root first with parent -1. `rename_cost[i, j]` is not negative."""
    cost = np.asarray(rename_cost, dtype=np.float64)
    if not len(parents_a) or not len(parents_b):
        return float(len(parents_a) + len(parents_b))
    if cost.shape != (len(parents_a), len(parents_b)) or not cost.min() >= 0:
        raise ValueError("rename_cost needs a row per node of A, a column per node of B, and no negative or NaN")
    (sizes_a, orders_a), (sizes_b, orders_b) = _postorders(parents_a), _postorders(parents_b)
    # Mirroring both trees keeps the distance, and turns the worst shape for the recurrence into the best.
    order_a, order_b = min(
        zip(orders_a, orders_b, strict=True), key=lambda pair: _weight(sizes_a[pair[0]]) * _weight(sizes_b[pair[1]])
    )
    if cost[0, 0] == 0:  # some best mapping pairs the roots
        order_a, order_b = order_a[:-1], order_b[:-1]
    return forest_distance(
        sizes_a[order_a], sizes_b[order_b], lambda rows, columns: cost[np.ix_(order_a[rows], order_b[columns])]
    )


def forest_distance(sizes_a: Indices, sizes_b: Indices, rename_costs: RenameCosts) -> float:
    """The distance between forests given as subtree sizes in postorder.

    `rename_costs(rows, columns)` gives a fresh array for those nodes. It is asked for a few trees of A at a time, and
    only near the diagonal, so the whole matrix need never exist.
    """
    count_a, count_b = len(sizes_a), len(sizes_b)
    if not count_a or not count_b:
        return float(count_a + count_b)
    from structlift.scoring.tree_kernel import left_paths, sweep_trees

    first_a, first_b = np.arange(1, count_a + 1) - sizes_a, np.arange(1, count_b + 1) - sizes_b
    (tops_a, level_a), (tops_b, _) = left_paths(first_a), left_paths(first_b)
    scratch = np.empty((level_a.max() + 2, count_b + 1))
    blocks = list(_blocks(first_a))
    surplus = count_b - count_a
    slack = _FIRST_SLACK if len(blocks) > 1 or count_a > 2 * _BLOCK_NODES else count_a
    while True:
        low, high = min(surplus, 0) - slack, max(surplus, 0) + slack
        if count_a * count_b > 500_000 or len(scratch) > 20:
            steps = _steps(first_a, tops_a, first_b, tops_b, low, high)
            limits.require_within(steps, limits.TREE_STEPS, "steps to compare two trees")
        row = np.zeros(count_b + 1)
        for start, stop in blocks:
            left, right = max(start + low, 0), min(stop + high, count_b)
            limits.require_within((stop - start) * (right - left), limits.TREE_PAIRS, "pairs of nodes in two branches")
            cost = rename_costs(slice(start, stop), slice(left, right))
            sweep_trees(first_a, tops_a, level_a, first_b, tops_b, start, left, cost, low, high, row, scratch)
            del cost  # or two blocks would be held at once
        distance = max(count_a + count_b - float(row[-1]), 0.0)
        enough = min(int(distance - abs(surplus)) // 2, count_a, count_b)
        if enough <= slack:
            return distance
        slack = enough if enough <= 32 * slack else 8 * slack


def _blocks(first: Indices) -> Iterator[tuple[int, int]]:
    """Runs of whole trees, each long enough to be worth one request for costs."""
    cuts = [len(first)]
    if len(first) > _BLOCK_NODES:
        node = len(first)
        while (node := int(first[node - 1])) > 0:
            if cuts[-1] - node >= _BLOCK_NODES:
                cuts.append(node)
    cuts.append(0)
    return zip(cuts[:0:-1], cuts[-2::-1], strict=True)


def _steps(first_a: Indices, tops_a: Indices, first_b: Indices, tops_b: Indices, low: int, high: int) -> int:
    """An upper bound on the entries that one pass over the band fills."""
    width = high - low + 1
    widths = np.zeros(len(first_b) + 1)
    widths[first_b[tops_b] + 1] = np.minimum(tops_b - first_b[tops_b] + 1, width)
    begins = first_a[tops_a]
    before, through = np.cumsum(widths)[np.clip([begins + low, begins + high + 1], 0, len(first_b))]
    return int((tops_a - begins + 1) @ (through - before)) + len(first_a) * min(width, len(first_b))


def _postorders(parents: Sequence[int]) -> tuple[Indices, tuple[Indices, Indices]]:
    """Each node's subtree size, and the nodes in the postorder of the tree and of its mirror image."""
    depths, path = [], [-1]
    for node, parent in enumerate(parents):
        while path and path[-1] != parent:
            path.pop()
        if not path or (node and parent < 0):
            raise ValueError(f"node {node} has parent {parent}: the nodes are not one tree in preorder")
        depths.append(len(path) - 1)
        path.append(node)
    sizes = [1] * len(parents)
    for node in range(len(parents) - 1, 0, -1):
        sizes[parents[node]] += sizes[node]
    nodes = np.arange(len(parents))
    return np.array(sizes, np.int64), (np.argsort(nodes + sizes - depths), nodes[::-1])


def _weight(sizes: Indices) -> int:
    """How many nodes the recurrence sweeps: those of each subtree that is not a first child, and the root's."""
    largest = np.zeros(len(sizes), np.int64)
    np.maximum.at(largest, np.arange(1, len(sizes) + 1) - sizes, sizes)
    return int(largest.sum())
