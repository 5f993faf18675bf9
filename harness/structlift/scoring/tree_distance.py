"""Exact edit distance between ordered forests, and a mapping that reaches it. Inserting or deleting a node costs 1.

A mapping that pairs the first p nodes of one forest with the first q of the other, in postorder, inserts or deletes
at least |q - p| of them and |(m - q) - (n - p)| of the rest. So once a mapping of cost U is known, a better one lies
within a band of about U diagonals. The band starts narrow and widens until it holds every mapping that could be better.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

import numpy as np

from structlift import limits
from structlift.scoring.tree_kernel import (
    Floats,
    Function,
    Indices,
    compiled,
    interpreted,
    left_paths,
    sweep_trees,
    trace_mapping,
)

# Each gives a fresh array, with a row for each node of A and a column for each node of B. No cost is negative.
RenameCosts = Callable[[Indices, Indices], Floats]
PostorderCosts = Callable[[slice, slice], Floats]

_FIRST_SLACK = 16
_BLOCK_NODES = 96
_LINES_PER_REQUEST = 256
_SMALL_PAIRS = 40_000
# Loading numba takes about as long as two million steps of Python.
_interpreted_steps_left = 500_000


def tree_distance(parents_a: Sequence[int], parents_b: Sequence[int], rename_costs: RenameCosts) -> float:
    """Nodes are in preorder, and a root has parent -1."""
    return _in_cheaper_order(parents_a, parents_b, rename_costs)[0].distance()


def tree_mapping(parents_a: Sequence[int], parents_b: Sequence[int], rename_costs: RenameCosts) -> dict[int, int]:
    """The partners in B of the nodes of A that a cheapest edit script keeps."""
    forests, order_a, order_b = _in_cheaper_order(parents_a, parents_b, rename_costs)
    return {int(order_a[node]): int(order_b[partner]) for node, partner in enumerate(forests.mapping()) if partner >= 0}


class Forests:
    """Two forests, given as subtree sizes in postorder.

    Costs are asked for a few nodes of A at a time, and only near the diagonal, so the whole matrix need never exist.
    """

    def __init__(self, sizes_a: Indices, sizes_b: Indices, rename_costs: PostorderCosts) -> None:
        self._count_a, self._count_b, self._rename_costs = len(sizes_a), len(sizes_b), rename_costs
        self._first_a, self._first_b = (np.arange(1, len(sizes) + 1) - sizes for sizes in (sizes_a, sizes_b))
        self._is_small = self._count_a * self._count_b <= _SMALL_PAIRS
        paths = self._kernel(left_paths)
        (self._tops_a, self._level_a), (self._tops_b, _) = paths(self._first_a), paths(self._first_b)
        self._scratch = np.empty((self._level_a.max(initial=0) + 1, self._count_b + 1))
        self._spare_row = np.empty(self._count_b + 1)

    def distance(self) -> float:
        return self._widened()[0]

    def mapping(self) -> Indices:
        """For each node of A, its partner in B or -1."""
        partners = np.full(self._count_a, -1)
        if self._count_a and self._count_b:
            low, high = self._band(self._widened()[1])
            lefts, spent = self._sweep(0, self._count_a, low, high, np.zeros(self._count_b + 1))
            trees, choices = (self._first_a, self._level_a, self._first_b), np.empty(spent.shape, np.uint8)
            trace = self._kernel(trace_mapping)
            trace(*trees, lefts, spent, low, high, self._spare_row, self._scratch, choices, partners)
        return partners

    def _widened(self) -> tuple[float, int]:
        """The distance, and the slack of a band that holds a cheapest mapping."""
        count_a, count_b = self._count_a, self._count_b
        if not count_a or not count_b:
            return float(count_a + count_b), 0
        blocks = list(_blocks(self._first_a))
        is_one_block = len(blocks) == 1 and count_a <= 2 * _BLOCK_NODES
        slack = count_a if is_one_block and not self._is_interpreted else _FIRST_SLACK
        while True:
            low, high = self._band(slack)
            row = np.zeros(count_b + 1)
            for start, stop in blocks:
                self._sweep(start, stop, low, high, row)
            distance = max(count_a + count_b - float(row[-1]), 0.0)
            enough = min(int(distance - abs(count_b - count_a)) // 2, count_a, count_b)
            if enough <= slack:
                return distance, max(enough, 1)
            slack = enough if enough <= 32 * slack else 8 * slack

    def _band(self, slack: int) -> tuple[int, int]:
        """The first and last diagonal of a pass, whose work is counted here."""
        global _interpreted_steps_left
        surplus = self._count_b - self._count_a
        low, high = min(surplus, 0) - slack, max(surplus, 0) + slack
        if self._is_interpreted or self._count_a * self._count_b > 500_000 or len(self._scratch) > 20:
            steps = _steps(self._first_a, self._tops_a, self._first_b, self._tops_b, low, high)
            limits.require_within(steps, limits.TREE_STEPS, "steps to compare two trees")
            _interpreted_steps_left -= steps
        return low, high

    def _sweep(self, start: int, stop: int, low: int, high: int, row: Floats) -> tuple[Indices, Floats]:
        lines = min(stop - start, _LINES_PER_REQUEST)
        width = min(lines + high - low, self._count_b)
        limits.require_within((stop - start) * width, limits.TREE_PAIRS, "pairs of nodes in two branches")
        tops = np.arange(start, stop, lines)
        lefts = np.minimum(np.maximum(tops + low, 0), self._count_b - width)
        parts = (
            self._rename_costs(slice(top, min(top + lines, stop)), slice(left, left + width))
            for top, left in zip(tops.tolist(), lefts.tolist(), strict=True)
        )
        cost = (
            next(parts)
            if len(tops) == 1
            else np.fromiter(chain.from_iterable(parts), (np.float64, width), stop - start)
        )
        lefts = lefts.repeat(lines)
        trees = self._first_a, self._tops_a, self._level_a, self._first_b, self._tops_b
        self._kernel(sweep_trees)(*trees, start, lefts, cost, low, high, row, self._spare_row, self._scratch)
        return lefts, cost

    @property
    def _is_interpreted(self) -> bool:
        return self._is_small and _interpreted_steps_left > 0

    def _kernel(self, function: Function) -> Function:
        global _interpreted_steps_left
        if self._is_interpreted:
            return interpreted(function)
        _interpreted_steps_left = 0
        return compiled(function)


def _in_cheaper_order(
    parents_a: Sequence[int], parents_b: Sequence[int], rename_costs: RenameCosts
) -> tuple[Forests, Indices, Indices]:
    """Mirroring both forests keeps the distance, and turns the worst shape for the recurrence into the best."""
    (sizes_a, orders_a), (sizes_b, orders_b) = _postorders(parents_a), _postorders(parents_b)
    order_a, order_b = min(
        zip(orders_a, orders_b, strict=True), key=lambda pair: _weight(sizes_a[pair[0]]) * _weight(sizes_b[pair[1]])
    )
    sizes = sizes_a[order_a], sizes_b[order_b]
    return Forests(*sizes, lambda rows, columns: rename_costs(order_a[rows], order_b[columns])), order_a, order_b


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
    """Each node's subtree size, and the nodes in the postorder of the forest and of its mirror image."""
    depths, path = [], [-1]
    for node, parent in enumerate(parents):
        while path and path[-1] != parent:
            path.pop()
        if not path:
            raise ValueError(f"node {node} has parent {parent}: the nodes are not in preorder")
        depths.append(len(path) - 1)
        path.append(node)
    sizes = [1] * len(parents)
    for node in range(len(parents) - 1, 0, -1):
        if parents[node] >= 0:
            sizes[parents[node]] += sizes[node]
    nodes = np.arange(len(parents))
    return np.array(sizes, np.int64), (np.argsort(nodes + sizes - depths), nodes[::-1])


def _weight(sizes: Indices) -> int:
    """How many nodes the recurrence sweeps: those of each subtree that is not a first child, and the root's."""
    largest = np.zeros(len(sizes), np.int64)
    np.maximum.at(largest, np.arange(1, len(sizes) + 1) - sizes, sizes)
    return int(largest.sum())
