"""Putting together the paragraphs and tables that a document says are split."""

from collections.abc import Sequence

from structlift.model import Block, Document, Span
from structlift.readers.tables import Cell, html_rows, table_html


def joined_blocks(document: Document) -> list[list[Block]]:
    """Each block with its continuations, at the place of the first."""
    follows: dict[Span, Span] = {second: first for first, second in document.overlay.joins}
    wholes: list[list[Block]] = []
    whole_at: dict[Span | None, list[Block]] = {}
    for block in document.blocks:
        parts = whole_at.get(follows.get(block.span))
        if parts is None or parts[0].kind is not block.kind:
            wholes.append(parts := [])
        parts.append(block)
        if block.end > block.start:
            whole_at[block.span] = parts
    return wholes


def joined_table(document: Document, parts: Sequence[Block]) -> str:
    """As HTML. A first row that a later part repeats is kept once."""
    parts = [part for part in parts if part.markup or part.end > part.start]
    if len(parts) == 1 and parts[0].markup:
        return parts[0].markup
    rows: list[list[Cell]] = []
    for part in parts:
        lines = document.text_of(part).splitlines()
        more = html_rows(part.markup) if part.markup else [list(map(Cell, line.split(" | "))) for line in lines]
        rows += more[1:] if rows and more[:1] == rows[:1] else more
    return table_html(rows)
