"""A structure as the page sends it back."""

from dataclasses import fields, replace
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from structlift import limits
from structlift.authoring.review.pinning import pinned
from structlift.model import (
    ROLES,
    Box,
    Continuation,
    Document,
    Heading,
    Link,
    ObjectKind,
    Overlay,
    Relation,
    Span,
    Structure,
)
from structlift.model.structure import PARTS, Part


def _ordered(span: Span) -> Span:
    if not 0 <= span.start <= span.end:
        raise ValueError("a place is a start and an end, from 0")
    return span


Place = Annotated[Span, AfterValidator(_ordered)] | None
_Page = Annotated[int, Field(ge=1, le=limits.PAGES)] | None


class _Placed(BaseModel):
    """With `fresh`, the item was made on the page, so its page, box and words are taken from the text at `at`."""

    model_config = ConfigDict(allow_inf_nan=False)

    page: _Page = None
    bbox: Box | None = None
    starts: str = ""
    ends: str = ""
    at: Place = None
    fresh: bool = False

    def kept(self, noun: type) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(noun)}


class _Heading(_Placed):
    level: int = Field(ge=1, le=1_000_000)
    title: str
    ignorable: bool = False
    printed: str | None = None

    def over(self, document: Document) -> Heading:
        heading = Heading(**self.kept(Heading))
        return pinned(heading, self.at, document) if self.at else heading


class Quotation(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    text: str = Field(min_length=1)
    at: Place = None


class _Text(BaseModel):
    text: str


class _Link(_Placed):
    object: ObjectKind
    caption: list[_Text] = []
    note: list[_Text] = []
    source: list[_Text] = []

    def over(self, document: Document) -> Link:
        texts: dict[str, Any] = {role: tuple(each.text for each in getattr(self, role)) for role in ROLES}
        if not (self.fresh and self.at):
            return Link(**self.kept(Link) | texts)
        (link,) = document.describe(Overlay(relations=(Relation(self.object, self.at),))).links or ()
        return replace(link, **texts)


class _Continuation(_Placed):
    """`at` is in the part that goes on, and `after` in the one that broke off."""

    object: Literal["paragraph", "table"]
    next_page: _Page = None
    after: _Placed = _Placed()

    def over(self, document: Document) -> Continuation:
        if not (self.fresh and self.at and self.after.at):
            return Continuation(**self.kept(Continuation))
        join = document.block_at(self.after.at.start).span, document.block_at(self.at.start).span
        return document.describe(Overlay(joins=(join,))).continuations[0]


class StructureEdit(BaseModel):
    """`version` is that of the file that was edited. `origins` label the parts that are not `signed`."""

    version: str
    signed: dict[Part, bool]
    origins: dict[Part, Literal["parser", "model"]]
    outline: list[_Heading]
    links: list[_Link]
    continuations: list[_Continuation]

    def over(self, document: Document) -> Structure:
        outline, links, continuations = (tuple(item.over(document) for item in getattr(self, part)) for part in PARTS)
        structure = Structure(outline, links, continuations)
        return structure.labelled(
            {part: "people" if self.signed.get(part) else self.origins.get(part, "parser") for part in PARTS}
        )
