"""Several parsers scored against one reference, and how far each trails the best."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Any

import numpy as np

from structlift.report.phrases import joined
from structlift.report.table import Cell, Column, Table, counted, score, words
from structlift.scoring.collection.result import FORMAT, MAIN_SCORES, Scores
from structlift.study.statistics import Difference, Values, estimate_difference

_TITLE = "Parsers, from 0 to 1; higher is better"
_NOTE = (
    "A gap is the mean difference from the best parser, document by document, with its "
    "95% interval, widened for the number of pairs of parsers. * marks a significant one."
)


@dataclass(frozen=True)
class Comparison:
    parsers: Mapping[str, Scores]

    @cached_property
    def leaders(self) -> dict[str, str]:
        """For each main score that was measured, the first parser with its highest value."""
        return {name: max(values, key=values.__getitem__) for name in MAIN_SCORES if (values := self._values(name))}

    @cached_property
    def gaps(self) -> dict[str, dict[str, Difference]]:
        """By score and parser."""
        return {name: dict(self._gaps(name, leader)) for name, leader in self.leaders.items()}

    def table(self) -> Table:
        columns = []
        for name in ("overall", *self.leaders):
            values, gaps = self._values(name), self.gaps.get(name, {})
            columns.append(Column(name, [score(values.get(parser)) for parser in self.parsers], name, name))
            columns.append(Column("gap", [_gap(gaps.get(parser)) for parser in self.parsers], f"{name}_gap", name))
        return Table.of(_TITLE, words("Parser", self.parsers, "parser"), columns, _NOTE)

    def findings(self) -> Iterator[str]:
        for name, leader in self.leaders.items():
            values, gaps, part = self._values(name), self.gaps[name], name.replace("_", " ")
            tied = [parser for parser, value in values.items() if value == values[leader]]
            behind = {parser for parser, gap in gaps.items() if gap.significant and gap.value < 0}
            close = [parser for parser in values if parser != leader and parser not in behind]
            if tied[1:]:
                yield f"In {part}, {joined(tied)} tie at {values[leader]:.3f}."
            elif len(values) == 1:
                yield f"Only {leader} has a score for {part}."
            elif close:
                yield f"In {part}, {leader} leads, but these documents do not tell it from {', '.join(close)}."
            else:
                yield f"In {part}, {leader} is significantly ahead."
        for parser, result in self.parsers.items():
            if result.missing:
                documents = counted(len(result.missing), "document")
                yield f"{parser} had no usable prediction for {documents}, and scored zero there."

    def as_json(self) -> dict[str, Any]:
        gaps = [
            {"score": name, "parser": parser, "best": self.leaders[name]}
            | {key: getattr(gap, key) for key in ("value", "interval", "significant", "documents")}
            for name, found in self.gaps.items()
            for parser, gap in found.items()
        ]
        return {
            "format": FORMAT,
            "scores": {parser: result.scores for parser, result in self.parsers.items()},
            "gaps": gaps,
            "parsers": {parser: result.as_json() for parser, result in self.parsers.items()},
            "recipe": self.recipe,
        }

    @property
    def recipe(self) -> dict[str, Any]:
        first = next(iter(self.parsers.values())).recipe
        return {key: value for key, value in first.items() if not key.startswith("pred")}

    def _values(self, name: str) -> dict[str, float]:
        found = ((parser, result.scores.get(name)) for parser, result in self.parsers.items())
        return {parser: value for parser, value in found if value is not None}

    def _gaps(self, name: str, leader: str) -> Iterator[tuple[str, Difference]]:
        ids = list(self.parsers[leader].documents)
        values = {parser: _by_document(self.parsers[parser], name, ids) for parser in self._values(name)}
        is_scored = np.array(
            [any(name in result.documents.get(id, {}) for result in self.parsers.values()) for id in ids]
        )
        # The best is chosen from the same data, so the intervals must hold for every pair.
        pairs = comb(len(self.parsers), 2)
        for parser in (parser for parser in values if parser != leader):
            paired = values[parser][is_scored], values[leader][is_scored]
            if gap := estimate_difference(*paired, np.flatnonzero(is_scored), pairs):
                yield parser, gap


def _by_document(result: Scores, name: str, ids: Sequence[str]) -> Values:
    """Under `strict`, a document lacks a score when the parser rightly found none of that part: it invented nothing."""
    rightly_none = 1.0 if result.recipe["protocol"] == "strict" else np.nan
    return np.array(
        [result.documents.get(id, {}).get(name, np.nan if id in result.missing else rightly_none) for id in ids]
    )


def _gap(gap: Difference | None) -> Cell:
    if gap is None:
        return Cell()
    bounds = f"[{gap.interval[0]:+z.3f}, {gap.interval[1]:+z.3f}]" if gap.interval else ""
    tone = ("gain" if gap.value > 0 else "loss") if gap.significant else ""
    return Cell(f"{gap.value:+z.3f}", gap.value, bounds, gap.interval, gap.significant, tone)
