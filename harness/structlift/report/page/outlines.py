"""Each source's outline beside the reference's, with the differences marked, as far as fixed counts allow."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from structlift.model import Heading
from structlift.study.folder import StoredRun
from structlift.study.survey import StructureStats

MOST_DOCUMENTS = 200
MOST_HEADINGS = 20_000
# Comparing two trees takes time in proportion to the pairs of their headings, and more when they are deep.
MOST_PAIRS = 40_000
_PAIRS_PER_COMPARISON = 500
_DEEPEST = 12

_Marks = list[list[str]]


@dataclass
class Comparison:
    """`gold` and `pred` list each heading's changes. They come from titles alone unless `by_tree`."""

    source: str
    outline: list[tuple[int, str, int | None]]
    score: float | None
    by_tree: bool
    gold: _Marks
    pred: _Marks


@dataclass(frozen=True)
class Outlines:
    doc: str
    reference: list[tuple[int, str, int | None]]
    comparisons: list[Comparison]


def compare_outlines(run: StoredRun, reference: str) -> tuple[list[Outlines], bool]:
    """The outlines shown, and whether they are all that there are. The smallest are compared as trees."""
    findings, room, whole = run.documents(), MOST_HEADINGS, True
    shown: list[Outlines] = []
    jobs: list[tuple[int, StructureStats, Comparison]] = []
    for found in islice(findings, MOST_DOCUMENTS):
        gold = found.structures[reference]
        others = {
            name: held for name, held in found.structures.items() if name != reference and "outline" in held.parts
        }
        size = sum(len(held.outline) for held in (gold, *others.values()))
        if "outline" not in gold.parts or not others:
            continue
        if size > room:
            whole = False
            continue
        room -= size
        shown.append(Outlines(found.doc, gold.outline, []))
        for name, held in others.items():
            comparison = Comparison(name, held.outline, found.scores[name]["outline"], False, [], [])
            shown[-1].comparisons.append(comparison)
            too_deep = max(gold.depth, held.depth) > _DEEPEST
            pairs = len(gold.outline) * len(held.outline) + _PAIRS_PER_COMPARISON + too_deep * MOST_PAIRS
            jobs.append((pairs, gold, comparison))

    spent = 0
    for pairs, gold, comparison in sorted(jobs, key=lambda job: job[0]):
        spent += pairs
        comparison.by_tree = spent <= MOST_PAIRS
        sides = ([Heading(*heading) for heading in outline] for outline in (gold.outline, comparison.outline))
        comparison.gold, comparison.pred = (_by_tree if comparison.by_tree else _by_title)(*sides)
    return shown, whole and next(findings, None) is None


def _by_tree(gold: Sequence[Heading], pred: Sequence[Heading]) -> tuple[_Marks, _Marks]:
    from structlift.scoring.diff import diff_outlines

    # Two headings can be equal, so they are known by identity.
    changes: dict[int, list[str]] = {}
    for change in diff_outlines(gold, pred):
        for heading in filter(None, (change.gold, change.pred)):
            changes.setdefault(id(heading), []).append(change.kind)
    return [changes.get(id(heading), []) for heading in gold], [changes.get(id(heading), []) for heading in pred]


def _by_title(gold: Sequence[Heading], pred: Sequence[Heading]) -> tuple[_Marks, _Marks]:
    from structlift.scoring.outline import titles

    def marks(own: list[str], other: Counter[str], kind: str) -> Iterator[list[str]]:
        for title in own:
            other[title] -= 1
            yield [kind] if other[title] < 0 else []

    wanted, given = titles(gold), titles(pred)
    return list(marks(wanted, Counter(given), "missing")), list(marks(given, Counter(wanted), "extra"))
