"""Giving each heading its depth, from its number, its place in the contents and its look."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from structlift.recovery.outline.lines import UNMARKED, Line, Look
from structlift.recovery.outline.listed import Listing
from structlift.text import sections as names
from structlift.text.numbering import RANKS, Number

_DEEPEST = 12
_LONGEST_ABSTRACT = 4_000
_FRONT = 4
_INDENT, _COLUMN = 12, 200
_CHAPTER = RANKS["chapter"]
_UNNAMED = max(RANKS.values()) + 1


@dataclass(slots=True)
class _Heading:
    """`open_until` is where the last heading starts that is this one's next sibling or child, by number."""

    line: Line
    number: Number | None
    look: Look
    listing: Listing | None
    is_known: bool
    open_until: int = -1
    holds_others: bool = False
    is_stacked: bool = False

    @property
    def rank(self) -> int:
        return RANKS.get(self.number.scheme, _UNNAMED) if self.number else _UNNAMED

    def surrounds(self, other: "_Heading") -> bool:
        return other.line.span.start < self.open_until

    def leads_at_once_to(self, other: "_Heading") -> bool:
        return other.line.span.start - self.line.span.end <= 2


def find_levels(lines: list[Line], listings: dict[Line, Listing], known: set[Line]) -> list[int]:
    headings = [_Heading(line, line.number, line.look, listings.get(line), line in known) for line in lines]
    if len({heading.look.mark for heading in headings} - {UNMARKED}) == 1:
        for heading in headings:
            heading.look = heading.look._replace(mark=UNMARKED)
    _even_out_looks(headings)
    _mark_sequences(headings)
    _mark_holders(headings)
    _mark_abstract(headings)
    levels = []
    ancestors: list[_Heading] = []
    for heading in headings:
        follows_table = bool(ancestors) and ancestors[-1].line.titles_a_table
        if follows_table:  # Its section is its table, and holds no other.
            ancestors.pop()
        if not (follows_table and heading.line.titles_a_table):
            del ancestors[min(_depth(heading, ancestors), _DEEPEST - 1) :]
        ancestors.append(heading)
        levels.append(len(ancestors))
    return levels


def _even_out_looks(headings: list[_Heading]) -> None:
    """A heading that a parser missed, or that the text lacks, takes the look of others of its kind."""
    kinds: defaultdict[object, list[_Heading]] = defaultdict(list)
    for heading in headings:
        if heading.number:
            kinds[heading.number.kind].append(heading)
        elif heading.listing:
            kinds[heading.listing.page is None].append(heading)
    for alike in kinds.values():
        looks = Counter(heading.look for heading in alike if _has_look(heading.look))
        for heading in alike:
            if looks and (not _has_look(heading.look) or (heading.number and not heading.look.size)):
                heading.look = max(looks, key=looks.__getitem__)


def _has_look(look: Look) -> bool:
    return look.size > 0 or look.mark != UNMARKED


def _mark_sequences(headings: list[_Heading]) -> None:
    latest: dict[tuple[str, int], _Heading] = {}
    previous = None
    for heading in headings:
        if number := heading.number:
            for earlier in (latest.get(number.kind), previous):
                if earlier and earlier.number and (_is_next(number, earlier.number) or _holds(earlier.number, number)):
                    earlier.open_until = heading.line.span.start
            previous = latest[number.kind] = heading


def _mark_holders(headings: list[_Heading]) -> None:
    """A heading with no text of its own holds those that follow, as do "Methods" and "Results" in a paper."""
    is_paper = len({heading.line.key for heading in headings} & names.STOCK) >= 3
    for heading, following in pairwise(headings):
        heading.is_stacked = heading.leads_at_once_to(following) and heading.look == following.look
        heading.holds_others = is_paper and heading.line.key in names.HOLDERS


def _mark_abstract(headings: list[_Heading]) -> None:
    """A structured abstract runs to its "Conclusions", which come long before the end."""
    abstract = next((heading for heading in headings[:_FRONT] if names.may_name_abstract(heading.line.key)), None)
    last = next((h.line for h in headings[:-3] if h.line.key.startswith(names.CONCLUSION) and not h.number), None)
    if abstract and last and abstract.line.span.start < last.span.start < abstract.line.span.start + _LONGEST_ABSTRACT:
        abstract.open_until = last.span.end


def _is_next(number: Number, earlier: Number) -> bool:
    is_sibling = number.kind == earlier.kind and number.path[:-1] == earlier.path[:-1]
    return is_sibling and number.follows(earlier) and (not number.is_first or number.path == earlier.path)


def _holds(outer: Number, inner: Number) -> bool:
    depth = len(outer.path)
    return depth < len(inner.path) and inner.path[:depth] == outer.path


def _depth(heading: _Heading, ancestors: list[_Heading]) -> int:
    """How many of the open headings stay open above this one."""
    if number := heading.number:
        numbered = [(depth, other.number) for depth, other in enumerate(ancestors) if other.number][::-1]
        for depth, other in numbered:
            if _is_next(number, other):
                return depth
        for depth, other in numbered:
            if _holds(other, number):
                return depth + 1
        for depth, other in numbered:
            is_nested_anew = number.is_first and depth < len(ancestors) - 1 and ancestors[depth].surrounds(heading)
            if _same_rank(number, other) and not is_nested_anew:
                return depth
    depth = len(ancestors)
    while depth and (order := _compare(heading, ancestors[depth - 1])) >= 0:
        depth -= 1
        if order == 0:
            break
    return depth


def _same_rank(number: Number, other: Number) -> bool:
    if number.scheme in RANKS and other.scheme in RANKS:
        return RANKS[number.scheme] == RANKS[other.scheme] and len(number.path) == len(other.path)
    return number.kind == other.kind


def _compare(heading: _Heading, above: _Heading) -> int:
    """Positive if `heading` is of a higher rank than the open heading, 0 if its peer, negative if it lies inside."""
    for rule in (_by_number, _by_name, _by_size, _by_contents, _by_holding):
        if (order := rule(heading, above)) is not None:
            return order
    if heading.number and (above.number or (heading.number.is_first and above.leads_at_once_to(heading))):
        return -1
    if heading.look.size or (heading.look.mark != UNMARKED and heading.look == above.look):
        return (heading.look > above.look) - (heading.look < above.look)
    if heading.is_known != above.is_known:
        return 1 if heading.is_known else -1
    if heading.number or above.number:
        return -1
    return 0 if heading.is_known else (heading.look > above.look) - (heading.look < above.look)


def _by_number(heading: _Heading, above: _Heading) -> int | None:
    number, other = heading.number, above.number
    if number and other and not (above.surrounds(heading) and number.is_first):
        if number.scheme in RANKS and other.scheme in RANKS:
            return RANKS[other.scheme] - RANKS[number.scheme] or len(other.path) - len(number.path)
        if number.scheme == other.scheme:
            return len(other.path) - len(number.path)
    is_doubtful = heading.listing and not above.listing and not above.line.prominent
    return -1 if above.surrounds(heading) and not is_doubtful else None


def _by_name(heading: _Heading, above: _Heading) -> int | None:
    """Parts and chapters are large whatever their type; a preface or a bibliography stands outside the numbering."""
    is_smaller = (_by_size(heading, above) or 0) < 0
    if _is_matter(heading):
        return 0 if _is_matter(above) and not is_smaller else 1
    if heading.rank <= _CHAPTER and not (above.number and is_smaller):
        return 1
    if above.rank < _CHAPTER or above.rank == RANKS["item"] or (above.rank < _UNNAMED and not heading.look.size):
        return -1
    if _is_matter(above) and not above.line.key.startswith(names.APPENDIX):
        return 1 if heading.is_known and (not is_smaller or names.names_contents(above.line.key)) else None
    return None


def _is_matter(heading: _Heading) -> bool:
    key = heading.line.key
    return not heading.number and (key in names.MATTER or key.startswith(names.APPENDIX))


def _by_holding(heading: _Heading, above: _Heading) -> int | None:
    """With nothing else to go by, the usual divisions of a paper are peers, and so are headings with no text."""
    if heading.look.size or heading.is_known or above.listing:
        return None
    if heading.line.key in names.STOCK and not (above.line.key in names.STOCK and above.leads_at_once_to(heading)):
        return 1
    if above.is_stacked and above.leads_at_once_to(heading):
        return -1
    if above.holds_others:
        return -1
    if heading.look == above.look and not above.is_known:
        return heading.is_stacked - above.is_stacked
    return None


def _by_size(heading: _Heading, above: _Heading) -> int | None:
    (size, mark, *_), (other_size, other_mark, *_) = heading.look, above.look
    if size and other_size and abs(size - other_size) > 0.04 * size:
        return 1 if size > other_size else -1
    return None if UNMARKED in (mark, other_mark) else mark - other_mark or None


def _by_contents(heading: _Heading, above: _Heading) -> int | None:
    """An entry with no page number heads a group; an indented one lies inside the one before."""
    if not heading.listing or not above.listing:
        return None
    block, other = heading.listing.entry.block, above.listing.entry.block
    shift = other.bbox[0] - block.bbox[0] if block.bbox and other.bbox and block.page == other.page else 0
    if _INDENT < abs(shift) < _COLUMN and not (heading.number or above.number):
        return 1 if shift > 0 else -1
    return (heading.listing.page is None) - (above.listing.page is None) or None
