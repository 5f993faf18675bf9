"""HTML pages, whose headings and captions are their author's structure. JATS is read through the same walk."""

from dataclasses import dataclass, field

from lxml import etree

from structlift.model import Document, DocumentBuilder, Kind, Role
from structlift.readers.files import File
from structlift.readers.latex import latex_to_text
from structlift.readers.list_numbers import spelled
from structlift.readers.table_blocks import add_table_element
from structlift.readers.trees import Element, shown_html
from structlift.text.apparatus import note_role

_HEADINGS = {f"h{level}": level for level in range(1, 10)}
_KINDS = {
    **dict.fromkeys(_HEADINGS, Kind.HEADING),
    "li": Kind.LIST_ITEM,
    "pre": Kind.CODE,
    "figcaption": Kind.CAPTION,
    "caption": Kind.CAPTION,
}
_BLOCKS = frozenset(
    """address article aside blockquote body center dd details div dl dt fieldset figure footer form header hr main
    ol p section summary table td th tr ul""".split()
).union(_KINDS)
_UNSEEN = frozenset("nav svg button iframe".split())
_UNSEEN_ROLES = frozenset({"navigation", "banner", "contentinfo", "search"})
_LIST_FORMATS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_PERMALINKS = frozenset({"¶", "#", "🔗"})


def recognises(file: File) -> bool:
    return True


def read(file: File, id: str) -> Document:
    root = shown_html(file.text)
    for furniture in root.xpath("body/footer | body[.//main]/header[not(.//main)]"):
        furniture.clear(keep_tail=True)
    builder = DocumentBuilder()
    add_html(builder, root)
    return builder.build(id, "html", has_links=True, labelled_by="author")


def add_html(builder: DocumentBuilder, root: Element, page: int | None = None, *, in_markdown: bool = False) -> None:
    """Add the blocks under `root`, from `shown_html`. Inside Markdown, line ends and LaTeX keep their meaning."""
    _Walk(builder, page, in_markdown).run(root)


@dataclass
class _Figure:
    tables: list[int | None] = field(default_factory=list)
    image: int | None = None
    texts: list[tuple[Role, int | None]] = field(default_factory=list)


class _Walk:
    def __init__(self, builder: DocumentBuilder, page: int | None, in_markdown: bool) -> None:
        self.builder, self.page, self.in_markdown = builder, page, in_markdown
        self.parts: list[str] = []
        self.marker = ""
        # The open block elements, each with the kind and heading level of the text inside it.
        self.open: list[tuple[Element, Kind, int | None]] = [(None, Kind.PARAGRAPH, None)]
        self.figures: list[_Figure] = []
        self.numbers: list[int | None] = []

    def run(self, root: Element) -> None:
        walker = etree.iterwalk(root, events=("start", "end"))
        for event, element in walker:
            if event == "end":
                if element is self.open[-1][0]:
                    self.close(element)
                self.write(element.tail)
            elif self.start(element):
                self.write(element.text)
            else:
                walker.skip_subtree()
        self.flush()

    def write(self, text: str | None) -> None:
        if text:
            keeps_lines = self.in_markdown or self.open[-1][1] is Kind.CODE
            self.parts.append(text if keeps_lines else text.replace("\n", " "))

    def start(self, element: Element) -> bool:
        """Gives whether the walk goes on into the element."""
        tag, kind = element.tag, self.open[-1][1]
        if tag in _UNSEEN or element.get("role") in _UNSEEN_ROLES:
            return False
        if tag == "br":
            self.parts.append("\n")
        elif kind in {Kind.HEADING, Kind.CAPTION, Kind.CODE}:  # Each is one block, whatever it holds.
            if tag in _BLOCKS and kind is not Kind.CODE:
                self.parts.append(" ")
            return not (tag == "a" and kind is Kind.HEADING and (element.text or "").strip() in _PERMALINKS)
        elif tag == "table" and not _is_layout(element):
            self.table(element)
            return False
        elif tag == "img":
            self.image(element)
        elif tag == "math" and element.get("display") == "block":
            self.flush()
            latex = "".join(element.itertext()).strip()
            self.builder.add(Kind.FORMULA, latex, self.page, markup=latex)
            return False
        elif tag in _BLOCKS:
            self.enter(element, _KINDS.get(tag, kind))
        return True

    def enter(self, element: Element, kind: Kind) -> None:
        self.flush()
        tag, level = element.tag, _HEADINGS.get(element.tag)
        if level or element.get("role") == "heading":
            kind, level = Kind.HEADING, _number(element.get("aria-level"), level or 2)
        elif tag == "figure":
            self.figures.append(_Figure())
        elif tag == "footer" and self.figures:
            kind = Kind.NOTE
        elif tag in {"ol", "ul"}:
            first = 1 if element.get("reversed") is None else len(element.findall("li"))
            self.numbers.append(_number(element.get("start"), first) if tag == "ol" else None)
        elif tag == "li" and self.numbers and (number := self.numbers[-1]) is not None:
            number = _number(element.get("value"), number)
            self.marker = f"{spelled(number, _LIST_FORMATS.get(element.getparent().get('type')))}. "
            self.numbers[-1] = number + (1 if element.getparent().get("reversed") is None else -1)
        elif tag == "li":
            self.marker = "- "
        elif element.get("role") == "doc-footnote" and kind is not Kind.NOTE:
            kind = Kind.FOOTNOTE
        self.open.append((element, kind, level))

    def close(self, element: Element) -> None:
        self.flush()
        level = self.open.pop()[2]
        if level is None and element.tag == "figure":
            self.link(self.figures.pop())
        elif level is None and element.tag in {"ol", "ul"}:
            self.numbers.pop()
        elif element.tag == "li":
            self.marker = ""

    def flush(self) -> None:
        _, kind, level = self.open[-1]
        text, self.parts = "".join(self.parts), []
        if not text.strip():
            return
        if kind is not Kind.CODE:
            text = "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
            text = latex_to_text(text) if self.in_markdown else text
        index = self.builder.add(kind, self.marker + text, self.page, level=level)
        self.marker = ""
        if self.figures and kind in {Kind.CAPTION, Kind.NOTE}:
            self.figures[-1].texts.append(("caption" if kind is Kind.CAPTION else note_role(text), index))

    def table(self, element: Element) -> None:
        self.flush()
        index = add_table_element(self.builder, element, self.page, latex=self.in_markdown)
        if self.figures:
            self.figures[-1].tables.append(index)

    def image(self, element: Element) -> None:
        """The panels of a figure are one object. An icon within a sentence is none."""
        description = element.get("alt", "")
        if self.figures and self.figures[-1].image is not None:
            return
        if self.figures or not (element.tail or "").strip() or not (self.parts and self.parts[-1].strip()):
            self.flush()
            index = self.builder.add(Kind.FIGURE, description, self.page)
            if self.figures:
                self.figures[-1].image = index

    def link(self, figure: _Figure) -> None:
        owners = figure.tables or [figure.image]
        if owners == [None] and figure.texts:
            owners = [self.builder.add(Kind.FIGURE, "", self.page)]
        for owner in owners:
            for role, text in figure.texts:
                self.builder.link(owner, role, text)


def _is_layout(table: Element) -> bool:
    """Older pages arrange their whole text in a table."""
    return table.get("role") == "presentation" or next(table.iter("h1", "h2", "h3"), None) is not None


def _number(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 10 else default
