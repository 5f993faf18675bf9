"""Marker's JSON: a tree of pages, groups and blocks, each holding HTML."""

import re
from html import unescape
from typing import Any

from structlift.model import Box, Document, Kind
from structlift.readers.files import File
from structlift.readers.parsers.common import ParserOutput, scale_box
from structlift.readers.shapes import has_keys
from structlift.readers.trees import html_text

_KINDS = {
    **dict.fromkeys(("Table", "TableOfContents", "Form"), Kind.TABLE),
    **dict.fromkeys(("Figure", "Picture", "Diagram", "ChemicalBlock"), Kind.FIGURE),
    "SectionHeader": Kind.HEADING,
    "ListItem": Kind.LIST_ITEM,
    "Caption": Kind.CAPTION,
    "Footnote": Kind.FOOTNOTE,
    "Equation": Kind.FORMULA,
    "Code": Kind.CODE,
}
_PARAGRAPHS = {"Text", "TextInlineMath", "Handwriting", "ComplexRegion", "Reference", "Bibliography", "ListGroup"}
_GROUPS = {"TableGroup", "FigureGroup", "PictureGroup"}
_LEVEL = re.compile(r"<h([1-9])")
_MATH_TAG = re.compile(r"</?(?:math|p)\b[^<>]*>")

Block = dict[str, Any]


def recognises(file: File) -> bool:
    return has_keys(file.json, "block_type", "children") and file.json["block_type"] == "Document"


def read(file: File, id: str) -> Document:
    output = ParserOutput()
    page, unfinished = 0, None
    for content in file.json["children"]:
        page, size = int(content["id"].split("/")[2]) + 1, content["bbox"][2:]
        pending = (content["children"] or [])[::-1]
        while pending:
            block = pending.pop()
            type, html = block["block_type"], block["html"] or ""
            if type in _GROUPS:
                output.add_group([_member(output, child, size) for child in block["children"]], page)
            elif type not in {"PageHeader", "PageFooter"}:
                kind = output.kind_of(type, _KINDS, _PARAGRAPHS)
                if type != "ListGroup" or not block.get("children"):
                    index = _add(output, kind, html, page, scale_box(block["bbox"], *size))
                    if kind is Kind.PARAGRAPH and index is not None:
                        output.join(unfinished, index)
                        unfinished = index if "has-continuation" in html[:100] else None
                if kind is not Kind.TABLE and "<content-ref" in html:
                    pending += (block.get("children") or [])[::-1]
    return output.build(id, "marker", pages=page, has_links=True)


def _member(output: ParserOutput, block: Block, size: list[float]) -> tuple[Kind, str, Box | None]:
    kind = Kind.NOTE if block["block_type"] == "Footnote" else output.kind_of(block["block_type"], _KINDS, _PARAGRAPHS)
    html = block["html"] or ""
    return kind, html if kind is Kind.TABLE else html_text(html), scale_box(block["bbox"], *size)


def _add(output: ParserOutput, kind: Kind, html: str, page: int, box: Box | None) -> int | None:
    if kind is Kind.TABLE or (kind is Kind.PARAGRAPH and "<table" in html):
        return output.add_table(html, page, box)
    if kind is Kind.FORMULA:
        return output.add_formula(unescape(_MATH_TAG.sub(" ", html)), page, box)
    level = _LEVEL.search(html) if kind is Kind.HEADING else None
    return output.add(kind, html_text(html), page, box, int(level[1]) if level else None)
