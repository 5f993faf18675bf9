"""A run's rows as arrays, with a row per question and a column per condition."""

from array import array
from collections import Counter
from collections.abc import Mapping

import numpy as np

from structlift.errors import InputError
from structlift.study.folder import StoredRun
from structlift.study.metrics import metrics
from structlift.study.rows import ANSWERED, UNASKED
from structlift.study.statistics import Values


class MetricTable:
    """NaN marks what was not measured. `details` holds one message for each kind of failure."""

    def __init__(self, run: StoredRun) -> None:
        self.names = [condition.name for condition in run.conditions]
        self.ids: list[str] = []
        self.docs: list[str] = []
        self.tags: list[Mapping[str, str]] = []
        self.labellers = Counter[str]()
        self.failures = {name: Counter[str]() for name in self.names}
        self.blame = {name: Counter[str]() for name in self.names}
        self.details: dict[str, str] = {}
        values, number, width = array("d"), -1, len(self.names)
        for number, row in enumerate(run.rows()):
            name = self.names[number % width]
            if row.get("condition") != name:
                raise InputError(run.folder / "rows.jsonl", f"a row for {name!r} belongs here", f"line {number + 1}")
            if number % width == 0:
                self.ids.append(row["id"])
                self.docs.append(row["doc"])
                self.tags.append(row["tags"])
                self.labellers[row["labelled_by"] or "unstated"] += 1
            if row["status"] not in (ANSWERED, UNASKED):
                self.failures[name][row["status"]] += 1
                self.details.setdefault(row["status"], row["detail"])
            if row["blame"]:
                self.blame[name][row["blame"]] += 1
            values.extend([np.nan if (value := row.get(metric)) is None else value for metric in metrics()])
        if number < 0 or (number + 1) % width:
            raise InputError(run.folder / "rows.jsonl", "rows are missing at the end")
        table = np.frombuffer(values).reshape(len(self.ids), width, len(metrics()))
        self.measures: dict[str, Values] = dict(zip(metrics(), table.transpose(2, 0, 1), strict=True))
        self.documents = np.unique(self.docs, return_inverse=True)[1]

    def of(self, condition: str, measure: str) -> Values:
        return self.measures[measure][:, self.names.index(condition)]


def mean(values: Values) -> float | None:
    scored = values[~np.isnan(values)]
    return float(scored.mean()) if len(scored) else None
