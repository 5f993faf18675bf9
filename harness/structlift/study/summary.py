"""A run's rows added up and compared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
import orjson

from structlift.study.comparisons import Comparisons
from structlift.study.conditions import Facet
from structlift.study.folder import StoredCondition, StoredRun
from structlift.study.metric_table import MetricTable, mean
from structlift.study.needs import NEEDS, Need
from structlift.study.parser_choice import ParserResult, Pick, pick_parser, rank_parsers
from structlift.study.recipe import Recipe
from structlift.study.statistics import Difference, Mask, estimate_difference, estimate_share
from structlift.study.survey import Scores, SourceTotals, Survey, TextTotals

Measure = Literal["accuracy", "evidence_recall", "answer_in_context"]
MEASURES: tuple[Measure, ...] = get_args(Measure)

_MOST_VALUES_OF_A_TAG = 30


@dataclass(frozen=True)
class Outcome:
    """One condition. Each metric's mean is an attribute too, such as `outcome.accuracy`.

    Accuracy is over the `scored` rows, those with `no_answer` among them, and recall over the `with_evidence` ones.
    The `failed` rows could not be asked; `possible` is how low and high each measure could have come out with them.
    `lift` is from `baseline`, and `gap` from `reference`. `share_recovered` is this lift over the reference's, given
    only where the reference's is significant.
    """

    condition: StoredCondition
    questions: int
    scored: int
    failed: int
    failures: dict[str, int]
    no_answer: dict[str, int]
    decided_by: dict[str, int]
    judge_failures: dict[str, int]
    unplaced: int
    with_evidence: int
    means: dict[str, float | None]
    intervals: dict[Measure, tuple[float, float] | None]
    possible: dict[Measure, tuple[float, float]]
    baseline: str | None
    lift: dict[Measure, Difference | None]
    reference: str | None
    gap: dict[Measure, Difference | None]
    share_recovered: dict[Measure, float | None]
    structure_scores: Scores
    blame: dict[str, int]
    facet: Facet | None

    def value(self, metric: str) -> float | None:
        return self.means[metric]

    def __getattr__(self, metric: str) -> float | None:
        if metric not in vars(self).get("means", ()):
            raise AttributeError(metric)
        return self.value(metric)


@dataclass(frozen=True)
class Slice:
    """The questions with one value of a tag, or on one document: each measure's mean by condition."""

    questions: int
    accuracy: dict[str, float | None]
    evidence_recall: dict[str, float | None]
    answer_in_context: dict[str, float | None]


@dataclass(frozen=True)
class NeedSlice:
    """The questions with one need, and each condition's lift on them in the headline measure."""

    questions: int
    lift: dict[str, Difference | None]


@dataclass(frozen=True)
class Summary:
    """`headline` is the measure that conditions are judged by. `parsers` are in its order, best first."""

    name: str
    date: str | None
    pick: Pick
    parsers: dict[str, ParserResult]
    conditions: dict[str, Outcome]
    headline: Measure
    questions: int
    documents: int
    questions_labelled_by: dict[str, int]
    reference: str | None
    structures: dict[str, SourceTotals]
    texts: dict[str, TextTotals]
    structure_scores: dict[str, Scores]
    failure_details: dict[str, str]
    by_need: dict[Need, NeedSlice]
    by_tag: dict[str, dict[str, Slice]]
    by_document: dict[str, Slice]
    recipe: Recipe

    @property
    def main(self) -> dict[str, Outcome]:
        """The study's own conditions, without those of an ablation."""
        return {name: outcome for name, outcome in self.conditions.items() if outcome.facet is None}

    @property
    def incomplete(self) -> dict[str, Outcome]:
        return {name: outcome for name, outcome in self.conditions.items() if outcome.failed}

    def as_json(self) -> dict[str, Any]:
        found: dict[str, Any] = orjson.loads(orjson.dumps(self))
        for outcome in found["conditions"].values():
            outcome |= outcome.pop("means")
        return found


def summarise(run: StoredRun) -> Summary:
    table, survey = MetricTable(run), Survey()
    reference, held = run.recipe["settings"]["reference"], {}
    for findings in run.documents():
        survey.add(findings)
        held[findings.doc] = set(findings.structures[reference].parts) if reference else set()
    main = [condition for condition in run.conditions if condition.facet is None]
    names, headline = [condition.name for condition in main], headline_of(run, table)
    covered = _where_the_reference_exists(run.conditions, reference, held, table.docs)
    comparisons = {measure: Comparisons(run.conditions, table, measure, covered) for measure in MEASURES}
    ranked = rank_parsers(main, table, headline)
    tags = dict.fromkeys(tag for tags in table.tags for tag in tags)
    values_of = {tag: [tags.get(tag, "") for tags in table.tags] for tag in tags}
    return Summary(
        run.name,
        run.date,
        pick_parser(ranked, comparisons[headline]),
        {c.parser or "": _parser_result(c, ranked[0], comparisons[headline], survey, run.recipe) for c in ranked},
        {c.name: _outcome(c, table, survey, comparisons) for c in run.conditions},
        headline,
        len(table.ids),
        len(set(table.docs)),
        dict(table.labellers),
        reference,
        survey.structures,
        survey.texts,
        {name: survey.scores(name) for name in survey.structures if survey.scores(name)},
        table.details,
        _by_need(main, table, headline, covered),
        {tag: _slices(of, table, names) for tag, of in values_of.items() if len(set(of)) <= _MOST_VALUES_OF_A_TAG},
        _slices(table.docs, table, names),
        run.recipe,
    )


def headline_of(run: StoredRun, table: MetricTable) -> Measure:
    """Accuracy if a model was asked; else recall if questions give evidence; else whether the answer was retrieved."""
    if run.recipe["models"]["answerer"]:
        return "accuracy"
    return "answer_in_context" if np.isnan(table.measures["evidence_recall"]).all() else "evidence_recall"


def _where_the_reference_exists(
    conditions: Sequence[StoredCondition], reference: str | None, held: Mapping[str, set[Any]], docs: Sequence[str]
) -> dict[str, Mask]:
    used = {
        c.name: {part for part in ("outline", "links") if reference and getattr(c, part) == reference}
        for c in conditions
        if not c.parser
    }
    # A question that names no document is on the whole collection.
    return {name: np.array([parts <= held.get(doc, parts) for doc in docs]) for name, parts in used.items() if parts}


def _parser_result(
    c: StoredCondition, leader: StoredCondition, comparisons: Comparisons, survey: Survey, recipe: Recipe
) -> ParserResult:
    source = survey.structures[c.parser or ""]
    lacking = [*source.missing, *(survey.texts[c.text].missing if c.text else ())]
    return ParserResult(
        c.name,
        None if c is leader else comparisons.between(leader.name, c.name),
        source.seconds / source.parsed_pages if source.parsed_pages else None,
        recipe["settings"]["parsers"].get(c.parser, {}).get("price_per_page"),
        {doc: source.failures.get(doc, "no output") for doc in lacking},
    )


def _outcome(
    c: StoredCondition, table: MetricTable, survey: Survey, comparisons: Mapping[Measure, Comparisons]
) -> Outcome:
    gaps = {measure: comparisons[measure].between(c.name, c.reference) for measure in MEASURES}

    def share(measure: Measure) -> float | None:
        # From the gap, so that both lifts are over the questions where the reference exists.
        gap, whole = gaps[measure], comparisons[measure].reference_lift(c)
        return 1 + gap.value / whole.value if gap and whole and whole.significant and whole.value > 0 else None

    def possible(measure: Measure) -> tuple[float, float]:
        values, unknown = table.of(c.name, measure), table.unknown(c.name, measure)
        return mean(np.where(unknown, 0, values)) or 0.0, mean(np.where(unknown, 1, values)) or 0.0

    shares = {measure: estimate_share(table.of(c.name, measure), table.documents) for measure in MEASURES}
    accuracy, recall, counts = shares["accuracy"], shares["evidence_recall"], table.counts[c.name]
    of_outline, of_links = survey.scores(c.outline or ""), survey.scores(c.links or "")
    scores = {part: score for part, score in of_links.items() if part != "outline"}
    scores |= {part: score for part, score in of_outline.items() if part == "outline"}
    return Outcome(
        condition=c,
        questions=len(table.ids),
        scored=accuracy.questions if accuracy else 0,
        failed=counts.failures.total(),
        failures=dict(counts.failures),
        no_answer=dict(counts.no_answer),
        decided_by=dict(counts.decided_by),
        judge_failures=dict(counts.judge_failures),
        unplaced=counts.unplaced,
        with_evidence=recall.questions if recall else 0,
        means={metric: mean(table.of(c.name, metric)) for metric in table.measures},
        intervals={measure: estimate.interval if estimate else None for measure, estimate in shares.items()},
        possible={measure: possible(measure) for measure in MEASURES if table.unknown(c.name, measure).any()},
        baseline=c.baseline,
        lift={measure: comparisons[measure].between(c.name, c.baseline) for measure in MEASURES},
        reference=c.reference,
        gap=gaps,
        share_recovered={measure: share(measure) for measure in MEASURES},
        structure_scores=survey.scores(c.name) if c.facet and c.facet.ablation == "damage" else scores,
        blame=dict(counts.blame),
        facet=c.facet,
    )


def _by_need(
    main: Sequence[StoredCondition], table: MetricTable, measure: Measure, covered: Mapping[str, Mask]
) -> dict[Need, NeedSlice]:
    """A condition's lifts are read together, so its intervals are widened for the number of needs."""
    needs = [need for need in NEEDS if need in table.needs]

    def lift(name: str, baseline: str, asked: Mask) -> Difference | None:
        asked = asked & covered.get(name, True)
        values, others = (table.of(side, measure)[asked] for side in (name, baseline))
        unknown = table.unknown(name, measure)[asked], table.unknown(baseline, measure)[asked]
        return estimate_difference(values, others, table.documents[asked], len(needs), unknown)

    masks = {need: np.array(table.needs) == need for need in needs if len(needs) > 1}
    lifted = [(c.name, c.baseline) for c in main if c.baseline and not c.is_control]
    return {
        need: NeedSlice(int(asked.sum()), {name: lift(name, baseline, asked) for name, baseline in lifted})
        for need, asked in masks.items()
    }


def _slices(values: Sequence[str], table: MetricTable, names: Sequence[str]) -> dict[str, Slice]:
    labels, groups = np.unique(values, return_inverse=True)

    def means(measure: Measure) -> list[dict[str, float | None]]:
        found: list[dict[str, float | None]] = [{} for _ in labels]
        for name in names:
            marked = table.of(name, measure)
            totals, counts = np.bincount(groups, np.nan_to_num(marked)), np.bincount(groups, ~np.isnan(marked))
            for by_condition, total, count in zip(found, totals.tolist(), counts.tolist(), strict=True):
                by_condition[name] = total / count if count else None
        return found

    slices = map(Slice, np.bincount(groups).tolist(), *map(means, MEASURES))
    return dict(zip(labels.tolist(), slices, strict=True))
