"""Tables and prose in the terminal. A table that is too wide is split by columns, so that nothing is cut."""

import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from textwrap import TextWrapper

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from structlift.report.table import Column, Table

_WIDTH_WHEN_PIPED = 120
_WIDEST_PROSE = 100
_GAP = "  "
_STYLES = {"gain": "bold green", "loss": "bold red"}
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")

# A column as lines of equal width: its title, a rule, then its cells.
_Strip = list[Text]


def show(lines: Iterable[Text]) -> None:
    Console().print(Text("\n").join(lines), soft_wrap=True)


def prose(text: str, style: str = "", bullet: str = "") -> list[Text]:
    """Lines break only at spaces, which keeps a name such as `closed-book` whole."""
    width, indent = min(_width(), _WIDEST_PROSE), " " * len(bullet)
    wrapper = TextWrapper(width, bullet, indent, break_long_words=False, break_on_hyphens=False)
    return [Text(line, style) for line in wrapper.wrap(_plain(text))]


def titled(table: Table) -> list[Text]:
    return [Text(), *prose(table.title, "bold"), *_table_lines(table, _width())]


def _width() -> int:
    return shutil.get_terminal_size((_WIDTH_WHEN_PIPED, 24)).columns


def _table_lines(table: Table, width: int) -> Iterator[Text]:
    names = _strip(table.columns[0])
    for number, block in enumerate(_blocks(table.columns[1:], width - names[0].cell_len)):
        if number:
            yield Text()
        for name, *cells in zip(names, *block, strict=True):
            if number == 0 or any(cell.plain.strip() for cell in cells):
                line = Text(_GAP).join([name, *cells])
                line.rstrip()
                yield line


def _blocks(columns: Sequence[Column], room: int) -> Iterator[list[_Strip]]:
    def fits(strips: list[_Strip]) -> bool:
        return sum(len(_GAP) + strip[0].cell_len for strip in strips) <= room

    block: list[_Strip] = []
    for _, members in groupby(columns, lambda column: column.group):
        group = [_strip(column) for column in members]
        for strips in [group] if fits(group) else [[strip] for strip in group]:
            if block and not fits(block + strips):
                yield block
                block = []
            block += strips
    yield block


def _strip(column: Column) -> _Strip:
    """Numbers line up on their last digit, with stars and intervals after them."""
    title, texts = _plain(column.title), [_plain(cell.text) for cell in column.cells]
    starred = any(cell.significant for cell in column.cells)
    tails = [
        ("*" if cell.significant else " " * starred) + (cell.bounds and f" {cell.bounds}") for cell in column.cells
    ]
    tail_width = max(map(len, tails))
    width = max(cell_len(title), max(map(cell_len, texts)) + tail_width)

    def padded(text: str, to: int) -> str:
        padding = " " * (to - cell_len(text))
        return text + padding if column.is_text else padding + text

    strip = [Text(padded(title, width), "bold"), Text("-" * width, "dim")]
    for cell, text, tail in zip(column.cells, texts, tails, strict=True):
        number = (padded(text, width - tail_width), _STYLES.get(cell.tone, ""))
        strip.append(Text.assemble(number, (tail.ljust(tail_width), "dim")))
    return strip


def _plain(text: str) -> str:
    return _CONTROLS.sub(" ", text)
