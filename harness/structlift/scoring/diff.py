"""How two outlines differ, from the edit mapping of their trees."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from apted import APTED, Config
from rapidfuzz.distance import LCSseq

from structlift import limits
from structlift.model import Heading, parents
from structlift.scoring.outline import SAME_TITLE, Outline, as_headings, depths, titles
from structlift.scoring.pairing import Costs, assign_within, ned_matrix, unpaired

# apted is many times faster on whole numbers.
_UNIT = 100


@dataclass(frozen=True, slots=True)
class Change:
    """A heading has moved when it has another parent, or another place among its siblings."""

    kind: Literal["missing", "extra", "renamed", "moved"]
    gold: Heading | None
    pred: Heading | None


def diff_outlines(gold: Outline, pred: Outline) -> list[Change]:
    """The changes in reading order. A heading that was both moved and renamed is listed twice."""
    wanted, given = as_headings(gold), as_headings(pred)
    distances = ned_matrix(titles(wanted), titles(given))
    partners = _edit_mapping(wanted, given, distances)
    # An edit mapping keeps order and ancestry, so it shows a moved heading as deleted here and inserted there.
    deleted, inserted = unpaired(partners.items(), len(wanted), len(given))
    for row, column in assign_within(distances[np.ix_(deleted, inserted)], SAME_TITLE):
        partners[deleted[row]] = inserted[column]
    moved = _moved(wanted, given, partners)

    placed: list[tuple[int, Change]] = []
    for index, heading in enumerate(wanted):
        if index not in partners:
            placed.append((index, Change("missing", heading, None)))
            continue
        if distances[index, partners[index]]:
            placed.append((index, Change("renamed", heading, given[partners[index]])))
        if index in moved:
            placed.append((index, Change("moved", heading, given[partners[index]])))
    origins, place = {after: before for before, after in partners.items()}, -1
    for index, heading in enumerate(given):
        place = origins.get(index, place)
        if index not in origins:
            placed.append((place, Change("extra", None, heading)))
    return [change for _, change in sorted(placed, key=lambda item: item[0])]


@dataclass(eq=False)
class _Node:
    index: int
    children: list["_Node"] = field(default_factory=list)


class _Costs(Config):  # type: ignore[misc]
    def __init__(self, renames: list[list[int]]) -> None:
        self.renames = renames

    def delete(self, node: _Node) -> int:
        return _UNIT

    insert = delete

    def rename(self, gold: _Node, pred: _Node) -> int:
        return self.renames[gold.index][pred.index]


def _tree(headings: Sequence[Heading]) -> _Node:
    limits.require_within(max(depths(headings), default=0), limits.NESTING, "levels in an outline to compare")
    nodes = [_Node(index) for index in range(len(headings) + 1)]
    for index, parent in enumerate(parents(heading.level for heading in headings)):
        nodes[parent + 1].children.append(nodes[index + 1])
    return nodes[0]


def _edit_mapping(gold: Sequence[Heading], pred: Sequence[Heading], distances: Costs) -> dict[int, int]:
    # A title that is found elsewhere has moved: renaming it into whatever took its place is ruled out.
    found_elsewhere = np.zeros(distances.shape, bool)
    for row, column in assign_within(distances, SAME_TITLE):
        found_elsewhere[row] |= distances[row] > distances[row, column]
        found_elsewhere[:, column] |= distances[:, column] > distances[row, column]
    renames = np.pad(np.where(found_elsewhere, 3, distances), (1, 0), constant_values=3)
    renames[0, 0] = 0
    costs = _Costs(np.ceil(renames * _UNIT).astype(int).tolist())
    mapping = APTED(_tree(gold), _tree(pred), costs).compute_edit_mapping()
    return {before.index - 1: after.index - 1 for before, after in mapping if before and after and before.index}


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
