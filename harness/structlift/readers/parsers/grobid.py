"""GROBID's TEI: flat sections whose depth shows only in their numbers, then the figures, tables and footnotes."""

import re

from structlift.model import Box, Document, Kind
from structlift.readers.files import File
from structlift.readers.parsers.common import ParserOutput, scale_box
from structlift.readers.tables import Cell, span_of, table_html, table_text
from structlift.readers.trees import Element, mark_up_inline
from structlift.readers.xml import parse_xml
from structlift.text.apparatus import note_role

_KINDS = {"head": Kind.HEADING, "formula": Kind.FORMULA, "note": Kind.FOOTNOTE, "item": Kind.LIST_ITEM}
_PARAGRAPHS = {"p", "label", "ref", "quote", "ab"}
_CONTAINERS = {"abstract", "front", "body", "back", "div", "list", "listBibl"}
_SCRIPTS = {"superscript": "sup", "subscript": "sub"}


def recognises(file: File) -> bool:
    return re.search(r"<(?:\w+:)?TEI[\s>]", file.head) is not None


def read(file: File, id: str) -> Document:
    root = parse_xml(file.bytes, file.path)
    for styled in list(root.iter("hi")):
        styled.tag = next((_SCRIPTS[style] for style in styled.get("rend", "").split() if style in _SCRIPTS), "hi")
    mark_up_inline(root)
    for part in root.xpath("//s | //formula/label | //figDesc//p"):
        part.text = f" {part.text or ''}"
    reader = _Reader(root)
    reader.add_header(root)
    for part in root.xpath("teiHeader/profileDesc/abstract | text/*"):
        reader.add(part)
    return reader.output.build(id, "grobid-tei", pages=max(reader.sizes, default=0), has_links=True)


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _fields(element: Element) -> str:
    """The text of a reference or an author, which comes in fields with nothing between them."""
    if raw := _text(element.find("note[@type='raw_reference']")):
        return raw
    words = []
    for field in element.iter():
        pages = "-".join(filter(None, (field.get("from"), field.get("to"))))
        words += [
            (field.text or "").strip() or field.get("when") or pages,
            "" if field is element else field.tail or "",
        ]
    return " ".join(" ".join(words).split())


def _caption(figure: Element) -> str:
    """The head often repeats the label, and the description the head."""
    head, label, description = (_text(figure.find(tag)) for tag in ("head", "label", "figDesc"))
    if label.replace(" ", "") in head.replace(" ", "") or description.startswith(label):
        label = ""
    return " ".join(filter(None, ("" if description.startswith(head) else head, label, description)))


class _Reader:
    def __init__(self, root: Element) -> None:
        self.output = ParserOutput()
        self.sizes = {
            int(page.get("n")): (float(page.get("lrx")), float(page.get("lry"))) for page in root.iter("surface")
        }
        self.page = 1 if self.sizes else None

    def add_header(self, root: Element) -> None:
        if title := _text(root.find("teiHeader/fileDesc/titleStmt/title")):
            self.output.add(Kind.HEADING, title, self.page)
        authors = root.iterfind("teiHeader/fileDesc/sourceDesc//author")
        self.output.add(Kind.PARAGRAPH, "\n".join(map(_fields, authors)), self.page)
        for keywords in root.iterfind("teiHeader//keywords"):
            self.output.add(Kind.PARAGRAPH, "; ".join(map(_text, keywords)) or _text(keywords), self.page)

    def add(self, element: Element) -> None:
        if element.tag in _CONTAINERS:
            self.output.add(Kind.PARAGRAPH, element.text or "", self.page)
            for child in element:
                self.add(child)
                self.output.add(Kind.PARAGRAPH, child.tail or "", self.page)
        elif element.tag == "figure":
            self.add_figure(element)
        elif element.tag == "biblStruct":
            self.output.add(Kind.LIST_ITEM, _fields(element), *self.place(element))
        elif text := _text(element):
            kind = self.output.kind_of(element.tag, _KINDS, _PARAGRAPHS)
            number = element.get("n", "")
            level = len(number.strip(". ").split(".")) if number and kind is Kind.HEADING else None
            markup = text if kind is Kind.FORMULA else ""
            self.output.add(kind, f"{number} {text}", *self.place(element), level, markup)

    def add_figure(self, figure: Element) -> None:
        page, box = self.place(figure)
        if figure.get("type") == "table":
            caption = self.output.add(Kind.CAPTION, _caption(figure), page)
            rows = [
                [Cell(_text(cell), span_of(cell.get("cols")), span_of(cell.get("rows"))) for cell in row]
                for row in figure.iter("row")
            ]
            text = table_text(rows) or _text(figure.find("table"))  # Early versions give the words without rows.
            owner = self.output.add(Kind.TABLE, text, page, box, markup=table_html(rows) if rows else "")
        else:
            owner = self.output.add(Kind.FIGURE, "", page, box)
            caption = self.output.add(Kind.CAPTION, _caption(figure), page)
        self.output.link(owner, "caption", caption)
        for note in map(_text, figure.iterfind("note")):
            self.output.link(owner, note_role(note), self.output.add(Kind.NOTE, note, page))

    def place(self, element: Element) -> tuple[int | None, Box | None]:
        """What has no coordinates lies where the first thing within it does, or else the last one before it."""
        placed = element.xpath("descendant-or-self::*[@coords != '']")
        if not placed:
            if self.page is not None:
                self.output.notice("text without coordinates was put on the page of the text before it")
            return self.page, None
        first = [list(map(float, part.split(","))) for part in placed[0].get("coords").split(";") if part]
        page = int(first[0][0])
        if self.page is not None:
            self.page = int(placed[-1].get("coords").rstrip(";").rpartition(";")[2].partition(",")[0])
        corners = [edge for on, x, y, width, height in first if on == page for edge in (x, y, x + width, y + height)]
        return page, scale_box(corners, *self.sizes.get(page, (0, 0))) if placed[0] is element else None
