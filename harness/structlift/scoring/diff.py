"""How two outlines differ, from the edit mapping of their trees."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from structlift.model import Heading, parents
from structlift.scoring.outline import SAME_TITLE, Outline, as_headings, titles
from structlift.scoring.pairing import Costs, ned, ned_matrix, pair_alike, unpaired
from structlift.scoring.tree_distance import tree_mapping
from structlift.scoring.tree_kernel import Indices

ChangeKind = Literal["missing", "extra", "renamed", "moved"]

_DEARER_THAN_REPLACING = 3.0


@dataclass(frozen=True, slots=True)
class Change:
    """A heading has moved when it has another parent, or another place among its siblings."""

    kind: ChangeKind
    gold: Heading | None
    pred: Heading | None


class Aligned(NamedTuple):
    """A heading's index in each outline that has it, and how it changed."""

    gold: int | None
    pred: int | None
    changes: tuple[ChangeKind, ...]


def diff_outlines(gold: Outline, pred: Outline) -> list[Change]:
    """The changes in reading order. A heading that was both moved and renamed is listed twice."""
    wanted, given = as_headings(gold), as_headings(pred)
    return [
        Change(kind, None if row is None else wanted[row], None if column is None else given[column])
        for row, column, changes in align_outlines(wanted, given)
        for kind in changes
    ]


def align_outlines(gold: Outline, pred: Outline) -> list[Aligned]:
    """Every heading of both outlines once, in the gold's order. An extra one follows the prediction before it."""
    wanted, given = as_headings(gold), as_headings(pred)
    gold_titles, pred_titles = titles(wanted), titles(given)
    partners = _edit_mapping(wanted, given, gold_titles, pred_titles)
    # An edit mapping keeps order and ancestry, so it shows a moved heading as deleted here and inserted there.
    deleted, inserted = unpaired(partners.items(), len(wanted), len(given))
    for row, column in pair_alike([gold_titles[i] for i in deleted], [pred_titles[i] for i in inserted], SAME_TITLE):
        partners[deleted[row]] = inserted[column]
    moved = _moved(wanted, given, partners)

    placed: list[tuple[int, Aligned]] = []
    for index, title in enumerate(gold_titles):
        partner = partners.get(index)
        applies: dict[ChangeKind, bool] = {
            "missing": partner is None,
            "renamed": partner is not None and title != pred_titles[partner],
            "moved": index in moved,
        }
        placed.append((index, Aligned(index, partner, tuple(kind for kind in applies if applies[kind]))))
    origins, place = {after: before for before, after in partners.items()}, -1
    for index in range(len(given)):
        place = origins.get(index, place)
        if index not in origins:
            placed.append((place, Aligned(None, index, ("extra",))))
    return [aligned for _, aligned in sorted(placed, key=lambda item: item[0])]


def _edit_mapping(
    gold: Sequence[Heading], pred: Sequence[Heading], gold_titles: list[str], pred_titles: list[str]
) -> dict[int, int]:
    # A title that is found elsewhere has moved: renaming it into whatever took its place is ruled out.
    gold_nearest, pred_nearest = np.ones(len(gold)), np.ones(len(pred))
    for row, column in pair_alike(gold_titles, pred_titles, SAME_TITLE):
        gold_nearest[row] = pred_nearest[column] = ned(gold_titles[row], pred_titles[column])
    wanted, given = np.array(gold_titles, object), np.array(pred_titles, object)

    def rename_costs(rows: Indices, columns: Indices) -> Costs:
        costs = ned_matrix(wanted[rows], given[columns])
        costs[costs > np.minimum.outer(gold_nearest[rows], pred_nearest[columns])] = _DEARER_THAN_REPLACING
        return costs

    gold_parents, pred_parents = (parents(heading.level for heading in side) for side in (gold, pred))
    return tree_mapping(gold_parents, pred_parents, rename_costs)


def _moved(gold: Sequence[Heading], pred: Sequence[Heading], partners: dict[int, int]) -> set[int]:
    gold_parent, pred_parent = _paired_parents(gold, set(partners)), _paired_parents(pred, set(partners.values()))
    moved, siblings = set(), dict[int, list[int]]()
    for index in sorted(partners):
        if partners.get(gold_parent[index], -1) == pred_parent[partners[index]]:
            siblings.setdefault(gold_parent[index], []).append(index)
        else:
            moved.add(index)
    for before in siblings.values():
        edits = LCSseq.editops(before, sorted(before, key=partners.__getitem__))
        moved.update(before[edit.src_pos] for edit in edits if edit.tag == "delete")
    return moved


def _paired_parents(headings: Sequence[Heading], paired: set[int]) -> list[int]:
    """Each heading's nearest ancestor that the other outline has too, so that a lost parent moves no child."""
    found: list[int] = []
    for parent in parents(heading.level for heading in headings):
        found.append(parent if parent < 0 or parent in paired else found[parent])
    return found
