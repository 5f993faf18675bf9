"""DeepSeek-OCR's Markdown, with or without a label and box before each block."""

import re

from structlift.model import Document, Kind
from structlift.readers import markdown
from structlift.readers.files import File
from structlift.readers.parsers.common import ParserOutput, scale_box

_PAGE_END = "<--- Page Split --->"
# Scripts that join the pages themselves put a rule between them.
_RULE = re.compile(r"\n\n---\n+(?=<\|ref\|>)")
_TAG = re.compile(r"<\|ref\|>(\w*)<\|/ref\|><\|det\|>([^<]*)<\|/det\|>")
_OPENING_TAG = re.compile(r"<\|ref\|>\w*<\|/ref\|>")
_KINDS = {
    **dict.fromkeys(("title", "sub_title"), Kind.HEADING),
    **dict.fromkeys(("image_caption", "table_caption", "figure_title"), Kind.CAPTION),
    **dict.fromkeys(("image_footnote", "table_footnote"), Kind.NOTE),
    "table": Kind.TABLE,
    "image": Kind.FIGURE,
    **dict.fromkeys(("equation", "formula"), Kind.FORMULA),
}


def recognises(file: File) -> bool:
    return _is_tagged(file) or f"\n{_PAGE_END}" in file.text


def read(file: File, id: str) -> Document:
    if not _is_tagged(file):
        return markdown.read(file, id, "deepseek-ocr")
    whole = file.text.replace("\r\n", "\n").replace("\r", "\n").replace("<｜end▁of▁sentence｜>", "")
    pages = whole.split(_PAGE_END) if _PAGE_END in whole else _RULE.split(whole)
    output = ParserOutput()
    for page, text in enumerate(pages, 1):
        untagged, *tagged = _TAG.split(text)
        markdown.add_markdown(output, untagged, page)
        for label, corners, content in zip(tagged[::3], tagged[1::3], tagged[2::3], strict=True):
            box = scale_box([int(number) for number in re.findall(r"\d{1,4}", corners)], 999, 999)
            output.add_marked_up(output.kind_of(label, _KINDS, {"text"}), content.strip(), page, box)
    return output.build(id, "deepseek-ocr", pages=len(pages) - (not pages[-1].strip()))


def _is_tagged(file: File) -> bool:
    return _OPENING_TAG.match(file.head.replace(_PAGE_END, "").lstrip()) is not None
