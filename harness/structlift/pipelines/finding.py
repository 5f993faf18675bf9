"""Telling which of many documents a text came from, by its name or else by its words."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from structlift.pipelines.chunks import Chunk
from structlift.readers import pair_ids
from structlift.text.folding import codes_of, fold
from structlift.text.grams import gram_hashes

# The least hash of each window is kept, so two texts that share 23 letters share a hash.
_GRAM = _WINDOW = 12


class Names:
    """The study's id for what a chunk calls its document."""

    def __init__(self, ids: Iterable[str]) -> None:
        self.ids = list(ids)
        self._known: dict[str, str | None] = {}

    def of(self, chunks: Sequence[Chunk]) -> list[str | None]:
        new = {name for chunk in chunks for name in chunk.names if name not in self._known}
        paired = pair_ids(new, self.ids) if new else {}
        for name in new:
            # Two spellings of one document, such as its path and its name, only pair when taken singly.
            self._known[name] = paired.get(name) or ("." in name and pair_ids([name], self.ids).get(name)) or None
        return [next(filter(None, map(self._known.get, chunk.names)), None) for chunk in chunks]


class Fingerprints:
    """A sample of each document's runs of letters."""

    def __init__(self, documents: Iterable[str]) -> None:
        self._entries = np.concatenate([_sample(text) | number for number, text in enumerate(documents)])
        self._entries.sort()

    def holders(self, text: str) -> list[int]:
        """The numbers of the documents that share most with the text, if any shares something."""
        sample = _sample(text)
        ranges = zip(self._entries.searchsorted(sample), self._entries.searchsorted(sample + (1 << 32)), strict=True)
        shared = [self._entries[first:last] for first, last in ranges if last > first]
        if not shared:
            return []
        votes = np.bincount(np.concatenate(shared) & 0xFFFFFFFF)
        return np.flatnonzero(votes == votes.max()).tolist()


def _sample(text: str) -> NDArray[np.int64]:
    hashes = gram_hashes(codes_of(fold(text)), _GRAM)
    count = max(len(hashes) - _WINDOW + 1, 0)
    least = reduce(np.minimum, (hashes[shift : shift + count] for shift in range(_WINDOW)))
    return np.unique(least >> 2).astype(np.int64) << 32
