"""Checks that fail a build: a condition below a threshold, or below an earlier run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from structlift.errors import StructliftError, suggest
from structlift.study.run_comparison import RunComparison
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


def incomplete(summary: Summary) -> Iterator[str]:
    for name, outcome in summary.incomplete.items():
        yield f"{name}: the run is incomplete, as {outcome.failed:,} of {outcome.questions:,} rows could not be asked"


def below_earlier(comparison: RunComparison, tolerance: float) -> Iterator[str]:
    """Only the questions that both runs have count, so that new ones cause no false alarm."""
    measure = comparison.measure
    yield from (
        f"{name}: it is in {comparison.before}, but not in this run" for name in comparison.unpaired_conditions[0]
    )
    for name, change in comparison.conditions.items():
        if (difference := change.difference) is None:
            yield f"{name}: no question has its {measure} measured in both runs"
        elif difference.value < -tolerance - 1e-12:
            yield f"{name}: {measure} fell by {-difference.value:.3f} since {comparison.before}"
        elif difference.unknown:
            yield f"{name}: {difference.unknown:,} questions could not be asked in one of the two runs"
