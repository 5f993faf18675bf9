"""Running headers, footers and page numbers: what belongs to the page and not to the text."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from structlift.model import Block, Document, Kind, Span
from structlift.text.apparatus import is_apparatus

# A running header comes again after so many pages: left and right pages may differ.
RECURS_AFTER = (1, 2)
# The margins, in thousandths of the page.
TOP, FOOT = 130, 900
LINE = re.compile(r"\S(?:[^\n]*\S)?")

_EDGE_BLOCKS, _EDGE_LINES, _EDGE_CHARACTERS = 2, 3, 150
_LONGEST = 100
_NUMBER = re.compile(r"\d+|\b[ivx]{1,6}\b")
_PAGE_NUMBER = re.compile(r"\W*(?:page|第)?\W*#(?:\W*(?:of|页\W*共)?\W+#)?\W*页?\W*", re.IGNORECASE)


def masked(text: str) -> str:
    """With `#` for each number, so that it reads the same on every page."""
    return _NUMBER.sub("#", text)


def is_page_number(text: str) -> bool:
    return _PAGE_NUMBER.fullmatch(masked(text)) is not None


def edge_lines(document: Document) -> Iterator[tuple[Block, Span]]:
    """The first and last few lines of each page."""

    def lines(blocks: list[Block]) -> list[tuple[Block, Span]]:
        return [(block, Span(*line.span())) for block in blocks for line in LINE.finditer(document.text, *block.span)]

    for page, group in groupby(document.blocks, lambda block: block.page):
        if page is not None:
            blocks = list(group)
            top, foot = lines(blocks[:_EDGE_BLOCKS]), lines(blocks[-_EDGE_BLOCKS:])
            yield from dict.fromkeys(top[:_EDGE_LINES] + foot[-_EDGE_LINES:])


def is_in_margin(block: Block) -> bool:
    return block.bbox is not None and (block.bbox[1] < TOP or block.bbox[3] > FOOT)


def opens_or_ends_page(document: Document, block: Block, span: Span) -> bool:
    page = document.page_spans[block.page or 0]
    return span.start - page.start < _EDGE_CHARACTERS or page.end - span.end < _EDGE_CHARACTERS / 3


def furniture_spans(document: Document) -> frozenset[Span]:
    """Page numbers, rules, and short lines that recur at the edges of pages."""
    short = (span for block, span in edge_lines(document) if block.kind is Kind.PARAGRAPH)
    texts = {span: document.text_of(span) for span in short if span.end - span.start <= _LONGEST}
    counts, least = Counter(map(masked, texts.values())), max(3, document.pages // 10)

    def is_furniture(text: str) -> bool:
        recurs = counts[masked(text)] >= least and not is_apparatus(text)
        return recurs or is_page_number(text) or not any(map(str.isalnum, text))

    return frozenset(span for span, text in texts.items() if is_furniture(text))
