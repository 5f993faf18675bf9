"""A Word document's paragraphs and tables as blocks."""

import re
from collections.abc import Iterator
from itertools import count

from structlift.model import DocumentBuilder, Kind
from structlift.readers.docx.lines import Line
from structlift.readers.docx.numbering import Numbering
from structlift.readers.docx.package import Package, is_on, value
from structlift.readers.list_numbers import spelled
from structlift.readers.tables import Cell, span_of, table_html, table_text
from structlift.readers.trees import Element
from structlift.text.captions import label_of

_BODY_LEVEL = 9
_HEADING_STYLE = re.compile(r"heading ([1-9])")
_NOTE_FORMATS = {"footnote": "decimal", "endnote": "lowerRoman"}


def _within(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost such elements, through content controls and tracked insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in {"del", "moveFrom", "Fallback"}:
            yield from _within(child, *tags)


class Body:
    def __init__(self, package: Package) -> None:
        self.package, self.numbering, self.builder = package, Numbering(package), DocumentBuilder()
        self.note_marks: dict[Element, str] = {}
        self.notes: dict[Element, Element | None] = {}
        for type, format in _NOTE_FORMATS.items():
            texts, numbers = {value(note, "id"): note for note in package.part(f"{type}s")}, count(1)
            for reference in _within(package.body, f"{type}Reference"):
                has_own_mark = value(reference, "customMarkFollows") in {"1", "true"}
                self.note_marks[reference] = "" if has_own_mark else spelled(next(numbers), format)
                self.notes[reference] = texts.get(value(reference, "id"))
        self.order: list[tuple[Kind, int, str]] = []

    def run(self) -> None:
        self.add_blocks(self.package.body)
        if self.package.body.find(".//altChunk") is not None:
            self.builder.notice("an embedded file was not read; open and save the document in Word to merge it")
        self.link_captions()

    def add(self, kind: Kind, text: str, level: int | None = None, markup: str = "") -> None:
        if (
            index := self.builder.add(kind, text, level=level, markup=markup)
        ) is not None and kind is not Kind.FOOTNOTE:
            self.order.append((kind, index, text))

    def add_blocks(self, parent: Element) -> None:
        for element in _within(parent, "p", "tbl"):
            lines: list[Line] = []
            if element.tag == "tbl":
                rows = self.rows(element, lines)
                self.add(Kind.TABLE, table_text(rows), markup=table_html(rows))
            else:
                kind, text, level = self.paragraph(element, lines)
                if text:
                    self.add(kind, text, level, text if kind is Kind.FORMULA else "")
            for line in lines:
                self.add_anchored(line)

    def add_anchored(self, line: Line) -> None:
        for picture in line.pictures:
            boxes = list(_within(picture, "txbxContent"))
            if not boxes or next(picture.iter("pic", "imagedata", "chart"), None) is not None:
                self.add(Kind.FIGURE, value(picture.find(".//docPr"), "descr") or "")
            for box in boxes:
                self.add_blocks(box)
        for reference in line.notes:
            if (note := self.notes[reference]) is not None:
                self.add(Kind.FOOTNOTE, f"{self.note_marks[reference]} {self.flat_text(note, [])}")

    def paragraph(self, paragraph: Element, lines: list[Line]) -> tuple[Kind, str, int | None]:
        """Its kind, text and heading level. Its line is added to `lines`."""
        lines.append(line := Line(paragraph, self.package, self.note_marks))
        style = value(paragraph.find("pPr/pStyle"))
        styles = list(self.package.styles(style))
        names = [(value(item.find("name")) or "").lower() for item in styles]

        def setting(path: str) -> str | None:
            return next(filter(None, (value(item.find(f"pPr/{path}")) for item in (paragraph, *styles))), None)

        is_deleted = paragraph.find("pPr/rPr/del") is not None and not line.text
        if is_deleted or any(is_on(item.find("rPr/vanish")) for item in styles[:1]):
            return Kind.PARAGRAPH, "", None
        depth = setting("numPr/ilvl")
        marker = self.numbering.next(setting("numPr/numId"), None if depth is None else int(depth), style)
        text = f"{marker} {line.text}".lstrip() if line.text else ""
        if level := _level(setting("outlineLvl"), names):
            return Kind.HEADING, " ".join(text.split()), level
        if line.is_formula:
            return Kind.FORMULA, line.formulas[0], None
        return Kind.CAPTION if "caption" in names else Kind.LIST_ITEM if marker else Kind.PARAGRAPH, text, None

    def flat_text(self, parent: Element, lines: list[Line]) -> str:
        """The text of a cell or note, with that of any table within it."""
        return " ".join(filter(None, (self.paragraph(paragraph, lines)[1] for paragraph in _within(parent, "p"))))

    def rows(self, table: Element, lines: list[Line]) -> list[list[Cell]]:
        rows: list[list[Cell]] = []
        above: dict[int, tuple[int, int]] = {}  # The cell that each column of the row before belongs to.
        for row in _within(table, "tr"):
            if row.find("trPr/del") is not None:
                continue
            skipped = value(row.find("trPr/gridBefore")) or "0"
            column = 0 if skipped == "0" else span_of(skipped)
            rows.append([Cell("")] * column)
            owners = {}
            for cell in _within(row, "tc"):
                text, width = self.flat_text(cell, lines), span_of(value(cell.find("tcPr/gridSpan")))
                merge = cell.find("tcPr/vMerge")
                if merge is not None and value(merge) != "restart" and column in above:
                    top, place = owners[column] = above[column]
                    rows[top][place] = rows[top][place]._replace(rowspan=len(rows) - top)
                else:
                    owners[column] = len(rows) - 1, len(rows[-1])
                    rows[-1].append(Cell(text, width))
                column += width
            above = owners
        return rows

    def link_captions(self) -> None:
        """Word does not tie a caption to its object. It is the free neighbour of the kind that its label names."""
        taken: set[int] = set()
        for at, (kind, index, text) in enumerate(self.order):
            if kind is not Kind.CAPTION:
                continue
            label = label_of(text)
            kinds = {Kind(label.object)} if label and label.object else {Kind.TABLE, Kind.FIGURE}
            for side in (at - 1, at + 1):
                if 0 <= side < len(self.order) and self.order[side][0] in kinds and side not in taken:
                    self.builder.link(self.order[side][1], "caption", index)
                    taken.add(side)
                    break


def _level(outline_level: str | None, style_names: list[str]) -> int | None:
    if outline_level is not None and int(outline_level) < _BODY_LEVEL:
        return int(outline_level) + 1
    if style_names[:1] == ["title"]:
        return 1
    named = next(filter(None, map(_HEADING_STYLE.fullmatch, style_names)), None)
    return int(named[1]) if named and outline_level is None else None
