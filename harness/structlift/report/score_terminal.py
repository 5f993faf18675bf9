"""Structure scores and outline differences in the terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from structlift.model import Heading
from structlift.scoring.collection.differences import Differences
from structlift.scoring.collection.result import Scores

_LISTED = 10
_MAIN_SCORES = ("text", "table", "formula", "reading_order", "outline", "caption")
_MAIN_BREAKDOWNS = ("domain", "data_source", "language", "depth")


def print_scores(result: Scores) -> None:
    console = _console()
    rows = []
    for name, value in result.scores.items():
        if value is not None:
            found = result.summaries.get(name)
            counts = (found.documents, found.scored, found.failed) if found else ("", "", "")
            rows.append((name, f"{value:.3f}", *counts))
    console.print(_table(("score", "value", "documents", "scored", "failed"), rows))
    if result.links:
        verdicts = next(iter(result.links.values()))
        console.print(_table(("links", *verdicts), [(role, *found.values()) for role, found in result.links.items()]))
    for attribute in _MAIN_BREAKDOWNS:
        parts = result.breakdowns.get(attribute, {})
        names = [name for name in _MAIN_SCORES if any(name in part for part in parts.values())]
        if 1 < len(parts) <= 2 * _LISTED:
            cells = [(value, *(f"{part[n]:.3f}" if n in part else "" for n in names)) for value, part in parts.items()]
            console.print(_table((attribute, *names), cells))
    for line in _notes(result):
        console.print(line, soft_wrap=True)


def print_differences(found: Differences) -> None:
    console = _console()
    for id, changes in found.changes.items():
        if changes and len(found.changes) > 1:
            console.print(f"\n{id}", style="bold")
        for change in changes:
            sides = " -> ".join(_heading(side) for side in (change.gold, change.pred) if side)
            console.print(f"{change.kind:<8} {sides}", soft_wrap=True)
    counts = ", ".join(f"{count} {kind}" for kind, count in found.counts.items())
    console.print(counts if any(found.counts.values()) else "The outlines are the same.")


def _console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD)
    for place, title in enumerate(header):
        table.add_column(title, justify="right" if place else "left")
    for row in rows:
        table.add_row(*map(str, row))
    return table


def _notes(result: Scores) -> Iterable[str]:
    if result.missing:
        yield _listing("Scored as zero", [f"{id} ({why})" for id, why in result.missing.items()])
    if result.unmatched:
        yield _listing("Predictions with no gold, not scored", result.unmatched)
    for name in ("table", "formula"):
        causes = result.summaries[name].causes if name in result.summaries else {}
        yield from (f"Failed in {name} ({count}): {cause}" for cause, count in causes.items())
    recipe = result.recipe
    parts = (
        f"{key.replace('_', ' ')} {recipe[key]}" for key in ("protocol", "match_method", "renderer") if recipe[key]
    )
    yield f"structlift {recipe['version']}; {'; '.join(parts)}. Higher is better."


def _listing(title: str, items: Sequence[str]) -> str:
    return f"{title} ({len(items)}): {', '.join(items[:_LISTED])}" + ", and more; see --json" * (len(items) > _LISTED)


def _heading(heading: Heading) -> str:
    page = f", page {heading.page}" if heading.page else ""
    return f"{heading.title!r} (level {heading.level}{page})"
