"""Asking a model which lines are each table's or figure's caption, notes and sources."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from pydantic import BaseModel

from structlift.llm import Model, fill
from structlift.model import ROLES, Relation, Span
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
from structlift.recovery.links import Layout, Line, find_relations
from structlift.recovery.links.layout import OBJECTS
from structlift.recovery.links.relations import text_spans

_LINES_ABOVE = 6
_LINES_BELOW = 14


class _Linked(BaseModel):
    object: int
    caption: list[int] = []
    note: list[int] = []
    source: list[int] = []


class _Links(BaseModel):
    links: list[_Linked]


@dataclass
class _Window:
    """Objects, and the lines around them. The sorted keys of `items` give the ids."""

    items: dict[tuple[int, bool], tuple[Relation | Line, dict[str, object]]] = field(default_factory=dict)

    def numbered(self) -> dict[int, Relation | Line]:
        return {id: self.items[key][0] for id, key in enumerate(sorted(self.items), 1)}


def ask_for_links(layout: Layout, model: Model, template: str) -> Iterator[Relation]:
    """Sends every request now; the replies are awaited as the result is read."""
    requests = []
    for window in _windows(layout):
        items = window.numbered()
        objects = ", ".join(str(id) for id, item in items.items() if isinstance(item, Relation))
        prompt = fill(
            template, candidates=listed([window.items[key][1] for key in sorted(window.items)]), objects=objects
        )
        requests.append((items, Asked(model, prompt, _Links, _schema(items), len(items), partial(_fault, items))))
    return (relation for items, asked in requests for relation in _relations(layout, items, asked))


def _relations(layout: Layout, items: dict[int, Relation | Line], asked: Asked[_Links]) -> Iterator[Relation]:
    links = asked.answer(layout.document, "links").links
    lines = {id: item for id, item in items.items() if isinstance(item, Line)}
    for id, item in items.items():
        if isinstance(item, Relation):
            own = [link for link in links if link.object == id]
            chosen = ((role, [lines[at] for link in own for at in getattr(link, role)]) for role in ROLES)
            yield Relation(item.object, item.span, *(text_spans(layout, texts, role) for role, texts in chosen))


def _schema(items: dict[int, Relation | Line]) -> Schema:
    objects = [id for id, item in items.items() if isinstance(item, Relation)]
    lines = [id for id in items if id not in objects]
    texts = at_most(min(len(lines), _LINES_BELOW), one_of(lines or objects))
    return record(links=at_most(len(objects), record(object=one_of(objects), **dict.fromkeys(ROLES, texts))))


def _fault(items: dict[int, Relation | Line], answer: _Links) -> str | None:
    for link in answer.links:
        if not isinstance(items.get(link.object), Relation):
            return f"no table or figure has the id {link.object}"
        for id in link.caption + link.note + link.source:
            if not isinstance(items.get(id), Line):
                return f"no line has the id {id}"
    return None


def _windows(layout: Layout) -> Iterator[_Window]:
    """The rules say only where the objects are, since some are known by their caption alone."""
    document, window = layout.document, _Window()
    for relation in find_relations(layout):
        own = _Window()
        candidate = shown(document, relation.span, object=relation.object, text=shortened(document, relation.span))
        own.items[relation.span.start, False] = relation, candidate
        for line in _lines_around(layout, relation.span):
            own.items[line.span.start, True] = line, shown(document, line.span, text=shortened(document, line.span))
        together = window.items | own.items
        if window.items and sum(size_of(candidate) for _, candidate in together.values()) > WINDOW_CHARACTERS:
            yield window
            together = own.items
        window = _Window(together)
    if window.items:
        yield window


def _lines_around(layout: Layout, span: Span) -> Iterator[Line]:
    first, last = layout.number_at(span.start), layout.number_at(max(span.end - 1, span.start))
    if layout.blocks[first].kind not in OBJECTS:
        own = layout.lines(first)
        yield from [line for line in own if line.span.end <= span.start][-_LINES_ABOVE:]
        yield from islice((line for line in layout.lines(last) if line.span.start >= span.end), _LINES_BELOW)
    for at, step, most in ((first, -1, _LINES_ABOVE), (last, 1, _LINES_BELOW)):
        yield from (line for line in islice(layout.lines_beside(at, step), most) if line.text)
