"""The best inexact match of a folded quotation: shared runs are tiled, then the noise between them is bridged."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq, Postfix, Prefix

from structlift.recovery.anchoring.index import Stretch, TextIndex
from structlift.text.scripts import weight

# How far, in letters, a part of a broken-up quotation may lie from the rest: about two pages.
REACH = 6_000

_DRIFT = 60
_SHORTEST_INEXACT = 10
_SHORT_KEY = 48
_ALIKE = 0.7


class Piece(NamedTuple):
    """`key[first:last]` lies at `start` to `end` of the folded text, where `matched` of its characters agree."""

    first: int
    last: int
    start: int
    end: int
    matched: int


class Match(NamedTuple):
    """`pieces` are in the key's order; `share` is how much of the key they match."""

    pieces: list[Piece]
    share: float

    @property
    def extent(self) -> Stretch:
        return Stretch(min(piece.start for piece in self.pieces), max(piece.end for piece in self.pieces))


def best_match(index: TextIndex, key: str, window: Stretch, least: float) -> Match | None:
    """None unless at least the share `least` of the key is there."""
    if window.end <= window.start or weight(key) < _SHORTEST_INEXACT:
        return None
    pieces = _bridged(index.folded, key, _tiles(index, key, window))
    if len(key) <= _SHORT_KEY and window.end - window.start <= 3 * REACH:
        pieces = max(pieces, _aligned(index.folded, key, window), key=_matched)
    share = _matched(pieces) / len(key)
    return Match(pieces, share) if share >= least else None


def _matched(pieces: list[Piece]) -> int:
    return sum(piece.matched for piece in pieces)


def _aligned(folded: str, key: str, window: Stretch) -> list[Piece]:
    """A short key can be noisy throughout, and so share no run with the text."""
    found = fuzz.partial_ratio_alignment(key, folded[window.start : window.end], score_cutoff=80)
    if found is None:
        return []
    start, end = window.start + found.dest_start, window.start + found.dest_end
    return [Piece(0, len(key), start, end, LCSseq.similarity(key, folded[start:end]))]


def _tiles(index: TextIndex, key: str, window: Stretch) -> list[Piece]:
    """Exact runs that overlap neither in the key nor in the text: those at the likeliest place, then long strays."""
    in_key, in_text = index.grams.seeds(key, *window)
    if not in_key.size:
        return []
    shifts = in_text - in_key
    order = shifts.argsort(kind="stable")
    shifts, in_key = shifts[order], in_key[order]
    drift = _DRIFT + len(key) // 4
    ends = shifts.searchsorted(shifts + drift, "right")
    # Seeds that line up exactly say more than seeds that are merely close.
    aligned = shifts.searchsorted(shifts, "right") - shifts.searchsorted(shifts)
    votes = ends - shifts.searchsorted(shifts - drift) + aligned
    home = int(shifts[votes.argmax()])
    within = np.abs(shifts - home) <= REACH + len(key)
    runs = _runs(index.folded, key, in_key[within].tolist(), shifts[within].tolist())
    size = index.grams.size
    runs.sort(key=lambda run: (-run.matched * (2 if abs(run.start - run.first - home) <= drift else 1), run.start))
    base = home - REACH - len(key)
    key_taken, text_taken = bytearray(len(key)), bytearray(2 * REACH + 3 * len(key) + 1)
    tiles = []
    for run in runs:
        shift = run.start - run.first
        first = key_taken.find(0, run.first, run.last)
        last = taken if (taken := key_taken.find(1, max(first, 0), run.last)) >= 0 else run.last
        shortest = size // 2 if abs(shift - home) <= drift else 3 * size
        place = slice(first + shift - base, last + shift - base)
        if first >= 0 and last - first >= shortest and 1 not in text_taken[place]:
            key_taken[first:last] = text_taken[place] = b"\1" * (last - first)
            tiles.append(Piece(first, last, first + shift, last + shift, last - first))
    return sorted(tiles)


def _runs(folded: str, key: str, in_key: list[int], shifts: list[int]) -> list[Piece]:
    runs: list[Piece] = []
    last, previous_shift = 0, None
    for at, shift in zip(in_key, shifts, strict=True):
        if shift == previous_shift and at < last:
            continue
        back = min(at, at + shift, _DRIFT)
        first = at - Postfix.similarity(key[at - back : at], folded[at + shift - back : at + shift])
        last = at
        while step := Prefix.similarity(key[last : last + 256], folded[last + shift : last + shift + 256]):
            last += step
        previous_shift = shift
        runs.append(Piece(first, last, first + shift, last + shift, last - first))
    return runs


def _bridged(folded: str, key: str, tiles: list[Piece]) -> list[Piece]:
    pieces: list[Piece] = []
    for tile in tiles:
        if pieces and 0 <= tile.start - pieces[-1].end <= 2 * (tile.first - pieces[-1].last) + _DRIFT // 4:
            before = pieces.pop()
            skipped, between = key[before.last : tile.first], folded[before.end : tile.start]
            shared = LCSseq.similarity(skipped, between)
            # Any two texts share about a third of their letters by chance.
            gained = shared if 2 * shared >= _ALIKE * (len(skipped) + len(between)) else 0
            if gained or len(between) <= _DRIFT:
                matched = before.matched + gained + tile.matched
                pieces.append(Piece(before.first, tile.last, before.start, tile.end, matched))
                continue
            pieces.append(before)
        pieces.append(tile)
    return [_with_ends(folded, key, pieces, at) for at in range(len(pieces))]


def _with_ends(folded: str, key: str, pieces: list[Piece], at: int) -> Piece:
    """The first piece takes the key's noisy head, and the last its tail, if the text beside them is alike."""
    first, last, start, end, matched = pieces[at]
    if at == 0 and first:
        beside = folded[max(start - first, 0) : start]
        if (shared := LCSseq.similarity(key[:first], beside)) >= _ALIKE * first - 1 and shared:
            first, start, matched = 0, start - _needed(key[:first][::-1], beside[::-1], shared), matched + shared
    if at == len(pieces) - 1 and (left := len(key) - last):
        beside = folded[end : end + left]
        if (shared := LCSseq.similarity(key[last:], beside)) >= _ALIKE * left - 1 and shared:
            last, end, matched = len(key), end + _needed(key[last:], beside, shared), matched + shared
    return Piece(first, last, start, end, matched)


def _needed(rest: str, beside: str, shared: int) -> int:
    """The length of the shortest opening of `beside` that shares as much with `rest`."""
    return bisect_left(range(len(beside)), shared, key=lambda length: LCSseq.similarity(rest, beside[:length]))
