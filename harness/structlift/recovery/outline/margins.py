"""What a parser leaves of a page's margins: running heads, and numbers that hang beside their titles."""

from collections import defaultdict

from structlift.model import Document, Style
from structlift.recovery.outline.lines import Line, make_line

_EDGE_CHARACTERS = 150
_LONGEST_HANG = 120


def without_running_heads(document: Document, lines: list[Line]) -> list[Line]:
    """A running head stands at a page's edge and repeats a line of the last two pages, or a heading of its own."""
    latest: dict[str, Line] = {}
    running: set[Line] = set()
    for line in lines:
        earlier, latest[line.key] = latest.get(line.key), line
        if not earlier or not line.key or not line.block.page or not earlier.block.page:
            continue
        if line.readings and earlier.readings and line.readings != earlier.readings:
            continue
        pages = line.block.page - earlier.block.page
        if 0 < pages <= (6 if line.readings else 2) and line.look[:2] <= earlier.look[:2] and _at_edge(document, line):
            running.add(line)
        elif pages == 0 and line.look[:2] != earlier.look[:2]:
            lesser = min(line, earlier, key=lambda one: one.look[:2])
            running.update([lesser] if not lesser.prominent and _at_edge(document, lesser) else [])
    return [line for line in lines if line not in running]


def _at_edge(document: Document, line: Line) -> bool:
    if box := line.block.bbox:
        return box[1] < 130 or box[3] > 900
    page = document.page_spans[line.block.page or 0]
    return line.span.start - page.start < _EDGE_CHARACTERS or page.end - line.span.end < _EDGE_CHARACTERS / 3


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
