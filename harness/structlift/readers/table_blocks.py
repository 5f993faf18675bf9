"""An HTML table as blocks: its captions, the table, and whatever text lies outside its cells."""

from lxml import etree

from structlift.model import Box, DocumentBuilder, Kind
from structlift.readers.latex import latex_to_text
from structlift.readers.tables import element_rows, table_html, table_text
from structlift.readers.trees import Element, element_text, shown_html

_INLINE = frozenset("a b i u em strong span sub sup font math".split())


def add_html_table(builder: DocumentBuilder, html: str, page: int | None, box: Box | None = None) -> int | None:
    """Add a table as a parser wrote it. Gives the index of the table itself."""
    return add_table_element(builder, shown_html(html), page, box, markup=html.strip(), latex=True)


def add_table_element(
    builder: DocumentBuilder, table: Element, page: int | None, box: Box | None = None, *, markup: str = "", latex: bool
) -> int | None:
    def add(kind: Kind, text: str) -> int | None:
        text = " ".join(text.split())
        return builder.add(kind, latex_to_text(text) if latex else text, page)

    rows = element_rows(table, latex=latex)
    captions, above, below = _outside_cells(table)
    if below is not None or captions:  # Otherwise the table has no cells, and its text stands for them.
        add(Kind.PARAGRAPH, above)
    added = [add(Kind.CAPTION, caption) for caption in captions]
    index = builder.add(Kind.TABLE, table_text(rows), page, box, markup=markup or table_html(rows))
    for caption in added:
        builder.link(index, "caption", caption)
    add(Kind.PARAGRAPH, below or "")
    return index


def _outside_cells(table: Element) -> tuple[list[str], str, str | None]:
    """The captions, the text before the first cell, and the text after it; None if there is no cell."""
    captions: list[str] = []
    above: list[str] = []
    below: list[str] | None = None
    walker = etree.iterwalk(table, events=("start", "end"))
    for event, element in walker:
        tag = element.tag
        if event == "end":
            text = element is not table and element.tail
        elif tag in {"td", "th", "caption", "script", "style"}:
            walker.skip_subtree()
            if tag == "caption":
                captions.append(element_text(element))
            elif below is None and tag in {"td", "th"}:
                below = []
            text = ""
        else:
            text = element.text
        (above if below is None else below).append((text or "") if tag in _INLINE else f" {text or ''}")
    return captions, "".join(above), None if below is None else "".join(below)
