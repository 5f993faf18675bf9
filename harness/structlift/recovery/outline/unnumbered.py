"""Headings that neither the contents nor a number vouch for, known by how they are set."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator

from structlift.model import Document, Kind
from structlift.recovery.outline import wording
from structlift.recovery.outline.lines import LARGER, Line, Look, leads_to_text, shares_its_row
from structlift.recovery.outline.plain import is_plain_title
from structlift.text import sections as names
from structlift.text.numbering import APPENDICES

# An author who numbers or lists sections has said what the outline is: lesser headings only divide what is long.
_LONG_SECTION = 12_000
_CHARACTERS_PER_HEADING = 5_000
_COARSE = 6_000
_MOST_TIERS = 30
_DEEPEST_BY_LOOK = 3


def find_unnumbered(
    document: Document, lines: list[Line], known: set[Line], listed: set[Line], has_cues: bool
) -> set[Line]:
    is_guided = _guides(
        [line for line in known if line.prominent or line.in_other_font or not has_cues or line in listed], document
    )
    found = set(_stock(lines, known, has_cues, is_guided))
    candidates = [line for line in lines if line not in known and _stands_out(document, line, has_cues)]
    if not is_guided:
        marked = {line for line in candidates if line.marked}
        found |= marked
        if marked and not document.pages:  # Probably marked up by its author, who left the rest out on purpose.
            return found
        return _dividing(document, candidates, known, found, 0, len(lines))
    if len(document.text) > _COARSE * len(known):
        found |= {line for line in candidates if line.marked}
    repeats = Counter(line.key for line in candidates)
    if not has_cues:
        found |= _parts_of_abstract(candidates, known, found)
    if has_cues:
        # Where the contents reach, a heading as large as those listed would have been listed too.
        start, end = (edge((line.span.start for line in listed), default=0) for edge in (min, max))
        peers = (line for line in _peers(candidates, known) if repeats[line.key] <= 2)
        found |= {line for line in peers if line.readings or not start < line.span.start < end}
    minor = [line for line in candidates if repeats[line.key] <= 2 and wording.reads_as_title(line.title)]
    if sum(line.number is not None for line in known) < len(known) / 3:
        found |= _next_tier(minor, known)
    return _dividing(document, minor, known, found, _LONG_SECTION, len(document.text) / _CHARACTERS_PER_HEADING)


def _parts_of_abstract(candidates: list[Line], known: set[Line], found: set[Line]) -> set[Line]:
    """The numbering starts after a structured abstract, and so says nothing of its parts."""
    end = min(line.span.start for line in known)
    start = min((line.span.end for line in found if line.key in names.ABSTRACT), default=end)
    parts = {line for line in candidates if start < line.span.start < end}
    return parts if any(line.key in names.HOLDERS for line in parts) else set()


def _next_tier(candidates: list[Line], known: set[Line]) -> set[Line]:
    """Contents stop at some depth. With no numbering to say that the outline stops there too, go one look further."""
    start = min(line.span.start for line in known)
    counts = Counter(line.look for line in candidates if line.span.start > start)
    look = max((look for look, count in counts.items() if count >= max(3, len(known) / 4)), default=None)
    if look is None or counts[look] > 2 * len(known):
        return set()
    return {line for line in candidates if line.look == look and line.span.start > start}


def _dividing(
    document: Document, candidates: list[Line], known: set[Line], found: set[Line], longest: int, most: float
) -> set[Line]:
    """Divide the sections longer than `longest`, look by look from the most prominent, up to `most` headings."""
    tiers: defaultdict[Look, list[Line]] = defaultdict(list)
    for line in candidates:
        if line not in found:
            tiers[line.look].append(line)
    uses = Counter(line.look for line in {*candidates, *known, *found})
    top = max((look.size for look, count in uses.items() if count > 1), default=0)
    # A type that is used once is emphasis, unless it is larger than those that recur.
    looks = (look for look in tiers if uses[look] > 1 or not 0 < look.size <= LARGER * top)
    depth = 0
    for look in sorted(looks, reverse=True)[:_MOST_TIERS]:
        before = len(found)
        starts = [0, *sorted(line.span.start for line in known | found), len(document.text)]
        sections: defaultdict[tuple[int, int], list[Line]] = defaultdict(list)
        for line in tiers[look]:
            place = bisect_right(starts, line.span.start)
            sections[starts[place] - starts[place - 1], place].append(line)
        for (length, _), inside in sorted(sections.items(), key=lambda section: section[0], reverse=True):
            if length > longest and len(known) + len(found) < most:
                found.update(inside)
        depth += len(found) - before >= 3
        if depth == _DEEPEST_BY_LOOK:
            break
    return found


def _guides(known: list[Line], document: Document) -> bool:
    starts = sorted(line.span.start for line in known)
    return len(starts) >= 4 and starts[-1] - starts[0] > len(document.text) / 4


def _stock(lines: list[Line], known: set[Line], has_cues: bool, is_guided: bool) -> Iterator[Line]:
    """Lines with the usual names of divisions; where the body has its own outline, only those outside it."""
    body = [line.span.start for line in known if not _is_back_matter(line)] if is_guided else []
    start, end = min(body, default=0), max(body, default=0)
    for line in lines:
        name = line.title.rstrip(":：") if line.alone else line.title
        is_named = line.key in (names.MATTER if is_guided else names.STOCK) and wording.reads_as_title(name)
        is_set_apart = line.prominent or line.in_other_font or (line.look.capitals and line.alone) or not has_cues
        if is_named and is_set_apart and not start < line.span.start < end and line not in known:
            yield line


def _is_back_matter(line: Line) -> bool:
    return line.number is not None and (line.number.path[0] > APPENDICES or line.number.scheme in ("appendix", "A."))


def _stands_out(document: Document, line: Line, has_cues: bool) -> bool:
    if not line.plausible:
        return False
    if line.marked:
        return not wording.is_unfinished(line.text) and not line.text.endswith(":")
    if not has_cues:
        return is_plain_title(document, line)
    if not (wording.reads_as_title(line.title) and wording.is_worded(line.text)) or line.block.kind is Kind.LIST_ITEM:
        return False
    return line.prominent and line.alone and leads_to_text(document, line) and not shares_its_row(document, line)


def _peers(candidates: list[Line], known: set[Line]) -> set[Line]:
    """Lines in a look that mostly belongs to known headings. Below the top, numbered ones have no unnumbered peers."""
    vouched, others = Counter(line.look for line in known), Counter(line.look for line in candidates)
    top = max((look for look, count in vouched.items() if count >= 2), default=None)
    unnumbered = {line.look for line in known if not line.number}
    return {
        line
        for line in candidates
        if vouched[line.look] >= max(2, others[line.look] * 1.5)
        and (line.look == top or line.look in unnumbered or line.readings)
    }
