"""Tables that a parser gives as a list of placed cells."""

from structlift import limits
from structlift.model import Box, DocumentBuilder, Kind
from structlift.readers.tables import Cell, table_html, table_text

# Row, column, text, colspan and rowspan.
PlacedCell = tuple[int, int, str, int, int]


def add_cells(builder: DocumentBuilder, cells: list[PlacedCell], page: int | None, box: Box | None) -> int | None:
    """Parsers leave out empty cells, which are filled in."""
    height = max((row + 1 for row, *_ in cells), default=0)
    width = max((column + min(colspan, limits.CELL_SPAN) for _, column, _, colspan, _ in cells), default=0)
    limits.require_within(max(height, 1) * max(width, 1), limits.TABLE_CELLS, "cells in a table")
    empty = Cell("")
    grid: list[list[Cell | None]] = [[empty] * width for _ in range(height)]
    for row, column, text, colspan, rowspan in cells:
        if grid[row][column] is None:  # A spanning cell may be listed once for each place it covers.
            continue
        if colspan > 1 or rowspan > 1:
            colspan, rowspan = min(colspan, limits.CELL_SPAN), min(rowspan, height - row)
            if grid[row][column] is not empty:
                continue
            for covered in grid[row : row + rowspan]:
                covered[column : column + colspan] = [None] * colspan
        grid[row][column] = Cell(text, max(colspan, 1), max(rowspan, 1))
    rows = [list(filter(None, row)) for row in grid]
    return builder.add(Kind.TABLE, table_text(rows), page, box, markup=table_html(rows))
