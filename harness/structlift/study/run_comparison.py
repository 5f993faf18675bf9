"""Two stored runs side by side, with their questions paired by what they ask."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from structlift.errors import StructliftError
from structlift.study.folder import StoredRun
from structlift.study.metric_table import MetricTable, mean
from structlift.study.recipe import differences
from structlift.study.statistics import Difference, Labels, Values, estimate_difference
from structlift.study.summary import MEASURES, Measure, headline_of


@dataclass(frozen=True)
class ChangedQuestion:
    id: str
    doc: str
    question: str
    before: float
    after: float


@dataclass(frozen=True)
class ConditionChange:
    """Over the questions measured in both runs. `changed` has the largest fall first."""

    before: float | None
    after: float | None
    difference: Difference | None
    changed: list[ChangedQuestion]


@dataclass(frozen=True)
class RunComparison:
    """`unpaired` counts, and `unpaired_conditions` names, what only the first run has and what only the second has."""

    before: str
    after: str
    measure: Measure
    questions: int
    unpaired: tuple[int, int]
    unpaired_conditions: tuple[list[str], list[str]]
    conditions: dict[str, ConditionChange]
    settings: list[str]


def compare_runs(before: StoredRun, after: StoredRun, measure: Measure | None = None) -> RunComparison:
    then, now = MetricTable(before), MetricTable(after)
    measure = measure or max(headline_of(before, then), headline_of(after, now), key=MEASURES.index)
    there, here = _paired(then, now)
    sides: dict[str, tuple[Values, Values]] = {
        name: (then.of(name, measure)[there], now.of(name, measure)[here]) for name in then.names if name in now.names
    }
    moved = {changes.tobytes() for old, new in sides.values() if (changes := np.nan_to_num(new - old)).any()}

    def change(name: str, old: Values, new: Values) -> ConditionChange:
        unknown = now.unknown(name, measure)[here], then.unknown(name, measure)[there]
        steps, both = np.nan_to_num(new - old), ~np.isnan(new - old)
        order = [place for place in np.argsort(steps, kind="stable").tolist() if abs(steps[place]) > 1e-9]
        changed = [
            ChangedQuestion(now.ids[at], now.docs[at], now.questions[at][0], float(old[place]), float(new[place]))
            for place, at in zip(order, here[order].tolist(), strict=True)
        ]
        difference = estimate_difference(new, old, now.documents[here], max(len(moved), 1), unknown)
        return ConditionChange(mean(old[both]), mean(new[both]), difference, changed)

    return RunComparison(
        str(before.folder),
        str(after.folder),
        measure,
        len(here),
        (len(then.ids) - len(there), len(now.ids) - len(here)),
        ([name for name in then.names if name not in sides], [name for name in now.names if name not in sides]),
        {name: change(name, *values) for name, values in sides.items()},
        list(differences(before.recipe, after.recipe)),
    )


def require_pairs(comparison: RunComparison) -> RunComparison:
    if not comparison.questions:
        raise StructliftError(f"{comparison.before} and {comparison.after} have no question in common.")
    return comparison


def _paired(then: MetricTable, now: MetricTable) -> tuple[Labels, Labels]:
    """Never by id, which may be only a row's number. Answers tell apart questions that are worded alike."""

    def wordings(table: MetricTable) -> list[tuple[str, str]]:
        return [(doc, " ".join(text.split())) for doc, (text, _) in zip(table.docs, table.questions, strict=True)]

    repeated = {wording for table in (then, now) for wording, count in Counter(wordings(table)).items() if count > 1}

    def keys(table: MetricTable) -> Iterator[object]:
        seen = Counter[object]()
        for wording, (_, answers) in zip(wordings(table), table.questions, strict=True):
            seen[key := (wording, answers if wording in repeated else ())] += 1
            yield key, seen[key]

    places = {key: place for place, key in enumerate(keys(then))}
    pairs = np.array([(places[key], place) for place, key in enumerate(keys(now)) if key in places], np.intp)
    there, here = pairs.reshape(-1, 2).T
    return there, here
