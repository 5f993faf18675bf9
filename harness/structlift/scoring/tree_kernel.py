"""The compiled inner loops of `tree_distance`. Importing this module imports numba.

This is Zhang and Shasha's recurrence, written as a saving: mapping two nodes saves their deletion and insertion (2)
less the cost of renaming. Nodes are in postorder, and `first[i]` is the first node of i's subtree. `row[q]` is the most
that can be saved between the nodes of A swept so far and the nodes of B before q. Only the diagonals from `low` to
`high` are visited. An entry left over from an earlier node is still a saving that some mapping reaches, so whatever
the band, the result is the cost of a real mapping.
"""

from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
Floats = NDArray[np.float64]
Function = TypeVar("Function", bound=Callable[..., object])


def _compiled(function: Function) -> Function:
    try:
        # Beside the source or, in a read-only install, in the user's cache folder.
        return cast(Function, numba.njit(cache=True, nogil=True)(function))
    except RuntimeError:  # no folder at all can be written
        return cast(Function, numba.njit(nogil=True)(function))


@_compiled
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


@_compiled
def sweep_trees(
    first_a: Indices,
    tops_a: Indices,
    level_a: Indices,
    first_b: Indices,
    tops_b: Indices,
    start: int,
    left: int,
    cost: Floats,
    low: int,
    high: int,
    whole_row: Floats,
    scratch: Floats,
) -> None:
    """Carry `whole_row` over some whole trees of A. `cost` begins at node `start` of A and `left` of B; it is spent.

    First each pair of subtrees is swept, inner ones before outer, and what their descendants save is taken off the
    cost of mapping their roots. The last sweep is of these trees against all of B.
    """
    stop, count_b = start + len(cost), len(first_b)
    inner_row = scratch[len(scratch) - 1]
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
                # Unsigned indices spare numba its test for negative ones.
                if origin == i:
                    for u in range(np.uint64(near), np.uint64(far + 1)):
                        scratch[level, u] = row[u]
                elif origin == begin_a and not whole:
                    for j in range(near, far + 1):
                        if first_b[j] == begin_b:
                            cost[line, j - left] -= row[j]
                best, earliest, latest = row[near], origin + low, origin + high
                for j in range(near, far + 1):
                    before = first_b[np.uint64(j)]
                    saving = row[np.uint64(j + 1)]
                    if earliest <= before <= latest:
                        mapped = scratch[level, np.uint64(before)] + (2.0 - cost[line, np.uint64(j - left)])
                        saving = max(saving, mapped)
                    best = max(best, saving)
                    row[np.uint64(j + 1)] = best
