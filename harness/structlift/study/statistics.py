"""Means and paired differences, with intervals that treat the document as the unit.

Questions on one document succeed and fail together, so they are not independent draws. A share's variance is the
bias-reduced cluster-robust one (CR2). A difference's is the jackknife's over documents, which is not too small when
one document holds most of the questions. Both take Bell and McCaffrey's degrees of freedom.
"""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

Values = NDArray[np.float64]
Labels = NDArray[np.intp]
Mask = NDArray[np.bool_]

_ERROR_RATE = 0.05
_POWER = 0.8


@dataclass(frozen=True)
class Estimate:
    """`interval` is None with one document, which shows nothing of how documents differ."""

    value: float
    interval: tuple[float, float] | None
    questions: int
    documents: int


@dataclass(frozen=True)
class Difference(Estimate):
    """`interval` is for documents like these, and `interval_here` for more questions on exactly these documents.

    A difference is significant if its interval excludes zero however the `unknown` questions, which a side could not
    be asked, would have come out. If it is not, `more_documents` would probably settle it.
    """

    significant: bool
    more_documents: int | None
    interval_here: tuple[float, float] | None
    significant_here: bool
    unknown: int

    def __neg__(self) -> "Difference":
        here, like = ((-ends[1], -ends[0]) if ends else None for ends in (self.interval_here, self.interval))
        return replace(self, value=-self.value, interval=like, interval_here=here)


def estimate_share(values: Values, documents: Labels) -> Estimate | None:
    """The mean of values between 0 and 1. NaN marks a question that was not scored."""
    sample = _Sample.of(values, documents)
    if sample is None:
        return None
    interval = None
    if sample.documents > 1:
        mean, critical = sample.mean, sample.critical(_ERROR_RATE)
        if sample.variance == 0:
            # Every value is the same: Wilson's interval keeps this from looking like certainty.
            margin = critical**2 / (sample.questions + critical**2)
            interval = (mean * (1 - margin), mean + (1 - mean) * margin)
        else:
            # On the log-odds scale the interval stays inside 0 to 1 and leans away from the nearer end.
            reach = math.exp(min(critical * math.sqrt(sample.variance) / (mean * (1 - mean)), 700))
            interval = (mean / (mean + (1 - mean) * reach), mean / (mean + (1 - mean) / reach))
    return Estimate(sample.mean, interval, sample.questions, sample.documents)


def estimate_difference(
    values: Values, others: Values, documents: Labels, comparisons: int = 1, unknown: tuple[Mask, Mask] | None = None
) -> Difference | None:
    """The mean of `values - others` over the questions scored in both. `unknown` marks each side's unasked ones.

    The intervals of `comparisons` such differences hold together at 95% (Bonferroni).
    """
    error_rate = _ERROR_RATE / comparisons
    sample = _Sample.of(values - others, documents, jackknife=True)
    if sample is None:
        return None
    worst = values - others
    if unknown:
        is_ahead = sample.mean > 0
        worst = np.where(unknown[0], not is_ahead, values) - np.where(unknown[1], is_ahead, others)

    def bounded(units: Labels) -> tuple[tuple[float, float] | None, bool]:
        found, doubted = (_Sample.of(each, units, jackknife=True) for each in (values - others, worst))
        if not (found and doubted and found.documents > 1):
            return None, False
        margin = found.margin(error_rate)
        holds = doubted.mean * found.mean > 0 and abs(doubted.mean) > doubted.margin(error_rate)
        return (max(found.mean - margin, -1.0), min(found.mean + margin, 1.0)), holds and abs(found.mean) > margin

    (interval, significant), here = bounded(documents), bounded(np.arange(len(values)))
    unasked = int(np.count_nonzero(~np.isnan(worst))) - sample.questions
    is_open = interval and not (significant or unasked) and abs(sample.mean) > 1e-9
    more = _more_documents(sample, error_rate) if is_open else None
    return Difference(sample.mean, interval, sample.questions, sample.documents, significant, more, *here, unasked)


@dataclass(frozen=True)
class _Sample:
    mean: float
    variance: float
    freedom: float
    questions: int
    documents: int

    @classmethod
    def of(cls, values: Values, documents: Labels, *, jackknife: bool = False) -> "_Sample | None":
        scored = ~np.isnan(values)
        if not scored.any():
            return None
        values, documents = values[scored], np.unique(documents[scored], return_inverse=True)[1]
        count, mean = len(values), float(values.mean())
        shares = np.bincount(documents) / count
        if len(shares) == 1:
            return cls(mean, 0.0, 0.0, count, 1)
        totals = np.bincount(documents, values - mean) / count
        scale = (1 - 1 / len(shares)) / (1 - shares) if jackknife else 1
        variance = float((scale * totals**2 / (1 - shares)).sum())
        if variance < 1e-18:
            # Documents agree exactly, by luck; the spread between questions still stands.
            variance = float(values.var()) / count if np.ptp(values) > 1e-9 else 0.0
        weights = shares**2 / (1 - shares)
        freedom = 1 / float((shares**2).sum() + weights.sum() ** 2 - (weights**2).sum())
        return cls(mean, variance, freedom, count, len(shares))

    @property
    def error(self) -> float:
        """When every question moved alike, this allows for one that might not have."""
        return math.sqrt(self.variance) or 1 / self.questions

    def margin(self, error_rate: float) -> float:
        return self.critical(error_rate) * self.error

    def critical(self, error_rate: float, growth: float = 1.0) -> float:
        return float(stdtrit((self.freedom + 1) * growth - 1, 1 - error_rate / 2))


def _more_documents(sample: _Sample, error_rate: float) -> int:
    """How many more like documents give an 80% chance of a verdict, if the difference is what it seems."""
    for_power, total = NormalDist().inv_cdf(_POWER), sample.documents
    while True:
        total = max(total + 1, round(total * 1.05))
        growth = total / sample.documents
        if abs(sample.mean) > (sample.critical(error_rate, growth) + for_power) * sample.error / math.sqrt(growth):
            return int(float(f"{total - sample.documents:.2g}"))
