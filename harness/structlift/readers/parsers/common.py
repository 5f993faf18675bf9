"""What the parsers' readers share: boxes on one scale, and blocks from marked-up strings."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from structlift.model import Box, DocumentBuilder, Kind
from structlift.readers.latex import math_to_text
from structlift.readers.markdown import add_markdown, inline_text
from structlift.readers.table_blocks import add_html_table
from structlift.text.apparatus import note_role
from structlift.text.typography import Script, join_runs

_CENTRED = re.compile(r"\s*<(?:div\b[^<>]*|center)>(.*)</(?:div|center)>\s*", re.DOTALL)
_HEADING_MARKS = re.compile(r"\s*(#{1,9})(?:\s+|$)")
_FENCED = re.compile(r"\s*```[^\n]*\n(.*)```\s*", re.DOTALL)
_TEXT_KEY = re.compile(r"(?:^|_)(?:text|content|md|html|body|value|items|caption|footnote|blocks|lines|spans)$")
_DELIMITERS = (("$$", "$$"), ("\\[", "\\]"), ("$", "$"))


def scale_box(box: Sequence[float] | None, width: float = 1000, height: float = 1000) -> Box | None:
    """Left, top, right and bottom in a page's own units, or the x and y of each corner."""
    if not box or not width or not height:
        return None
    if len(box) == 4:
        left, top, right, bottom = box
    else:
        across, down = box[::2], box[1::2]
        left, top, right, bottom = min(across), min(down), max(across), max(down)
    # Whole thousandths are finer than any parser's boxes, and keep structure files short.
    return left * 1000 // width, top * 1000 // height, right * 1000 // width, bottom * 1000 // height


def guess_page_size(boxes: Iterable[Sequence[float]]) -> tuple[float, float]:
    """For files that give pixels but no page size: the printed area with equal margins on opposite sides."""
    left, top, right, bottom = list(zip(*filter(None, boxes), strict=True)) or [(0,)] * 4
    return max(min(left), 0) + max(right), max(min(top), 0) + max(bottom)


def split_heading(markdown: str) -> tuple[int | None, str]:
    """The level that `#` marks give, if any, and the rest, out of any centring tag."""
    if "<" in markdown and (centred := _CENTRED.fullmatch(markdown)):
        markdown = centred[1]
    marks = _HEADING_MARKS.match(markdown) if "#" in markdown else None
    return (len(marks[1]), markdown[marks.end() :]) if marks else (None, markdown)


def span_text(spans: Iterable[dict[str, Any]]) -> str:
    """MinerU's inline spans as running text."""
    runs: list[tuple[str, Script]] = []
    for span in spans:
        content = span.get("content") or ""
        if not isinstance(content, str):  # A hyperlink holds spans of its own.
            content = "".join([inner["content"] for inner in content])
        if "equation" in span["type"]:
            content = math_to_text(content)
            content = f" {content} " if content[:1] == "$" else content
        styles = span.get("styles") or ()
        runs.append((content, "sup" if "superscript" in styles else "sub" if "subscript" in styles else ""))
    return join_runs(runs).replace("  ", " ")


def any_text(block: Any) -> str:
    """The text of a block of an unknown type, from wherever parsers are wont to keep it."""
    if isinstance(block, dict):
        return "\n".join(dict.fromkeys(filter(None, (any_text(block[key]) for key in block if _TEXT_KEY.search(key)))))
    if isinstance(block, list):
        return "\n".join(filter(None, map(any_text, block)))
    return block if isinstance(block, str) else ""


class ParserOutput(DocumentBuilder):
    """A builder that takes blocks as parsers spell them."""

    def kind_of(self, type: str, kinds: Mapping[str, Kind], paragraphs: Container[str]) -> Kind:
        """A type that is in neither was added by a later version of the parser."""
        if type not in kinds and type not in paragraphs:
            self.notice(f"blocks of the unknown type {str(type)[:60]!r} were read as paragraphs")
        return kinds.get(type, Kind.PARAGRAPH)

    def add_marked_up(
        self, kind: Kind, source: str | None, page: int | None, box: Box | None, level: int | None = None
    ) -> int | None:
        """Add a block given as Markdown, or a table or formula in its own notation."""
        source = source or ""
        if kind is Kind.TABLE:
            return self.add_table(source, page, box)
        if kind is Kind.FORMULA:
            return self.add_formula(source, page, box)
        if fenced := _FENCED.fullmatch(source):
            return self.add(Kind.CODE if kind is Kind.PARAGRAPH else kind, fenced[1], page, box)
        if kind is Kind.CODE:
            return self.add(kind, source, page, box)
        marks, rest = split_heading(source)
        if kind is Kind.HEADING:
            return self.add(kind, inline_text(rest), page, box, level or marks)
        return self.add(kind, inline_text(f"# {rest}" if marks == 1 else rest), page, box)  # "# of shares" is text.

    def add_table(self, source: str, page: int | None, box: Box | None) -> int | None:
        """`source` is HTML, a pipe table, a LaTeX table or bare text."""
        if "<table" in source[:500].lower() or "<tr" in source:
            return add_html_table(self, source, page, box)
        scratch = DocumentBuilder()
        add_markdown(scratch, source)
        read = scratch.build("", "")
        markup = next((block.markup for block in read.blocks if block.kind is Kind.TABLE), "")
        return self.add(Kind.TABLE, read.text, page, box, markup=markup)

    def add_formula(self, latex: str, page: int | None, box: Box | None) -> int | None:
        latex = latex.strip()
        for opener, closer in _DELIMITERS:
            if latex.startswith(opener) and latex.endswith(closer):
                latex = latex[len(opener) : -len(closer)].replace(closer, " ").replace(opener, " ").strip()
                break
        return self.add(Kind.FORMULA, latex, page, box, markup=latex)

    def add_group(self, members: Iterable[tuple[Kind, str, Box | None]], page: int | None) -> int | None:
        """Add a table or figure with its captions and notes, in the order given, and link them.

        A table's text is its source, as for `add_table`; all others are plain. Gives the last table or figure.
        """
        owners, texts = [], []
        for kind, text, box in members:
            index = self.add_table(text, page, box) if kind is Kind.TABLE else self.add(kind, text, page, box)
            if kind is Kind.TABLE or kind is Kind.FIGURE:
                owners.append(index)
            elif kind is Kind.CAPTION or kind is Kind.NOTE:
                texts.append((kind, text, index))
        for owner in owners:
            for kind, text, index in texts:
                self.link(owner, "caption" if kind is Kind.CAPTION else note_role(text), index)
        return owners[-1] if owners else None
