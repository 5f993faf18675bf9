"""What places on the page tell: running heads, numbers that hang beside their titles, and sizes from boxes."""

from collections import defaultdict
from statistics import median

from structlift.model import Document, Style
from structlift.recovery.outline.lines import Line, make_line
from structlift.text.folding import title_key
from structlift.text.furniture import RECURS_AFTER, TOP, is_in_margin, opens_or_ends_page
from structlift.text.numbering import Number
from structlift.text.scripts import weight

_MOST_ALIKE = 50
_LONGEST_HANG = 120
_CLEARLY_LARGER = 1.25
_LONGEST_STOCK_TITLE = 20


def without_running_heads(document: Document, lines: list[Line]) -> list[Line]:
    """A running head stands at a page's edge and repeats a line of the last two pages, or a heading of its own."""
    latest: dict[str, Line] = {}
    running: set[Line] = set()
    displayed: defaultdict[Number, list[Line]] = defaultdict(list)
    for line in lines:
        if line.prominent and line.readings and line.key:
            displayed[line.readings[0]].append(line)
        earlier, latest[line.key] = latest.get(line.key), line
        if not earlier or not line.key or not line.block.page or not earlier.block.page:
            continue
        if line.readings and earlier.readings and line.readings != earlier.readings:
            continue
        pages = line.block.page - earlier.block.page
        is_same_number = (
            pages in RECURS_AFTER and bool(line.readings and earlier.readings) and len(line.key) > _LONGEST_STOCK_TITLE
        )
        if (
            0 < pages <= (6 if line.readings else max(RECURS_AFTER))
            and line.look[:2] <= earlier.look[:2]
            and (is_same_number or _at_edge(document, line))
        ):
            running.add(line)
        elif pages == 0 and line.look[:2] != earlier.look[:2]:
            lesser = min(line, earlier, key=lambda one: one.look[:2])
            running.update([lesser] if not lesser.prominent and _at_edge(document, lesser) else [])
    return [line for line in lines if line not in running and not _echoes(line, displayed)]


def without_stray_entries(lines: list[Line]) -> list[Line]:
    """Outside any list that was recognised, "2 Lakes 17" is still an entry of the contents if "2 Lakes" comes later."""
    latest = {(line.readings, line.key): line for line in lines if line.readings and line.key}

    def is_entry(line: Line) -> bool:
        title, _, page = line.title.rpartition(" ")
        heading = latest.get((line.readings, title_key(title))) if page.isdigit() else None
        return heading is not None and heading.span > line.span and heading.look >= line.look

    return [line for line in lines if not is_entry(line)]


def _echoes(line: Line, displayed: dict[Number, list[Line]]) -> bool:
    """A numbered heading in lesser type at the top of a page, with the page's number or another title after it."""
    if not line.readings or not line.block.bbox or line.block.bbox[1] > TOP:
        return False
    return any(
        line.key.startswith(other.key) and (not line.prominent or line.look.size < other.look.size)
        for other in displayed.get(line.readings[0], [])[:_MOST_ALIKE]
    )


def _at_edge(document: Document, line: Line) -> bool:
    is_set_as_a_heading = line.block.bbox is not None and line.prominent
    return is_in_margin(line.block) or (not is_set_as_a_heading and opens_or_ends_page(document, line.block, line.span))


def attach_hanging_numbers(lines: list[Line], body: Style) -> list[Line]:
    """Give each number that is a block by itself to the unnumbered line that starts just right of it."""
    beside: defaultdict[tuple[int | None, int], list[tuple[int, float]]] = defaultdict(list)
    for index, line in enumerate(lines):
        if line.block.bbox and line.alone and line.title:
            beside[line.block.page, round(line.block.bbox[1] / 6)].append((index, line.block.bbox[0]))
    attached: dict[int, Line | None] = {}
    for index, label in enumerate(lines):
        if label.readings and not label.title and (box := label.block.bbox):
            row = round(box[1] / 6)
            near = [pair for step in (0, -1, 1) for pair in beside.get((label.block.page, row + step), [])[:4]]
            for other, left in near:
                if 0 < left - box[2] < _LONGEST_HANG and other not in attached:
                    title = lines[other]
                    attached[index] = None
                    attached[other] = make_line(f"{label.text} {title.text}", title.span, title.block, body)
                    break
    return [kept for index, line in enumerate(lines) if (kept := attached.get(index, line))]


def rank_by_boxes(lines: list[Line]) -> None:
    """Where a parser gives boxes but no levels or sizes, raise the headings whose letters are clearly larger.

    They must be both taller and wider, since wrapping makes a box taller and capitals make it wider.
    """
    boxed = [(line, box) for line in lines if line.marked and (box := line.block.bbox) and not line.look.size]
    if len({line.look.mark for line, _ in boxed}) != 1:
        return
    sizes = [(box[3] - box[1], (box[2] - box[0]) / weight(line.text)) for line, box in boxed]
    usual_height, usual_width = (median(lengths) for lengths in zip(*sizes, strict=True))
    for (line, _), (height, width) in zip(boxed, sizes, strict=True):
        if height > _CLEARLY_LARGER * usual_height and width > _CLEARLY_LARGER * usual_width:
            line.look = line.look._replace(mark=line.look.mark + 1)
