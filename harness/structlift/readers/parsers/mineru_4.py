"""MinerU 4's `middle_json.json` and `structured_content.json`: the same pages, with spans or with Markdown."""

from typing import Any

from structlift.errors import InputError
from structlift.model import Box, Document, Kind
from structlift.readers.files import File
from structlift.readers.markdown import inline_text
from structlift.readers.parsers.common import ParserOutput, any_text, scale_box, span_text
from structlift.readers.parsers.mineru import FURNITURE, KINDS, PARAGRAPHS, VISUALS, member_kind
from structlift.readers.shapes import first_item, has_keys

Block = dict[str, Any]


def recognises(file: File) -> bool:
    return has_keys(file.json, "pages") and (
        file.json.get("schema") == "docvortex.middle" or has_keys(first_item(file.json["pages"]), "page_idx", "blocks")
    )


def read(file: File, id: str) -> Document:
    if not (version := str(file.json.get("schema_version", "2.0"))).startswith("2."):
        raise InputError(file.path, f"MinerU's schema {version} is not known; this version reads 2")
    output = ParserOutput()
    last: dict[str, int | None] = {}
    page = 0
    for content in file.json["pages"]:
        page = content["page_idx"] + 1
        for block in content.get("blocks", ()):
            if (type := block["type"]) not in FURNITURE:
                index = _add(output, block, page)
                if block.get("continues_prev"):
                    output.join(last.get(type), index)
                last[type] = index
    return output.build(id, "mineru-4", pages=page, has_links=True)


def _add(output: ParserOutput, block: Block, page: int) -> int | None:
    if block["type"] in VISUALS:
        return output.add_group(_members(block), page)
    kind, level = output.kind_of(block["type"], KINDS, PARAGRAPHS), block.get("level")
    if kind is Kind.PARAGRAPH and block["type"] not in PARAGRAPHS:
        return output.add_marked_up(kind, any_text(block), page, _box(block))
    if isinstance(block.get("content"), str):
        return output.add_marked_up(kind, block["content"], page, _box(block), level and int(level))
    return output.add(kind, _text(block), page, _box(block), level and int(level))


def _members(block: Block) -> list[tuple[Kind, str, Box | None]]:
    owner, parts = VISUALS[block["type"]], block["content"]
    if isinstance(parts, str):
        captions, notes = (
            [part | {"type": type} for part in block.get(f"{type}s", ())] for type in ("caption", "footnote")
        )
        parts = [block, *captions, *notes] if owner is Kind.FIGURE else [*captions, block, *notes]
    members = []
    for part in parts:
        kind = member_kind(owner, part["type"])
        is_raw = kind in {Kind.TABLE, Kind.CODE} and isinstance(part["content"], str)
        box = _box(part) or (_box(block) if kind is owner else None)
        members.append((kind, part["content"] if is_raw else _text(part), box))
    return members


def _text(block: Block) -> str:
    """Lists and contents pages nest blocks; each leaf is a line."""
    lines, pending = [], [block]
    while pending:
        part = pending.pop()
        content = part.get("content") or ""
        if isinstance(content, str):
            lines.append(inline_text(content))
        elif part["type"] in {"list", "index"}:
            pending += reversed(content)
        else:
            lines.append(span_text(content))
    return "\n".join(lines)


def _box(block: Block) -> Box | None:
    return scale_box(block.get("bbox"), 1, 1)
