"""CommonMark as parsers write it: with HTML, pipe and LaTeX tables, formulas and page marks."""

import re
from typing import Any

import pyromark
from lxml.html import defs

from structlift.model import Document, DocumentBuilder, Kind, Style
from structlift.readers.fences import unfenced
from structlift.readers.files import File
from structlift.readers.html import add_html
from structlift.readers.latex import math_to_text, superscript
from structlift.readers.latex_tables import latex_rows
from structlift.readers.markdown_islands import cut
from structlift.readers.table_blocks import add_html_table
from structlift.readers.tables import Cell, table_html, table_text
from structlift.readers.trees import parse_html
from structlift.text.scripts import DENSE

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_FOOTNOTES
)
_FRONT_MATTER = re.compile(r"\n*+---[ ]*\n[\w-]+:.*\n(?:(?:[\w-]+:|[ \t#-](?!--)).*\n|\n)*+(?:---|\.\.\.)[ ]*$", re.M)
# CommonMark takes no `**` between a letter and a punctuation mark for bold, as if every script had spaces.
_BOLD_WITHOUT_SPACES = re.compile(rf"(?<=[{DENSE}])\*\*([^*\n]+)\*\*|\*\*([^*\n]+)\*\*(?=[{DENSE}])")
_LABELLED = {"caption": Kind.CAPTION, "footnotetext": Kind.FOOTNOTE}
_MARKUP = re.compile(r"[*_`~$\\<&\[|#\n\r\f]|^\W|^\d+[.)]")
_LIST_MARKER = re.compile(rb"\s*(\d+[.)]|\S)")
_HTML_TAGS = defs.tags | {"mark", "picture", "main", "figure", "figcaption", "details", "summary"}
# In "a<b and c>d" CommonMark sees a tag; a real one has no bare words.
_HTML_TAG = re.compile(r"\s*</?([a-zA-Z][\w-]*)(?:\s*/?>|\s[^<>=]*=|\s+(?:open|hidden|controls)\b)")
_PIPE = re.compile(r"(?<!\\)\|")


def recognises(file: File) -> bool:
    return True


def read(file: File, id: str, format: str = "markdown") -> Document:
    builder = DocumentBuilder()
    text = _tidied(file.text)
    front_matter = _FRONT_MATTER.match(text)
    pages = add_markdown(builder, text[front_matter.end() :] if front_matter else text)
    return builder.build(id, format, pages=pages)


def read_pages(files: list[File], id: str) -> Document:
    """Each file's name ends with its page, counted from 0."""
    pages = {int(file.path.stem.rpartition("_")[2]) + 1: file for file in files}
    builder = DocumentBuilder()
    for page in sorted(pages):
        add_markdown(builder, pages[page].text, page)
    return builder.build(id, "markdown", pages=max(pages))


def plain_text(markdown: str) -> str:
    """The text that a document holding this Markdown would have; quotations are cleaned with it."""
    if not _MARKUP.search(markdown):
        return markdown.strip()
    builder = DocumentBuilder()
    add_markdown(builder, markdown)
    return builder.build("", "markdown").text


def inline_text(markdown: str) -> str:
    """The plain text of what a parser says is one block, so that an opening `1.` or `#` is text."""
    return plain_text(f"x {markdown}")[1:].lstrip()


def add_markdown(builder: DocumentBuilder, markdown: str, page: int | None = None) -> int:
    """Add the blocks of `markdown`, on `page` or else where its page marks say. Gives the last page marked, or 0."""
    pieces, last_page = cut(_tidied(markdown))
    for name, value, marked_page in pieces:
        on = page or marked_page
        if name == "html_table":
            add_html_table(builder, value, on)
        elif name == "latex_table":
            rows = latex_rows(value)
            builder.add(Kind.TABLE, table_text(rows), on, markup=table_html(rows))
        elif name == "formula":
            builder.add(Kind.FORMULA, value, on, markup=value.strip())
        elif name in _LABELLED:
            builder.add(_LABELLED[name], plain_text(value), on)
        elif value.strip():
            _Walk(builder, on, value).run()
    return last_page


def _tidied(markdown: str) -> str:
    if "\r" in markdown:
        markdown = markdown.replace("\r\n", "\n").replace("\r", "\n")
    if "\u00a0" in markdown:  # A Mac types one when Option is still held from the `#`.
        markdown = markdown.replace("#\u00a0", "# ")
    return unfenced(markdown, "markdown", "md") if "`" in markdown else markdown


def _is_html(text: str) -> bool:
    """A placeholder such as <bucket-name> is text."""
    if text.lstrip().startswith("<!--"):
        return "-->" in text
    tag = _HTML_TAG.match(text)
    return tag[1].lower() in _HTML_TAGS if tag else text.lstrip().lower().startswith("<!doctype")


class _Walk:
    """Turns one stretch of CommonMark events into blocks."""

    def __init__(self, builder: DocumentBuilder, page: int | None, markdown: str) -> None:
        self.builder, self.page, self.markdown, self.source = builder, page, markdown, markdown.encode()
        self.kind = self.body_kind = Kind.PARAGRAPH
        self.level: int | None = None
        self.parts: list[str] = []
        self.markers: list[str] = []
        self.rows: list[list[Cell]] | None = None
        self.after_table: list[str] = []
        self.emphasis = {"Strong": 0, "Emphasis": 0}
        self.plainly_set: set[str] = set()
        self.raised_from: int | None = None
        self.image_from = self.cell_end = 0

    def run(self) -> None:
        event: Any
        for event, place in pyromark.events_with_range(self.markdown, options=_OPTIONS):
            if isinstance(event, str):
                self.flush() if event == "Rule" else self.parts.append("\n")
                continue
            ((name, value),) = event.items()
            if name in {"Text", "Code", "Html"}:
                self.write(value)
            elif name in {"Start", "End"}:
                tag = value if isinstance(value, str) else next(iter(value))
                if tag in self.emphasis or tag == "Strikethrough":
                    self.emphasise(tag, name == "Start", place["start"])
                elif name == "Start":
                    self.start(tag, value, place["start"])
                else:
                    self.end(tag, place["start"], place["end"])
            elif name == "InlineMath":
                is_money = self.source[place["end"] : place["end"] + 1].isdigit()
                self.write(f"${value}$" if is_money else math_to_text(value))
            elif name == "DisplayMath":
                self.display_math(value)
            elif name == "InlineHtml":
                self.inline_html(value)
            elif name == "FootnoteReference":
                self.write(superscript(value))
        self.flush()

    def write(self, text: str) -> None:
        self.parts.append(text)
        if len(self.plainly_set) < len(self.emphasis) and any(map(str.isalnum, text)):
            self.plainly_set.update(name for name, depth in self.emphasis.items() if not depth)

    def emphasise(self, tag: str, opens: bool, offset: int) -> None:
        if self.source[offset - 1 : offset].isdigit() and self.source[offset + 1 : offset + 2].isdigit():
            self.write(chr(self.source[offset]))  # The signs of 2*3*4 and of 1~2, 3~4 are not markup.
        elif tag in self.emphasis:
            self.emphasis[tag] += 1 if opens else -1

    def start(self, tag: str, value: Any, offset: int) -> None:
        if tag in {"TableRow", "TableHead"} and self.rows is not None:
            self.rows.append([])
            self.cell_end = offset
        elif tag == "Image":
            self.image_from = len(self.parts)
        elif tag == "FootnoteDefinition":
            self.body_kind = Kind.FOOTNOTE
            self.markers.append(value[tag])
        elif tag in {"Paragraph", "Heading", "CodeBlock", "HtmlBlock", "Item", "Table"}:
            self.flush()
            if tag == "Heading":
                self.kind, self.level = Kind.HEADING, int(value[tag]["level"][1])
            elif tag == "CodeBlock":
                self.kind = Kind.CODE
            elif tag == "Table":
                self.rows = []
            elif tag == "Item" and (marker := _LIST_MARKER.match(self.source, offset)):
                self.markers.append(marker[1].decode() if marker[1][:1].isdigit() else "-")

    def end(self, tag: str, start: int, end: int) -> None:
        if tag == "TableCell" and self.rows:
            self.rows[-1].append(Cell(self.text()))
            self.parts, self.cell_end = [], max(end, self.cell_end)
        elif tag == "TableRow" and self.rows:
            self.end_row(self.rows, start, end)
        elif tag == "Table" and self.rows is not None:
            self.builder.add(Kind.TABLE, table_text(self.rows), self.page, markup=table_html(self.rows))
            self.builder.add(Kind.PARAGRAPH, "\n".join(self.after_table), self.page)
            self.rows, self.after_table, self.plainly_set = None, [], set()
        elif tag == "Image" and self.rows is None and self.kind is not Kind.HEADING:
            description = "".join(self.parts[self.image_from :])
            del self.parts[self.image_from :]
            self.flush()
            self.builder.add(Kind.FIGURE, description, self.page)
        elif tag == "HtmlBlock":
            self.html_block()
        elif tag in {"Paragraph", "Heading", "CodeBlock", "Item", "FootnoteDefinition"}:
            self.flush()
            if tag in {"Item", "FootnoteDefinition"}:
                self.builder.add(Kind.LIST_ITEM, " ".join(self.markers).strip("- "), self.page)
                self.markers = []
            if tag == "FootnoteDefinition":
                self.body_kind = Kind.PARAGRAPH

    def end_row(self, rows: list[list[Cell]], start: int, end: int) -> None:
        """CommonMark drops the cells beyond the header's, and takes a line right under the table for a row."""
        if b"|" not in self.source[start:end]:
            self.after_table.append(rows.pop()[0].text)
            return
        rows[-1:-1] = [[Cell(line)] for line in self.after_table]
        self.after_table = []
        if beyond := self.source[self.cell_end : end].decode().strip().removeprefix("|").removesuffix("|"):
            rows[-1] += [Cell(inline_text(cell)) for cell in _PIPE.split(beyond)]

    def text(self) -> str:
        text = "".join(self.parts)
        return _BOLD_WITHOUT_SPACES.sub(r"\1\2", text) if "**" in text and self.kind is not Kind.CODE else text

    def flush(self) -> None:
        text = self.text()
        if text.strip() or self.kind is Kind.HEADING:
            kind = self.body_kind if self.kind is Kind.PARAGRAPH else self.kind
            kind = Kind.LIST_ITEM if self.markers and kind is Kind.PARAGRAPH else kind
            bold, italic = (bool(text) and name not in self.plainly_set for name in self.emphasis)
            style = Style(bold=bold, italic=italic) if bold or italic else None
            self.builder.add(kind, " ".join([*self.markers, text.lstrip()]), self.page, level=self.level, style=style)
            self.markers = []
        self.kind, self.level, self.parts, self.plainly_set = Kind.PARAGRAPH, None, [], set()

    def display_math(self, latex: str) -> None:
        if self.rows is None and self.kind is not Kind.HEADING:
            self.flush()
            self.builder.add(Kind.FORMULA, latex, self.page, markup=latex.strip())
        else:
            self.write(math_to_text(latex))

    def inline_html(self, tag: str) -> None:
        name = re.sub(r"[\s>].*", "", tag[1:].lower(), flags=re.DOTALL).rstrip("/")
        if not _is_html(tag):
            self.write(tag)
        elif name in {"br", "/p", "/li", "/div"}:
            self.parts.append("\n")
        elif name == "sup":
            self.raised_from = len(self.parts)
        elif name == "/sup" and self.raised_from is not None:
            self.parts[self.raised_from :] = [superscript("".join(self.parts[self.raised_from :]))]
            self.raised_from = None

    def html_block(self) -> None:
        html = "".join(self.parts)
        if re.fullmatch(r"\s*<!--\s*image\s*-->\s*", html):
            self.parts = []
            self.builder.add(Kind.FIGURE, "", self.page)
        elif _is_html(html):
            self.parts = []
            add_html(self.builder, parse_html(html), self.page, in_markdown=True)
        self.flush()
