"""The steps from a document's lines to its outline."""

from bisect import bisect_right

from structlift.model import Document, Kind, Section, Span
from structlift.recovery.outline.contents import find_contents
from structlift.recovery.outline.displays import find_display_titles
from structlift.recovery.outline.levels import find_levels
from structlift.recovery.outline.lines import Line, body_style, short_lines
from structlift.recovery.outline.listed import Body, find_listed
from structlift.recovery.outline.overlong import divide_overlong
from structlift.recovery.outline.places import (
    attach_hanging_numbers,
    rank_by_boxes,
    without_running_heads,
    without_stray_entries,
)
from structlift.recovery.outline.plain import document_title
from structlift.recovery.outline.sequences import find_numbered
from structlift.recovery.outline.sound import is_sound
from structlift.recovery.outline.styles import find_styled
from structlift.recovery.outline.unnumbered import find_unnumbered
from structlift.text import sections as names

# Fewer prominent lines than this are accidents, in a text whose headings are not set apart.
_CHARACTERS_PER_CUE = 30_000
_FIRST_PAGE = 5_000
_FEWEST_LISTED = 4


def recover_outline(document: Document) -> tuple[Section, ...]:
    """The document's headings in text order. A heading that is listed in the contents but lost has an empty span."""
    style, lists = body_style(document), find_contents(document.text)
    spans = [contents.span for contents in lists]
    printed = attach_hanging_numbers(without_stray_entries(_outside(short_lines(document, style), spans)), style)
    lines = without_running_heads(document, printed)
    has_cues = sum(line.prominent for line in lines) >= max(2, len(document.text) / _CHARACTERS_PER_CUE)

    listings = find_listed(lists, Body(document, lines, style))
    lines = sorted(dict.fromkeys([*listings, *lines]), key=lambda line: line.span)
    known = {*listings, *find_numbered(document, lines, set(listings), style, has_cues)}
    displays = find_display_titles(document, printed, set(printed) - set(lines))
    for line in displays:
        line.titles_a_table = True
    if all(line.marked for line in displays) and is_sound(document, lines, known):
        return _as_marked(document)

    rank_by_boxes(lines)
    found = known | set(displays) | find_unnumbered(document, lines, known, set(listings), has_cues)
    if len(listings) < _FEWEST_LISTED:  # Only the contents say where the author's outline stops.
        found |= find_styled(document, lines, style)
    found |= divide_overlong(document, lines, found, style)
    headings = _without_cover([line for line in lines if line in found], known, document, spans)
    levels = find_levels(headings, listings, known)
    sections = [Section(level, line.text, line.span) for level, line in zip(levels, headings, strict=True)]
    if sections and not (has_cues or document.pages) and (title := document_title(document, sections[0].span.start)):
        sections.insert(0, Section(1, document.text_of(title), title))
    return tuple(sections)


def _outside(lines: list[Line], spans: list[Span]) -> list[Line]:
    """All but the entries of the contents; their title stays."""
    starts = [span.start for span in spans]
    return [
        line
        for line in lines
        if not (place := bisect_right(starts, line.span.start))
        or line.span.start >= spans[place - 1].end
        or (line.span.start == starts[place - 1] and names.names_contents(line.key))
    ]


def _as_marked(document: Document) -> tuple[Section, ...]:
    return tuple(
        Section(max(block.level or 1, 1), " ".join(document.text_of(block).split()), block.span)
        for block in document.blocks
        if block.kind is Kind.HEADING
    )


def _without_cover(headings: list[Line], known: set[Line], document: Document, contents: list[Span]) -> list[Line]:
    """The title, authors and publisher are in display type, but head no sections."""
    if len(headings) < 4:
        return headings
    end = 0
    if contents and contents[0].start < len(document.text) / 6:
        end = contents[0].start
    else:
        first = next((line for line in headings if line in known or _is_usual(line)), None)
        title = max(headings, key=lambda line: line.look[:2])
        if first and first.span.start < _FIRST_PAGE and (not first.number or first.number.is_first):
            end = first.span.start
        elif title.span.start < _FIRST_PAGE / 10 and all(
            line.look[:2] < title.look[:2] for line in headings if line.key != title.key
        ):
            end = title.span.end
    return [line for line in headings if line.span.start >= end or line in known or line.key in names.MATTER]


def _is_usual(line: Line) -> bool:
    return line.key in names.STOCK or names.may_name_abstract(line.key)
