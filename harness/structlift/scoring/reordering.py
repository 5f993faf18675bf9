"""Putting one text's blocks in the order of another's, wherever either breaks its paragraphs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.fuzz import partial_ratio_alignment

from structlift.scoring.neighbours import neighbours
from structlift.scoring.pairing import Pairs, ned, pair_alike, unpaired

_LONGEST_PIECE = 4000
_LONGEST_STRETCH = 30_000
_SAME_BLOCK = 0.05
_SAME_PIECE = 0.55
_EDGE = 40
_EDGE_SIMILARITY = 80
_SAME_START = 0.25


class Piece(NamedTuple):
    block: int
    text: str
    whole: bool = False


def cut_alike(gold_blocks: Sequence[str], pred_blocks: Sequence[str]) -> tuple[list[Piece], list[Piece]]:
    """Where a block of one side begins or ends inside a block of the other, cut that one too."""
    gold, pred = (
        [
            Piece(block, text[start : start + _LONGEST_PIECE], len(text) <= _LONGEST_PIECE)
            for block, text in enumerate(blocks)
            for start in range(0, len(text), _LONGEST_PIECE)
        ]
        for blocks in (gold_blocks, pred_blocks)
    )
    rows, columns = unpaired(pair_alike(_texts(gold), _texts(pred), _SAME_BLOCK), len(gold), len(pred))
    if not rows or not columns:
        return gold, pred
    near = neighbours([gold[row].text for row in rows], [pred[column].text for column in columns])
    pairs = [(rows[row], columns[column]) for row, column in zip(*near, strict=True)]
    return _cut(gold, pred, pairs), _cut(pred, gold, [(column, row) for row, column in pairs])


def reorder(gold: Sequence[Piece], pred: Sequence[Piece]) -> tuple[list[int], dict[int, bool]]:
    """The gold piece at which each predicted piece belongs; and of each gold piece found, whether it was in order.

    A piece moves only if it fits its partner better than either fits what lies opposite it already.
    """
    kept, crossing = _partners(gold, pred)
    homes = [-1] * len(pred)
    for column in range(len(pred)):
        homes[column] = kept.get(column, homes[column - 1] if column else -1)
    gold_misses, pred_misses, landings = _fit_in_place(gold, pred, homes)
    in_order = {row: True for row, piece in enumerate(gold) if 2 * gold_misses[row] < len(piece.text)}
    in_order |= dict.fromkeys(kept.values(), True)
    settled, moving = -1, False
    for column, piece in enumerate(pred):
        row = crossing.get(column)
        if row is not None and _is_move(gold[row], piece, min(gold_misses[row], pred_misses[column])):
            homes[column], in_order[row], moving = row, False, True
        elif column in kept or 2 * pred_misses[column] < len(piece.text):
            homes[column] = settled = max(kept.get(column, landings[column]), settled)
            moving = False
        else:
            moving = moving and piece.block == pred[column - 1].block
            homes[column] = homes[column - 1] if moving else settled
    return homes, in_order


def _is_move(gold: Piece, pred: Piece, misses_in_place: int) -> bool:
    edits = Levenshtein.distance(gold.text, pred.text)
    return edits < misses_in_place or (gold.whole and pred.whole and edits <= _SAME_BLOCK * len(gold.text))


def stretches(
    gold: Sequence[Piece], pred: Sequence[Piece], homes: Sequence[int], size: int, slack: float = 0
) -> Iterator[tuple[str, str]]:
    """Both texts in the gold's order, cut after `size` characters at the next place where they agree within `slack`."""
    given: dict[int, list[str]] = defaultdict(list)
    for home, piece in zip(homes, pred, strict=True):
        given[home].append(piece.text)
    left: list[str] = []
    right, taken = given[-1], 0
    for row, piece in enumerate(gold):
        if taken >= size and given[row] and ned(given[row][0][:_EDGE], piece.text[:_EDGE]) <= slack:
            yield from _in_parts("".join(left), "".join(right))
            left, right, taken = [], [], 0
        left.append(piece.text)
        right += given[row]
        taken += len(piece.text)
    yield from _in_parts("".join(left), "".join(right))


def _in_parts(gold: str, pred: str) -> Iterator[tuple[str, str]]:
    """Long texts with no piece in common are compared part by part, cut at the same words if those can be found."""
    left = right = 0
    while min(len(gold) - left, len(pred) - right) > _LONGEST_STRETCH:
        parts = min(len(gold) - left, len(pred) - right) // _LONGEST_STRETCH + 1
        cut, step = left + (len(gold) - left) // parts, (len(pred) - right) // parts
        found = pred.find(gold[cut : cut + _EDGE], right + step // 2, right + 2 * step)
        yield gold[left:cut], pred[right : (end := found if found >= 0 else right + step)]
        left, right = cut, end
    yield gold[left:], pred[right:]


def _texts(pieces: Sequence[Piece]) -> list[str]:
    return [piece.text for piece in pieces]


def _cut(pieces: list[Piece], others: list[Piece], pairs: Pairs) -> list[Piece]:
    cuts: dict[int, set[int]] = defaultdict(set)
    for index, other in pairs:
        text, inner = pieces[index].text, others[other].text
        head, tail = inner[:_EDGE], inner[-_EDGE:]
        if len(head) < len(text):
            if start := partial_ratio_alignment(head, text, score_cutoff=_EDGE_SIMILARITY):
                cuts[index].add(start.dest_start)
            if end := start if head == tail else partial_ratio_alignment(tail, text, score_cutoff=_EDGE_SIMILARITY):
                cuts[index].add(end.dest_end)
    result = []
    for index, piece in enumerate(pieces):
        edges = [0, *sorted(place for place in cuts.get(index, ()) if 1 < place < len(piece.text) - 1), len(piece.text)]
        result += [Piece(piece.block, piece.text[a:b]) for a, b in pairwise(edges)] if edges[2:] else [piece]
    return result


def _partners(gold: Sequence[Piece], pred: Sequence[Piece]) -> tuple[dict[int, int], dict[int, int]]:
    """The gold partners of predicted pieces: the most that keep their order, and the rest."""
    pairs = sorted(pair_alike(_texts(gold), _texts(pred), _SAME_PIECE), key=lambda pair: pair[1])
    # Equal gold texts share a number, so that repeated lines pair in whichever way keeps the order.
    numbers: dict[str, int] = {}
    wanted = [numbers.setdefault(piece.text, len(numbers)) for piece in gold]
    given = [wanted[row] for row, _ in pairs]
    # Of two equally long orders, the pairing's own is nearer the diagonal.
    own, shared = LCSseq.editops(range(len(gold)), [row for row, _ in pairs]), LCSseq.editops(wanted, given)
    runs = min(own, shared, key=len).as_matching_blocks()
    kept = {pairs[run.b + step][1]: run.a + step for run in runs for step in range(run.size)}
    free = defaultdict(list)
    for row in sorted(set(range(len(gold))) - set(kept.values()), reverse=True):
        free[wanted[row]].append(row)
    return kept, {column: free[wanted[row]].pop() for row, column in pairs if column not in kept}


def _fit_in_place(
    gold: Sequence[Piece], pred: Sequence[Piece], homes: Sequence[int]
) -> tuple[list[int], list[int], list[int]]:
    """With nothing moved: each side's unmatched characters by piece, and the gold piece where each prediction lands."""
    gold_starts, pred_starts = (np.cumsum([0, *(len(piece.text) for piece in side)]) for side in (gold, pred))
    opposite = np.full(pred_starts[-1], gold_starts[-1], np.int32)
    left = right = 0
    for wanted, given in stretches(gold, pred, homes, 0, _SAME_START):
        for run in Levenshtein.editops(wanted, given).as_matching_blocks():
            opposite[right + run.b : right + run.b + run.size] = np.arange(left + run.a, left + run.a + run.size)
        left, right = left + len(wanted), right + len(given)
    gold_missed = np.ones(left + 1, np.int32)
    gold_missed[opposite] = 0
    return (
        np.add.reduceat(gold_missed[:-1], gold_starts[:-1], dtype=np.int32).tolist(),
        np.add.reduceat(opposite == left, pred_starts[:-1], dtype=np.int32).tolist(),
        (np.searchsorted(gold_starts, np.minimum.reduceat(opposite, pred_starts[:-1]), "right") - 1).tolist(),
    )
