"""One text, with typed blocks as spans of it."""

from bisect import bisect_right
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from structlift.model.geometry import Box, Span
from structlift.model.overlay import Overlay, Relation
from structlift.model.structure import Continuation, Heading, LabelledBy, Link, Structure

_QUOTED_CHARACTERS = 100


class Kind(StrEnum):
    PARAGRAPH = "paragraph"
    HEADING = "heading"
    LIST_ITEM = "list_item"
    TABLE = "table"
    FIGURE = "figure"
    FORMULA = "formula"
    CODE = "code"
    CAPTION = "caption"
    NOTE = "note"  # of a table or figure
    FOOTNOTE = "footnote"  # of a page


class Style(NamedTuple):
    """How most of a block is set; `size` is in points."""

    size: float | None = None
    bold: bool = False
    italic: bool = False
    font: str = ""


class Block(NamedTuple):
    """`level` is a heading's level if the source gives one; `markup` is a table's HTML or a formula's LaTeX."""

    kind: Kind
    start: int
    end: int
    page: int | None = None
    bbox: Box | None = None
    level: int | None = None
    markup: str = ""
    style: Style | None = None

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@dataclass(frozen=True)
class Document:
    """Blocks are in reading order with a blank line between them. Pages count from 1; 0 pages means unknown.

    `overlay` is the structure that the file itself came with. Where the file keeps that apart from its text, as a PDF
    does its bookmarks, it is `unplaced` instead, and must be anchored like any other. `notices` are sentences on what
    the reader had to guess or leave out.
    """

    id: str
    text: str = field(repr=False)
    blocks: tuple[Block, ...] = field(repr=False)
    format: str
    pages: int = 0
    overlay: Overlay = field(default=Overlay(), repr=False)
    labelled_by: LabelledBy = "parser"
    unplaced: Structure | None = field(default=None, repr=False)
    notices: tuple[str, ...] = field(default=(), repr=False)

    def text_of(self, part: Block | Span) -> str:
        return self.text[part.start : part.end]

    def block_at(self, offset: int) -> Block:
        """The block that holds `offset`, or else the last one before it."""
        return self.blocks[max(bisect_right(self._block_starts, offset) - 1, 0)]

    @cached_property
    def page_spans(self) -> dict[int, Span]:
        spans: dict[int, Span] = {}
        for block in self.blocks:
            if block.page is not None:
                spans[block.page] = Span(spans[block.page].start if block.page in spans else block.start, block.end)
        return spans

    @cached_property
    def structure(self) -> Structure:
        """The file's own structure, in the form that can be laid over another text."""
        return self.unplaced or self.describe(self.overlay, self.labelled_by)

    def describe(self, overlay: Overlay, labelled_by: LabelledBy = "parser") -> Structure:
        """Turn spans of this text into titles, pages, boxes and quotations."""
        outline = links = None
        if overlay.sections is not None:
            outline = tuple(
                Heading(
                    section.level,
                    section.title,
                    self._page(section.span),
                    section.ignorable,
                    self._box(section.span),
                    self._first_words(Span(section.span.end, len(self.text))),
                )
                for section in overlay.sections
            )
        if overlay.relations is not None:
            links = tuple(map(self._link, overlay.relations))
        continuations = tuple(
            Continuation(
                "table" if self.block_at(first.start).kind is Kind.TABLE else "paragraph",
                self._last_words(first),
                self._first_words(second),
                self._page(first),
                self._page(second),
            )
            for first, second in overlay.joins
        )
        return Structure(outline, links, continuations, labelled_by)

    @cached_property
    def _block_starts(self) -> list[int]:
        return [block.start for block in self.blocks]

    def _link(self, relation: Relation) -> Link:
        span = relation.span
        return Link(
            relation.object,
            self._page(span),
            self._first_words(span),
            tuple(map(self.text_of, relation.caption)),
            tuple(map(self.text_of, relation.note)),
            tuple(map(self.text_of, relation.source)),
            self._box(span),
            self._last_words(span) if span.end - span.start > _QUOTED_CHARACTERS else "",
        )

    def _page(self, span: Span) -> int | None:
        return self.block_at(span.start).page if self.blocks else None

    def _box(self, span: Span) -> Box | None:
        """The box around the blocks of the span's first page, if the span takes them whole."""
        index = bisect_right(self._block_starts, span.start) - 1
        if index < 0 or self.blocks[index].start != span.start:
            return None
        page, boxes = self.blocks[index].page, []
        while index < len(self.blocks) and (block := self.blocks[index]).end <= span.end and block.page == page:
            if block.bbox:
                boxes.append(block.bbox)
            index += 1
        if not boxes:
            return None
        left, top, right, bottom = zip(*boxes, strict=True)
        return min(left), min(top), max(right), max(bottom)

    def _first_words(self, span: Span) -> str:
        return " ".join(self.text[span.start : min(span.start + _QUOTED_CHARACTERS, span.end)].split())

    def _last_words(self, span: Span) -> str:
        return " ".join(self.text[max(span.end - _QUOTED_CHARACTERS, span.start) : span.end].split())
