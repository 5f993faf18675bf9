"""A table of results, apart from how it is shown: in the terminal, the page or an export."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from structlift.study.statistics import Difference


@dataclass(frozen=True, slots=True)
class Cell:
    """`text` and `bounds` are for people, and `value` and `interval` for programs. `significant` is a difference's.

    `tone` says how to colour it: `gain` or `loss` for a significant difference, or a shade such as `up-2` or `down-1`.
    `caveat` says how few questions it rests on, when some could not be asked.
    """

    text: str = ""
    value: float | str | None = None
    bounds: str = ""
    interval: tuple[float, float] | None = None
    significant: bool | None = None
    tone: str = ""
    caveat: str = ""


@dataclass(frozen=True)
class Column:
    """`key` names the column for programs. Neighbours of one `group` stay together when a table must be split."""

    title: str
    cells: Sequence[Cell]
    key: str = ""
    group: str = ""

    @property
    def is_text(self) -> bool:
        return any(isinstance(cell.value, str) for cell in self.cells)


@dataclass(frozen=True)
class Table:
    """The first column names the rows."""

    title: str
    columns: Sequence[Column]
    note: str = ""

    @classmethod
    def of(cls, title: str, names: Column, columns: Iterable[Column], note: str = "") -> "Table":
        """Columns in which nothing was measured are left out."""
        return cls(title, [names, *(c for c in columns if any(cell.value is not None for cell in c.cells))], note)

    @property
    def rows(self) -> Iterator[tuple[Cell, ...]]:
        return zip(*(column.cells for column in self.columns), strict=True)

    def __bool__(self) -> bool:
        return len(self.columns) > 1


def words(title: str, texts: Iterable[str], key: str = "") -> Column:
    return Column(title, [Cell(text, text or None) for text in texts], key)


def count(value: float | None) -> Cell:
    return Cell() if value is None else Cell(f"{value:,.0f}", value)


def score(value: float | None) -> Cell:
    return Cell() if value is None else Cell(f"{value:.3f}", value)


def percent(value: float | None, interval: tuple[float, float] | None = None) -> Cell:
    if value is None:
        return Cell()
    bounds = f"[{100 * interval[0]:.1f}, {100 * interval[1]:.1f}]" if interval else ""
    return Cell(f"{100 * value:z.1f}", value, bounds, interval)


def change(difference: "Difference | None") -> Cell:
    if difference is None:
        return Cell()
    interval = difference.interval
    bounds = f"[{points(interval[0])}, {points(interval[1])}]" if interval else ""
    tone = ("gain" if difference.value > 0 else "loss") if difference.significant else ""
    caveat = resting_on(difference.questions, difference.unknown)
    return Cell(points(difference.value), difference.value, bounds, interval, difference.significant, tone, caveat)


def change_here(difference: "Difference | None") -> Cell:
    """The interval with the questions as the sample. It stands beside the difference, so does not repeat it."""
    if difference is None or difference.interval_here is None:
        return Cell()
    here = change(replace(difference, interval=difference.interval_here, significant=difference.significant_here))
    return replace(here, text=here.bounds, bounds="", caveat="")


def resting_on(asked: int, unasked: int) -> str:
    return f"only {asked:,} of {asked + unasked:,} asked" if unasked else ""


def points(difference: float) -> str:
    return f"{100 * difference:+.1f}" if abs(difference) > 1e-9 else "0.0"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
