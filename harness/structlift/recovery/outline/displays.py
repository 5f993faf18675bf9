"""The titles of tables that are given a page each, one after another, as a report's statements or schedules are."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from structlift.model import Block, Document, Kind
from structlift.recovery.outline import wording
from structlift.recovery.outline.lines import Line
from structlift.text.apparatus import is_continued, is_lead_in
from structlift.text.captions import opens_with_label
from structlift.text.sections import LONGEST_TITLE

_NEARBY, _SHARED = 4, 3
_MOST_BLOCKS_ABOVE = 10
_SMALLEST_TABLE_SHARE = 1 / 3
_MOST_PAGES_APART = 3
_SHORTEST_SERIES = 3
# In thousandths of the page.
_MIDDLE, _OFF_CENTRE, _LEFT_MARGIN = 500, 25, 200


class _Page(NamedTuple):
    """`head` is what stands above the table. `has_prose` says that running text leads on to a further table."""

    head: list[Line]
    has_prose: bool


def find_display_titles(document: Document, lines: list[Line], running: set[Line]) -> list[Line]:
    """Within running text, a table opens its page only by chance; a series of them, titled alike, is by design."""
    pages = list(_table_pages(document, lines))
    series: list[list[Line]] = []
    amid_prose: set[Line] = set()
    for place, page in enumerate(pages):
        nearby = [line for other in pages[max(place - _NEARBY, 0) : place + _NEARBY + 1] for line in other.head]
        fit = [line for line in page.head if line not in running and _may_title_a_page(line)]
        if title := next((line for line in fit if not _is_shared(line, nearby)), None):
            amid_prose.update([title] if page.has_prose else ())
            if series and _continues(series[-1], title):
                series[-1].append(title)
            else:
                series.append([title])
    return [title for titles in series if len(set(titles) - amid_prose) >= _SHORTEST_SERIES for title in titles]


def _table_pages(document: Document, lines: list[Line]) -> Iterator[_Page]:
    """The pages that are given over to a table, with neither prose nor a numbered caption above it."""
    by_page = {page: list(group) for page, group in groupby(lines, lambda line: line.block.page)}
    for page, group in groupby(document.blocks, lambda block: block.page):
        blocks = list(group)
        tables = [place for place, block in enumerate(blocks) if block.kind is Kind.TABLE]
        share = sum(_length(blocks[place]) for place in tables) / max(sum(map(_length, blocks)), 1)
        if page is None or share < _SMALLEST_TABLE_SHARE or tables[0] > _MOST_BLOCKS_ABOVE:
            continue
        above, between = blocks[: tables[0]], blocks[tables[0] : tables[-1]]
        if not any(_is_prose(document, block) or opens_with_label(document.text_of(block)) for block in above):
            head = [line for line in by_page.get(page, ()) if line.span.start < blocks[tables[0]].start]
            yield _Page(head, any(_is_prose(document, block) for block in between))


def _length(block: Block) -> int:
    return block.end - block.start


def _is_prose(document: Document, block: Block) -> bool:
    return block.kind is not Kind.TABLE and (_length(block) > LONGEST_TITLE or is_lead_in(document.text_of(block)))


def _is_shared(line: Line, nearby: list[Line]) -> bool:
    """An owner's name or a period stands above several tables, where a title stands above one and its later pages."""
    others = (other for other in nearby if other.key.startswith(line.key) and not is_continued(other.text))
    return len({other.block.page for other in others}) >= _SHARED


def _may_title_a_page(line: Line) -> bool:
    """The heads of columns lie to the right, and a row's name is set like the text."""
    box, look = line.block.bbox, line.look
    if line.number or not (line.plausible and wording.reads_as_title(line.title.rstrip(","))):
        return False
    if box and box[0] > _MIDDLE:
        return False
    is_centred = box is not None and box[0] > _LEFT_MARGIN and abs((box[0] + box[2]) / 2 - _MIDDLE) < _OFF_CENTRE
    return line.prominent or look.bold or look.capitals or is_centred or not look.size


def _continues(series: list[Line], title: Line) -> bool:
    last = series[-1]
    pages_apart = (title.block.page or 0) - (last.block.page or 0)
    if pages_apart == 1 and title.look == last.look:
        return True
    is_worded_alike = any(wording.share_a_word(other.title, title.title) for other in series[-_SHORTEST_SERIES:])
    return pages_apart <= _MOST_PAGES_APART and is_worded_alike
