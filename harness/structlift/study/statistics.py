"""Means and paired differences, with intervals that treat the document as the unit.

Questions on one document succeed and fail together, so they are not independent draws. The variance is the
bias-reduced cluster-robust one (Bell and McCaffrey's CR2), with their degrees of freedom, which fall when a few
documents hold most of the questions.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

Values = NDArray[np.float64]
Labels = NDArray[np.intp]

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
    """`significant` says that the interval excludes zero. If not, `more_documents` would probably settle it."""

    significant: bool
    more_documents: int | None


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


def estimate_difference(values: Values, others: Values, documents: Labels, comparisons: int = 1) -> Difference | None:
    """The mean of `values - others` over the questions scored in both.

    The intervals of `comparisons` such differences hold together at 95% (Bonferroni).
    """
    sample = _Sample.of(values - others, documents)
    if sample is None:
        return None
    if sample.documents < 2:
        return Difference(sample.mean, None, sample.questions, 1, False, None)
    error_rate = _ERROR_RATE / comparisons
    # When every question moved alike, allow for one that might not have.
    error = math.sqrt(sample.variance) or 1 / sample.questions
    margin = sample.critical(error_rate) * error
    significant = abs(sample.mean) > margin
    interval = (max(sample.mean - margin, -1.0), min(sample.mean + margin, 1.0))
    more = None if significant or abs(sample.mean) < 1e-9 else _more_documents(sample, error, error_rate)
    return Difference(sample.mean, interval, sample.questions, sample.documents, significant, more)


@dataclass(frozen=True)
class _Sample:
    mean: float
    variance: float
    freedom: float
    questions: int
    documents: int

    @classmethod
    def of(cls, values: Values, documents: Labels) -> "_Sample | None":
        scored = ~np.isnan(values)
        if not scored.any():
            return None
        values, documents = values[scored], np.unique(documents[scored], return_inverse=True)[1]
        count, mean = len(values), float(values.mean())
        shares = np.bincount(documents) / count
        if len(shares) == 1:
            return cls(mean, 0.0, 0.0, count, 1)
        totals = np.bincount(documents, values - mean) / count
        variance = float((totals**2 / (1 - shares)).sum())
        if variance < 1e-18:
            # Documents agree exactly, by luck; the spread between questions still stands.
            variance = float(values.var()) / count if np.ptp(values) > 1e-9 else 0.0
        weights = shares**2 / (1 - shares)
        freedom = 1 / float((shares**2).sum() + weights.sum() ** 2 - (weights**2).sum())
        return cls(mean, variance, freedom, count, len(shares))

    def critical(self, error_rate: float, growth: float = 1.0) -> float:
        return float(stdtrit((self.freedom + 1) * growth - 1, 1 - error_rate / 2))


def _more_documents(sample: _Sample, error: float, error_rate: float) -> int:
    """How many more like documents give an 80% chance of a verdict, if the difference is what it seems."""
    for_power, total = NormalDist().inv_cdf(_POWER), sample.documents
    while True:
        total = max(total + 1, round(total * 1.05))
        growth = total / sample.documents
        if abs(sample.mean) > (sample.critical(error_rate, growth) + for_power) * error / math.sqrt(growth):
            return int(float(f"{total - sample.documents:.2g}"))
