"""Finding captions, and the table or figure that each one names."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from structlift.model import Kind, Span
from structlift.recovery.links.layout import OBJECTS, Layout, Line
from structlift.text import apparatus
from structlift.text.captions import Label, label_of, label_starts

_PROSE = (Kind.PARAGRAPH, Kind.CAPTION, Kind.NOTE, Kind.HEADING, Kind.FOOTNOTE, Kind.LIST_ITEM)
_LINES_BETWEEN = 6
# In characters.
_FULL_LINE = range(70, 161)
_RAGGED_EDGE = 15
_LONGEST_UNLABELLED = 120
_SHORTEST_SENTENCE_OPENING = 30
# In thousandths of the page; the costs are distances too.
_FARTHEST = 120
_GAP_UNDER_LABEL = 20
_COST_PER_LINE, _COST_PER_PAGE, _COST_BESIDE, _COST_AGAINST_HABIT = 10, 60, 40, 25
_LEADS_TO_REFERENCE = re.compile(r"(?:\b(?:in|see|of|and|by|from|to|cf\.)|[(,如见])$")


@dataclass(slots=True, eq=False)
class Caption:
    """`label` is None for a block that only the parser calls a caption."""

    label: Label | None
    lines: list[Line] = field(default_factory=list)


class _Option(NamedTuple):
    """Object `at` may take `caption`, which lies on side `step` of it with `between` in between."""

    caption: Caption
    at: int
    step: int
    cost: float
    between: tuple[Line, ...]


def find_captions(layout: Layout) -> list[Caption]:
    blocks, starts = layout.blocks, label_starts(layout.document.text)
    numbers = {layout.number_at(start) for start in starts}
    numbers.update(at for at, block in enumerate(blocks) if block.kind is Kind.CAPTION)
    captions: list[Caption] = []
    for at in sorted(number for number in numbers if blocks[number].kind in _PROSE):
        lines = layout.lines(at)
        for place, line in enumerate(lines):
            if captions and line.span <= captions[-1].lines[-1].span:
                continue
            label = label_of(line.text) if line.span.start in starts else None
            if label and not _is_mid_sentence(layout, lines, place):
                captions.append(Caption(label, _extent(layout, lines, place, label)))
            elif not place and blocks[at].kind is Kind.CAPTION and _may_be_caption(line.text):
                captions.append(Caption(None, _extent(layout, lines, 0, None)))
    return captions


def _is_mid_sentence(layout: Layout, lines: list[Line], place: int) -> bool:
    """A wrapped sentence can leave a reference to a figure at the start of a line."""
    line = lines[place]
    if place:
        before = lines[place - 1].text
    elif line.at and layout.is_next_line(line.at - 1, line.at) and layout.blocks[line.at - 1].kind not in OBJECTS:
        before = layout.lines(line.at - 1)[-1].text
    else:
        return False
    return len(before) > _SHORTEST_SENTENCE_OPENING and bool(_LEADS_TO_REFERENCE.search(before[-6:]))


def _opens_other(text: str) -> bool:
    return bool(label_of(text)) or apparatus.is_source(text) or apparatus.opens_note(text)


def _may_be_caption(text: str) -> bool:
    return not (_opens_other(text) or _is_filler(text))


def _wraps_onto(line: str, following: str) -> bool:
    fills_its_line = len(line) in _FULL_LINE and len(following) <= len(line) + _RAGGED_EDGE
    return fills_its_line or (len(line) < _FULL_LINE.stop and following[0].islower())


def _is_short_title(text: str) -> bool:
    return len(text) <= _LONGEST_UNLABELLED and not apparatus.ends_sentence(text)


def _is_filler(text: str) -> bool:
    return apparatus.is_units(text) or apparatus.is_tick_boxes(text)


def _extent(layout: Layout, lines: list[Line], place: int, label: Label | None) -> list[Line]:
    """The lines of the caption that starts at `lines[place]`."""
    at = lines[place].at
    is_own_block = not place and (layout.blocks[at].kind is not Kind.PARAGRAPH or layout.blocks[at].bbox is not None)
    taken = [lines[place]]
    for following in range(place + 1, len(lines)):
        line = lines[following]
        is_wrapped = _wraps_onto(taken[-1].text, line.text)
        is_title = len(taken) == 1 and label is not None and label.stands_alone
        if _opens_other(line.text) or not (is_own_block or is_wrapped or is_title):
            return taken
        taken.append(line)
    for after in range(at + 1, len(layout.blocks)):
        following_lines, block = layout.lines(after), layout.blocks[after]
        first = following_lines[0].text
        is_title = len(taken) == 1 and label is not None and label.stands_alone and _may_be_title(layout, after)
        if not first or _opens_other(first) or not (is_title or layout.is_next_line(after - 1, after)):
            break
        taken += following_lines if block.bbox or block.kind is Kind.CAPTION else following_lines[:1]
    return taken


def _may_be_title(layout: Layout, at: int) -> bool:
    """Whether the block after a bare label holds its title. A label right under its object often has none."""
    block, label = layout.blocks[at], layout.blocks[at - 1]
    if block.page != label.page or block.kind not in (Kind.PARAGRAPH, Kind.CAPTION, label.kind):
        return False
    return (layout.gap(at - 1, at) or 0) < _GAP_UNDER_LABEL


def assign_captions(layout: Layout, captions: list[Caption]) -> dict[int, list[Line]]:
    """The caption lines of each object. A caption of the other kind, or without a label, takes what is left."""
    owners = {line.span: caption for caption in captions for line in caption.lines}
    options = [option for at in layout.objects for option in _options(layout, at, owners)]
    tiers: list[list[_Option]] = [[], [], []]
    for option in options:
        label = option.caption.label
        tier = 2 if label is None else label.object not in (None, layout.blocks[option.at].kind.value)
        if tier != 1 or not option.between:
            tiers[tier].append(option)
    assigned: dict[int, list[Line]] = {}
    used: set[Caption] = set()
    for tier_options in tiers:
        free = [option for option in tier_options if option.at not in assigned and option.caption not in used]
        for option in _matched(layout, free):
            between = [line for line in option.between if option.step < 0 or apparatus.is_panel(line.text)]
            assigned[option.at] = sorted([*option.caption.lines, *between])
            used.add(option.caption)
    return assigned


def _options(layout: Layout, at: int, owners: dict[Span, Caption]) -> Iterator[_Option]:
    seen = set()
    for step in (-1, 1):
        between: list[Line] = []
        for line in islice(layout.lines_beside(at, step), 10 * _LINES_BETWEEN):
            caption, gap = owners.get(line.span), layout.gap(at, line.at)
            if not line.text or (gap or 0) > _FARTHEST * (1 + len(between)):
                break
            if caption and caption not in seen:
                seen.add(caption)
                pages_apart = abs((layout.blocks[line.at].page or 0) - (layout.blocks[at].page or 0))
                if pages_apart <= 1:
                    distance = _COST_PER_LINE * len(between) if gap is None else gap
                    yield _Option(caption, at, step, distance + _COST_PER_PAGE * pages_apart, tuple(between))
                if caption.label:
                    break
            between.append(line)
            if not caption and not _may_lie_between(layout, at, step, between):
                break
    # A caption beside its object is neither above nor below it.
    for other in (at - 1, at + 1):
        caption = owners.get(layout.lines(other)[0].span) if 0 <= other < len(layout.blocks) else None
        if caption and caption not in seen and (gap := layout.gap(at, other)) is not None and gap < _FARTHEST:
            yield _Option(caption, at, other - at, gap + _COST_BESIDE, ())


def _may_lie_between(layout: Layout, at: int, step: int, between: list[Line]) -> bool:
    """Subtitles and units may part a table from its caption; notes, panel titles and axis labels a figure."""
    line, is_table = between[-1], layout.blocks[at].kind is Kind.TABLE
    if len(between) > _LINES_BETWEEN or layout.blocks[line.at].kind in (Kind.FORMULA, Kind.CODE):
        return False
    if apparatus.is_apparatus(line.text) or apparatus.is_panel(line.text):
        return step > 0 or not apparatus.is_source(line.text)
    if layout.blocks[line.at].kind is Kind.HEADING and step > 0:
        return False
    return _is_short_title(line.text) or (is_table and step < 0 and len(between) <= 2)


def _matched(layout: Layout, options: list[_Option]) -> Iterator[_Option]:
    """One caption per object, cheapest first; but a caption that can go nowhere else is served before one that can."""
    by_caption: defaultdict[Caption, list[_Option]] = defaultdict(list)
    by_object: defaultdict[int, list[_Option]] = defaultdict(list)
    for option in options:
        by_caption[option.caption].append(option)
        by_object[option.at].append(option)
    # The document's habit, starting from the common one: tables are captioned above, and figures below.
    habit = Counter({(Kind.TABLE, -1): 1, (Kind.FIGURE, 1): 1})
    habit.update((layout.blocks[one[0].at].kind, one[0].step) for one in by_caption.values() if len(one) == 1)

    def cost(option: _Option) -> float:
        kind = layout.blocks[option.at].kind
        return option.cost + _COST_AGAINST_HABIT * habit[kind, -option.step] / (habit[kind, 1] + habit[kind, -1])

    ranked = sorted(options, key=cost)
    urgent = deque(option for option in ranked if len(by_caption[option.caption]) == 1 and not option.between)
    rest = deque(ranked)
    while rest:
        option = (urgent or rest).popleft()
        if option.at in by_object and option.caption in by_caption:
            del by_caption[option.caption]
            yield option
            for rival in by_object.pop(option.at):
                left = [other for other in by_caption.get(rival.caption, ()) if other.at in by_object]
                urgent.extend(left if len(left) == 1 and not left[0].between else ())
