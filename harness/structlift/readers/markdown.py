"""CommonMark as parsers write it: with HTML, pipe and LaTeX tables, formulas and page marks."""

import re
from typing import Any

import pyromark

from structlift.model import Document, DocumentBuilder, Kind, Style
from structlift.readers.fences import unfenced
from structlift.readers.files import File
from structlift.readers.html import add_html
from structlift.readers.latex import math_to_text
from structlift.readers.latex_tables import latex_rows
from structlift.readers.markdown_islands import DOLLAR, GUARD, cut
from structlift.readers.table_blocks import add_html_table
from structlift.readers.tables import Cell, table_html, table_text
from structlift.readers.trees import html_text, opens_tag, shown_html, styled_script, with_plain_fractions
from structlift.text.scripts import DENSE
from structlift.text.typography import Script, join_runs, superscript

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
_INLINE_MARKUP = re.compile(r"[*_`~$\\<\[|#\r\f]|&\w+;|\n[ \t\n]| \n|---")
_OPENS_BLOCK = re.compile(r"\n[ ]*+(?=>|[-+*](?:[ ]|$)|[-=]++[ ]*$|\#[ ][a-z])", re.MULTILINE)
# Where parsers mean Markdown to go on after a line of HTML, though CommonMark waits for a blank line.
_ENDS_HTML = re.compile(
    r"""<(h[1-6]|p|li|figcaption|pre|script|style)\b(?:[^<]++|<(?!/?\1\b))*+(?=</)
    | (?P<end>(?:</(?:div|center|p|h[1-6]|figure|details|summary|[ou]l)>|^[ ]*(?:<[^<>]*+>[ ]*+)++)[ ]*\n(?![ ]*<)
      | \n(?=\#+[ ]))""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_SCRIPTS: dict[str, Script] = {"sup": "sup", "sub": "sub", "/sup": "", "/sub": ""}
_NO_ADDRESS = re.compile(r"[-−+$€£]?[\d.,]+%?|[a-z]|[ivx]+")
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
    if not _INLINE_MARKUP.search(markdown):
        return markdown.strip()
    return plain_text("x " + _OPENS_BLOCK.sub(f"\n{GUARD}", markdown))[1:].lstrip()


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
        elif name == "deep_heading":
            marks, _, title = value.partition(" ")
            builder.add(Kind.HEADING, plain_text(f"# {title}"), on, level=len(marks))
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
    markdown = with_plain_fractions(markdown)
    return unfenced(markdown, "markdown", "md") if "`" in markdown else markdown


def _is_html(text: str) -> bool:
    """A placeholder such as <bucket-name> is text."""
    if text.lstrip().startswith("<!--"):
        return "-->" in text
    return opens_tag(text.lstrip()) or text.lstrip().lower().startswith("<!doctype")


def _revealed(text: str) -> str:
    return text if text.isascii() else text.replace(DOLLAR, "$").replace(GUARD, "")


class _Walk:
    """Turns one stretch of CommonMark events into blocks."""

    def __init__(self, builder: DocumentBuilder, page: int | None, markdown: str, splits_html: bool = True) -> None:
        self.builder, self.page, self.markdown, self.source = builder, page, markdown, markdown.encode()
        self.kind = self.body_kind = Kind.PARAGRAPH
        self.level: int | None = None
        self.parts: list[str] = []
        self.markers: list[str] = []
        self.rows: list[list[Cell]] | None = None
        self.after_table: list[str] = []
        self.emphasis = {"Strong": 0, "Emphasis": 0}
        self.plainly_set: set[str] = set()
        self.splits_html = splits_html
        self.scripts: dict[int, Script] = {}  # From which of the parts on text is raised, lowered or neither.
        self.image_from = self.link_from = self.cell_end = 0
        self.address = self.styled = ""
        self.math_from: tuple[int, int] | None = None  # In the parts, and in the source.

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
                    self.emphasise(tag, name == "Start", place["start"], place["end"])
                elif name == "Start":
                    self.start(tag, value, place["start"])
                else:
                    self.end(tag, place["start"], place["end"])
            elif name == "InlineMath":
                self.write(math_to_text(_revealed(value)))
            elif name == "DisplayMath":
                self.display_math(_revealed(value))
            elif name == "InlineHtml":
                self.inline_html(value, place["start"], place["end"])
            elif name == "FootnoteReference":
                self.write(superscript(value))
        self.flush()

    def write(self, text: str) -> None:
        self.parts.append(text)
        if len(self.plainly_set) < len(self.emphasis) and any(map(str.isalnum, text)):
            self.plainly_set.update(name for name, depth in self.emphasis.items() if not depth)

    def emphasise(self, tag: str, opens: bool, start: int, end: int) -> None:
        """The signs of 2*3*4, a*b*c and 1%~2%, 3%~4% are not markup."""
        before, sign, first, after = (self.source[at : at + 1] for at in (start - 1, start, start + 1, end))
        is_product = (before + first).isalnum() and before and (after.isalnum() or (before + first).isdigit())
        if is_product or (sign == b"~" != first):
            self.write(sign.decode())
        elif tag in self.emphasis:
            self.emphasis[tag] += 1 if opens else -1
        elif not opens:
            self.keep_apart(end)

    def start(self, tag: str, value: Any, offset: int) -> None:
        if tag in {"TableRow", "TableHead"} and self.rows is not None:
            self.rows.append([])
            self.cell_end = offset
        elif tag == "Image":
            self.image_from = len(self.parts)
        elif tag == "Link":
            self.link_from, self.address = len(self.parts), _revealed(value[tag]["dest_url"])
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
            description = self.taken_from(self.image_from)
            self.flush()
            self.builder.add(Kind.FIGURE, description, self.page)
        elif tag == "Link" and _NO_ADDRESS.fullmatch(self.address):  # As in "Loss[a](1,200)".
            self.parts[self.link_from :] = ["[", *self.parts[self.link_from :], f"]({self.address})"]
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

    def taken_from(self, start: int) -> str:
        """Remove the parts from `start` on, and give their text."""
        parts, self.parts = self.parts[start:], self.parts[:start]
        if not self.scripts:
            return _revealed("".join(parts))
        script: Script = ""
        runs = [(part, script := self.scripts.get(at, script)) for at, part in enumerate(parts, start)]
        self.scripts = {at: script for at, script in self.scripts.items() if at < start}
        return _revealed(join_runs(runs))

    def text(self) -> str:
        text = self.taken_from(0)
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

    def inline_html(self, tag: str, start: int, end: int) -> None:
        name = re.sub(r"[\s>].*", "", tag[1:].lower(), flags=re.DOTALL).rstrip("/")
        if name == "math":
            self.math_from = len(self.parts), start
        elif name == "/math" and self.math_from is not None:
            self.parts[self.math_from[0] :] = [html_text(self.source[self.math_from[1] : start].decode())]
            self.math_from = None
        elif not _is_html(tag):
            self.write(tag)
        elif name in {"br", "/p", "/li", "/div"}:
            self.parts.append("\n")
        elif name in _SCRIPTS:
            self.scripts[len(self.parts)] = _SCRIPTS[name]
        elif name in {"span", "font"} and (script := styled_script(tag, self.source.find(b"<", end) - end)):
            self.scripts[len(self.parts)], self.styled = script, f"/{name}"
        elif name == self.styled:
            self.scripts[len(self.parts)], self.styled = "", ""
        elif name in {"/del", "/s"}:
            self.keep_apart(end)
        elif name == "img" and self.rows is None and self.kind is Kind.PARAGRAPH and self.is_whole_line(start, end):
            self.flush()
            add_html(self.builder, shown_html(_revealed(tag)), self.page)
        elif name == "input":
            self.write(html_text(tag))

    def is_whole_line(self, start: int, end: int) -> bool:
        return self.source[start - 1 : start] in b"\n" and self.source[end : end + 1] in b"\n"

    def keep_apart(self, end: int) -> None:
        """A figure that is struck out must not run into the one that replaces it."""
        if self.parts and self.parts[-1][-1:].isdigit() and re.match(rb"\d|<ins>", self.source[end : end + 5]):
            self.parts.append(" ")

    def html_block(self) -> None:
        html = "".join(self.parts)
        split = _ENDS_HTML.sub(lambda found: found[0] + "\n" * bool(found["end"]), html.rstrip())
        if self.splits_html and split != html.rstrip() and opens_tag(html.lstrip()):
            self.parts = []
            _Walk(self.builder, self.page, split, splits_html=False).run()
        elif re.fullmatch(r"\s*<!--\s*image\s*-->\s*", html):
            self.parts = []
            self.builder.add(Kind.FIGURE, "", self.page)
        elif _is_html(html):
            self.parts = []
            add_html(self.builder, shown_html(_revealed(html)), self.page, in_markdown=True)
        self.flush()
