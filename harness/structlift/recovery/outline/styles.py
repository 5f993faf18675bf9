"""The types that a document keeps for its headings, as an author's named styles are."""

from collections import Counter, defaultdict

from structlift.model import Document, Kind, Style
from structlift.recovery.outline import wording
from structlift.recovery.outline.lines import DISPLAY, LARGER, Line, leads_to_text, shares_its_row

_FEWEST_USES = 3
_USUAL_SHARE = 0.6
_LONGEST_ORNAMENT = 3
# In thousandths of the page.
_UPPER_THIRD = 333


def find_styled(document: Document, lines: list[Line], body: Style) -> set[Line]:
    """A type larger than the text's that usually heads text does so everywhere: above a chart too, or as a date."""
    if not body.size:
        return set()
    alike: defaultdict[Style, list[Line]] = defaultdict(list)
    for line in lines:
        style = line.block.style
        is_larger = line.prominent and line.look.size > LARGER * body.size and line.block.kind is not Kind.LIST_ITEM
        if style and is_larger and wording.may_be_styled_title(line.title):
            alike[style].append(line)
    found = _page_titles(document, [line for titles in alike.values() for line in titles], DISPLAY * body.size)
    uses = Counter(block.style for block in document.blocks)
    for style, titles in alike.items():
        heads = [line for line in titles if line in found or _heads_text(document, line)]
        is_varied = len({line.key for line in heads}) >= max(_FEWEST_USES, len(heads) / 2)
        if is_varied and len(heads) >= _USUAL_SHARE * uses[style] and _are_on_several_pages(heads):
            found.update(titles)
    return found


def _page_titles(document: Document, lines: list[Line], smallest: float) -> set[Line]:
    """Past its cover, a brochure or a deck opens pages in their largest type, though only pictures may follow."""
    largest: defaultdict[int | None, float] = defaultdict(lambda: smallest)
    for block in document.blocks:
        if block.style and block.style.size and block.end - block.start > _LONGEST_ORNAMENT:
            largest[block.page] = max(largest[block.page], block.style.size)

    def is_page_title(line: Line) -> bool:
        block = line.block
        is_largest = block.style is not None and block.style.size == largest[block.page]
        is_high = block.bbox is not None and block.bbox[1] < _UPPER_THIRD and block.page != 1
        return is_largest and is_high and wording.reads_as_title(line.title) and not shares_its_row(document, line)

    titles = list(filter(is_page_title, lines))
    return set(titles) if _are_on_several_pages(titles) else set()


def _heads_text(document: Document, line: Line) -> bool:
    return leads_to_text(document, line) and not shares_its_row(document, line)


def _are_on_several_pages(lines: list[Line]) -> bool:
    return len({line.block.page for line in lines}) > 1
