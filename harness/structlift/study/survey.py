"""What each source holds, what failed to anchor, and how it scores against the reference."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean
from typing import Any

from structlift.model import ROLES, LabelledBy, Structure, parents
from structlift.recovery.anchoring import Unanchored
from structlift.study.conditions import Held
from structlift.study.inputs import listed

Scores = dict[str, float | None]

_EXAMPLES = 3
_MOST_NOTICES = 20


@dataclass(frozen=True)
class StructureStats:
    """One source's structure for one document. `labelled_by` is None if it has none, and `failure` says why.

    `timing` is the seconds that a parser took, and the pages that it parsed.
    """

    labelled_by: LabelledBy | None
    parts: list[Held]
    counts: dict[str, int]
    depth: int
    outline: list[tuple[int, str, int | None]]
    unanchored: list[Unanchored]
    failure: str = ""
    timing: tuple[float, int] = (0.0, 0)

    @classmethod
    def of(cls, structure: Structure | None, unanchored: tuple[Unanchored, ...]) -> "StructureStats":
        if structure is None:
            return cls(None, [], {}, 0, [], [])
        outline, links = structure.outline or (), structure.links or ()
        has: dict[Held, bool] = {
            "outline": structure.outline is not None,
            "links": structure.links is not None,
            "continuations": bool(structure.continuations),
        }
        counts = {
            "headings": len(outline),
            "empty headings": sum(not heading.title.strip() for heading in outline),
            "tables and figures": len(links),
            **{f"{role}s": sum(len(link.texts(role)) for link in links) for role in ROLES},
            "continuations": len(structure.continuations),
        }
        depths: list[int] = []
        for parent in parents(heading.level for heading in outline):
            depths.append(depths[parent] + 1 if parent >= 0 else 1)
        headings = [(heading.level, heading.title, heading.page) for heading in outline]
        parts = [part for part, held in has.items() if held]
        return cls(structure.labelled_by, parts, counts, max(depths, default=0), headings, list(unanchored))


@dataclass(frozen=True)
class Findings:
    """One line of `documents.jsonl`. `scores` are by structure, and by condition for the damaged ones.

    `texts` gives the length of each text, and `lost_evidence` the questions whose evidence it lacks.
    `needs` says what each question needs of the structure.
    """

    doc: str
    pages: int
    structures: dict[str, StructureStats]
    scores: dict[str, Scores]
    texts: dict[str, int]
    lost_evidence: dict[str, list[str]]
    notices: list[str] = field(default_factory=list)
    needs: dict[str, str] = field(default_factory=dict)


@dataclass
class SourceTotals:
    labelled_by: dict[str, int] = field(default_factory=dict)
    parts: list[Held] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    unanchored: dict[str, int] = field(default_factory=dict)
    examples: list[str] = field(default_factory=list)
    depth: int = 0
    missing: list[str] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    documents_with: dict[str, int] = field(default_factory=dict)
    seconds: float = 0.0
    parsed_pages: int = 0


@dataclass
class TextTotals:
    characters: int = 0
    missing: list[str] = field(default_factory=list)
    lost_evidence: list[str] = field(default_factory=list)


class Survey:
    """The findings of all documents, added up."""

    def __init__(self) -> None:
        self.documents = self.pages = 0
        self.structures: dict[str, SourceTotals] = {}
        self.texts: dict[str, TextTotals] = {}
        self.notices: list[str] = []
        self._scores: dict[str, dict[str, list[float]]] = {}

    def add(self, findings: Findings) -> None:
        self.documents += 1
        self.pages += findings.pages
        self.notices += findings.notices
        for name, stats in findings.structures.items():
            _add_stats(self.structures.setdefault(name, SourceTotals()), stats, findings.doc)
        for name, length in findings.texts.items():
            totals = self.texts.setdefault(name, TextTotals())
            totals.characters += length
            totals.missing += [] if length else [findings.doc]
            totals.lost_evidence += findings.lost_evidence[name]
        for name, scores in findings.scores.items():
            for part, score in scores.items():
                self._scores.setdefault(name, {}).setdefault(part, []).extend([] if score is None else [score])

    def scores(self, name: str) -> Scores:
        """Means over documents."""
        return {part: fmean(found) if found else None for part, found in self._scores.get(name, {}).items()}

    def lines(self) -> Iterator[str]:
        for name, text in self.texts.items():
            label = f"Text @{name}" if name else "Text"
            yield f"{label}: documents {self.documents - len(text.missing):,}, characters {text.characters:,}"
            if text.missing:
                yield f"  nothing for {listed(text.missing)}; their questions still count"
            if text.lost_evidence:
                yield f"  questions whose evidence is not in it, which counts as missed: {len(text.lost_evidence):,}"
        for name, source in self.structures.items():
            yield from _source_lines(name, source)
        yield from self.notices[:_MOST_NOTICES]
        if rest := self.notices[_MOST_NOTICES:]:
            yield f"Further notices on reading: {len(rest):,}; documents.jsonl has them all."


def _add_stats(totals: SourceTotals, stats: StructureStats, doc: str) -> None:
    if stats.labelled_by is None:
        totals.missing.append(doc)
        totals.failures |= {doc: stats.failure} if stats.failure else {}
        return
    totals.seconds += stats.timing[0]
    totals.parsed_pages += stats.timing[1]
    totals.documents_with = _plus(totals.documents_with, Counter(stats.parts))
    totals.labelled_by = _plus(totals.labelled_by, {stats.labelled_by: 1})
    totals.counts = _plus(totals.counts, stats.counts)
    totals.unanchored = _plus(totals.unanchored, Counter(f"{failure.part}s" for failure in stats.unanchored))
    totals.parts = sorted({*totals.parts, *stats.parts})
    totals.depth = max(totals.depth, stats.depth)
    for failure in stats.unanchored[: _EXAMPLES - len(totals.examples)]:
        totals.examples.append(f"{failure.text[:60]!r} ({doc}{f', page {failure.page}' if failure.page else ''})")


def _plus(counts: dict[str, int], more: Mapping[Any, int]) -> dict[str, int]:
    return dict(Counter(counts) + Counter(more))


def _spelled(counts: dict[str, int]) -> str:
    return ", ".join(f"{what} {count:,}" for what, count in counts.items())


def _source_lines(name: str, source: SourceTotals) -> Iterator[str]:
    headings = source.counts.get("headings", 0)
    depth = f", depth {source.depth}" if headings else ""
    labellers = " and ".join(source.labelled_by) or "nobody"
    yield f"Structure {name} (labelled by {labellers}): {_spelled(source.counts) or 'nothing'}{depth}"
    if "outline" in source.parts and not headings:
        yield "  it has no headings, so its toc conditions have no sections to use"
    if headings and source.counts.get("empty headings") == headings:
        yield "  all headings are empty: they mark where sections begin but give no titles"
    if headings > 1 and source.depth == 1:
        yield "  all headings are at level 1: the outline is flat, with no hierarchy"
    if source.missing:
        yield f"  nothing for {listed(source.missing)}; there it scores zero and gives no structure"
    yield from (f"  {doc}: {cause}" for doc, cause in islice(source.failures.items(), _EXAMPLES))
    if source.unanchored:
        yield f"  failed to anchor: {_spelled(source.unanchored)}; such as {', '.join(source.examples)}"
