"""The headings, tables, figures and captions that a tagged PDF's structure tree names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pypdfium2 import raw

from structlift.model import Box, Kind
from structlift.readers.pdf import calls
from structlift.readers.pdf.fragments import Fragment
from structlift.readers.pdf.frame import around
from structlift.readers.pdf.opening import string_from
from structlift.readers.pdf.pages import TextLayer, object_box

_HEADING = re.compile(r"H([1-9]\d?)?")
_KINDS = {"Table": Kind.TABLE, "Figure": Kind.FIGURE, "Caption": Kind.CAPTION}
# A tree is slow to load, and that of a printed web page is often nothing but `Div` and `P`.
_PAGES_ON_TRIAL = 30
_MOST_ELEMENTS = 50_000


@dataclass(eq=False, slots=True)
class Tagged:
    """An element's part on one page. `owner` is the table or figure that it lies within."""

    kind: Kind
    page: int
    level: int = 0
    owner: "Tagged | None" = None
    actual_text: str = ""
    content_ids: list[int] = field(default_factory=list)
    lines: list[Fragment] = field(default_factory=list)
    box: Box | None = None


class Tags:
    """Gathers `found`, in reading order, from pages as they are loaded."""

    def __init__(self, pdf: Any) -> None:
        self.found: list[Tagged] = []
        self._is_tagged, self._tells = bool(raw.FPDFCatalog_IsTagged(pdf)), False

    def wants(self, number: int) -> bool:
        return self._is_tagged and (self._tells or number <= _PAGES_ON_TRIAL)

    def read(self, page: Any, number: int, text: TextLayer | None = None) -> None:
        if not self.wants(number) or not (tree := raw.FPDF_StructTree_GetForPage(page)):
            return
        try:
            parts = list(_walk(tree, number))
        finally:
            raw.FPDF_StructTree_Close(tree)
        if parts:
            _fill(parts, page, text or TextLayer(page))
        self.found += (part for part in parts if part.box)
        self._tells |= any(part.kind in (Kind.HEADING, Kind.CAPTION) for part in parts)


def _walk(tree: Any, page: int) -> Iterator[Tagged]:
    """PDFium gives the part of the tree that is on this page, with the role map applied."""
    roots = (raw.FPDF_StructTree_GetChildAtIndex(tree, at) for at in range(raw.FPDF_StructTree_CountChildren(tree)))
    pending: list[tuple[Any, Tagged | None, int]] = [(root, None, 0) for root in roots if root][::-1]
    for _ in range(_MOST_ELEMENTS):
        if not pending:
            return
        element, within, sections = pending.pop()
        name = string_from(raw.FPDF_StructElement_GetType, element)
        if name == "TOC":
            continue
        heading, kind = _HEADING.fullmatch(name), _KINDS.get(name)
        is_in_text = within is not None and within.kind in (Kind.HEADING, Kind.CAPTION)
        if not is_in_text and (heading or kind is Kind.CAPTION or (kind and not within)):
            level = int(heading[1] or max(sections, 1)) if heading else 0
            actual_text = string_from(raw.FPDF_StructElement_GetActualText, element)
            yield (within := Tagged(kind or Kind.HEADING, page, level, within, actual_text))
        for at in reversed(range(raw.FPDF_StructElement_CountChildren(element))):
            if child := raw.FPDF_StructElement_GetChildAtIndex(element, at):
                pending.append((child, within, sections + (name == "Sect")))
            elif within and (content_id := raw.FPDF_StructElement_GetChildMarkedContentID(element, at)) >= 0:
                within.content_ids.append(content_id)


def _fill(parts: list[Tagged], page: Any, text: TextLayer) -> None:
    """An element holds no text, only the numbers with which the page marks what belongs to it."""
    indices = text.glyphs.indices.tolist()
    drawn, of_glyph = np.unique(
        list(map(calls.character_object, [text.handle] * len(indices), indices)), return_inverse=True
    )
    ids = np.array(list(map(calls.object_content_id, drawn.tolist())), int)[of_glyph]
    pictures: dict[int, list[Any]] = {}
    if any(part.kind is Kind.FIGURE for part in parts):
        for at in range(raw.FPDFPage_CountObjects(page)):
            picture = raw.FPDFPage_GetObject(page, at)
            pictures.setdefault(raw.FPDFPageObj_GetMarkedContentID(picture), []).append(picture)
    for part in parts:
        if part.kind is Kind.FIGURE:
            shapes = (shape for content_id in set(part.content_ids) for shape in pictures.get(content_id, ()))
            boxes = [text.frame.as_read(object_box(shape, text.frame)) for shape in shapes]
        else:
            part.lines = text.fragments(text.runs(text.glyphs.pick(np.isin(ids, part.content_ids))))
            boxes = [line.box for line in part.lines]
        part.box = text.frame.shown(around(boxes)) if boxes else None
