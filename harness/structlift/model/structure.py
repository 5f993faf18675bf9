"""A structure apart from any text: what structure files store and what the scores compare."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from structlift.model.geometry import Box, Span

LabelledBy = Literal["people", "author", "model", "parser"]
ObjectKind = Literal["table", "figure"]
Role = Literal["caption", "note", "source"]
ROLES: tuple[Role, ...] = ("caption", "note", "source")
Part = Literal["outline", "links", "continuations"]
PARTS: tuple[Part, ...] = ("outline", "links", "continuations")

# Room for the white space that a quotation leaves out.
_SPACING = 200


@dataclass(frozen=True, slots=True)
class Heading:
    """`starts`, the first words after the heading, places one whose title is repeated or lost.

    `at` is where a person saw it in the text that they reviewed. `printed` is what stands there, if not the title.
    """

    level: int
    title: str
    page: int | None = None
    ignorable: bool = False
    bbox: Box | None = None
    starts: str = ""
    printed: str | None = None
    at: Span | None = None

    def as_printed(self) -> "Heading":
        """The heading to search a text for."""
        return self if self.printed is None else replace(self, title=self.printed)

    def seen_in(self, text: str) -> Span | None:
        """`at`, if it holds for this text: the same words follow it."""
        if self.at is None or self.at.end > len(text):
            return None
        following = "".join(text[self.at.end : self.at.end + len(self.starts) + _SPACING].split())
        starts = "".join(self.starts.split())
        return self.at if following.startswith(starts) and (starts or not following) else None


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
    """A part is None when the source cannot express it, and empty when the source found none.

    `labelled_by` speaks for the outline and the links together. `part_labels` is empty unless the parts differ.
    """

    outline: tuple[Heading, ...] | None = None
    links: tuple[Link, ...] | None = None
    continuations: tuple[Continuation, ...] = ()
    labelled_by: LabelledBy = "parser"
    part_labels: Mapping[Part, LabelledBy] = field(default_factory=dict, compare=False)

    def labeller(self, part: Part) -> LabelledBy:
        return self.part_labels.get(part, self.labelled_by)

    def is_verified(self, part: Part) -> bool:
        return self.labeller(part) == "people"

    def labelled(self, labels: Mapping[Part, LabelledBy]) -> "Structure":
        """With a label for each part. The whole is people's only if they signed both the outline and the links."""
        outline, links = labels["outline"], labels["links"]
        whole = links if outline == "people" and self.links is not None else outline
        return replace(self, labelled_by=whole, part_labels=labels if len({*labels.values()}) > 1 else {})

    def vouched(self) -> "Structure":
        """What a run may use under `labelled_by`: people's structure goes without continuations they did not sign."""
        is_unsigned = self.labelled_by == "people" and not self.is_verified("continuations")
        return replace(self, continuations=()) if is_unsigned else self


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
