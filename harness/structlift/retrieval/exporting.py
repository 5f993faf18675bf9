"""Passages for a vector store. A store returns each alone, so a table's rows come with their header and caption."""

from collections.abc import Iterator, Sequence
from typing import Any

from structlift.model import Span
from structlift.retrieval.packing import merged, render
from structlift.retrieval.passages import Passages, StructureChunker, Unit
from structlift.retrieval.sources import Source
from structlift.retrieval.tokens import TokenCounter


def chunks_of(source: Source, passage_size: int, tokenizer: str | None) -> Iterator[dict[str, Any]]:
    """With the headings, they hold all of the text."""
    size = TokenCounter(source.text, tokenizer).characters(passage_size)
    passages = StructureChunker().chunk(source.text, source.overlay, size)
    tables = _Tables(source, passages, size)
    spans, sections = passages.spans, passages.sections
    for number, span in enumerate(spans):
        if number in tables.brought:
            continue
        section = passages.section_of[number]
        is_bare_heading = span.start == span.end
        if is_bare_heading and section + 1 < len(sections) and sections[section + 1].level > sections[section].level:
            continue  # Its subsections carry it.
        place = sections[section].span if is_bare_heading else span
        shown = [spans[member] for member in tables.shown_with(number)]
        text = sections[section].title if is_bare_heading else render(source.text, _joined(source.text, shown))
        if text.strip():
            fields = {"headings": source.headings_at(place.start), "pages": source.pages_of(place)}
            yield {"doc": source.id, "text": text, **fields, **tables.fields(number)}


class _Tables:
    """`brought` are the passages that come with rows, and so are no chunks of their own. Long notes stay apart."""

    def __init__(self, source: Source, passages: Passages, size: int) -> None:
        self._text, self._spans, self._size = source.text, passages.spans, size
        self._unit_of = {member: unit for unit in passages.units for member in unit.members}
        leading = {member: unit for unit in passages.units for member in _rows(unit)}
        self._unit_of |= leading
        self._leading = leading.keys()
        self.brought = {member for unit in passages.units for member in self._beside(unit)} - self._leading

    def shown_with(self, passage: int) -> list[int]:
        if passage not in self._leading:
            return [passage]
        unit = self._unit_of[passage]
        return sorted({passage, *self._beside(unit)}, key=unit.places.__getitem__)

    def fields(self, passage: int) -> dict[str, Any]:
        if (unit := self._unit_of.get(passage)) is None:
            return {}
        caption, notes = (self._texts(part) for part in (unit.caption, unit.footer))
        return {"caption": "\n\n".join(caption), "notes": notes}

    def _beside(self, unit: Unit) -> list[int]:
        parts = (unit.caption, unit.header, unit.footer)
        short = (part for part in parts if sum(end - start for start, end in self._of(part)) <= self._size)
        return [member for part in short for member in part]

    def _of(self, members: Sequence[int]) -> list[Span]:
        return [self._spans[member] for member in members]

    def _texts(self, members: Sequence[int]) -> list[str]:
        whole = (self._text[start:end] for start, end in merged(self._text, self._of(members)))
        return [paragraph for text in whole for paragraph in text.split("\n\n")]


def _rows(unit: Unit) -> list[int]:
    """A figure may have no text but its caption."""
    return unit.body or unit.header or unit.members[:1]


def _joined(text: str, spans: Sequence[Span]) -> list[Span]:
    """In their order, with a header and the rows right under it as one."""
    joined = list(spans[:1])
    for span in spans[1:]:
        joined[-1:] = merged(text, [joined[-1], span]) if span > joined[-1] else [joined[-1], span]
    return joined
