"""The headings, tables, figures and captions that a tagged PDF's structure tree names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from structlift.model import Box, Kind, around
from structlift.readers.pdf import calls
from structlift.readers.pdf.fragments import Fragment
from structlift.readers.pdf.opening import string_from
from structlift.readers.pdf.pages import PICTURES, CellBoxes, TextLayer, object_box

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
    has_header: bool = False
    # Where each cell's ids start among `content_ids`, row by row.
    cell_starts: list[list[int]] = field(default_factory=list)
    cell_boxes: CellBoxes = field(default_factory=list)


class Tags:
    """Gathers `found`, in reading order, from pages as they are loaded."""

    def __init__(self, pdf: Any) -> None:
        self.found: list[Tagged] = []
        self._is_tagged, self._tells = bool(raw.FPDFCatalog_IsTagged(pdf)), False

    def wants(self, number: int) -> bool:
        return self._is_tagged and (self._tells or number <= _PAGES_ON_TRIAL)

    def read(self, page: Any, number: int, text: TextLayer | None = None) -> list[CellBoxes]:
        """Gives the cells of the page's tables. One with no header cell may be there only to lay the page out."""
        if not self.wants(number) or not (tree := raw.FPDF_StructTree_GetForPage(page)):
            return []
        try:
            parts = list(_walk(tree, number))
        finally:
            raw.FPDF_StructTree_Close(tree)
        if parts:
            _fill(parts, page, text or TextLayer(page))
        self.found += (part for part in parts if part.box)
        self._tells |= any(part.kind in (Kind.HEADING, Kind.CAPTION) or part.has_header for part in parts)
        return [part.cell_boxes for part in parts if part.has_header and part.cell_boxes]


def _walk(tree: Any, page: int) -> Iterator[Tagged]:
    """PDFium gives the part of the tree that is on this page, with the role map applied."""
    roots = (raw.FPDF_StructTree_GetChildAtIndex(tree, at) for at in range(raw.FPDF_StructTree_CountChildren(tree)))
    pending: list[tuple[Any, Tagged | None, int]] = [(root, None, 0) for root in roots if root]
    pending.reverse()
    for _ in range(_MOST_ELEMENTS):
        if not pending:
            return
        element, within, sections = pending.pop()
        if isinstance(element, int):
            if within and element >= 0:
                within.content_ids.append(element)
            continue
        name = string_from(raw.FPDF_StructElement_GetType, element)
        heading, kind = _HEADING.fullmatch(name), _KINDS.get(name)
        is_in_text = within is not None and within.kind in (Kind.HEADING, Kind.CAPTION)
        if not is_in_text and (heading or kind is Kind.CAPTION or (kind and not within)):
            level = int(heading[1] or max(sections, 1)) if heading else 0
            actual_text = string_from(raw.FPDF_StructElement_GetActualText, element)
            yield (within := Tagged(kind or Kind.HEADING, page, level, within, actual_text))
        elif within and within.kind is Kind.TABLE and name == "TR":
            within.cell_starts.append([])
        elif within and within.cell_starts and name in ("TH", "TD"):
            within.cell_starts[-1].append(len(within.content_ids))
            within.has_header |= name == "TH"
        for at in reversed(range(0 if name == "TOC" else raw.FPDF_StructElement_CountChildren(element))):
            child = raw.FPDF_StructElement_GetChildAtIndex(element, at)
            child = child or raw.FPDF_StructElement_GetChildMarkedContentID(element, at)
            pending.append((child, within, sections + (name == "Sect")))


def _fill(parts: list[Tagged], page: Any, text: TextLayer) -> None:
    """An element holds no text, only the numbers with which the page marks what belongs to it."""
    if figures := [part for part in parts if part.kind is Kind.FIGURE]:
        # A map has thousands of strokes, which are worth measuring only if a caption may be theirs.
        _place_figures(figures, page, text, with_strokes=any(part.kind is Kind.CAPTION for part in parts))
    if len(figures) == len(parts):
        return
    indices = text.glyphs.indices.tolist()
    objects = list(map(calls.character_object, [text.handle] * len(indices), indices))
    drawn, of_glyph = np.unique(objects, return_inverse=True)
    ids = np.array(list(map(calls.object_content_id, drawn.tolist())), int)[of_glyph]
    for part in parts:
        if part.kind is not Kind.FIGURE:
            part.lines = text.fragments(text.runs(text.glyphs.pick(np.isin(ids, part.content_ids))))
        if part.lines:
            part.box = text.frame.shown(around(line.box for line in part.lines))
            part.cell_boxes = _cell_boxes(part, ids, text) if part.has_header else []


def _place_figures(figures: list[Tagged], page: Any, text: TextLayer, with_strokes: bool) -> None:
    shapes: dict[int, list[Any]] = {}
    for at, kind in enumerate(text.object_kinds):
        if with_strokes or kind in PICTURES:
            shape = raw.FPDFPage_GetObject(page, at)
            shapes.setdefault(raw.FPDFPageObj_GetMarkedContentID(shape), []).append(shape)
    for figure in figures:
        own = [object_box(shape, text.frame) for one in set(figure.content_ids) for shape in shapes.get(one, ())]
        figure.box = text.frame.shown(text.frame.as_read(around(own))) if own else None


def _cell_boxes(table: Tagged, ids: NDArray[np.int_], text: TextLayer) -> CellBoxes:
    order = np.argsort(ids, kind="stable")
    known, starts = np.unique(ids[order], return_index=True)
    boxes = dict(zip(known.tolist(), map(text.frame.as_read, text.glyphs.pick(order).boxes_from(starts)), strict=True))
    ends = iter([*[start for row in table.cell_starts for start in row][1:], len(table.content_ids)])
    rows = [[table.content_ids[start : next(ends)] for start in row] for row in table.cell_starts]
    filled = ([[boxes[one] for one in cell if one in boxes] for cell in row] for row in rows)
    return [[around(cell) for cell in row if cell] for row in filled if any(row)]
