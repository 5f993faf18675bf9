"""The tables of a run. Each is defined here once, for the terminal, the page and the exports."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from statistics import fmean

from structlift.model import ROLES
from structlift.report.roles import ablated, contenders, swept_settings
from structlift.report.table import (
    Cell,
    Column,
    Table,
    change,
    change_here,
    count,
    counted,
    percent,
    resting_on,
    score,
    words,
)
from structlift.study.conditions import BASELINE
from structlift.study.metrics import metrics
from structlift.study.needs import NEEDS, Need
from structlift.study.statistics import Difference
from structlift.study.summary import MEASURES, Measure, Outcome, Summary

MEASURE_NAMES: dict[Measure, str] = {measure: metrics()[measure].title.lower() for measure in MEASURES}

_SHORT_NEEDS: dict[Need, str] = {"table": "Table or figure", "heading": "Heading path", "section": "Whole section"}
# Contexts this close to the longest have used the budget alike.
_ALIKE_IN_TOKENS = 0.9
_STAR = "* marks a significant difference: its interval excludes zero."
INTERVALS = (
    "Brackets are 95% intervals for documents like these, widened for the number of differences; "
    f'"on these documents" is for more questions on exactly these. {_STAR}'
)


def measured(summary: Summary) -> list[Measure]:
    """The measures that the run has, the headline first."""
    return [m for m in MEASURES if any(outcome.value(m) is not None for outcome in summary.conditions.values())]


def recipe_line(summary: Summary) -> str:
    """The settings that matter most, to travel with the numbers."""
    settings, data, models = (summary.recipe[part] for part in ("settings", "data", "models"))
    parts = [
        f"structlift {summary.recipe['version']}",
        f"budget {settings['budget']} tokens",
        f"passages of {settings['passage_size']}",
        f"{settings['ranker']} over the {settings['scope']}",
        *(f"{role} {model.get('model') or 'embedded'}" for role, model in models.items() if model),
        f"documents {data['documents'][:8]}",
        f"questions {data['questions'][:8]}",
    ]
    return "; ".join(parts)


def result_tables(summary: Summary) -> list[Table]:
    """What the terminal and the Markdown and LaTeX exports show."""
    measure = summary.headline
    tables = [
        parsers_table(summary),
        conditions_table(summary, measure),
        needs_table(summary, brief=True),
        structure_table(summary),
    ]
    ablations = [damage_table(summary, measure), repair_table(summary, measure), *sweep_tables(summary, measure)]
    return list(filter(None, [*tables, *ablations]))


def parsers_table(summary: Summary) -> Table:
    measure, results = summary.headline, summary.parsers.values()
    outcomes = {name: summary.conditions[result.condition] for name, result in summary.parsers.items()}
    column, behind = _column_maker(outcomes, ""), [result.behind and -result.behind for result in results]
    columns = [
        column(f"{metrics()[measure].title} %", measure, lambda o: level(o, measure)),
        Column("Against the leader", list(map(change, behind))),
        Column("On these documents", list(map(change_here, behind))),
        column("Outline score", "", lambda o: score(part_score(o, "outline"))),
        column("Link score", "", lambda o: score(part_score(o, "links"))),
        Column("Seconds a page", [_amount(result.seconds_per_page) for result in results]),
        Column("Price a page", [_amount(result.price_per_page) for result in results]),
        Column("Failed documents", [count(len(result.failures)) for result in results]),
        column("Rows not asked", "", lambda o: count(o.failed or None)),
    ]
    return Table.of("Parsers as deployed: each one's own text and structure", words("Parser", outcomes), columns)


def needs_table(summary: Summary, *, brief: bool = False) -> Table:
    """A `brief` one has short titles, and stars in place of intervals."""
    names = list(next((need.lift for need in summary.by_need.values()), {}))
    titles, cell = (NEEDS | _SHORT_NEEDS, _starred) if brief else (NEEDS, change)
    columns = (
        Column(f"{titles[need]} ({found.questions:,})", [cell(found.lift[name]) for name in names])
        for need, found in summary.by_need.items()
    )
    title = f"Lift over {BASELINE} by what a question needs (with the number of questions), in points"
    return Table.of(title, words("Condition", names), columns, _STAR)


def conditions_table(summary: Summary, measure: Measure) -> Table:
    """Tokens and counts of failures are shown only where they set a condition apart."""
    outcomes = summary.main
    columns = [_level(outcomes, measure)]
    if measure == "accuracy":
        columns.append(_metric(outcomes, "evidence_recall"))
    tokens = [outcome.value("context_tokens") or 0 for outcome in contenders(summary).values()]
    if min(tokens) < _ALIKE_IN_TOKENS * max(tokens):
        columns.append(_metric(outcomes, "context_tokens"))
    columns += [column for column in _failures(outcomes) if any(cell.value for cell in column.cells)]
    size = f"{counted(summary.questions, 'question')} on {counted(summary.documents, 'document')}"
    note = f"Differences are in points of {MEASURE_NAMES[measure]}. {INTERVALS}"
    return Table.of(f"Conditions: {size}", words("Condition", outcomes), [*columns, *_changes(outcomes, measure)], note)


def level(outcome: Outcome, measure: Measure, *, bounded: bool = True) -> Cell:
    unasked = outcome.failed if measure in outcome.possible else 0
    cell = percent(outcome.value(measure), outcome.intervals[measure] if bounded else None)
    return replace(cell, caveat=resting_on(outcome.questions - unasked, unasked))


def with_structure_scores(table: Table, outcomes: Mapping[str, Outcome]) -> Table:
    """Each condition's row gains the scores of the structure that it used."""
    column = _column_maker(outcomes, "")
    scores = [
        column("Outline score", "", lambda o: score(part_score(o, "outline"))),
        column("Link score", "", lambda o: score(part_score(o, "links"))),
    ]
    names, *others = table.columns
    return Table.of(table.title, names, [*others, *scores], table.note)


def part_score(outcome: Outcome, part: str) -> float | None:
    """The score of `links` is the mean over its roles."""
    named = (outcome.structure_scores.get(name) for name in (ROLES if part == "links" else [part]))
    scores = [score for score in named if score is not None]
    return fmean(scores) if scores else None


def full_table(summary: Summary) -> Table:
    """Every condition, those of ablations too, with every figure."""
    outcomes = summary.conditions
    column = _column_maker(outcomes, "")
    parts = dict.fromkeys(part for outcome in outcomes.values() for part in outcome.structure_scores)
    columns = [
        column("Questions", "questions", lambda o: count(o.questions)),
        column("Scored", "scored", lambda o: count(o.scored if summary.headline == "accuracy" else None)),
        *_failures(outcomes),
        *(_level(outcomes, measure) for measure in MEASURES),
        _metric(outcomes, "context_tokens"),
        *(_metric(outcomes, name) for name in metrics() if name not in (*MEASURES, "context_tokens")),
        words("Baseline", (outcome.baseline or "" for outcome in outcomes.values()), "baseline"),
        words("Reference", (outcome.reference or "" for outcome in outcomes.values()), "reference"),
        *(found for measure in MEASURES for found in _changes(outcomes, measure)),
        *(Column(p, [score(o.structure_scores.get(p)) for o in outcomes.values()], f"{p}_score") for p in parts),
    ]
    return Table.of("All conditions", words("Condition", outcomes, "condition"), columns)


def structure_table(summary: Summary) -> Table:
    sources = {name: scores for name, scores in summary.structure_scores.items() if name != summary.reference}
    parts = dict.fromkeys(part for scores in sources.values() for part in scores)
    columns = (Column(part.capitalize(), [score(scores.get(part)) for scores in sources.values()]) for part in parts)
    return Table.of(f"Structure scores against {summary.reference}, from 0 to 1", words("Structure", sources), columns)


def worst_damage(summary: Summary, measure: Measure) -> dict[str, Outcome]:
    """Each kind of damage at the rate that cost most, or the highest of several; the costliest kind first."""
    worst = {
        kind: min(reversed(damaged), key=lambda outcome: _lift(outcome, measure))
        for kind, steps in ablated(summary, "damage").items()
        if (damaged := [outcome for outcome in steps.values() if outcome.lift[measure]])
    }
    return dict(sorted(worst.items(), key=lambda item: _lift(item[1], measure)))


def ranks(ranked: Mapping[str, Outcome], measure: Measure) -> list[str]:
    """Equal lifts share a place, as in 1, =2, =2, 4."""
    lifts = [_lift(outcome, measure) for outcome in ranked.values()]
    return [f"{'=' * (lifts.count(lift) > 1)}{lifts.index(lift) + 1}" for lift in lifts]


def damage_table(summary: Summary, measure: Measure) -> Table:
    worst, series = worst_damage(summary, measure), ablated(summary, "damage")
    kinds = [series[kind] for kind in worst]
    rates = sorted({rate for steps in kinds for rate in steps} - {"0"}, key=float)
    columns = [
        words("Rank", ranks(worst, measure)),
        *(Column(f"At {percent_of(rate)}", [_starred(steps[rate].lift[measure]) for steps in kinds]) for rate in rates),
    ]
    intact = f" from {level(kinds[0]['0'], measure).text}%" if kinds else ""
    title = f"Damage: change in {MEASURE_NAMES[measure]}{intact} by rate, in points"
    return Table.of(title, words("Damage", worst), columns, _STAR)


def percent_of(rate: str) -> str:
    return f"{100 * float(rate):g}%"


def repairs(summary: Summary, measure: Measure) -> dict[str, Outcome]:
    """Each part of a parser's output that was swapped for the reference's, the largest gain first."""
    steps = {
        f"{parser}: {part}": outcome
        for parser, parts in ablated(summary, "repair").items()
        for part, outcome in parts.items()
        if outcome.lift[measure]
    }
    return dict(sorted(steps.items(), key=lambda item: -_lift(item[1], measure)))


def repair_table(summary: Summary, measure: Measure) -> Table:
    steps = repairs(summary, measure)
    column = _column_maker(steps, "")
    columns = [
        words("Rank", ranks(steps, measure)),
        column("As parsed %", "", lambda o: level(summary.conditions[o.baseline or ""], measure, bounded=False)),
        column("Repaired %", "", lambda o: level(o, measure, bounded=False)),
        column("Gain", "", lambda o: change(o.lift[measure])),
    ]
    title = f"Repair ranking: {MEASURE_NAMES[measure]} with one part swapped for the reference's"
    return Table.of(title, words("Repair", steps), columns, _STAR)


def sweep_tables(summary: Summary, measure: Measure) -> list[Table]:
    return [sweep_table(summary, measure, setting) for setting in swept_settings(summary)]


def sweep_table(summary: Summary, measure: Measure, setting: str) -> Table:
    def cell(outcome: Outcome) -> Cell:
        return _starred(outcome.lift[measure]) if outcome.baseline else level(outcome, measure, bounded=False)

    series = ablated(summary, "sweep", setting)
    columns = (Column(step, [cell(steps[step]) for steps in series.values()]) for step in series[BASELINE])
    title = f"Sweep of {setting.replace('_', ' ')}: {MEASURE_NAMES[measure]} of {BASELINE} in %, and lifts over it"
    return Table.of(title, words("Condition", series), columns, _STAR)


def _column_maker(
    outcomes: Mapping[str, Outcome], group: str
) -> Callable[[str, str, Callable[[Outcome], Cell]], Column]:
    return lambda title, key, cell: Column(title, [cell(outcome) for outcome in outcomes.values()], key, group)


def _level(outcomes: Mapping[str, Outcome], measure: Measure) -> Column:
    cells = [level(outcome, measure) for outcome in outcomes.values()]
    return Column(f"{metrics()[measure].title} %", cells, measure, "levels")


def _lift(outcome: Outcome, measure: Measure) -> float:
    """Rounded, so that equal ones tie whatever the order of their sums."""
    return round(lift.value, 9) if (lift := outcome.lift[measure]) else 0


def _starred(difference: Difference | None) -> Cell:
    return replace(change(difference), bounds="")


def _amount(value: float | None) -> Cell:
    return Cell() if value is None else Cell(f"{value:.2g}" if value < 10 else f"{value:,.0f}", value)


def _metric(outcomes: Mapping[str, Outcome], name: str) -> Column:
    metric = metrics()[name]
    cells = [(percent if metric.is_share else count)(outcome.value(name)) for outcome in outcomes.values()]
    return Column(metric.title + " %" * metric.is_share, cells, name, "levels")


def _failures(outcomes: Mapping[str, Outcome]) -> Iterator[Column]:
    column = _column_maker(outcomes, "levels")
    asked = any(outcome.scored for outcome in outcomes.values())
    yield column("No answer", "no_answer", lambda o: count(sum(o.no_answer.values()) if asked else None))
    yield column("Not asked", "failed", lambda o: count(o.failed))


def _changes(outcomes: Mapping[str, Outcome], measure: Measure) -> Iterator[Column]:
    def recovered(outcome: Outcome) -> Cell:
        share = outcome.share_recovered[measure]
        return Cell() if share is None else Cell(f"{share:z.0%}", share)

    column = _column_maker(outcomes, "changes")
    yield column(f"Lift over {BASELINE}", f"{measure}_lift", lambda o: change(o.lift[measure]))
    yield column("On these documents", f"{measure}_lift_here", lambda o: change_here(o.lift[measure]))
    yield column("Gap to reference", f"{measure}_gap", lambda o: change(o.gap[measure]))
    yield column("Recovered", f"{measure}_share_recovered", recovered)
