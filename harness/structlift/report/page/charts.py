"""The geometry of charts. Places are percentages of the plot, so that a chart fits any width with its text unscaled."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from structlift.report.table import Cell

_MOST_STEPS = 5
# A closer view would make chance look like a trend.
_SMALLEST_RANGE = 0.05

Point = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: Mapping[float, str]
    title: str = ""

    @classmethod
    def in_percent(cls, shares: Iterable[float], title: str = "") -> "Axis":
        """Round ends and steps that take in all the shares."""
        shares = list(shares)
        low, high = min(shares), max(shares)
        if high - low < _SMALLEST_RANGE:
            floor = 0 if low >= 0 else -1
            low = min(max((low + high - _SMALLEST_RANGE) / 2, floor), 1 - _SMALLEST_RANGE)
            high = low + _SMALLEST_RANGE
        for step in (1, 2, 5, 10, 20, 50):
            first, last = math.floor(100 * low / step + 1e-9), math.ceil(100 * high / step - 1e-9)
            if last - first <= _MOST_STEPS:
                break
        ticks = {tick * step / 100: str(tick * step) for tick in range(first, last + 1)}
        return cls(min(ticks), max(ticks), ticks, title)

    @classmethod
    def of_scores(cls, title: str = "") -> "Axis":
        return cls(0, 1, {tick / 4: f"{tick / 4:g}" for tick in range(5)}, title)

    @classmethod
    def of_steps(cls, steps: Sequence[str], title: str) -> "Axis":
        return cls(-0.3, len(steps) - 0.7, dict(enumerate(steps)), title)

    def across(self, value: float) -> str:
        return f"{100 * (value - self.low) / (self.high - self.low):.2f}%"

    def up(self, value: float) -> str:
        return self.across(self.high + self.low - value)


@dataclass(frozen=True)
class Forest:
    """A point and its interval for each name. `origin` is where a line is drawn to compare them with."""

    title: str
    cells: Mapping[str, Cell]
    axis: Axis
    origin: float | None

    @classmethod
    def of(cls, title: str, cells: Mapping[str, Cell], origin: float | None) -> "Forest | None":
        shares = [x for c in cells.values() for x in (c.value, *(c.interval or ())) if isinstance(x, int | float)]
        if not shares:
            return None
        return cls(title, cells, Axis.in_percent(shares if origin is None else [*shares, origin]), origin)


@dataclass(frozen=True)
class Plot:
    """`lines` join their points in order, and `spots` stand alone. `origin` is the height of a line to compare with."""

    x: Axis
    y: Axis
    lines: Mapping[str, Sequence[Point]]
    spots: Mapping[str, Point]
    origin: float | None = None


@dataclass(frozen=True)
class Bars:
    """For each name, the counts that are stacked in its bar."""

    parts: Mapping[str, str]
    counts: Mapping[str, Mapping[str, int]]

    @property
    def axis(self) -> Axis:
        return Axis(0, max(sum(counts.values()) for counts in self.counts.values()) or 1, {})
