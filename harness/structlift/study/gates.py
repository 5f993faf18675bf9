"""Checks that fail a build: a condition below a threshold, or below an earlier run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from structlift.errors import StructliftError, suggest
from structlift.study.folder import StoredRun
from structlift.study.metric_table import MetricTable, mean
from structlift.study.summary import Summary


@dataclass(frozen=True)
class Threshold:
    """With no `condition`, it applies to all of the study's own."""

    condition: str | None
    least: float

    @classmethod
    def parse(cls, text: str) -> "Threshold":
        condition, _, number = text.rpartition("=")
        try:
            least = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
        except ValueError:
            least = -1
        if not 0 <= least <= 1:
            raise StructliftError(f"--fail-below takes a share such as 0.6, or CONDITION=0.6; not {text!r}.")
        return cls(condition or None, least)


def below_thresholds(summary: Summary, thresholds: Sequence[Threshold]) -> Iterator[str]:
    for threshold in thresholds:
        if threshold.condition and threshold.condition not in summary.conditions:
            hint = suggest(threshold.condition, summary.conditions)
            raise StructliftError(f"--fail-below names {threshold.condition!r}, which is not a condition. {hint}")
        for name in [threshold.condition] if threshold.condition else summary.main:
            value = summary.conditions[name].value(summary.headline)
            if value is None:
                yield f"{name}: {summary.headline} was not measured"
            elif value < threshold.least:
                yield f"{name}: {summary.headline} {value:.3f} is below {threshold.least:g}"


def below_earlier(run: StoredRun, earlier: StoredRun, measure: str, tolerance: float) -> Iterator[str]:
    """Conditions are paired by name and questions by id, so that new questions cause no false alarm."""
    now, then = MetricTable(run), MetricTable(earlier)
    _, here, there = np.intersect1d(now.ids, then.ids, return_indices=True)
    for name in then.names:
        change = mean(now.of(name, measure)[here] - then.of(name, measure)[there]) if name in now.names else None
        if change is None:
            yield f"{name}: no question has its {measure} measured in both runs"
        elif change < -tolerance - 1e-12:
            yield f"{name}: {measure} fell by {-change:.3f} since {earlier.folder}"
