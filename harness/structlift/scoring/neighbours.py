"""Which texts of two long lists are worth comparing, found in time close to linear in their length."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]

_SHINGLE = 6
_PROBES_PER_TEXT = 24
_NEAREST_COPIES = 6
_PARTNERS_PER_TEXT = 4
_PLACE_BITS = 28


def neighbours(gold: Sequence[str], pred: Sequence[str]) -> tuple[Indices, Indices]:
    """Sorted (gold, pred) index pairs: each text with those of the other side that share its rarest stretches.

    Both sides ask, so a short text finds the long one that holds it.
    """
    gold_shingles, pred_shingles = _shingles(gold), _shingles(pred)
    rows, columns = _best_partners(gold_shingles, pred_shingles)
    more_columns, more_rows = _best_partners(pred_shingles, gold_shingles)
    width = len(pred)
    codes = np.concatenate([rows * width + columns, more_rows * width + more_columns, _equal_texts(gold, pred)])
    return np.divmod(np.unique(codes), width)


class _Shingles(NamedTuple):
    """A key is a shingle's hash above its relative place in the document, so that copies sort by place."""

    keys: Indices
    owners: Indices
    counts: Indices


def _shingles(texts: Sequence[str]) -> _Shingles:
    padded = [text.ljust(_SHINGLE) for text in texts]
    codes = np.frombuffer("".join(padded).encode("utf-32-le", "surrogatepass"), np.uint32)
    hashes = np.zeros(len(codes) - _SHINGLE + 1, np.uint64)
    for shift in range(_SHINGLE):
        hashes += codes[shift : shift + len(hashes)]
        hashes *= np.uint64(0x9E3779B97F4A7C15)
    counts = np.array([len(text) - _SHINGLE + 1 for text in padded])
    owners = np.repeat(np.arange(len(texts)), counts)
    starts = np.arange(len(owners)) + owners * (_SHINGLE - 1)
    high = (hashes[starts] >> np.uint64(_PLACE_BITS + 2)).astype(np.int64)
    return _Shingles(high << _PLACE_BITS | (starts << _PLACE_BITS) // len(codes), owners, counts)


def _best_partners(asking: _Shingles, asked: _Shingles) -> tuple[Indices, Indices]:
    within = np.arange(len(asking.keys)) - (np.cumsum(asking.counts) - asking.counts)[asking.owners]
    probes = np.flatnonzero(within % (asking.counts // _PROBES_PER_TEXT + 1)[asking.owners] == 0)
    probes = probes[np.argsort(asking.keys[probes])]
    wanted = asking.keys[probes]
    order = np.argsort(asked.keys)
    keys = asked.keys[order]
    lowest = wanted >> _PLACE_BITS << _PLACE_BITS
    first, near, stop = (np.searchsorted(keys, bound) for bound in (lowest, wanted, lowest + (1 << _PLACE_BITS)))
    start = np.maximum(np.minimum(near - _NEAREST_COPIES // 2, stop - _NEAREST_COPIES), first)
    probe, step = np.nonzero(start[:, None] + np.arange(_NEAREST_COPIES) < stop[:, None])
    found = start[probe] + step
    nearness = 1 - 0.01 * np.abs(keys[found] - wanted[probe]) / (1 << _PLACE_BITS)

    width = len(asked.counts)
    codes, pair = np.unique(asking.owners[probes[probe]] * width + asked.owners[order[found]], return_inverse=True)
    votes = np.bincount(pair, nearness / (stop - first)[probe])
    rows, columns = np.divmod(codes[np.lexsort((-votes, codes // width))], width)
    best = np.arange(len(rows)) - np.searchsorted(rows, rows) < _PARTNERS_PER_TEXT
    return rows[best], columns[best]


def _equal_texts(gold: Sequence[str], pred: Sequence[str]) -> Indices:
    """The nth copy of a text with its nth copy on the other side, however many there are."""
    copies: dict[str, deque[int]] = defaultdict(deque)
    for column, text in enumerate(pred):
        copies[text].append(column)
    codes = [row * len(pred) + copies[text].popleft() for row, text in enumerate(gold) if copies.get(text)]
    return np.array(codes, np.int64)
