"""A run's rows as arrays, with a row per question and a column per condition."""

from array import array
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from structlift.errors import InputError
from structlift.study.folder import StoredRun
from structlift.study.metrics import metrics
from structlift.study.rows import NO_ANSWER, is_incomplete
from structlift.study.statistics import Mask, Values


@dataclass
class Counts:
    """One condition's rows: `failures` could not be asked, and `no_answer` drew none. Both are by cause."""

    failures: Counter[str] = field(default_factory=Counter)
    no_answer: Counter[str] = field(default_factory=Counter)
    decided_by: Counter[str] = field(default_factory=Counter)
    judge_failures: Counter[str] = field(default_factory=Counter)
    blame: Counter[str] = field(default_factory=Counter)
    unplaced: int = 0


class MetricTable:
    """NaN marks what was not measured. `details` holds one message for each kind of failure."""

    def __init__(self, run: StoredRun) -> None:
        self.names = [condition.name for condition in run.conditions]
        self.ids: list[str] = []
        self.docs: list[str] = []
        self.questions: list[tuple[str, tuple[str, ...]]] = []
        self.needs: list[str] = []
        self.tags: list[Mapping[str, str]] = []
        self.labellers = Counter[str]()
        self.counts = {name: Counts() for name in self.names}
        self.details: dict[str, str] = {}
        values, flags, number, width, measures = array("d"), bytearray(), -1, len(self.names), list(metrics())
        for number, row in enumerate(run.rows()):
            name = self.names[number % width]
            if row.get("condition") != name:
                raise InputError(run.folder / "rows.jsonl", f"a row for {name!r} belongs here", f"line {number + 1}")
            if number % width == 0:
                self._add_question(row)
            self._count(row, self.counts[name])
            values.extend([np.nan if (value := row.get(metric)) is None else value for metric in measures])
            flags.extend((is_incomplete(row["status"]), row["evidence_found"] is not None))
        if number < 0 or (number + 1) % width:
            raise InputError(run.folder / "rows.jsonl", "rows are missing at the end")
        table = np.frombuffer(values).reshape(len(self.ids), width, len(measures))
        self.measures: dict[str, Values] = dict(zip(measures, table.transpose(2, 0, 1), strict=True))
        self._incomplete, self._has_evidence = np.frombuffer(flags, bool).reshape(-1, width, 2).transpose(2, 0, 1)
        self.documents = np.unique(self.docs, return_inverse=True)[1]

    def of(self, condition: str, measure: str) -> Values:
        return self.measures[measure][:, self.names.index(condition)]

    def unknown(self, condition: str, measure: str) -> Mask:
        """The questions that would have been measured, had nothing failed."""
        column = self.names.index(condition)
        lacking: Mask = self._incomplete[:, column] & np.isnan(self.of(condition, measure))
        if measure == "accuracy" or not lacking.any():
            return lacking
        applies = self._has_evidence if measure == "evidence_recall" else ~np.isnan(self.measures[measure])
        return lacking & applies.any(axis=1)

    def _add_question(self, row: Mapping[str, Any]) -> None:
        self.ids.append(row["id"])
        self.docs.append(row["doc"])
        self.questions.append((row["question"], tuple(row["answers"])))
        self.needs.append(row["need"])
        self.tags.append(row["tags"])
        self.labellers[row["labelled_by"] or "unstated"] += 1

    def _count(self, row: Mapping[str, Any], counts: Counts) -> None:
        if (status := row["status"]) in NO_ANSWER or is_incomplete(status):
            (counts.no_answer if status in NO_ANSWER else counts.failures)[status] += 1
            self.details.setdefault(status, row["detail"])
        if failure := row["judge_failure"]:
            counts.judge_failures[failure] += 1
            self.details.setdefault(f"judge_{failure}", row["detail"])
        if row["decided_by"]:
            counts.decided_by[row["decided_by"]] += 1
        if row["blame"]:
            counts.blame[row["blame"]] += 1
        counts.unplaced += row["unplaced"]


def mean(values: Values) -> float | None:
    scored = values[~np.isnan(values)]
    return float(scored.mean()) if len(scored) else None
