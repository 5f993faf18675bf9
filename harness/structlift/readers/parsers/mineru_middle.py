"""MinerU's `*_middle.json` up to version 3: pages of blocks, lines and spans."""

from typing import Any

from structlift.model import Box, Document, Kind
from structlift.readers.files import File
from structlift.readers.latex import math_to_text
from structlift.readers.parsers.common import ParserOutput, any_text, scale_box
from structlift.readers.parsers.mineru import FURNITURE, KINDS, PARAGRAPHS, VISUALS, member_kind
from structlift.readers.shapes import has_keys
from structlift.text.scripts import is_unspaced

Block = dict[str, Any]


def recognises(file: File) -> bool:
    return has_keys(file.json, "pdf_info")


def read(file: File, id: str) -> Document:
    pages = file.json["pdf_info"]
    _return_moved_lines(pages)
    output = ParserOutput()
    last_table = last_broken = None
    for content in pages:
        page, size = content["page_idx"] + 1, content["page_size"]
        footnotes = [block for block in content.get("discarded_blocks", ()) if block["type"] == "page_footnote"]
        for block in (*content["para_blocks"], *footnotes):
            if block["type"] in VISUALS:
                index = _add_visual(output, block, page, size)
                if block["type"] == "table":
                    if any(part.get("lines_deleted") for part in block["blocks"]):
                        output.join(last_table, index)
                    last_table = index
            elif block["type"] not in FURNITURE:
                index = _add_text(output, block, page, scale_box(block["bbox"], *size))
                if "continues" in block:
                    output.join(last_broken, index)
                if "breaks_off" in block:
                    last_broken = index
    count = max((content["page_idx"] + 1 for content in pages), default=0)
    return output.build(id, "mineru-middle", pages=count, has_links=True)


def _return_moved_lines(pages: list[Block]) -> None:
    """MinerU moves the rest of a split paragraph to its first page. Put it back, so that each text has its own page."""
    broken: Block | None = None
    for page in pages:
        earlier, broken = broken, None
        for block in page["para_blocks"]:
            lines = block.get("lines")
            if earlier and block.get("lines_deleted"):
                block["lines"] = list(filter(_was_moved, earlier["lines"]))
                earlier["lines"] = [line for line in earlier["lines"] if not _was_moved(line)]
                earlier["breaks_off"] = block["continues"] = True
                earlier = None
            elif lines and _was_moved(lines[-1]):
                broken = block


def _was_moved(line: Block) -> bool:
    return bool(line["spans"] and line["spans"][0].get("cross_page"))


def _add_text(output: ParserOutput, block: Block, page: int, box: Box | None) -> int | None:
    kind = output.kind_of(block["type"], KINDS, PARAGRAPHS)
    if kind is Kind.FORMULA:
        return output.add_formula(_raw(block, "content"), page, box)
    text = "\n".join(map(_text, block["blocks"])) if "blocks" in block else _text(block)
    level = block.get("level") if kind is Kind.HEADING else None
    return output.add(kind, text or any_text(block), page, box, level and int(level))


def _add_visual(output: ParserOutput, block: Block, page: int, size: list[float]) -> int | None:
    members = []
    for part in block["blocks"]:
        kind = member_kind(VISUALS[block["type"]], part["type"])
        if kind is Kind.TABLE:
            text = _raw(part, "html") or _raw(part, "latex")
        else:
            text = _raw(part, "content") if kind is Kind.CODE else _text(part)
        members.append((kind, text, scale_box(part["bbox"], *size)))
    return output.add_group(members, page)


def _raw(block: Block, key: str) -> str:
    return "\n".join([span[key] for line in block.get("lines", ()) for span in line["spans"] if span.get(key)])


def _text(block: Block) -> str:
    """Spans run on with a space, except in scripts that have none and where a hyphen broke a word at a line's end."""
    parts: list[str] = []
    for line in block.get("lines", ()):
        opens_line = True
        for span in line["spans"]:
            text = span.get("content") or ""
            text = (math_to_text(text) if span["type"] == "inline_equation" else text).strip()
            if not text:
                continue
            if parts:
                last = parts[-1]
                if opens_line and "is_list_start_line" in line:
                    parts.append("\n")
                elif opens_line and last[-1] == "-" and last[-2:-1].isalpha() and text[0].islower():
                    parts[-1] = last[:-1]
                elif not (is_unspaced(last[-1]) or is_unspaced(text[0]) or text[0] in ",.;:)"):
                    parts.append(" ")
            parts.append(text)
            opens_line = False
    return "".join(parts)
