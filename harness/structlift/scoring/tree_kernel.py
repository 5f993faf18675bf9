"""The inner loops of `tree_distance`, which run as they stand on small trees and compiled by numba on the rest.

This is Zhang and Shasha's recurrence, written as a saving: mapping two nodes saves their deletion and insertion (2)
less the cost of renaming. Nodes are in postorder, and `first[i]` is the first node of i's subtree. `row[q]` is the most
that can be saved between the nodes of A swept so far and the nodes of B before q. Only the diagonals from `low` to
`high` are visited. An entry left over from an earlier node is still a saving that some mapping reaches, so whatever
the band, the result is the cost of a real mapping.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
Floats = NDArray[np.float64]
Function = TypeVar("Function", bound=Callable[..., object])

_SKIP_A, _SKIP_B, _MAP = range(3)


def interpreted(function: Function) -> Function:
    def on_views(*arguments: object) -> object:
        # Python indexes a memoryview several times faster than an array.
        return function(*(item.data if isinstance(item, np.ndarray) else item for item in arguments))

    return cast(Function, on_views)


def compiled(function: Function) -> Function:
    return cast(Function, _compiled(function))


@cache
def _compiled(function: Callable[..., object]) -> Any:
    try:
        # Beside the source or, in a read-only install, in the user's cache folder.
        return _numba().njit(cache=True, nogil=True)(function)
    except RuntimeError:  # no folder at all can be written
        return _numba().njit(nogil=True)(function)


@cache
def _numba() -> Any:
    import numba

    numba.extending.overload(_unsigned)(lambda index: lambda index: np.uint64(index))
    return numba


def _unsigned(index: int) -> int:
    """Once compiled, an unsigned index spares numba its test for negative ones."""
    return index


def left_paths(first: Indices) -> tuple[Indices, Indices]:
    """The top of each leftmost path longer than a leaf, and for each node the number of paths above its own."""
    tops = np.empty(len(first), np.int64)
    level = np.empty(len(first), np.int64)
    open_paths = np.empty(len(first), np.int64)
    depth, place = 0, len(first)
    for node in range(len(first) - 1, -1, -1):
        while depth and open_paths[depth - 1] > node:
            depth -= 1
        if not depth or open_paths[depth - 1] != first[node]:
            open_paths[depth] = first[node]
            depth += 1
            if first[node] < node:
                place -= 1
                tops[place] = node
        level[node] = depth - 1
    return tops[place:], level


def sweep_trees(
    first_a: Indices,
    tops_a: Indices,
    level_a: Indices,
    first_b: Indices,
    tops_b: Indices,
    start: int,
    lefts: Indices,
    cost: Floats,
    low: int,
    high: int,
    whole_row: Floats,
    inner_row: Floats,
    scratch: Floats,
) -> None:
    """Carry `whole_row` over some whole trees of A. `cost` is spent.

    Its lines begin with node `start` of A, and each line with the node of B that `lefts` gives.
    First each pair of subtrees is swept, inner ones before outer, and what their descendants save is taken off the
    cost of mapping their roots. The last sweep is of these trees against all of B.
    """
    stop, count_b = start + len(cost), len(first_b)
    # A subtree of B that starts inside the band cannot end before it.
    last_a = np.searchsorted(tops_a, stop)
    for place_a in range(np.searchsorted(tops_a, start), last_a + 1):
        whole = place_a == last_a
        begin_a, end_a = (start, stop - 1) if whole else (first_a[tops_a[place_a]], tops_a[place_a])
        for place_b in range(1) if whole else range(np.searchsorted(tops_b, begin_a + low), len(tops_b)):
            begin_b, end_b = (0, count_b - 1) if whole else (first_b[tops_b[place_b]], tops_b[place_b])
            if not whole and not low <= begin_b - begin_a <= high:
                continue
            row = whole_row if whole else inner_row
            if not whole:
                for q in range(begin_b, min(end_b, end_a + high) + 2):
                    row[q] = 0.0
            for i in range(begin_a, end_a + 1):
                near, far = max(begin_b, i + low), min(end_b, i + high)
                if near > far:
                    if near > end_b:
                        break
                    continue
                origin, level, line = first_a[i], level_a[i], i - start
                left = lefts[line]
                if origin == i:
                    for u in range(_unsigned(near), _unsigned(far + 1)):
                        scratch[level, u] = row[u]
                elif origin == begin_a and not whole:
                    for j in range(near, far + 1):
                        if first_b[j] == begin_b:
                            cost[line, j - left] -= row[j]
                best, earliest, latest = row[near], origin + low, origin + high
                for j in range(near, far + 1):
                    before = first_b[_unsigned(j)]
                    saving = row[_unsigned(j + 1)]
                    if earliest <= before <= latest:
                        mapped = scratch[level, _unsigned(before)] + (2.0 - cost[line, _unsigned(j - left)])
                        saving = max(saving, mapped)
                    best = max(best, saving)
                    row[_unsigned(j + 1)] = best


def trace_mapping(
    first_a: Indices,
    level_a: Indices,
    first_b: Indices,
    lefts: Indices,
    spent: Floats,
    low: int,
    high: int,
    row: Floats,
    scratch: Floats,
    choices: NDArray[np.uint8],
    partners: Indices,
) -> None:
    """Fill in each mapped node's partner in B, from the costs that `sweep_trees` has spent on all of A.

    Two forests are swept once more, with each choice noted, and walked back. Then so are the descendants of each pair.
    """
    waiting = [(0, len(first_a) - 1, 0, len(first_b) - 1)]
    while waiting:
        begin_a, end_a, begin_b, end_b = waiting.pop()
        for q in range(begin_b, min(end_b, end_a + high) + 2):
            row[q] = 0.0
        for i in range(begin_a, end_a + 1):
            origin, level, left = first_a[i], level_a[i], lefts[i]
            near, far = max(begin_b, i + low), min(end_b, i + high)
            if origin == i:
                for q in range(near, far + 1):
                    scratch[level, q] = row[q]
            for j in range(near, far + 1):
                best, choice = (row[j + 1], _SKIP_A) if row[j + 1] >= row[j] else (row[j], _SKIP_B)
                if origin + low <= first_b[j] <= origin + high:
                    mapped = scratch[level, first_b[j]] + (2.0 - spent[i, j - left])
                    if mapped >= best:
                        best, choice = mapped, _MAP
                row[j + 1], choices[i, j - left] = best, choice
        i, j = end_a, end_b
        while i >= begin_a and j >= begin_b:
            choice = _SKIP_A if j < i + low else _SKIP_B if j > i + high else int(choices[i, j - lefts[i]])
            if choice == _SKIP_A:
                i -= 1
            elif choice == _SKIP_B:
                j -= 1
            else:
                partners[i] = j
                # Descendants that begin where these forests do were swept with them.
                if first_a[i] > begin_a or first_b[j] > begin_b:
                    waiting.append((first_a[i], i - 1, first_b[j], j - 1))
                    i, j = first_a[i], first_b[j]
                i, j = i - 1, j - 1
