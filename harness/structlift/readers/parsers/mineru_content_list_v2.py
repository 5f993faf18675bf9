"""MinerU's `*_content_list_v2.json`: pages of blocks whose text is inline spans."""

from typing import Any

from structlift.model import Box, Document
from structlift.readers.files import File
from structlift.readers.markdown import inline_text
from structlift.readers.parsers.common import ParserOutput, any_text, scale_box, span_text
from structlift.readers.parsers.mineru import FURNITURE, KINDS, PARAGRAPHS, VISUALS, add_visual
from structlift.readers.shapes import first_block, has_keys


def recognises(file: File) -> bool:
    block = first_block(file.json)
    return has_keys(block, "type", "content") and isinstance(block["content"], dict)


def read(file: File, id: str) -> Document:
    output = ParserOutput()
    for page, blocks in enumerate(file.json, 1):
        for block in blocks:
            if block["type"] not in FURNITURE:
                _add(output, block["type"], block["content"], page, scale_box(block.get("bbox")))
    return output.build(id, "mineru-content-list-v2", pages=len(file.json), has_links=True)


def _add(output: ParserOutput, type: str, content: dict[str, Any], page: int, box: Box | None) -> None:
    def text(key: str) -> str:
        value = content.get(key) or ""
        return inline_text(value) if isinstance(value, str) else span_text(value)

    if type in VISUALS:
        body = content.get("html") or text(f"{type}_content") or text("content")
        add_visual(output, VISUALS[type], body, [text(f"{type}_caption")], [text(f"{type}_footnote")], page, box)
    elif "math_content" in content:
        output.add_formula(content["math_content"], page, box)
    elif "list_items" in content:
        items = [span_text(item["item_content"]) for item in content["list_items"]]
        output.add(output.kind_of(type, KINDS, PARAGRAPHS), "\n".join(items), page, box)
    else:
        level = content.get("level")
        kind = output.kind_of(type, KINDS, PARAGRAPHS)
        output.add(kind, text(f"{type}_content") or any_text(content), page, box, level and int(level))
