"""Markdown cut into paragraphs, formulas and tables, in the way that the benchmarks cut it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from structlift.model import Block, Document, Kind
from structlift.scoring.joins import joined_blocks, joined_table
from structlift.scoring.published.keys import Enclosed, enclosed, rewritten, spliced

TEXT, DISPLAY, INLINE, TABLE, LATEX_TABLE = "text_block", "equation_isolated", "equation_inline", "table", "latex_table"
FORMULAS = (DISPLAY, INLINE)
# Text that looks like a formula, copied as one.
RESCUED = "formula_rescue"

_FENCE_OPENER = re.compile(r"^```(?:markdown|html|latex)\n?", re.MULTILINE)
_FENCE_CLOSER = re.compile(r"```\n?$", re.MULTILINE)
_LONG_RUN = re.compile(r"([_ ])\1{4,}")
_DOLLARS = {"$$": "$$", "$": "$", "\\(": "\\)"}
_CODE = re.compile(r"```\w+\n(.*?)```", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Element:
    """`kind` is a benchmark's category; `position` is a gold block's order, or else an offset in the Markdown.

    A formula's row knows the `whole` formula.
    """

    kind: str
    raw: str
    position: float | None = None
    attributes: Mapping[str, Any] = field(default_factory=dict)
    whole: "Element | None" = None


def images(markdown: str) -> Iterator[Enclosed]:
    offset = 0
    for line in markdown.split("\n"):
        position = 0
        while 0 <= (start := line.find("![", position)) < (middle := line.find("](", start)) < line.find(")", middle):
            position = line.find(")", middle) + 1
            yield Enclosed(offset + start, offset + position, "![", line[start + 2 : position])
        offset += len(line) + 1


def markdown_elements(markdown: str, *, pieces_are_text: bool = False) -> list[Element]:
    """In order of offset."""
    page = _Page(_tidied(markdown))
    page.take(LATEX_TABLE, [span[:2] for span in enclosed(page.text, {"\\begin{table}": "\\end{table}"})])
    tabulars = _outermost(page.text, r"\\begin\{tabular\}|(\\end\{tabular\})")
    page.take(LATEX_TABLE, [(start, min(end + 1, len(page.text))) for start, end in tabulars])
    page.take(TABLE, _outermost(page.text, r"<table[^<>]*>|(</table>)"))
    page.take_formulas()
    rows = list(enclosed(page.text + "\n", {"|": "|\n"}))
    if len(rows) >= 2:
        page.text = _with_html_tables(page.text + "\n", rows)
        page.take(TABLE, [span[:2] for span in enclosed(page.text, {"<table": "</table>"})])
    code = list(_CODE.finditer(page.text))
    page.found += [Element(TEXT, block[1].strip(), block.start()) for block in code]
    page.blank([block.span() for block in code])
    for opener in ("\\title{", "\\text{", "\\section{", "\\section*{"):
        page.text = rewritten(page.text, {opener: "}"}, lambda span: span.inside)
    return sorted([*_paragraphs(page.text, pieces_are_text), *page.found], key=lambda element: element.position or 0)


def as_markdown(document: Document) -> str:
    """Any parser's output in the one form that the benchmarks take, with what the parser joined put together."""
    parts = []
    for blocks in joined_blocks(document):
        block, text = blocks[0], " ".join(map(document.text_of, blocks))
        if block.kind is Kind.HEADING:
            text = f"{'#' * min(block.level or 1, 100)} {text}"
        elif block.kind is Kind.TABLE:
            text = joined_table(document, blocks) if blocks[1:] else block.markup or text
        elif block.kind is Kind.FORMULA:
            text = f"$${block.markup or text}$$"
        elif block.kind is Kind.FIGURE:
            text = figure_image(block)
        parts.append(text)
    return "\n\n".join(parts) + "\n\n"


def figure_image(figure: Block) -> str:
    """MPDocBench reads a figure's page and box from its file name."""
    corners = "_".join(str(max(round(edge), 0)) for edge in figure.bbox or ())
    return f"![](page{figure.page or 1}_{corners}.jpg)"


class _Page:
    """What is taken out is overwritten with spaces, so that offsets hold."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.found: list[Element] = []

    def take(self, kind: str, spans: list[tuple[int, int]]) -> None:
        self.found += [Element(kind, self.text[start:end], start) for start, end in spans]
        self.blank(spans)

    def blank(self, spans: list[tuple[int, int]]) -> None:
        self.text = spliced(self.text, [(start, end, " " * (end - start)) for start, end in spans])

    def take_formulas(self) -> None:
        shown = []
        for span in enclosed(self.text, {"$$": "$$", "\\[": "\\]", "$": "$", "\\(": "\\)"}):
            line = self.text[span.start : span.end].replace("\n", " ")
            first = next(enclosed(line, _DOLLARS), None)
            is_display = first is None or (first.opener == "$$" and bool(first.inside))
            line = rewritten(line, _DOLLARS, lambda inner: f"\\[{inner.inside}\\]")
            self.found.append(Element(DISPLAY if is_display else INLINE, line, span.start))
            if is_display:
                shown.append(span[:2])
        self.blank(shown)


def _tidied(markdown: str) -> str:
    text = markdown.replace("\r\n", "\n").replace("\r", "\n")
    text = spliced(text, [(image.start, image.end, "") for image in images(text)])
    text = _LONG_RUN.sub(r"\1\1\1\1", _FENCE_CLOSER.sub("", _FENCE_OPENER.sub("", text)))
    return re.sub(r"</?(?:html|body)>", "", text)


def _outermost(text: str, edges: str) -> list[tuple[int, int]]:
    """Balanced spans inside no other; `edges` captures a closer. An opener that is never closed is passed over."""
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for edge in re.finditer(edges, text):
        if not edge[1]:
            opened.append(edge.start())
        elif opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, edge.end()))
    return spans


def _with_html_tables(text: str, rows: list[Enclosed]) -> str:
    """Pipe tables rewritten as HTML. The line above a table and any cell with a colon are lost, as published."""
    table_lines: list[tuple[bool, str]] = []
    taken = 0
    for row in rows:
        table_lines += [(False, line) for line in text[taken : row.start].split("\n")[:-1]]
        first, *later = text[row.start : row.end - 1].split("\n")
        table_lines += [(True, line) for line in (first, *later[1:])]
        taken = row.end
    table_lines += [(False, line) for line in text[taken:].split("\n")]
    lines = [""]
    for is_table, group in groupby(table_lines, key=lambda item: item[0]):
        if not is_table:
            lines += [line for _, line in group]
            continue
        lines[-1:] = ["", ""] if lines[1:] else ["", "", ""]
        lines.append('<table border="1" >')
        for _, line in group:
            if cells := [cell.strip() for cell in line.split("|")[1:-1] if ":" not in cell and "---" not in cell]:
                lines += [
                    "    <tr>",
                    *(f'      <td colspan="1" rowspan="1">{cell}</td>' for cell in cells),
                    "    </tr>",
                ]
        lines += ["</table>", ""]
    return "\n".join(lines)


def _paragraphs(text: str, are_text: bool) -> Iterator[Element]:
    offset = 0
    for piece in text.split("\n\n" if "\n\n" in text else "\n"):
        kept = "\n".join(filter(None, map(str.strip, piece.split("\n"))))
        if not are_text and kept.startswith("<table") and kept.endswith("</table>"):
            yield Element(TABLE, kept, offset)
        elif not are_text and kept.startswith("$") and kept.endswith("$"):
            if kept.replace("$", "").strip():
                yield Element(DISPLAY, kept, offset)
        elif kept:
            yield Element(TEXT, kept, offset)
        offset += len(piece)
