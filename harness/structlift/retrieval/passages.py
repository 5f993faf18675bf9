"""Cutting one text into passages that respect as much structure as a condition has."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Self

from structlift.model import Overlay, Relation, Section, Span
from structlift.text.sections import LONGEST_TITLE
from structlift.text.typography import strict_title

_SEPARATORS = ["\n\n", "\n", ". ", "。", "। ", "; ", "；", ", ", "，", " ", ""]
_MOST_HEADER_ROWS = 3


@dataclass(frozen=True)
class Unit:
    """A table or figure with all that belongs to it, as numbers of passages. Parts of a split table share one."""

    body: list[int] = field(default_factory=list)
    header: list[int] = field(default_factory=list)
    caption: list[int] = field(default_factory=list)
    footer: list[int] = field(default_factory=list)  # notes and sources

    @cached_property
    def members(self) -> list[int]:
        """In the order shown."""
        return list(dict.fromkeys([*self.caption, *self.header, *self.body, *self.footer]))

    @cached_property
    def places(self) -> dict[int, int]:
        return {member: place for place, member in enumerate(self.members)}


@dataclass(frozen=True)
class Passages:
    """Spans in text order. Ours never overlap, and with the titles of `sections` they cover all the text.

    `titles` are the spans left out because a section's title repeats them.
    `joined` holds the two passages on either side of each break in a paragraph.
    Of a `divisible` passage, a context may show only some sentences or rows.
    """

    spans: list[Span]
    sections: Sequence[Section]
    section_of: list[int]
    titles: set[Span]
    units: list[Unit]
    joined: list[tuple[int, int]]
    divisible: bool = False

    @classmethod
    def of(cls, spans: Iterable[Span], sections: Sequence[Section] = ()) -> Self:
        """Chunks cut elsewhere, which may overlap or leave text out."""
        ordered, starts = sorted(spans), [section.span.start for section in sections]
        return cls(ordered, sections, [bisect_right(starts, span.start) - 1 for span in ordered], set(), [], [])

    @cached_property
    def labels(self) -> dict[int, list[int]]:
        """The caption and header that each passage of a table's rows is indexed with."""
        return {part: [*unit.caption, *unit.header] for unit in self.units for part in unit.body}


@dataclass(frozen=True)
class StructureChunker:
    """Recursive chunks that cross no heading, and no edge of a table, figure or linked text."""

    def chunk(self, text: str, overlay: Overlay, size: int) -> Passages:
        return _Cutting(text, size).cut(overlay)


class _Cutting:
    def __init__(self, text: str, size: int) -> None:
        from langchain_text_splitters import RecursiveCharacterTextSplitter

        self._text, self._size = text, size
        # Nothing is stripped and nothing overlaps, so the chunks' lengths add up to their offsets.
        self._splitter = RecursiveCharacterTextSplitter(
            _SEPARATORS, keep_separator="end", chunk_size=size, chunk_overlap=0, strip_whitespace=False
        )

    def cut(self, overlay: Overlay) -> Passages:
        sections, relations = overlay.sections or (), overlay.relations or ()
        continued = {second: first for first, second in overlay.joins}
        headers = {relation.span: self._header(relation) for relation in relations if relation.span not in continued}
        edges = {0, len(self._text), *(section.span.start for section in sections)}
        for relation in relations:
            for span in (relation.span, *relation.caption, *relation.note, *relation.source):
                edges.update(span if span.end > span.start else ())
        edges.update(header.end for header in headers.values() if header.end > header.start)
        # A printed title is shown by the heading path, unless the structure words it otherwise.
        titles = {section.span for section in sections if self._prints_its_title(section)}
        edges.update(title.end for title in titles)

        spans: list[Span] = []
        section_of: list[int] = []
        opened = 0
        for start, end in pairwise([*sorted(edges), len(self._text)]):
            while opened < len(sections) and sections[opened].span.start <= start:
                # An empty passage lets a heading be found that has no text under it.
                if opened and section_of[-1:] != [opened - 1]:
                    spans.append(Span(start, start))
                    section_of.append(opened - 1)
                opened += 1
            if (start, end) not in titles:
                pieces = self._split(start, end)
                spans += pieces
                section_of += [opened - 1] * len(pieces)
        if sections and section_of[-1:] != [len(sections) - 1]:
            spans.append(Span(len(self._text), len(self._text)))
            section_of.append(len(sections) - 1)

        finder = _Finder(spans)
        units = _units(relations, headers, continued, finder)
        objects = {relation.span for relation in relations}
        breaks = [(first, second) for first, second in overlay.joins if first not in objects]
        joined = [(finder.holding(first.end - 1), finder.holding(second.start)) for first, second in breaks]
        return Passages(spans, sections, section_of, titles, units, [(a, b) for a, b in joined if 0 <= a < b], True)

    def _split(self, start: int, end: int) -> list[Span]:
        stretch = self._text[start:end]
        spans = []
        for chunk in self._splitter.split_text(stretch) if len(stretch) > self._size else (stretch,):
            if stripped := chunk.lstrip():
                first = start + len(chunk) - len(stripped)
                spans.append(Span(first, first + len(stripped.rstrip())))
            start += len(chunk)
        return spans

    def _prints_its_title(self, section: Section) -> bool:
        printed = self._text[section.span.start : section.span.end]
        return 0 < len(printed) <= LONGEST_TITLE and strict_title(printed) == strict_title(section.title)

    def _header(self, relation: Relation) -> Span:
        """The first row of a table, with those that go on heading its columns while the stub is blank."""
        start = relation.span.start
        if relation.object != "table":
            return Span(start, start)
        rows = self._text[start : min(relation.span.end, start + self._size)].split("\n")[:-1]
        count = 1
        while count < min(len(rows), _MOST_HEADER_ROWS) and "|" in (rows[count - 1][:1], rows[count][:1]):
            count += 1
        return Span(start, start + len("\n".join(rows[:count])))


class _Finder:
    def __init__(self, spans: list[Span]) -> None:
        self._spans = spans
        self._starts = [span.start for span in spans]

    def within(self, *outers: Span) -> Iterator[int]:
        for outer in outers:
            for number in range(bisect_left(self._starts, outer.start), bisect_left(self._starts, outer.end)):
                if self._spans[number].end > self._starts[number]:
                    yield number

    def holding(self, offset: int) -> int:
        return bisect_left(self._starts, offset + 1) - 1


def _units(
    relations: Sequence[Relation], headers: dict[Span, Span], continued: dict[Span, Span], finder: _Finder
) -> list[Unit]:
    units: list[Unit] = []
    unit_at: dict[Span, Unit] = {}
    for relation in relations:
        unit = unit_at.get(continued[relation.span]) if relation.span in continued else None
        if unit is None:
            units.append(unit := Unit())
        unit_at[relation.span] = unit
        header = headers.get(relation.span, Span(relation.span.start, relation.span.start))
        unit.header.extend(finder.within(header))
        unit.body.extend(finder.within(Span(header.end, relation.span.end)))
        unit.caption.extend(finder.within(*relation.caption))
        unit.footer.extend(finder.within(*relation.note, *relation.source))
    return units
