"""Which texts of two long lists are worth comparing, found in time close to linear in their length."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from structlift.text.folding import codes_of
from structlift.text.grams import gram_hashes

Indices = NDArray[np.int64]

_SHINGLE = 6
_PROBES_PER_TEXT = 16
_NEAREST_COPIES = 6
_PARTNERS_PER_TEXT = 4
_PLACE_BITS = 28
_SHORT_TEXT = 64
# Work on this many texts stays in the processor's cache, so a long document costs no more for each.
_TEXTS_AT_ONCE = 512


def neighbours(gold: Sequence[str], pred: Sequence[str], *, parts: bool = True) -> tuple[Indices, Indices]:
    """Sorted (gold, pred) index pairs: each text with those of the other side that share its rarest stretches.

    Both sides ask, so a short text finds the long one that holds it. If no such `parts` are sought, a sample of a
    long text's stretches is enough.
    """
    gold_shingles, pred_shingles = _shingles(gold, parts), _shingles(pred, parts)
    rows, columns = _best_partners(gold_shingles, pred_shingles)
    more_columns, more_rows = _best_partners(pred_shingles, gold_shingles)
    width = len(pred)
    codes = np.concatenate([rows * width + columns, more_rows * width + more_columns, _equal_texts(gold, pred)])
    return np.divmod(np.unique(codes), width)


class _Shingles(NamedTuple):
    """A key is a shingle's hash above its relative place in the document, so that copies sort by place.

    Each text has `counts` of them, and begins at its place in `beginnings`.
    """

    keys: Indices
    counts: Indices
    beginnings: Indices


def _shingles(texts: Sequence[str], every: bool) -> _Shingles:
    padded = [text.ljust(_SHINGLE) for text in texts]
    lengths = np.array([len(text) for text in padded])
    offsets, total = np.cumsum(lengths) - lengths, lengths.sum()
    keys, counts = [], []
    for first in range(0, len(texts), _TEXTS_AT_ONCE):
        part = slice(first, first + _TEXTS_AT_ONCE)
        hashes, ends = gram_hashes(codes_of("".join(padded[part])), _SHINGLE), np.cumsum(lengths[part])
        kept = np.repeat((lengths[part] < _SHORT_TEXT) | every, lengths[part])
        kept[: len(hashes)] |= hashes < 1 << 29  # One in eight, and the same ones on both sides.
        kept[(ends[:, None] - np.arange(1, _SHINGLE)).ravel()] = False
        starts = np.flatnonzero(kept)
        counts.append(np.diff(np.searchsorted(starts, ends), prepend=0))
        keys.append(
            hashes[starts].astype(np.int64) << _PLACE_BITS | ((offsets[first] + starts) << _PLACE_BITS) // total
        )
    return _Shingles(np.concatenate(keys), np.concatenate(counts), (offsets << _PLACE_BITS) // total)


def _best_partners(asking: _Shingles, asked: _Shingles) -> tuple[Indices, Indices]:
    offsets = asking.counts[:, None] * np.arange(_PROBES_PER_TEXT) // _PROBES_PER_TEXT
    is_new = (np.diff(offsets, prepend=-1) > 0) & (asking.counts > 0)[:, None]
    probes = (np.cumsum(asking.counts) - asking.counts)[:, None] + offsets
    index = asked._replace(keys=np.sort(asked.keys))
    found = []
    for first in range(0, len(probes), _TEXTS_AT_ONCE):
        part = slice(first, first + _TEXTS_AT_ONCE)
        found.append(_most_shared(asking.keys[probes[part][is_new[part]]], first + is_new[part].nonzero()[0], index))
    rows, columns = np.concatenate(found, axis=1)
    return rows, columns


def _most_shared(wanted: Indices, askers: Indices, index: _Shingles) -> tuple[Indices, Indices]:
    order = np.argsort(wanted)
    wanted, askers, keys = wanted[order], askers[order], index.keys
    lowest = wanted >> _PLACE_BITS << _PLACE_BITS
    first, near, stop = (np.searchsorted(keys, bound) for bound in (lowest, wanted, lowest + (1 << _PLACE_BITS)))
    start = np.maximum(np.minimum(near - _NEAREST_COPIES // 2, stop - _NEAREST_COPIES), first)
    probe, step = np.nonzero(start[:, None] + np.arange(_NEAREST_COPIES) < stop[:, None])
    found = keys[start[probe] + step]
    nearness = 1 - 0.01 * np.abs(found - wanted[probe]) / (1 << _PLACE_BITS)

    width, owners = len(index.counts), np.searchsorted(index.beginnings, found % (1 << _PLACE_BITS), "right") - 1
    codes, pair = np.unique(askers[probe] * width + owners, return_inverse=True)
    votes = np.bincount(pair, nearness / (stop - first)[probe])
    # A text's votes come to no more than its probes, so one sort orders by text and then by votes.
    ranks = (codes // width * _PROBES_PER_TEXT * 2 - votes).argsort(kind="stable")
    rows, columns = np.divmod(codes[ranks], width)
    best = np.arange(len(rows)) - np.searchsorted(rows, rows) < _PARTNERS_PER_TEXT
    return rows[best], columns[best]


def _equal_texts(gold: Sequence[str], pred: Sequence[str]) -> Indices:
    """The nth copy of a text with its nth copy on the other side, however many there are."""
    copies: dict[str, deque[int]] = defaultdict(deque)
    for column, text in enumerate(pred):
        copies[text].append(column)
    codes = [row * len(pred) + copies[text].popleft() for row, text in enumerate(gold) if copies.get(text)]
    return np.array(codes, np.int64)
