"""Where each short run of a folded text occurs: a search that does not slow down as the text grows."""

import numpy as np
from numpy.typing import NDArray

from structlift.text.folding import Codes, codes_of
from structlift.text.scripts import FIRST_DENSE

Positions = NDArray[np.int64]

_STRIDE = 2
_MULTIPLIER = np.uint32(2654435761)
_COMMONEST_SEED = 12


class Grams:
    def __init__(self, folded: str) -> None:
        codes = codes_of(folded)
        self.size = 4 if np.count_nonzero(codes >= FIRST_DENSE) * 5 > codes.size else 8
        self._folded = folded
        # A hash in the high half and a position in the low: one binary search finds a run within a window.
        self._entries = self._hashes(codes, _STRIDE)
        self._entries |= np.arange(0, self._entries.size * _STRIDE, _STRIDE)
        self._entries.sort()

    def occurrences(self, key: str, start: int, end: int) -> list[int]:
        """`key` must be longer than `size`."""
        firsts, counts = self._ranges(key, start, end)
        found: list[int] = []
        for phase in range(_STRIDE):
            rarest = int(counts[phase::_STRIDE].argmin()) * _STRIDE + phase
            entries = self._entries[firsts[rarest] : firsts[rarest] + counts[rarest]]
            found += ((entries & 0xFFFFFFFF) - rarest).tolist()
        return sorted(at for at in found if at >= start and self._folded.startswith(key, at, end))

    def seeds(self, key: str, start: int, end: int) -> tuple[Positions, Positions]:
        """Positions in `key`, and in the text, of the runs that they share."""
        firsts, counts = self._ranges(key, start, end)
        if np.any((counts > 0) & (counts <= _COMMONEST_SEED)):
            counts[counts > _COMMONEST_SEED] = 0
        counts = np.minimum(counts, _COMMONEST_SEED)
        in_key = np.arange(counts.size).repeat(counts)
        entries = (firsts - counts.cumsum() + counts).repeat(counts) + np.arange(in_key.size)
        return in_key, self._entries[entries] & 0xFFFFFFFF

    def _ranges(self, key: str, start: int, end: int) -> tuple[Positions, Positions]:
        hashes = self._hashes(codes_of(key), 1)
        firsts = self._entries.searchsorted(hashes | start)
        return firsts, self._entries.searchsorted(hashes | max(end - self.size + 1, start)) - firsts

    def _hashes(self, codes: Codes, stride: int) -> Positions:
        return gram_hashes(codes, self.size, stride).astype(np.int64) << 32


def gram_hashes(codes: Codes, size: int, stride: int = 1) -> Codes:
    """A well-mixed hash of every `stride`th run of `size` characters."""
    count = max(codes.size - size + 1, 0)
    hashes = np.zeros_like(codes[:count:stride])
    for shift in range(size):
        hashes += codes[shift : shift + count : stride]
        hashes *= _MULTIPLIER
    return hashes
