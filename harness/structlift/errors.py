"""Errors that the user can act on. The command line prints them without a traceback."""

from collections.abc import Iterable
from os import PathLike


class StructliftError(Exception):
    """Something the user must change; the message says what and how."""


class InputError(StructliftError):
    """A file cannot be used. `place` is the line, row or key where the trouble is."""

    def __init__(self, path: str | PathLike[str], cause: str, place: str = "") -> None:
        super().__init__(path, cause, place)
        self.path, self.cause, self.place = path, cause, place

    def __str__(self) -> str:
        return f"{self.path}, {self.place}: {self.cause}" if self.place else f"{self.path}: {self.cause}"


class LimitError(StructliftError):
    """Input is past one of the limits in `structlift.limits`."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence naming the choice that `word` is probably a misspelling of, or else all the choices."""
    from difflib import get_close_matches

    known = sorted(choices)
    close = get_close_matches(word.lower(), known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(known)}."
