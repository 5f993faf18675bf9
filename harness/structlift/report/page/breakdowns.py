"""The tables that only the page has room for: what each source holds, blame, and slices of the questions."""

from bisect import bisect
from collections.abc import Mapping
from dataclasses import replace

from structlift.report.roles import contenders
from structlift.report.table import Cell, Column, Table, count, percent, words
from structlift.report.tables import level
from structlift.study.blame import CAUSES
from structlift.study.conditions import BASELINE
from structlift.study.summary import Slice, Summary

MOST_SLICES = 200
_SHADE_STEPS = (0.02, 0.05, 0.15)


def stats_table(summary: Summary) -> Table:
    sources = summary.structures.values()
    held = dict.fromkeys(what for source in sources for what in source.counts)
    lost = dict.fromkeys(what for source in sources for what in source.unanchored)
    columns = [
        words("Labelled by", (", ".join(source.labelled_by) for source in sources)),
        *(Column(what.capitalize(), [count(source.counts.get(what)) for source in sources]) for what in held),
        Column("Depth", [count(source.depth or None) for source in sources]),
        *(
            Column(f"{what.capitalize()} not found", [count(source.unanchored.get(what)) for source in sources])
            for what in lost
        ),
        Column("Documents missing", [count(len(source.missing) or None) for source in sources]),
    ]
    note = "What is not found in the text that is searched plays no part in retrieval."
    return Table.of("What each structure holds", words("Structure", summary.structures), columns, note * bool(lost))


def blame_table(summary: Summary) -> Table:
    outcomes = contenders(summary)
    columns = [
        Column(wording.capitalize(), [count(outcome.blame.get(cause)) for outcome in outcomes.values()])
        for cause, wording in CAUSES.items()
    ]
    return Table.of("Questions by cause", words("Condition", outcomes), columns)


def slice_table(summary: Summary, title: str, slices: Mapping[str, Slice]) -> Table:
    """The headline measure by condition, shaded by its distance from the baseline."""
    shown = sorted(slices, key=lambda name: -slices[name].questions)[:MOST_SLICES]
    means = [getattr(slices[name], summary.headline) for name in shown]
    caveats = {name: level(outcome, summary.headline).caveat for name, outcome in summary.main.items()}
    titles = {name: f"{name} ({caveat})" if caveat else name for name, caveat in caveats.items()}
    columns = [
        Column("Questions", [count(slices[name].questions) for name in shown]),
        *(Column(titles[name], [_shaded(of[name], of[BASELINE]) for of in means]) for name in summary.main),
    ]
    note = f"These are the {len(shown):,} of {len(slices):,} with the most questions; summary.json has them all."
    names = words(title, (name or "(none)" for name in shown))
    return Table.of(f"By {title}", names, columns, note * (len(shown) < len(slices)))


def _shaded(value: float | None, baseline: float | None) -> Cell:
    if value is None or baseline is None:
        return percent(value)
    depth = bisect(_SHADE_STEPS, abs(value - baseline) + 1e-9)
    return replace(percent(value), tone=f"{'up' if value > baseline else 'down'}-{depth}" if depth else "")
