"""A structure apart from any text: what structure files store and what the scores compare."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from structlift.model.geometry import Box

LabelledBy = Literal["people", "author", "model", "parser"]
ObjectKind = Literal["table", "figure"]
Role = Literal["caption", "note", "source"]
ROLES: tuple[Role, ...] = ("caption", "note", "source")


@dataclass(frozen=True, slots=True)
class Heading:
    """`starts`, the first words after the heading, places one whose title is repeated or lost."""

    level: int
    title: str
    page: int | None = None
    ignorable: bool = False
    bbox: Box | None = None
    starts: str = ""


@dataclass(frozen=True, slots=True)
class Link:
    """A table or figure, known by its page, box and first and last words, with the texts that belong to it."""

    object: ObjectKind
    page: int | None = None
    starts: str = ""
    caption: tuple[str, ...] = ()
    note: tuple[str, ...] = ()
    source: tuple[str, ...] = ()
    bbox: Box | None = None
    ends: str = ""

    def texts(self, role: Role) -> tuple[str, ...]:
        return self.caption if role == "caption" else self.note if role == "note" else self.source


@dataclass(frozen=True, slots=True)
class Continuation:
    """A paragraph or table that breaks off with `ends` on `page` and goes on with `starts` on `next_page`."""

    object: Literal["paragraph", "table"]
    ends: str
    starts: str
    page: int | None = None
    next_page: int | None = None


@dataclass(frozen=True, slots=True)
class Structure:
    """A part is None when the source cannot express it, and empty when the source found none."""

    outline: tuple[Heading, ...] | None = None
    links: tuple[Link, ...] | None = None
    continuations: tuple[Continuation, ...] = ()
    labelled_by: LabelledBy = "parser"


def parents(levels: Iterable[int]) -> list[int]:
    """For each heading, the index of the nearest earlier one of a smaller level, or -1."""
    found: list[int] = []
    open_headings: list[tuple[int, int]] = []
    for index, level in enumerate(levels):
        while open_headings and open_headings[-1][0] >= level:
            open_headings.pop()
        found.append(open_headings[-1][1] if open_headings else -1)
        open_headings.append((level, index))
    return found
