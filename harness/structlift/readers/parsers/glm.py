"""GLM-OCR: pages of blocks that hold Markdown."""

from typing import Any

from structlift.model import Document, Kind
from structlift.readers.files import File
from structlift.readers.parsers.common import ParserOutput, guess_page_size, scale_box, split_heading
from structlift.readers.parsers.paddle import FURNITURE, KINDS, PARAGRAPHS
from structlift.readers.shapes import first_block, has_keys


def recognises(file: File) -> bool:
    return has_keys(first_block(_pages(file)), "label", "bbox_2d")


def read(file: File, id: str) -> Document:
    pages = _pages(file)
    is_hosted = isinstance(file.json, dict)  # The hosted API gives pixels.
    size = guess_page_size(block["bbox_2d"] for blocks in pages for block in blocks) if is_hosted else (1000, 1000)
    output = ParserOutput()
    for page, blocks in enumerate(pages, 1):
        for block in blocks:
            if (label := block.get("native_label") or block["label"]) in FURNITURE:
                continue
            kind = output.kind_of(label if label in KINDS else block["label"], KINDS, PARAGRAPHS)
            content = block.get("content") or ""
            if kind is Kind.PARAGRAPH and "#" in content and split_heading(content)[0]:
                kind = Kind.HEADING
            box = scale_box(block["bbox_2d"], block.get("width") or size[0], block.get("height") or size[1])
            output.add_marked_up(kind, content, page, box)
    return output.build(id, "glm-ocr", pages=len(pages))


def _pages(file: File) -> Any:
    return file.json["layout_details"] if has_keys(file.json, "layout_details") else file.json
