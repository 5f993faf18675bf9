"""Unstructured's list of elements."""

import re
from collections import Counter
from typing import Any

from structlift.model import Box, Document, Kind
from structlift.readers.files import File
from structlift.readers.parsers.common import ParserOutput, scale_box
from structlift.readers.shapes import first_item, has_keys
from structlift.readers.trees import TICKED, UNTICKED

KINDS = {
    **dict.fromkeys(("Title", "Headline", "Subheadline", "Section-header"), Kind.HEADING),
    **dict.fromkeys(("ListItem", "List-item", "BulletedText"), Kind.LIST_ITEM),
    "Table": Kind.TABLE,
    "TableChunk": Kind.TABLE,
    **dict.fromkeys(("Image", "Picture", "Figure"), Kind.FIGURE),
    **dict.fromkeys(("FigureCaption", "TableCaption", "Caption"), Kind.CAPTION),
    "Footnote": Kind.FOOTNOTE,
    "Formula": Kind.FORMULA,
    "CodeSnippet": Kind.CODE,
}
PARAGRAPHS = frozenset(
    """NarrativeText UncategorizedText Text Paragraph Abstract Address EmailAddress CompositeElement
    CheckBox Form""".split()
)
FURNITURE = frozenset({"Header", "Footer", "Page-header", "Page-footer", "PageNumber", "PageBreak"})
_FOOTNOTE = re.compile(r"(?:\d{1,3}|[*†‡]+)\s*(\D.{15,})", re.DOTALL)


def recognises(file: File) -> bool:
    return has_keys(first := first_item(file.json), "type", "element_id") and ("text" in first or "checked" in first)


def read(file: File, id: str) -> Document:
    output = ParserOutput()
    footnotes = _footnotes(file.json)
    pages = 0
    for element in file.json:
        type, text, metadata = element["type"], element.get("text") or "", element.get("metadata") or {}
        page = metadata.get("page_number")
        pages = max(pages, page or 0)
        if type in FURNITURE and not (type == "Footer" and text in footnotes):
            continue
        kind = Kind.FOOTNOTE if type == "Footer" else output.kind_of(type, KINDS, PARAGRAPHS)
        if type == "CheckBox":
            text = f"{TICKED if element.get('checked') else UNTICKED} {text}"
        box = _box(metadata.get("coordinates"))
        if kind is Kind.TABLE and metadata.get("text_as_html"):
            output.add_table(metadata["text_as_html"], page, box)
        elif kind is Kind.FORMULA:
            output.add_formula(text, page, box)
        else:
            depth = metadata.get("category_depth") if kind is Kind.HEADING else None
            output.add(kind, text, page, box, None if depth is None else int(depth) + 1)
    return output.build(id, "unstructured", pages=pages)


def _footnotes(elements: list[dict[str, Any]]) -> set[str]:
    """Footnotes are filed as footers. One opens with its mark, and does not come back on other pages."""
    footers = (element["text"] or "" for element in elements if element["type"] == "Footer")
    marked = list(filter(None, map(_FOOTNOTE.match, footers)))
    times = Counter(footer[1] for footer in marked)
    return {footer.string for footer in marked if times[footer[1]] == 1}


def _box(coordinates: dict[str, Any] | None) -> Box | None:
    if not coordinates or not coordinates.get("points"):
        return None
    across, down = zip(*coordinates["points"], strict=True)
    top, bottom, height = min(down), max(down), coordinates["layout_height"]
    if coordinates["system"] != "PixelSpace":  # The other systems count up from the bottom.
        top, bottom = height - bottom, height - top
    return scale_box((min(across), top, max(across), bottom), coordinates["layout_width"], height)
