"""PaddleOCR-VL and PP-StructureV3: `*_res.json`, one file a page."""

import re
from collections import defaultdict
from typing import Any

from structlift.model import Document, Kind
from structlift.readers.files import File, reading
from structlift.readers.parsers.common import ParserOutput, guess_page_size, scale_box, split_heading
from structlift.readers.shapes import first_item, has_keys
from structlift.text.folding import fold

KINDS = {
    **dict.fromkeys(
        ("doc_title", "paragraph_title", "abstract_title", "reference_title", "content_title"), Kind.HEADING
    ),
    **dict.fromkeys(("image", "chart"), Kind.FIGURE),
    **dict.fromkeys(("figure_title", "table_title", "chart_title", "figure_table_chart_title"), Kind.CAPTION),
    **dict.fromkeys(("formula", "display_formula"), Kind.FORMULA),
    "table": Kind.TABLE,
    "algorithm": Kind.CODE,
    "vision_footnote": Kind.NOTE,
    "footnote": Kind.FOOTNOTE,
}
PARAGRAPHS = frozenset(
    """text ocr vertical_text abstract content reference reference_content inline_formula formula_number seal
    spotting""".split()
)
FURNITURE = frozenset({"header", "footer", "number", "aside_text", "header_image", "footer_image"})
_HEADING_LINE = re.compile(r"^(#+) (.*)", re.MULTILINE)


def recognises(file: File) -> bool:
    return has_keys(first_item(_results(file)), "parsing_res_list")


def read(file: File, id: str) -> Document:
    return read_pages([file], id)


def read_pages(files: list[File], id: str) -> Document:
    pages = []
    for file in files:
        with reading(file.path):
            for position, result in enumerate(_results(file) if file.bytes.strip() else ()):
                index = result.get("page_index")
                pages.append((position if index is None else int(index), result, file))
    output = ParserOutput()
    tables: dict[int, int | None] = {}
    count = 0
    levels = _markdown_levels(list(dict.fromkeys(file for _, _, file in sorted(pages, key=lambda page: page[0]))), id)
    for index, result, file in sorted(pages, key=lambda page: page[0]):
        with reading(file.path):
            is_concatenated = result.get("page_index") is None and (result.get("page_count") or 1) > 1
            _add_page(output, result, None if is_concatenated else index + 1, tables, levels)
            count = max(count, index + 1, result.get("page_count") or 0)
    is_vl = "overall_ocr_res" not in pages[0][1]
    return output.build(id, "paddleocr-vl" if is_vl else "pp-structurev3", pages=count)


def _results(file: File) -> Any:
    """A page's result, bare or under `res`, or a list of them."""
    value = file.json["res"] if has_keys(file.json, "res") else file.json
    value = value["pages"] if has_keys(value, "pages") else value
    return value if isinstance(value, list) else [value]


def _markdown_levels(files: list[File], id: str) -> dict[str, list[int]]:
    """The levels of each title, in order, in the Markdown beside the files. Only that shows a run's re-levelling."""
    of_pages = (file.beside(file.path.with_name(file.path.stem.removesuffix("_res") + ".md")) for file in files)
    whole = files[0].beside(files[0].path.parent / f"{id.rpartition('/')[2]}.md")
    levels = defaultdict(list)
    for markdown in [whole] if whole else filter(None, of_pages):
        for marks, title in _HEADING_LINE.findall(markdown.text):
            levels[fold(title)].append(len(marks))
    return levels


def _level(block: dict[str, Any], levels: dict[str, list[int]]) -> int:
    """As in Paddle's Markdown, which without a stored level goes one deeper for each full stop within the title."""
    marks, title = split_heading(block["block_content"] or "")
    written = found.pop(0) if (found := levels.get(fold(title))) else marks
    if block["block_label"] == "doc_title":
        return 1
    if (stored := block.get("title_level")) is not None:
        return int(stored) + 1
    return written or title.rstrip(".").count(".") + 2


def _add_page(
    output: ParserOutput,
    result: dict[str, Any],
    page: int | None,
    tables: dict[int, int | None],
    levels: dict[str, list[int]],
) -> None:
    blocks = result["parsing_res_list"]
    size = result.get("width"), result.get("height")
    width, height = size if all(size) else guess_page_size(block["block_bbox"] for block in blocks)
    for block in blocks:
        if (label := block["block_label"]) in FURNITURE:
            continue
        box = scale_box(block["block_bbox"], width or 0, height or 0)
        kind = output.kind_of(label, KINDS, PARAGRAPHS)
        level = _level(block, levels) if kind is Kind.HEADING else None
        index = output.add_marked_up(kind, block["block_content"], page, box, level)
        if label == "table" and (group := block.get("global_group_id")) is not None:
            output.join(tables.get(group), index)
            tables[group] = index
