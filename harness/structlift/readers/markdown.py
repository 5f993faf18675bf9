"""CommonMark as parsers write it: with HTML, pipe and LaTeX tables, formulas and page marks."""

import re
from typing import Any

import lxml.html
import pyromark
from lxml import etree

from structlift.model import Document, DocumentBuilder, Kind, Style
from structlift.readers.files import File
from structlift.readers.latex import latex_to_text, math_to_text, superscript
from structlift.readers.tables import Cell, html_rows, latex_rows, table_html, table_text

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_MATH | pyromark.Options.ENABLE_STRIKETHROUGH

# What CommonMark does not know, or would tear apart, is cut out first. Code is matched only to be passed over.
_ISLAND = re.compile(
    r"""(?P<code>^[ ]{0,3}(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})[\s\S]*?(?:^[ ]{0,3}(?P=fence)[`~]*[ \t]*$|\Z)|`[^`\n]+`)
    | <!--\s*page[ _:-]*(?:number[ :=]*)?(?P<page_starts>\d{1,7})\s*-->
    | ^\{(?P<index_starts>\d{1,7})\}-{8,}[ ]*$
    | ^---[ ]end[ ]of[ ]page(?:\.page_number=(?P<page_ends>\d{1,7})|=(?P<index_ends>\d{1,7}))[ ]---
    | (?P<page_break>\f|<---[ ]Page[ ]Split[ ]--->|<!--\s*page[ _-]?break\s*-->)
    | (?P<html_table><table[\s>])
    | (?P<latex_table>\\begin\{(?:tabular\*?|tabularx|longtable)\})
    | ^[ ]{0,3}(?:\$\$(?P<dollars>(?:[^$]|\$(?!\$))+?)\$\$|\\\[(?P<brackets>(?:[^\\]|\\[^\[\]])+?)\\\])[ \t]*$
    | \\\((?P<inline>[^\n]{1,1000}?)\\\)""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_TABLE_EDGES = {
    "html_table": re.compile(r"<(/?)table\b[^<>]*>", re.IGNORECASE),
    "latex_table": re.compile(r"\\(?:begin|(end))\{(?:tabular\*?|tabularx|longtable)\}"),
}
_LIST_MARKER = re.compile(rb"\s*(\d+[.)]|\S)")


def recognises(file: File) -> bool:
    return file.suffix in {".md", ".markdown", ".mmd", ".txt"}


def read(file: File, id: str) -> Document:
    builder = DocumentBuilder()
    return builder.build(id, "markdown", pages=add_markdown(builder, file.text))


def plain_text(markdown: str) -> str:
    """The text that a document holding this Markdown would have; quotations are cleaned with it."""
    builder = DocumentBuilder()
    add_markdown(builder, markdown)
    return builder.build("", "markdown").text


def add_markdown(builder: DocumentBuilder, markdown: str, page: int | None = None) -> int:
    """Add the blocks of `markdown`, on `page` unless it has page marks. Gives the last page marked, or 0."""
    pieces = _cut(markdown.replace("\r\n", "\n").replace("\r", "\n"))
    marks = [(name, int(value)) for name, value in pieces if name.startswith(("page", "index"))]
    if marks and page is None:
        first, number = marks[0]
        page = number + first.startswith("index") if first.endswith("ends") else 1
    last_page = 0
    for name, value in pieces:
        if name == "markdown":
            _Walk(builder, page, value).run()
        elif name == "html_table":
            builder.add(Kind.TABLE, table_text(html_rows(value)), page, markup=value)
        elif name == "latex_table":
            rows = latex_rows(value)
            builder.add(Kind.TABLE, table_text(rows), page, markup=table_html(rows))
        elif name in {"dollars", "brackets"}:
            builder.add(Kind.FORMULA, value, page, markup=value.strip())
        else:
            last_page = (page or 1) if name == "page_break" else int(value) + name.startswith("index")
            page = last_page + (not name.endswith("starts"))
    return last_page


def _cut(text: str) -> list[tuple[str, str]]:
    pieces: list[tuple[str, str]] = []
    pending: list[str] = []
    taken = position = 0
    while found := _ISLAND.search(text, position):
        name, position = found.lastgroup or "", found.end()
        value = found[name]
        if name in _TABLE_EDGES:
            end = _table_end(text, found.start(), _TABLE_EDGES[name])
            if end is None:
                continue
            value, position = text[found.start() : end], end
        if name == "code":
            continue
        pending.append(text[taken : found.start()])
        taken = position
        if name == "inline":
            pending.append(f"${value.strip()}$")
        else:
            pieces += [("markdown", "".join(pending)), (name, "0" if name == "page_break" else value)]
            pending = []
    return [*pieces, ("markdown", "".join([*pending, text[taken:]]))]


def _table_end(text: str, start: int, edges: re.Pattern[str]) -> int | None:
    depth = 0
    for edge in edges.finditer(text, start):
        depth += -1 if edge[1] else 1
        if depth == 0:
            return edge.end()
    return None


class _Walk:
    """Turns one stretch of CommonMark events into blocks."""

    def __init__(self, builder: DocumentBuilder, page: int | None, markdown: str) -> None:
        self.builder, self.page, self.markdown, self.source = builder, page, markdown, markdown.encode()
        self.kind = Kind.PARAGRAPH
        self.level: int | None = None
        self.parts: list[str] = []
        self.marker = ""
        self.rows: list[list[Cell]] | None = None
        self.emphasis = {"Strong": 0, "Emphasis": 0}
        self.plainly_set: set[str] = set()
        self.raised_from = self.image_from = 0

    def run(self) -> None:
        event: Any
        for event, place in pyromark.events_with_range(self.markdown, options=_OPTIONS):
            if isinstance(event, str):
                self.flush() if event == "Rule" else self.parts.append("\n")
                continue
            ((name, value),) = event.items()
            if name in {"Text", "Code", "Html"}:
                self.write(value)
            elif name == "Start":
                self.start(value if isinstance(value, str) else next(iter(value)), value, place["start"])
            elif name == "End":
                self.end(value if isinstance(value, str) else next(iter(value)))
            elif name == "InlineMath":
                is_money = self.source[place["end"] : place["end"] + 1].isdigit()
                self.write(f"${value}$" if is_money else math_to_text(value))
            elif name == "DisplayMath":
                self.display_math(value)
            elif name == "InlineHtml":
                self.inline_html(value)
        self.flush()

    def write(self, text: str) -> None:
        self.parts.append(text)
        if len(self.plainly_set) < len(self.emphasis) and any(map(str.isalnum, text)):
            self.plainly_set.update(name for name, depth in self.emphasis.items() if not depth)

    def start(self, tag: str, value: Any, offset: int) -> None:
        if tag in self.emphasis:
            self.emphasis[tag] += 1
        elif tag in {"TableRow", "TableHead"} and self.rows is not None:
            self.rows.append([])
        elif tag == "Image":
            self.image_from = len(self.parts)
        elif tag in {"Paragraph", "Heading", "CodeBlock", "HtmlBlock", "Item", "Table"}:
            self.flush()
            if tag == "Heading":
                self.kind, self.level = Kind.HEADING, int(value[tag]["level"][1])
            elif tag == "CodeBlock":
                self.kind = Kind.CODE
            elif tag == "Table":
                self.rows = []
            elif tag == "Item" and (marker := _LIST_MARKER.match(self.source, offset)):
                self.marker += f"{marker[1].decode()} " if marker[1][:1].isdigit() else "- "

    def end(self, tag: str) -> None:
        if tag in self.emphasis:
            self.emphasis[tag] -= 1
        elif tag == "TableCell" and self.rows:
            self.rows[-1].append(Cell("".join(self.parts)))
            self.parts = []
        elif tag == "Table" and self.rows is not None:
            self.builder.add(Kind.TABLE, table_text(self.rows), self.page, markup=table_html(self.rows))
            self.rows = None
        elif tag == "Image" and self.rows is None and self.kind is not Kind.HEADING:
            description = "".join(self.parts[self.image_from :])
            del self.parts[self.image_from :]
            self.flush()
            self.builder.add(Kind.FIGURE, description, self.page)
        elif tag == "HtmlBlock":
            self.html_block()
        elif tag in {"Paragraph", "Heading", "CodeBlock", "Item"}:
            self.flush()
            if tag == "Item" and self.marker:
                self.builder.add(Kind.LIST_ITEM, self.marker.strip("- "), self.page)
                self.marker = ""

    def flush(self) -> None:
        text = "".join(self.parts)
        if text.strip() or self.kind is Kind.HEADING:
            kind = Kind.LIST_ITEM if self.marker and self.kind is Kind.PARAGRAPH else self.kind
            bold, italic = (bool(text) and name not in self.plainly_set for name in self.emphasis)
            style = Style(bold=bold, italic=italic) if bold or italic else None
            self.builder.add(kind, self.marker + text, self.page, level=self.level, style=style)
            self.marker = ""
        self.kind, self.level, self.parts, self.plainly_set = Kind.PARAGRAPH, None, [], set()

    def display_math(self, latex: str) -> None:
        if self.rows is None and self.kind is not Kind.HEADING:
            self.flush()
            self.builder.add(Kind.FORMULA, latex, self.page, markup=latex.strip())
        else:
            self.write(math_to_text(latex))

    def inline_html(self, tag: str) -> None:
        name = re.sub(r"[\s>].*", "", tag[1:].lower(), flags=re.DOTALL).rstrip("/")
        if name == "br":
            self.parts.append("\n")
        elif name == "sup":
            self.raised_from = len(self.parts)
        elif name == "/sup":
            self.parts[self.raised_from :] = [superscript("".join(self.parts[self.raised_from :]))]
        elif name.lstrip("/") not in lxml.html.defs.tags | {"mark"} and not name.startswith("!"):
            self.write(tag)  # A placeholder such as <bucket-name> is text.

    def html_block(self) -> None:
        html, self.parts = "".join(self.parts), []
        if re.fullmatch(r"<!--\s*image\s*-->\s*", html):
            self.builder.add(Kind.FIGURE, "", self.page)
        elif (root := etree.HTML(html.encode(), lxml.html.HTMLParser(encoding="utf-8"))) is not None:
            etree.strip_elements(root, "script", "style", etree.Comment, with_tail=False)
            for image in root.iter("img"):
                self.builder.add(Kind.FIGURE, "", self.page, markup=image.get("src", ""))
            for line_break in root.iter("br"):
                line_break.tail = "\n" + (line_break.tail or "")
            if heading := re.match(r"\s*<h([1-6])", html, re.IGNORECASE):
                self.kind, self.level = Kind.HEADING, int(heading[1])
            self.write(latex_to_text("".join(root.itertext())))
        self.flush()
