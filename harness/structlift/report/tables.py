"""The tables of a run. Each is defined here once, for the terminal, the page and the exports."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from statistics import fmean

from structlift.model import ROLES
from structlift.report.roles import ablated, swept_settings
from structlift.report.table import Cell, Column, Table, change, change_here, count, counted, percent, score, words
from structlift.study.conditions import BASELINE
from structlift.study.metrics import metrics
from structlift.study.needs import NEEDS
from structlift.study.summary import MEASURES, Measure, Outcome, Summary

MEASURE_NAMES: dict[Measure, str] = {measure: metrics()[measure].title.lower() for measure in MEASURES}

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
        needs_table(summary),
        structure_table(summary),
    ]
    ablations = [damage_table(summary, measure), repair_table(summary, measure), *sweep_tables(summary, measure)]
    return list(filter(None, [*tables, *ablations]))


def parsers_table(summary: Summary) -> Table:
    measure, results = summary.headline, summary.parsers.values()
    outcomes = {name: summary.conditions[result.condition] for name, result in summary.parsers.items()}
    column = _column_maker(outcomes, "")
    columns = [
        column(f"{metrics()[measure].title} %", measure, lambda o: percent(o.value(measure), o.intervals[measure])),
        Column("Against the leader", [change(result.behind and -result.behind) for result in results]),
        column("Outline score", "", lambda o: score(part_score(o, "outline"))),
        column("Link score", "", lambda o: score(part_score(o, "links"))),
        Column("Seconds a page", [_amount(result.seconds_per_page) for result in results]),
        Column("Price a page", [_amount(result.price_per_page) for result in results]),
        Column("Failed documents", [count(len(result.failures)) for result in results]),
        column("Rows not asked", "", lambda o: count(o.failed or None)),
    ]
    return Table.of("Parsers as deployed: each one's own text and structure", words("Parser", outcomes), columns)


def needs_table(summary: Summary) -> Table:
    names = list(next((need.lift for need in summary.by_need.values()), {}))
    columns = (
        Column(f"{NEEDS[need]} ({found.questions:,})", [change(found.lift[name]) for name in names])
        for need, found in summary.by_need.items()
    )
    title = f"Lift over {BASELINE} by what a question needs (with the number of questions), in points"
    return Table.of(title, words("Condition", names), columns)


def conditions_table(summary: Summary, measure: Measure) -> Table:
    outcomes = summary.main
    failures = any(outcome.failed or outcome.no_answer for outcome in outcomes.values())
    columns = [*_levels(outcomes, measure), *(_counts(outcomes) if failures else ()), *_changes(outcomes, measure)]
    size = f"{counted(summary.questions, 'question')} on {counted(summary.documents, 'document')}"
    note = f"Differences are in points of {MEASURE_NAMES[measure]}. {INTERVALS}"
    return Table.of(f"Conditions: {size}", words("Condition", outcomes), columns, note)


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
        *_counts(outcomes),
        *_levels(outcomes, *MEASURES),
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


def damage_table(summary: Summary, measure: Measure) -> Table:
    kinds = ablated(summary, "damage")
    rates = sorted({rate for steps in kinds.values() for rate in steps} - {"0"}, key=float)
    columns = [Column("Intact %", [percent(steps["0"].value(measure)) for steps in kinds.values()])]
    for rate in rates:
        cells = [replace(change(steps[rate].lift[measure]), bounds="") for steps in kinds.values()]
        columns.append(Column(f"At {100 * float(rate):g}%", cells))
    title = f"Damage: change in {MEASURE_NAMES[measure]} by rate, in points"
    return Table.of(title, words("Damage", kinds), columns, _STAR)


def repairs(summary: Summary, measure: Measure) -> dict[str, Outcome]:
    """Each part of a parser's output that was swapped for the reference's, the largest gain first."""
    steps = {
        f"{parser}: {part}": (outcome, gain.value)
        for parser, parts in ablated(summary, "repair").items()
        for part, outcome in parts.items()
        if (gain := outcome.lift[measure])
    }
    return {name: steps[name][0] for name in sorted(steps, key=lambda name: -steps[name][1])}


def repair_table(summary: Summary, measure: Measure) -> Table:
    steps = repairs(summary, measure)
    column = _column_maker(steps, "")
    columns = [
        column("As parsed %", "", lambda o: percent(summary.conditions[o.baseline or ""].value(measure))),
        column("Repaired %", "", lambda o: percent(o.value(measure))),
        column("Gain", "", lambda o: change(o.lift[measure])),
    ]
    title = f"Repair ranking: {MEASURE_NAMES[measure]} with one part swapped for the reference's"
    return Table.of(title, words("Repair", steps), columns, _STAR)


def sweep_tables(summary: Summary, measure: Measure) -> list[Table]:
    return [sweep_table(summary, measure, setting) for setting in swept_settings(summary)]


def sweep_table(summary: Summary, measure: Measure, setting: str) -> Table:
    def cell(outcome: Outcome) -> Cell:
        lift = outcome.lift[measure]
        return replace(change(lift), bounds="") if outcome.baseline else percent(outcome.value(measure))

    series = ablated(summary, "sweep", setting)
    columns = (Column(step, [cell(steps[step]) for steps in series.values()]) for step in series[BASELINE])
    title = f"Sweep of {setting.replace('_', ' ')}: {MEASURE_NAMES[measure]} of {BASELINE} in %, and lifts over it"
    return Table.of(title, words("Condition", series), columns, _STAR)


def _column_maker(
    outcomes: Mapping[str, Outcome], group: str
) -> Callable[[str, str, Callable[[Outcome], Cell]], Column]:
    return lambda title, key, cell: Column(title, [cell(outcome) for outcome in outcomes.values()], key, group)


def _levels(outcomes: Mapping[str, Outcome], *with_intervals: Measure) -> Iterator[Column]:
    for measure in MEASURES:
        bounded = measure in with_intervals
        cells = [percent(o.value(measure), o.intervals[measure] if bounded else None) for o in outcomes.values()]
        yield Column(f"{metrics()[measure].title} %", cells, measure, "levels")
    yield _metric(outcomes, "context_tokens")


def _amount(value: float | None) -> Cell:
    return Cell() if value is None else Cell(f"{value:.2g}" if value < 10 else f"{value:,.0f}", value)


def _metric(outcomes: Mapping[str, Outcome], name: str) -> Column:
    metric = metrics()[name]
    cells = [(percent if metric.is_share else count)(outcome.value(name)) for outcome in outcomes.values()]
    return Column(metric.title + " %" * metric.is_share, cells, name, "levels")


def _counts(outcomes: Mapping[str, Outcome]) -> Iterator[Column]:
    column = _column_maker(outcomes, "levels")
    asked = any(outcome.scored for outcome in outcomes.values())
    yield column("Scored", "scored", lambda o: count(o.scored if asked else None))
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
