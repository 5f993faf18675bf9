"""A run's rows added up and compared."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import orjson

from structlift.study.conditions import Facet
from structlift.study.folder import StoredCondition, StoredRun
from structlift.study.metric_table import MetricTable, mean
from structlift.study.recipe import Recipe
from structlift.study.settings import VERIFIED
from structlift.study.statistics import Difference, estimate_difference, estimate_share
from structlift.study.survey import Scores, SourceTotals, Survey

Measure = Literal["accuracy", "evidence_recall"]
MEASURES: tuple[Measure, ...] = ("accuracy", "evidence_recall")

_MOST_VALUES_OF_A_TAG = 30


@dataclass(frozen=True)
class Outcome:
    """One condition. Accuracy is over the `scored` rows, and recall over the `with_evidence` ones.

    Each metric's mean is an attribute too, such as `outcome.accuracy`.

    `lift` is from `baseline`, and `gap` from `reference`. `share_recovered` is this lift over the reference's,
    given only where the reference's is significant.
    """

    condition: StoredCondition
    questions: int
    scored: int
    failed: int
    failures: dict[str, int]
    with_evidence: int
    means: dict[str, float | None]
    intervals: dict[Measure, tuple[float, float] | None]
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


@dataclass(frozen=True)
class Contest:
    """The best condition that uses only parsers, against the best that uses other sources."""

    leader: str
    runner_up: str
    difference: Difference


@dataclass(frozen=True)
class Summary:
    """`headline` is the measure that conditions are judged by: accuracy, unless nothing was asked."""

    conditions: dict[str, Outcome]
    headline: Measure
    questions: int
    documents: int
    questions_labelled_by: dict[str, int]
    reference: str | None
    structures: dict[str, SourceTotals]
    structure_scores: dict[str, Scores]
    contest: Contest | None
    failure_details: dict[str, str]
    by_tag: dict[str, dict[str, Slice]]
    by_document: dict[str, Slice]
    recipe: Recipe

    @property
    def main(self) -> dict[str, Outcome]:
        """The study's own conditions, without those of an ablation."""
        return {name: outcome for name, outcome in self.conditions.items() if outcome.facet is None}

    def as_json(self) -> dict[str, Any]:
        found: dict[str, Any] = orjson.loads(orjson.dumps(self))
        for outcome in found["conditions"].values():
            outcome |= outcome.pop("means")
        return found


def summarise(run: StoredRun) -> Summary:
    measured, survey = MetricTable(run), Survey()
    for findings in run.documents():
        survey.add(findings)
    main = [condition for condition in run.conditions if condition.facet is None]
    names = [condition.name for condition in main]
    reference = run.recipe["settings"]["reference"]
    headline: Measure = "accuracy" if run.recipe["models"]["answerer"] else "evidence_recall"
    lifts, gaps = (_differences(run.conditions, measured, to) for to in ("baseline", "reference"))
    tags = dict.fromkeys(tag for tags in measured.tags for tag in tags)
    values_of = {tag: [tags.get(tag, "") for tags in measured.tags] for tag in tags}
    return Summary(
        {c.name: _outcome(c, measured, survey, lifts, gaps) for c in run.conditions},
        headline,
        len(measured.ids),
        len(set(measured.docs)),
        dict(measured.labellers),
        reference,
        survey.structures,
        {name: survey.scores(name) for name in survey.structures if survey.scores(name)},
        _contest(main, measured, headline, _yardsticks(run.recipe, survey)),
        measured.details,
        {tag: _slices(of, measured, names) for tag, of in values_of.items() if len(set(of)) <= _MOST_VALUES_OF_A_TAG},
        _slices(measured.docs, measured, names),
        run.recipe,
    )


_Differences = dict[str, dict[Measure, Difference | None]]


def _differences(conditions: Sequence[StoredCondition], measured: MetricTable, to: str) -> _Differences:
    """Intervals are corrected for the number of differences that are read together: one table's column."""

    def table(condition: StoredCondition) -> object:
        facet = condition.facet
        return facet and (facet.ablation, facet.setting or facet.series)

    together = Counter(table(condition) for condition in conditions if getattr(condition, to))
    return {
        c.name: {
            measure: getattr(c, to)
            and estimate_difference(
                measured.of(c.name, measure),
                measured.of(getattr(c, to), measure),
                measured.documents,
                together[table(c)],
            )
            for measure in MEASURES
        }
        for c in conditions
    }


def _outcome(
    c: StoredCondition, measured: MetricTable, survey: Survey, lifts: _Differences, gaps: _Differences
) -> Outcome:
    def share(measure: Measure) -> float | None:
        own, whole = lifts[c.name][measure], lifts[c.reference][measure] if c.reference else None
        return own.value / whole.value if own and whole and whole.significant and whole.value > 0 else None

    shares = {measure: estimate_share(measured.of(c.name, measure), measured.documents) for measure in MEASURES}
    accuracy, recall = shares["accuracy"], shares["evidence_recall"]
    of_outline, of_links = survey.scores(c.outline or ""), survey.scores(c.links or "")
    scores = {part: score for part, score in of_links.items() if part != "outline"}
    scores |= {part: score for part, score in of_outline.items() if part == "outline"}
    return Outcome(
        condition=c,
        questions=len(measured.ids),
        scored=accuracy.questions if accuracy else 0,
        failed=measured.failures[c.name].total(),
        failures=dict(measured.failures[c.name]),
        with_evidence=recall.questions if recall else 0,
        means={metric: mean(measured.of(c.name, metric)) for metric in measured.measures},
        intervals={measure: estimate.interval if estimate else None for measure, estimate in shares.items()},
        baseline=c.baseline,
        lift=lifts[c.name],
        reference=c.reference,
        gap=gaps[c.name],
        share_recovered={measure: share(measure) for measure in MEASURES},
        structure_scores=survey.scores(c.name) if c.facet and c.facet.ablation == "damage" else scores,
        blame=dict(measured.blame[c.name]),
        facet=c.facet,
    )


def _slices(values: Sequence[str], measured: MetricTable, names: Sequence[str]) -> dict[str, Slice]:
    labels, groups = np.unique(values, return_inverse=True)

    def means(measure: Measure) -> list[dict[str, float | None]]:
        found: list[dict[str, float | None]] = [{} for _ in labels]
        for name in names:
            marked = measured.of(name, measure)
            totals, counts = np.bincount(groups, np.nan_to_num(marked)), np.bincount(groups, ~np.isnan(marked))
            for by_condition, total, count in zip(found, totals.tolist(), counts.tolist(), strict=True):
                by_condition[name] = total / count if count else None
        return found

    slices = map(Slice, np.bincount(groups).tolist(), means("accuracy"), means("evidence_recall"))
    return dict(zip(labels.tolist(), slices, strict=True))


def _yardsticks(recipe: Recipe, survey: Survey) -> set[str]:
    """The structures that are no parser to pick: the reference, corrections, and the work of people or authors."""
    settings = recipe["settings"]
    return {
        name
        for name, source in settings["structures"].items()
        if name == settings["reference"]
        or (name == VERIFIED and source["from"])
        or source["labelled_by"] == "author"
        or (name in survey.structures and survey.structures[name].labelled_by.get("people"))
    }


def _contest(
    main: Sequence[StoredCondition], measured: MetricTable, measure: Measure, barred: set[str]
) -> Contest | None:
    def sources(condition: StoredCondition) -> set[str]:
        return {source for source in (condition.outline, condition.links, condition.text) if source}

    means = {condition.name: mean(measured.of(condition.name, measure)) for condition in main}
    entrants = [c for c in main if sources(c) and not sources(c) & barred and means[c.name] is not None]
    ranked = sorted(entrants, key=lambda condition: -(means[condition.name] or 0))
    rival = next((condition for condition in ranked if not sources(condition) & sources(ranked[0])), None)
    if rival is None:
        return None
    # The two were chosen after seeing the results, so every pair counts as a comparison.
    pairs = len(ranked) * (len(ranked) - 1) // 2
    leading, following = measured.of(ranked[0].name, measure), measured.of(rival.name, measure)
    difference = estimate_difference(leading, following, measured.documents, pairs)
    return Contest(ranked[0].name, rival.name, difference) if difference else None
