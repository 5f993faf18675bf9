"""Structure scores and outline differences in the terminal."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from structlift.model import Heading
from structlift.report.layout import prose, show, titled
from structlift.report.score_tables import (
    breakdown_table,
    links_table,
    parser_notes,
    score_notes,
    score_recipe_line,
    scores_table,
)
from structlift.scoring.collection.result import MAIN_SCORES, Scores

if TYPE_CHECKING:
    from structlift.report.score_comparison import Comparison
    from structlift.scoring.collection.differences import Differences

_LISTED = 10
_MAIN_BREAKDOWNS = ("domain", "data_source", "language", "depth")


def print_scores(result: Scores) -> None:
    tables = [scores_table(result), links_table(result)]
    for attribute in _MAIN_BREAKDOWNS:
        parts = result.breakdowns.get(attribute, {})
        if 1 < len(parts) <= 2 * _LISTED:
            tables.append(breakdown_table(result, attribute, MAIN_SCORES, len(parts)))
    lines = [line for table in filter(None, tables) for line in titled(table)]
    notes = [line for note in _notes(result) for line in prose(note)]
    show([*lines, Text(), *notes, *prose(score_recipe_line(result.recipe), "dim")])


def print_comparison(comparison: "Comparison") -> None:
    table = comparison.table()
    findings = [line for finding in comparison.findings() for line in prose(finding, bullet="- ")]
    notes = [line for note in parser_notes(comparison.parsers) for line in prose(note)]
    recipe = prose(score_recipe_line(comparison.recipe), "dim")
    show([*titled(table), *prose(table.note, "dim"), Text(), *findings, Text(), *notes, *recipe])


def print_differences(found: "Differences") -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    for id, changes in found.changes.items():
        if changes and len(found.changes) > 1:
            console.print(f"\n{id}", style="bold")
        for change in changes:
            sides = " -> ".join(_heading(side) for side in (change.gold, change.pred) if side)
            console.print(f"{change.kind:<8} {sides}", soft_wrap=True)
    counts = ", ".join(f"{count} {kind}" for kind, count in found.counts.items())
    console.print(counts if any(found.counts.values()) else "The outlines are the same.")


def _notes(result: Scores) -> Iterable[str]:
    yield from score_notes(result)
    if result.missing:
        yield _listing("Scored as zero", [f"{id} ({why})" for id, why in result.missing.items()])
    if result.unmatched:
        yield _listing("Predictions with no gold, not scored", result.unmatched)
    for name in ("table", "formula"):
        causes = result.summaries[name].causes if name in result.summaries else {}
        yield from (f"Failed in {name} ({count}): {cause}" for cause, count in causes.items())


def _listing(title: str, items: Sequence[str]) -> str:
    return f"{title} ({len(items)}): {', '.join(items[:_LISTED])}" + ", and more; see --json" * (len(items) > _LISTED)


def _heading(heading: Heading) -> str:
    page = f", page {heading.page}" if heading.page else ""
    return f"{heading.title!r} (level {heading.level}{page})"
