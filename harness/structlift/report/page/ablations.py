"""The charts of an ablation. Each line has a plot to itself, so that equal ones cannot hide each other."""

from collections.abc import Mapping
from typing import cast

from structlift.recovery.damage import DamageKind, Part, damaged_part
from structlift.report.glossary import condition_meaning, damage_meaning
from structlift.report.page.charts import Axis, Forest, Name, Plot, Point, reach
from structlift.report.page.comparing import comparison_link
from structlift.report.roles import ablated, by_structure, contenders
from structlift.report.table import change
from structlift.report.tables import MEASURE_NAMES, level, part_score, percent_of, ranks, worst_damage
from structlift.study.conditions import BASELINE
from structlift.study.summary import Measure, Outcome, Summary

_SCORE_TITLES: dict[Part, str] = {
    "outline": "Outline score",
    "links": "Link score",
    "continuations": "Share of continuations kept",
    "text": "Share of characters intact",
}


def ranking(summary: Summary, ranked: Mapping[str, Outcome]) -> Forest | None:
    measure = summary.headline
    names = {
        name: Name(rank, condition_meaning(summary, outcome.condition), comparison_link(outcome.condition))
        for rank, (name, outcome) in zip(ranks(ranked, measure), ranked.items(), strict=True)
    }
    changes = {name: change(outcome.lift[measure]) for name, outcome in ranked.items()}
    return Forest.of_changes(f"Change in {MEASURE_NAMES[measure]}, points", changes, names)


def damage_plots(summary: Summary) -> list[Plot]:
    """A plot for each kind of damage, the costliest first, with the real parsers that have the damaged part."""
    measure, series = summary.headline, ablated(summary, "damage")
    parts = {kind: damaged_part(cast(DamageKind, kind)) for kind in worst_damage(summary, measure)}
    lines = {
        kind: _points({_rate(rate): o for rate, o in series[kind].items()}, parts[kind], measure) for kind in parts
    }
    spots = {part: _parsers(summary, part, measure) for part in parts.values()}
    baseline = summary.main[BASELINE].value(measure)
    heights = [y for points in (*lines.values(), *spots.values()) for _, y in points.values()]
    if not heights:
        return []
    y = Axis.in_percent(heights if baseline is None else [*heights, baseline], f"{MEASURE_NAMES[measure]}, %")
    return [
        Plot(kind, damage_meaning(kind), Axis.of_scores(_SCORE_TITLES[part]), y, lines[kind], spots[part], baseline)
        for kind, part in parts.items()
        if lines[kind]
    ]


def sweep_forests(summary: Summary, setting: str) -> list[Forest]:
    """One for each value of the setting. Controls are left to the table: near 0 or 100, they would squeeze the rest."""
    measure, series = summary.headline, ablated(summary, "sweep", setting)
    steps = {step: {name: series[name][step] for name in contenders(summary)} for step in series[BASELINE]}
    cells = {step: {name: level(o, measure) for name, o in outcomes.items()} for step, outcomes in steps.items()}
    shares = reach(cell for levels in cells.values() for cell in levels.values())
    return [
        Forest(
            f"{setting.replace('_', ' ').capitalize()} {step}",
            cells[step],
            Axis.in_percent(shares),
            outcomes[BASELINE].value(measure),
            {name: Name(link=comparison_link(outcome.condition)) for name, outcome in outcomes.items()},
        )
        for step, outcomes in steps.items()
        if shares
    ]


def _rate(step: str) -> str:
    return percent_of(step) if float(step) else "intact"


def _points(outcomes: Mapping[str, Outcome], part: Part, measure: Measure) -> dict[str, Point]:
    return {
        name + _asked(outcome, measure): (score, value)
        for name, outcome in outcomes.items()
        if (score := part_score(outcome, part)) is not None and (value := outcome.value(measure)) is not None
    }


def _asked(outcome: Outcome, measure: Measure) -> str:
    return f" ({outcome.questions - outcome.failed} of {outcome.questions})" if measure in outcome.possible else ""


def _parsers(summary: Summary, part: Part, measure: Measure) -> Mapping[str, Point]:
    """Each parser under the condition most like the damaged one: using as many of the reference's parts."""
    held = summary.structures[summary.reference].parts if summary.reference else []
    wanted = {"outline", "links"}.intersection(held)
    spots: dict[str, Point] = {}
    for source, outcomes in by_structure(summary).items():
        placed = [outcome for outcome in outcomes.values() if _points({source: outcome}, part, measure)]
        if placed and source != summary.reference:
            spots |= _points({source: min(placed, key=lambda o: len(wanted ^ _parts_used(o)))}, part, measure)
    return spots


def _parts_used(outcome: Outcome) -> set[str]:
    return {part for part in ("outline", "links") if getattr(outcome.condition, part)}
