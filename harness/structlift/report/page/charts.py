"""The geometry of charts. Places are percentages of the plot, so that a chart fits any width with its text unscaled."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from structlift.report.table import Cell

_MOST_STEPS = 5
# A closer view would make chance look like a trend.
_SMALLEST_RANGE = 0.05
# In pixels: a plot at its narrowest, as page.css draws it, and a letter of a label.
_WIDTH, _HEIGHT = 250, 170
_LETTER, _LINE = 7.5, 13
_KEPT_AT_EACH_END = 12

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

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def across(self, value: float) -> str:
        return f"{100 * self.share(value):.2f}%"

    def up(self, value: float) -> str:
        return self.across(self.high + self.low - value)


@dataclass(frozen=True)
class Name:
    """What stands around a row's name: its place in a ranking, what it means, and where it leads."""

    rank: str = ""
    meaning: str = ""
    link: str = ""


@dataclass(frozen=True)
class Forest:
    """A point and its interval for each name. `origin` is where a line is drawn to compare them with."""

    title: str
    cells: Mapping[str, Cell]
    axis: Axis
    origin: float | None
    names: Mapping[str, Name] = field(default_factory=dict)

    @classmethod
    def of_changes(cls, title: str, cells: Mapping[str, Cell], names: Mapping[str, Name]) -> "Forest | None":
        shares = reach(cells.values())
        return cls(title, cells, Axis.in_percent([*shares, 0]), 0, names) if shares else None


def reach(cells: Iterable[Cell]) -> list[float]:
    """The values and the ends of the intervals."""
    return [x for cell in cells for x in (cell.value, *(cell.interval or ())) if isinstance(x, int | float)]


@dataclass(frozen=True)
class Label:
    """`shift` is in pixels down from the point, and `anchor` is SVG's `text-anchor`."""

    text: str
    point: Point
    shift: int
    anchor: str


@dataclass(frozen=True)
class Plot:
    """`line` joins its points in order, and `spots` stand alone. `origin` is the height of a line to compare with."""

    title: str
    meaning: str
    x: Axis
    y: Axis
    line: Mapping[str, Point]
    spots: Mapping[str, Point]
    origin: float | None

    @property
    def labels(self) -> Iterator[Label]:
        """Each point's name, as near to it as it can be without covering another."""
        points = {**self.line, **self.spots}
        taken = [(x - 3, x + 3, y) for x, y in map(self._pixels, points.values())]
        for name, point in points.items():
            text = min(name, f"{name[:_KEPT_AT_EACH_END]}…{name[-_KEPT_AT_EACH_END:]}", key=len)
            (x, y), width = self._pixels(point), _LETTER * len(text)
            anchor = "start" if x < width / 2 else "end" if x > _WIDTH - width / 2 else "middle"
            left = x - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
            in_the_way = [other for start, end, other in taken if start < left + width and left < end]
            shifts = [shift for shift in sorted(range(-_HEIGHT, _HEIGHT), key=abs) if -_LINE <= y + shift < _HEIGHT]
            shift = next((s for s in shifts if all(abs(y + s - other) >= _LINE for other in in_the_way)), -_LINE)
            taken.append((left, left + width, y + shift))
            yield Label(text, point, shift, anchor)

    def _pixels(self, point: Point) -> Point:
        return _WIDTH * self.x.share(point[0]), _HEIGHT * (1 - self.y.share(point[1]))


@dataclass(frozen=True)
class Bars:
    """For each name, the counts that are stacked in its bar."""

    parts: Mapping[str, str]
    counts: Mapping[str, Mapping[str, int]]

    @property
    def axis(self) -> Axis:
        return Axis(0, max(sum(counts.values()) for counts in self.counts.values()) or 1, {})
