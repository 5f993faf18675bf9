"""Differences in words."""

from collections.abc import Iterable

from structlift.report.table import counted, points
from structlift.study.statistics import Difference

_MOST_DOCUMENTS_WORTH_ADDING = 10_000


def compared(name: str, difference: Difference, other: str) -> str:
    size = points(difference.value)
    side = "above" if difference.value > 0 else "below"
    place = "level with" if size == "0.0" else f"{size[1:]} points {side}"
    return f"{name} is {place} {other}{_interval(difference)}"


def amount(difference: Difference) -> str:
    return f"{points(difference.value)} points{_interval(difference)}"


def _interval(difference: Difference) -> str:
    return " (interval {} to {})".format(*map(points, difference.interval)) if difference.interval else ""


def undecided(difference: Difference) -> str:
    if difference.unknown:
        return f"cannot be told while {counted(difference.unknown, 'question')} went unasked"
    return "is too close to call" if difference.interval else "cannot be told from one document"


def settling(difference: Difference, what: str = "it") -> str:
    if difference.significant_here and difference.interval_here:
        low, high = map(points, difference.interval_here)
        return f" On exactly these documents {what} is significant (interval {low} to {high})."
    more = difference.more_documents
    if more is None:
        return ""
    if more > _MOST_DOCUMENTS_WORTH_ADDING:
        return f" Settling {what} would take over {_MOST_DOCUMENTS_WORTH_ADDING:,} more documents."
    return f" About {counted(more, 'more document')} like these would settle {what}."


def joined(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
