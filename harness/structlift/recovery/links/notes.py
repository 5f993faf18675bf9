"""The notes and sources under a table or figure."""

import re
from collections.abc import Iterator
from itertools import islice

from structlift.model import Kind, Role, Span
from structlift.recovery.links.layout import Layout, Line
from structlift.text import apparatus

_MOST_LINES = 60
_DOUBTFUL_IN_A_ROW = 2
_FARTHEST = 60
_NOTE, _BODY = 2, -1

# A term and its meaning, as in "BMI, body mass index;" or "NM = not meaningful".
_DEFINITION = re.compile(r"(?:^|[;,.] ?)([^\s;,:=]{1,14}(?: [A-Z\d]\w{0,5})?)\s?(?:[,.:=–—-]|\s)\s?[^\W\d]")
_HOW_TO_READ = re.compile(
    r"""(?:all[ ]|the[ ])?(?:\w+[ ])?
        (?:data|values?|results?|numbers?|figures?|percentages?|amounts|totals?|entries|cells|scores?|means?|estimates
            |variables)[ ](?:\w+[ ]){0,3}?
        (?:(?:are|is|were)[ ](?:\w+[ ])?(?:as|the[ ]mean|means?|medians?|n|numbers?|in|reported|rounded)\b
            |(?:(?:are|is|were)[ ])?(?:presented|expressed|shown|given)\b|(?:represent|indicate|denote)s?\b|may[ ]not)
    | (?:means?|medians?|n)[ ]?[(±=] | (?:all[ ])?p\W?(?:values?|[<=>≤]) | bold | significant(?:ly)?[ ]differen
    | adjusted[ ]for
    | (?:see|refer[ ]to)[ ](?:the[ ])?(?:accompanying|(?:foot)?notes[ ]to) | the[ ]accompanying[ ]notes""",
    re.VERBOSE | re.IGNORECASE,
)
_ASIDES = re.compile(
    r"\bunless (?:otherwise|stated|indicated|specified|noted)|\bin (?:parenthes|bracket|bold|italic)|\bbold(?:face)?\b"
    r"|\bdenotes?\b|\bdue to rounding|\bnot (?:applicable|available|meaningful)\b|[*†‡§] ?[pP] ?[<=≤]|[.;] [*†‡§^]",
    re.IGNORECASE,
)
_NARRATIVE = re.compile(
    r"\((?:see )?(?:Table|Fig)|\b(?:Table|Figure|Fig\.) ?\d|\[\d{1,3}[\],–-]|\bet al\b|\b(?:[Ww]e|[Oo]ur|However)\b"
)


def notes_under(layout: Layout, at: int, caption: list[Line], taken: set[Span]) -> Iterator[tuple[Role, Line]]:
    """Lines are read downwards until body text resumes. A doubtful line is a note if a clear one follows it."""
    block, own = layout.blocks[at], {line.span for line in caption}
    cells = "\n".join([layout.document.text_of(block), *(line.text for line in caption)])
    previous: tuple[Role, Line] | None = None
    doubtful: list[Line] = []
    marks: list[str] = []
    above = at
    for line in _by_role(islice(layout.lines_beside(at, 1), _MOST_LINES)):
        is_rule = bool(line.text) and not any(map(str.isalnum, line.text))
        if line.span in own or is_rule:
            above = line.at
            continue
        other = layout.blocks[line.at]
        is_far = (layout.gap(above, line.at) or 0) > _FARTHEST or (other.page or 0) > (block.page or 0) + 1
        if (
            line.span in taken
            or not line.text
            or (is_far and not apparatus.is_source(line.text))
            or other.kind is Kind.CODE
        ):
            return
        role: Role = "source" if apparatus.is_source(line.text) else "note"
        evidence = _NOTE if role == "source" else _evidence(layout, line, cells, at)
        marker = apparatus.marker_of(line.text)
        if marker and marker.mark.isalnum() and marker.mark in marks and doubtful:
            return
        if marker and marks and _is_next_mark(marks[-1], marker.mark) and not _is_title(line.text):
            evidence = _NOTE
        if previous and not doubtful and _runs_on(layout, previous[1], line):
            role, evidence = role if evidence >= _NOTE else previous[0], _NOTE
        if evidence >= _NOTE:
            yield from (("note", unsure) for unsure in doubtful)
            previous, doubtful = (role, line), []
            marks += [marker.mark] if marker else []
            yield previous
        elif evidence <= _BODY or len(doubtful) == _DOUBTFUL_IN_A_ROW:
            return
        else:
            doubtful.append(line)
        above = line.at


def _by_role(lines: Iterator[Line]) -> Iterator[Line]:
    for line in lines:
        is_opening = apparatus.is_source(line.text) or apparatus.opens_note(line.text)
        if is_opening and (cut := apparatus.change_of_role(line.text)):
            head = line.text[:cut].rstrip()
            yield Line(line.at, Span(line.span.start, line.span.start + len(head)), head)
            yield Line(line.at, Span(line.span.start + cut, line.span.end), line.text[cut:])
        else:
            yield line


def _runs_on(layout: Layout, before: Line, line: Line) -> bool:
    """Whether `line` is the rest of the note that `before` is part of."""
    block = layout.blocks[line.at]
    if block.kind is Kind.HEADING:
        return False
    if before.text.endswith((":", "：")) or (line.text[0].islower() and not apparatus.ends_sentence(before.text)):
        return True
    if before.at != line.at:
        return layout.is_next_line(before.at, line.at)
    is_wrapped = 45 <= len(before.text) <= 200 and not apparatus.ends_sentence(before.text)
    return block.bbox is not None or is_wrapped


def _evidence(layout: Layout, line: Line, cells: str, at: int) -> int:
    """How much the line reads as a note of the object at `at`, whose text is `cells`."""
    text, block = line.text, layout.blocks[line.at]
    marker = apparatus.marker_of(text)
    is_referred_to = marker is not None and apparatus.is_marked(cells, marker.mark)
    if block.kind is Kind.NOTE or apparatus.opens_note(text):
        # A manual's boxed "Note:" belongs to the steps around it, not to a picture among them.
        return _NOTE if block.kind is Kind.NOTE or cells else _BODY
    if block.kind is Kind.HEADING or (block.kind is Kind.FOOTNOTE and not is_referred_to):
        return _BODY
    # Markdown reads a note's asterisk as a bullet.
    is_starred = block.kind is Kind.LIST_ITEM and text.startswith("- ") and "*" in cells
    if is_starred or (marker and (is_referred_to or (marker.certain and cells))):
        return _NOTE
    if layout.blocks[at].kind is Kind.FIGURE or block.kind is Kind.FORMULA:
        return _NOTE if cells and _is_small_print(layout, line, at) and len(text) > 40 else _BODY
    terms = [term for term in _DEFINITION.findall(text) if _is_abbreviation(term)]
    opens_with_term = bool(terms) and text.startswith(terms[0]) and terms[0] in cells
    is_defined = opens_with_term and bool(re.match(r"\s?[,:=–—-]", text[len(terms[0]) :]))
    is_title = _is_title(text)
    cues = (
        (2, _HOW_TO_READ.match(text)),
        (2, is_defined),
        (1, opens_with_term),
        (2, sum(term in cells for term in terms) >= max(2, len(text) // 90)),
        (2, _ASIDES.search(text)),
        (2, _is_small_print(layout, line, at)),
        (1, marker and marker.mark.isalpha() and not is_title),
        (-3, not marker and text.split()[0].isalpha() and text.split()[0].islower() and len(text.split()[0]) > 1),
        (1, len(text) < 200 and not is_title),
        (-1, len(text) > 400),
        (-1, len(text) > 800),
        (-1, _NARRATIVE.search(text)),
        (-3, apparatus.is_lead_in(text) or text.endswith((":", "："))),
        (-1, block.page != layout.blocks[at].page),
    )
    return sum(points for points, is_met in cues if is_met)


def _is_title(text: str) -> bool:
    return len(text) < 60 and not apparatus.ends_sentence(text)


def _is_next_mark(before: str, mark: str) -> bool:
    if before.isdecimal() and mark.isdecimal():
        return int(mark) == int(before) + 1
    return len(before) == len(mark) == 1 and ord(mark) == ord(before) + 1


def _is_abbreviation(term: str) -> bool:
    return sum(map(str.isupper, term)) >= 2 or term in ("n", "N")


def _is_small_print(layout: Layout, line: Line, at: int) -> bool:
    """A sentence in smaller type than the body. In a table's own type, it is more often a row that was cut off."""
    style, own = layout.blocks[line.at].style, layout.blocks[at].style
    if not (style and style.size and apparatus.ends_sentence(line.text)) or line.text.startswith("["):
        return False
    return style.size < 0.92 * layout.body_size and not (own and own.size and style.size > 0.97 * own.size)


def footnotes_of(layout: Layout, at: int) -> Iterator[Line]:
    """The page's footnotes that a table's cells refer to."""
    block = layout.blocks[at]
    cells = layout.document.text_of(block)
    for other in layout.footnotes.get(block.page, ()) if block.page else ():
        marker = apparatus.marker_of(layout.lines(other)[0].text)
        if marker and apparatus.is_marked(cells, marker.mark):
            yield from layout.lines(other)
