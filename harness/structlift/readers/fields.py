"""Values and field names as people type them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from structlift.errors import InputError
from structlift.model import Heading
from structlift.validation import missing, unknown

_FALSE = frozenset({"", "false", "no", "n", "f", "0", "0.0", "none", "null", "-", "falsch", "faux", "falso"})


def is_absent(text: str) -> bool:
    """What people and spreadsheets put where there is no number."""
    return text.strip().casefold() in {"", "-", "none", "null", "n/a", "na", "nan"}


def is_true(value: object) -> bool:
    return bool(value) and str(value).strip().casefold() not in _FALSE


def refuse_misspelt(
    path: Path, names: Collection[str], known: Iterable[str], *, required: Collection[str], place: str = ""
) -> None:
    """Other fields are allowed, so one is taken for a slip only if it is very like a known field that is absent."""
    others = set(names).difference(known)
    for field in known:
        if field in names:
            continue
        close = get_close_matches(field, others, n=1, cutoff=0.6 if field in required else 0.8)
        if close and (field in required or abs(len(close[0]) - len(field)) < 2):
            raise InputError(path, unknown(close, [field], "field"), place)
        if field in required:
            raise InputError(path, f"{missing([field])} Found: {', '.join(filter(None, names))}.", place)


def counted_from_one(outline: Sequence[Heading]) -> tuple[Heading, ...]:
    """Some tools call the top level 0."""
    if any(heading.level == 0 for heading in outline):
        return tuple(replace(heading, level=heading.level + 1) for heading in outline)
    return tuple(outline)
