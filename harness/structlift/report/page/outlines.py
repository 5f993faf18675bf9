"""Each source's outline aligned with the reference's, for as many documents as a page can hold."""

from dataclasses import dataclass
from itertools import islice

from structlift.errors import LimitError
from structlift.model import Heading
from structlift.study.folder import StoredRun

MOST_DOCUMENTS = 200
MOST_HEADINGS = 50_000

_Outline = list[tuple[int, str, int | None]]
_Aligned = tuple[int | None, int | None, tuple[str, ...]]


@dataclass(frozen=True)
class Comparison:
    """A row holds a heading's index in the reference and in `outline`, and how it changed."""

    source: str
    outline: _Outline
    score: float | None
    rows: list[_Aligned]


@dataclass(frozen=True)
class Outlines:
    doc: str
    reference: _Outline
    comparisons: list[Comparison]


def compare_outlines(run: StoredRun, reference: str) -> tuple[list[Outlines], bool]:
    """The outlines shown, and whether they are all that there are."""
    findings, room, whole = run.documents(), MOST_HEADINGS, True
    shown: list[Outlines] = []
    for found in islice(findings, MOST_DOCUMENTS):
        outlines = {name: held.outline for name, held in found.structures.items() if "outline" in held.parts}
        if reference not in outlines or len(outlines) == 1:
            continue
        size, gold = sum(map(len, outlines.values())), outlines.pop(reference)
        if size > room:
            whole = False
            continue
        try:
            comparisons = [
                Comparison(name, outline, found.scores[name]["outline"], _aligned(gold, outline))
                for name, outline in outlines.items()
            ]
        except LimitError:
            whole = False
            continue
        room -= size
        shown.append(Outlines(found.doc, gold, comparisons))
    return shown, whole and next(findings, None) is None


def _aligned(*outlines: _Outline) -> list[_Aligned]:
    from structlift.scoring.diff import align_outlines

    gold, pred = ([Heading(*heading) for heading in outline] for outline in outlines)
    return [(row.gold, row.pred, row.changes) for row in align_outlines(gold, pred)]
