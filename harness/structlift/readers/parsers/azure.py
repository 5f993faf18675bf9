"""Azure Document Intelligence's `analyzeResult`, from the REST API or as an SDK dumps it."""

import re
from bisect import bisect_left, bisect_right
from typing import Any

from structlift.errors import InputError
from structlift.model import Box, Document, Kind
from structlift.readers.files import File
from structlift.readers.latex import math_to_text
from structlift.readers.markdown import plain_text
from structlift.readers.parsers.common import ParserOutput, scale_box
from structlift.readers.parsers.grids import PlacedCell, add_cells
from structlift.readers.shapes import either_case, first_item, has_keys
from structlift.readers.trees import TICKED, UNTICKED
from structlift.text.apparatus import note_role

_KINDS = {
    "title": Kind.HEADING,
    "sectionHeading": Kind.HEADING,
    "footnote": Kind.FOOTNOTE,
    "formulaBlock": Kind.FORMULA,
}
_FURNITURE = {"pageHeader", "pageFooter", "pageNumber"}
_MARKS = re.compile(r':(?:un)?selected:|<!-- FigureContent="|" -->')
_PLACEHOLDER = re.compile(":(?:formula|barcode):")

Item = dict[str, Any]


def recognises(file: File) -> bool:
    result = _result(file)
    return has_keys(result, "readResults") or any(
        has_keys(result, key, "pages") for key in ("apiVersion", "api_version")
    )


def read(file: File, id: str) -> Document:
    result = _result(file)
    if result.get("paragraphs") is None and result.get("content") != "":
        raise InputError(file.path, "this Azure result has no paragraphs; analyse with the layout model, version 3 on")
    reader = _Reader(result)
    reader.run()
    return reader.output.build(id, "azure-di", pages=max(reader.sizes, default=0), has_links="sections" in result)


def _result(file: File) -> Any:
    value = first_item(file.json) or file.json
    return either_case(value, "analyzeResult") or value if isinstance(value, dict) else None


def _offset(item: Item) -> int:
    return int(item["spans"][0]["offset"]) if item.get("spans") else 0


def _heading_levels(sections: list[Item]) -> dict[str, int]:
    """How many headed sections lie around each section's first paragraph, by its reference."""
    levels: dict[str, int] = {}
    depths: dict[str, int] = {}
    for number, section in enumerate(sections):
        elements = section.get("elements") or []
        depth = depths.get(f"/sections/{number}", 0)
        if elements and elements[0].startswith("/paragraphs/"):
            depth = levels[elements[0]] = depth + 1
        depths.update({element: depth for element in elements if element.startswith("/sections/")})
    return levels


class _Reader:
    def __init__(self, result: Item) -> None:
        self.result, self.output = result, ParserOutput()
        self.sizes = {
            int(either_case(page, "pageNumber")): (page.get("width"), page.get("height")) for page in result["pages"]
        }
        self.is_markdown = either_case(result, "contentFormat") == "markdown"
        self.inserts = sorted(
            (insert["span"]["offset"], insert["value"], key == "formulas")
            for page in result["pages"]
            for key in ("formulas", "barcodes")
            for insert in page.get(key) or ()
        )

    def run(self) -> None:
        """Paragraphs repeat the text of tables, figures and captions; they are told apart by their offsets."""
        visuals = [*(self.result.get("tables") or ()), *(self.result.get("figures") or ())]
        claimed = _Claims([part for visual in visuals for part in self.texts_of(visual)])
        within = _Claims(visuals)
        levels = _heading_levels(self.result.get("sections") or [])
        words: dict[int, list[str]] = {}
        items: list[tuple[int, Item, int | None, int | None]] = [
            (_offset(visual), visual, number, None) for number, visual in enumerate(visuals)
        ]
        for number, paragraph in enumerate(self.result.get("paragraphs") or ()):
            offset = _offset(paragraph)
            if paragraph.get("role") in _FURNITURE or claimed.owner(offset) is not None:
                continue
            if (owner := within.owner(offset)) is None:
                items.append((offset, paragraph, None, levels.get(f"/paragraphs/{number}")))
            elif "cells" not in visuals[owner]:
                words.setdefault(owner, []).append(self.text(paragraph))
        for _, item, visual, level in sorted(items, key=lambda item: item[0]):
            if visual is not None:
                self.add_visual(item, " ".join(words.get(visual, ())))
            elif (kind := self.output.kind_of(item.get("role") or "", _KINDS, {""})) is Kind.FORMULA:
                self.output.add_formula(self.filled_in(item, as_latex=True), *self.place(item))
            else:
                self.output.add(kind, self.text(item), *self.place(item), level if kind is Kind.HEADING else None)

    @staticmethod
    def texts_of(visual: Item) -> list[Item]:
        return list(filter(None, [visual.get("caption"), *(visual.get("footnotes") or ())]))

    def add_visual(self, visual: Item, words: str) -> None:
        caption, notes = visual.get("caption"), visual.get("footnotes") or ()
        page, box = self.place(visual)
        is_above = caption and _offset(caption) <= _offset(visual)
        above = (
            self.output.add(Kind.CAPTION, self.text(caption), *self.place(caption)) if caption and is_above else None
        )
        if "cells" in visual:
            cells = list(map(self.cell, visual["cells"]))
            owner = add_cells(self.output, cells, page, box)
        else:
            owner = self.output.add(Kind.FIGURE, words, page, box)
        self.output.link(owner, "caption", above)
        if caption and not is_above:
            self.output.link(owner, "caption", self.output.add(Kind.CAPTION, self.text(caption), *self.place(caption)))
        for note in notes:
            text = self.text(note)
            self.output.link(owner, note_role(text), self.output.add(Kind.NOTE, text, *self.place(note)))

    def cell(self, cell: Item) -> PlacedCell:
        row, column, colspan, rowspan = (
            either_case(cell, key) for key in ("rowIndex", "columnIndex", "columnSpan", "rowSpan")
        )
        return row, column, self.text(cell), colspan or 1, rowspan or 1

    def text(self, item: Item) -> str:
        text = _MARKS.sub(
            lambda mark: {":selected:": TICKED, ":unselected:": UNTICKED}.get(mark[0], ""), self.filled_in(item)
        )
        return plain_text(text) if self.is_markdown else text

    def filled_in(self, item: Item, *, as_latex: bool = False) -> str:
        """The content holds only a placeholder for each formula and barcode, which the page lists by offset."""
        values = (
            math_to_text(value) if is_formula and not as_latex else value
            for span in item.get("spans") or ()
            for _, value, is_formula in self.inserts[
                bisect_left(self.inserts, (span["offset"],)) : bisect_left(
                    self.inserts, (span["offset"] + span["length"],)
                )
            ]
        )
        return _PLACEHOLDER.sub(lambda placeholder: next(values, placeholder[0]), item["content"])

    def place(self, item: Item) -> tuple[int | None, Box | None]:
        """The first page, and the box around all the item's regions there."""
        if not (regions := either_case(item, "boundingRegions")):
            return None, None
        page = either_case(regions[0], "pageNumber")
        corners = [
            point
            for region in regions
            if either_case(region, "pageNumber") == page
            for point in region.get("polygon") or ()
        ]
        if corners and isinstance(corners[0], dict):
            corners = [point[axis] for point in corners for axis in "xy"]
        width, height = self.sizes.get(page, (0, 0))
        return page, scale_box(corners, width or 0, height or 0)


class _Claims:
    """Which of some items has an offset within its spans."""

    def __init__(self, items: list[Item]) -> None:
        self.spans = sorted(
            (span["offset"], span["offset"] + span["length"], number)
            for number, item in enumerate(items)
            for span in item.get("spans") or ()
        )
        self.starts = [start for start, _, _ in self.spans]

    def owner(self, offset: int) -> int | None:
        index = bisect_right(self.starts, offset) - 1
        return self.spans[index][2] if index >= 0 and offset < self.spans[index][1] else None
