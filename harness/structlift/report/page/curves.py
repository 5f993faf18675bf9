"""The curves of an ablation."""

from collections.abc import Iterator, Mapping
from typing import cast

from structlift.recovery.damage import DamageKind, Part, damaged_part
from structlift.report.page.charts import Axis, Plot, Point
from structlift.report.roles import ablated, by_structure
from structlift.report.tables import MEASURE_NAMES, part_score
from structlift.study.conditions import BASELINE
from structlift.study.summary import Measure, Outcome, Summary

_SCORE_TITLES: dict[Part, str] = {
    "outline": "Outline score",
    "links": "Link score: mean of caption, note and source",
    "continuations": "Share of continuations kept",
    "text": "Share of characters intact",
}


def damage_plots(summary: Summary, measure: Measure) -> Iterator[Plot]:
    """A plot for each part that was damaged, with the real parsers that have that part."""
    lines: dict[Part, dict[str, list[Point]]] = {}
    for kind, steps in ablated(summary, "damage").items():
        part = damaged_part(cast(DamageKind, kind))
        if points := [point for outcome in steps.values() if (point := _point(outcome, part, measure))]:
            lines.setdefault(part, {})[kind] = points
    for part, kinds in lines.items():
        spots = _parsers(summary, part, measure)
        heights = [y for points in (*kinds.values(), spots.values()) for _, y in points]
        baseline = summary.main[BASELINE].value(measure)
        heights += [] if baseline is None else [baseline]
        yield Plot(Axis.of_scores(_SCORE_TITLES[part]), _height(heights, measure), kinds, spots, baseline)


def sweep_plot(summary: Summary, measure: Measure, setting: str) -> Plot | None:
    """Controls are left to the table: near 0 or 100, they would flatten the other lines."""
    series = ablated(summary, "sweep", setting)
    lines = {
        name: [(place, y) for place, outcome in enumerate(steps.values()) if (y := outcome.value(measure)) is not None]
        for name, steps in series.items()
        if not summary.conditions[name].condition.is_control
    }
    heights = [y for points in lines.values() for _, y in points]
    steps = Axis.of_steps(list(series[BASELINE]), setting.replace("_", " ").capitalize())
    return Plot(steps, _height(heights, measure), lines, {}) if heights else None


def _height(shares: list[float], measure: Measure) -> Axis:
    return Axis.in_percent(shares, f"{MEASURE_NAMES[measure].capitalize()}, %")


def _point(outcome: Outcome, part: Part, measure: Measure) -> Point | None:
    score, value = part_score(outcome, part), outcome.value(measure)
    return None if score is None or value is None else (score, value)


def _parsers(summary: Summary, part: Part, measure: Measure) -> Mapping[str, Point]:
    """Each parser under the condition most like the damaged one: using as many of the reference's parts."""
    structures = by_structure(summary)
    held = summary.structures[summary.reference].parts if summary.reference else []
    wanted = {"outline", "links"}.intersection(held)
    spots = {}
    for outcomes in structures.values():
        placed = {name: point for name, outcome in outcomes.items() if (point := _point(outcome, part, measure))}
        if placed:
            name = min(placed, key=lambda name: len(wanted ^ _parts_used(outcomes[name])))
            spots[name] = placed[name]
    return spots


def _parts_used(outcome: Outcome) -> set[str]:
    return {part for part in ("outline", "links") if getattr(outcome.condition, part)}
