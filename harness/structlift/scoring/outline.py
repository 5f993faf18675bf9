"""Tree edit distance similarity (TEDS) of two outlines."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from structlift.model import Heading, parents
from structlift.scoring.pairing import ned_matrix, pair_alike
from structlift.scoring.tree_distance import tree_distance
from structlift.text.typography import strict_title

Outline = Iterable[Heading | tuple[int, str]]

SAME_TITLE = 0.3


def outline_teds(gold: Outline, pred: Outline, *, excuse_ignorable: bool = True) -> float:
    """From 0 to 1, for two lists of (level, title). Gold headings marked ignorable may be present or absent."""
    gold_headings, pred_headings = as_headings(gold), as_headings(pred)
    score = _teds(gold_headings, pred_headings)
    ignorable = {index for index, heading in enumerate(gold_headings) if heading.ignorable}
    if not (excuse_ignorable and ignorable):
        return score
    pairs = pair_alike(titles(gold_headings), titles(pred_headings), SAME_TITLE)
    found = {pred_index for gold_index, pred_index in pairs if gold_index in ignorable}
    return max(score, _teds(_without(gold_headings, ignorable), _without(pred_headings, found)))


def as_headings(outline: Outline) -> list[Heading]:
    return [item if isinstance(item, Heading) else Heading(item[0], item[1]) for item in outline]


def titles(headings: Iterable[Heading]) -> list[str]:
    return [strict_title(heading.title) for heading in headings]


def depths(headings: Sequence[Heading], skipped: Collection[int] = ()) -> list[int]:
    """Each heading's depth in the tree, from 1, not counting `skipped` ancestors."""
    found: list[int] = []
    for index, parent in enumerate(parents(heading.level for heading in headings)):
        found.append((found[parent] if parent >= 0 else 0) + (index not in skipped))
    return found


def outline_distance(gold: Sequence[Heading], pred: Sequence[Heading]) -> float:
    """The edit distance of the two trees, each under a root, with titles taken as they are."""
    gold_parents, pred_parents = (parents(heading.level for heading in side) for side in (gold, pred))
    wanted, given = (np.array([heading.title for heading in side], object) for side in (gold, pred))
    if gold_parents == pred_parents and np.array_equal(wanted, given):
        return 0
    return tree_distance(gold_parents, pred_parents, lambda rows, columns: ned_matrix(wanted[rows], given[columns]))


def _teds(gold: Sequence[Heading], pred: Sequence[Heading]) -> float:
    gold, pred = ([Heading(heading.level, strict_title(heading.title)) for heading in side] for side in (gold, pred))
    return max(1 - outline_distance(gold, pred) / max(len(gold), len(pred), 1), 0.0)


def _without(headings: Sequence[Heading], removed: Collection[int]) -> list[Heading]:
    """The children of a removed heading take its place."""
    return [
        Heading(depth, heading.title)
        for index, (heading, depth) in enumerate(zip(headings, depths(headings, removed), strict=True))
        if index not in removed
    ]
