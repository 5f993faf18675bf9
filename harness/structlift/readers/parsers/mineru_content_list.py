"""MinerU's `*_content_list.json`: a flat list of blocks."""

import re
from collections.abc import Iterable
from typing import Any

from structlift.model import Box, Document, Kind
from structlift.readers.files import File
from structlift.readers.latex import latex_to_text
from structlift.readers.markdown import inline_text
from structlift.readers.parsers.common import ParserOutput, any_text, scale_box
from structlift.readers.parsers.mineru import FURNITURE, KINDS, PARAGRAPHS, VISUALS, add_visual
from structlift.readers.shapes import first_item, has_keys

_ESCAPED_MARK = re.compile(r"\\([*`~])")


def recognises(file: File) -> bool:
    return has_keys(first_item(file.json), "type", "page_idx")


def read(file: File, id: str) -> Document:
    output = ParserOutput()
    last_table = None
    for item in file.json:
        type = item["type"]
        if type in FURNITURE:
            continue
        page, box = item["page_idx"] + 1, scale_box(item.get("bbox"))
        if type == "text" and (level := item.get("text_level")):
            output.add(Kind.HEADING, _text(item["text"]), page, box, int(level))
        elif type == "text":
            output.add(Kind.PARAGRAPH, _text(item["text"]), page, box)
        elif type in VISUALS:
            index = _add_visual(output, item, page, box)
            if type == "table":
                if item.get("img_path") == "" and not item.get("table_body"):  # What a merge leaves of a later part.
                    output.join(last_table, index)
                last_table = index
        elif type == "equation":
            output.add_formula(item.get("text", ""), page, box)
        else:
            text = "\n".join(item.get("list_items") or [item.get("text") or any_text(item)])
            output.add(output.kind_of(type, KINDS, PARAGRAPHS), _text(text), page, box)
    pages = max(item["page_idx"] for item in file.json) + 1
    return output.build(id, "mineru-content-list", pages=pages, has_links=True)


def _text(text: str) -> str:
    """MinerU escapes the marks that are text, and writes tags only for raised and lowered text."""
    if "<" in text and "</su" in text:
        return inline_text(text)
    return latex_to_text(_ESCAPED_MARK.sub(r"\1", text) if "\\" in text else text)


def _texts(texts: str | Iterable[str]) -> Iterable[str]:
    return map(_text, [texts] if isinstance(texts, str) else texts)


def _add_visual(output: ParserOutput, item: dict[str, Any], page: int, box: Box | None) -> int | None:
    type = item["type"]
    prefix = "img" if "img_caption" in item else type
    body = item.get(f"{type}_body") or item.get("content") or ""
    captions, notes = item.get(f"{prefix}_caption") or (), item.get(f"{prefix}_footnote") or ()
    kind = VISUALS[type]
    body = inline_text(body) if kind is Kind.FIGURE else body
    return add_visual(output, kind, body, _texts(captions), _texts(notes), page, box)
