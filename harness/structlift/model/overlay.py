"""A structure laid over one text, as spans of it: what readers and recoverers give and retrieval uses."""

from dataclasses import dataclass

from structlift.model.geometry import Span
from structlift.model.structure import ObjectKind, Role


@dataclass(frozen=True, slots=True)
class Section:
    """A heading in place. `span` is its printed title, and is empty where the text lacks one."""

    level: int
    title: str
    span: Span
    ignorable: bool = False


@dataclass(frozen=True, slots=True)
class Relation:
    """A table or figure in place. `span` is empty for a figure with no text."""

    object: ObjectKind
    span: Span
    caption: tuple[Span, ...] = ()
    note: tuple[Span, ...] = ()
    source: tuple[Span, ...] = ()

    def spans(self, role: Role) -> tuple[Span, ...]:
        return self.caption if role == "caption" else self.note if role == "note" else self.source


@dataclass(frozen=True, slots=True)
class Overlay:
    """Sections and relations are in text order; None has the same meaning as in `Structure`.

    Each join is the two consecutive parts of a split paragraph or table.
    """

    sections: tuple[Section, ...] | None = None
    relations: tuple[Relation, ...] | None = None
    joins: tuple[tuple[Span, Span], ...] = ()

    def with_links_of(self, other: "Overlay") -> "Overlay":
        return Overlay(self.sections, other.relations, other.joins)
