"""Asking a model which short lines are headings, and at what level."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import partial

import orjson
from pydantic import BaseModel, Field

from structlift.llm import Model, fill
from structlift.model import Kind, Section, Span
from structlift.recovery.by_model.asking import (
    WINDOW_CHARACTERS,
    Asked,
    Schema,
    at_most,
    listed,
    one_of,
    record,
    shortened,
    shown,
    size_of,
)
from structlift.recovery.links import Layout
from structlift.recovery.outline import contents_spans, recover_outline
from structlift.text.sections import LONGEST_TITLE

_LONGEST_SENTENCE = 60
_FOLLOWING_CHARACTERS = 50
_DEEPEST = 12
_TEXT = (Kind.PARAGRAPH, Kind.HEADING, Kind.LIST_ITEM, Kind.CAPTION)


class _Chosen(BaseModel):
    id: int
    level: int = Field(ge=1, le=_DEEPEST)


class _Outline(BaseModel):
    headings: list[_Chosen]


def ask_for_outline(layout: Layout, model: Model, template: str) -> tuple[Section, ...]:
    """Each window is told which sections are open, so that levels agree across windows."""
    document = layout.document
    sections: list[Section] = []
    path: list[Section] = []
    for window in _windows(layout):
        spans = list(window)
        open_headings = (orjson.dumps({"level": section.level, "text": section.title}).decode() for section in path)
        prompt = fill(
            template, candidates=listed(list(window.values())), open_headings="\n".join(open_headings) or "none"
        )
        asked = Asked(model, prompt, _Outline, _schema(len(spans)), len(spans), partial(_fault, len(spans)))
        answer = asked.answer(document, "outline")
        for id, level in sorted({heading.id: heading.level for heading in answer.headings}.items()):
            sections.append(Section(level, " ".join(document.text_of(spans[id - 1]).split()), spans[id - 1]))
            path = [*(section for section in path if section.level < level), sections[-1]]
    return tuple(sections)


def _schema(count: int) -> Schema:
    heading = record(id=one_of(range(1, count + 1)), level=one_of(range(1, _DEEPEST + 1)))
    return record(headings=at_most(count, heading))


def _fault(count: int, answer: _Outline) -> str | None:
    return next((f"no line has the id {each.id}" for each in answer.headings if not 1 <= each.id <= count), None)


def _windows(layout: Layout) -> Iterator[dict[Span, dict[str, object]]]:
    document = layout.document
    window: dict[Span, dict[str, object]] = {}
    size = 0
    for span in _candidates(layout):
        following = shortened(document, Span(span.end, len(document.text)), _FOLLOWING_CHARACTERS)
        candidate = shown(document, span, text=shortened(document, span), then=following)
        if size + size_of(candidate) > WINDOW_CHARACTERS:
            yield window
            window, size = {}, 0
        window[span] = candidate
        size += size_of(candidate)
    if window:
        yield window


def _candidates(layout: Layout) -> Iterator[Span]:
    """Every short line, unranked. The rules add only the titles that wrap or run into their paragraph."""
    document = layout.document
    spans = [section.span for section in recover_outline(document) if section.span.end > section.span.start]
    contents = contents_spans(document)
    for at, block in enumerate(layout.blocks):
        entry = bisect_right(contents, (block.start, len(document.text))) - 1
        if block.kind is Kind.HEADING and block.end > block.start:
            spans.append(block.span)
        elif block.kind in _TEXT and not (entry >= 0 and block.end <= contents[entry].end):
            spans += (line.span for line in layout.lines(at) if _is_short(line.text))
    end = 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.start >= end:
            yield span
            end = span.end


def _is_short(text: str) -> bool:
    longest = _LONGEST_SENTENCE if text.endswith((".", "。", ",", ";")) else LONGEST_TITLE
    return len(text) <= longest and any(map(str.isalpha, text))
