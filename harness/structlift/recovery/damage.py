"""Seeded damage to a structure or text, of one kind at one rate, to measure what that kind of error costs."""

import random
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from structlift.model import ROLES, Document, Overlay, Relation, Section, Span

DamageKind = Literal[
    "flatten",
    "drop-headings",
    "invent-headings",
    "reparent",
    "garble",
    "drop-links",
    "swap-links",
    "mistype-links",
    "split-continuations",
    "noise",
]
Part = Literal["outline", "links", "continuations", "text"]

_GARBLED_SHARE = 0.3
_NOISY_SHARE_AT_FULL_RATE = 0.2
_INVENTED_TITLE = re.compile(r"[^\n]{1,50}(?=\s|\Z)|[^\n]{1,20}")


class _Dice:
    """Which items are hit does not depend on the rate, so a higher rate adds to the damage of a lower one."""

    def __init__(self, seed: str, rate: float) -> None:
        self._hits, self.rate = random.Random(seed), rate
        self.random = random.Random(f"{seed} effects")

    def hit(self) -> bool:
        return self._hits.random() < self.rate


def damaged_part(kind: DamageKind) -> Part:
    if kind in _OUTLINE_DAMAGE:
        return "outline"
    return "links" if kind in _LINK_DAMAGE else "text" if kind == "noise" else "continuations"


def damage(overlay: Overlay, document: Document, kind: DamageKind, rate: float, seed: int) -> Overlay:
    dice = _Dice(f"{seed} {document.id} {kind}", rate)
    if kind in _OUTLINE_DAMAGE and overlay.sections is not None:
        return replace(overlay, sections=tuple(_OUTLINE_DAMAGE[kind](list(overlay.sections), document, dice)))
    if kind in _LINK_DAMAGE and overlay.relations is not None:
        return replace(overlay, relations=tuple(_LINK_DAMAGE[kind](list(overlay.relations), dice)))
    if kind == "split-continuations":
        return replace(overlay, joins=tuple(join for join in overlay.joins if not dice.hit()))
    return overlay


def add_noise(document: Document, rate: float, seed: int) -> str:
    """The text with letters and digits misread, a fifth of them at rate 1. Its length, and so every span, holds."""
    return _misread(document.text, _Dice(f"{seed} {document.id} noise", rate * _NOISY_SHARE_AT_FULL_RATE))


def shuffle_outline(overlay: Overlay, document: Document, seed: int) -> Overlay:
    """As many headings at the same levels, but with the titles in random order before random blocks."""
    chance, sections = random.Random(f"{seed} {document.id} shuffle"), overlay.sections or ()
    places = [block.start for block in document.blocks] or [0]
    starts = (chance.sample if len(places) >= len(sections) else chance.choices)(places, k=len(sections))
    titles = chance.sample([section.title for section in sections], len(sections))
    moved = zip(sections, titles, sorted(starts), strict=True)
    return Overlay(tuple(Section(section.level, title, Span(at, at)) for section, title, at in moved))


def _misread(text: str, dice: _Dice) -> str:
    alphabet = [character for character in text[:2000] if character.isalnum()]
    return "".join(dice.random.choice(alphabet or "e") if c.isalnum() and dice.hit() else c for c in text)


def _flatten(sections: list[Section], document: Document, dice: _Dice) -> list[Section]:
    top = min((section.level for section in sections), default=1)
    return [replace(section, level=top) if dice.hit() else section for section in sections]


def _drop_headings(sections: list[Section], document: Document, dice: _Dice) -> list[Section]:
    return [section for section in sections if not dice.hit()]


def _invent_headings(sections: list[Section], document: Document, dice: _Dice) -> list[Section]:
    taken = {document.block_at(section.span.start).start for section in sections} if document.blocks else set()
    blocks = [block for block in document.blocks if block.start not in taken and block.end > block.start]
    dice.random.shuffle(blocks)
    invented = []
    for block in blocks[: sum(dice.hit() for _ in sections)]:
        if title := _INVENTED_TITLE.match(document.text_of(block)):
            span = Span(block.start, block.start + title.end())
            invented.append(Section(dice.random.choice(sections).level, title[0], span))
    return sorted(sections + invented, key=lambda section: section.span.start)


def _reparent(sections: list[Section], document: Document, dice: _Dice) -> list[Section]:
    def moved(section: Section) -> Section:
        return replace(section, level=section.level + (1 if section.level == 1 else dice.random.choice((-1, 1))))

    return [moved(section) if dice.hit() else section for section in sections]


def _garble(sections: list[Section], document: Document, dice: _Dice) -> list[Section]:
    return [
        replace(section, title=_misread(section.title, _Dice(section.title, _GARBLED_SHARE))) if dice.hit() else section
        for section in sections
    ]


def _drop_links(relations: list[Relation], dice: _Dice) -> list[Relation]:
    def kept(relation: Relation) -> list[tuple[Span, ...]]:
        return [tuple(span for span in relation.spans(role) if not dice.hit()) for role in ROLES]

    return [Relation(relation.object, relation.span, *kept(relation)) for relation in relations]


def _swap_links(relations: list[Relation], dice: _Dice) -> list[Relation]:
    """Pairs of neighbouring objects trade their texts."""
    swapped = relations.copy()
    for first in range(0, len(relations) - 1, 2):
        if dice.hit():
            for to, source in ((first, first + 1), (first + 1, first)):
                swapped[to] = replace(relations[source], object=relations[to].object, span=relations[to].span)
    return swapped


def _mistype_links(relations: list[Relation], dice: _Dice) -> list[Relation]:
    return [Relation(r.object, r.span, r.source, r.caption, r.note) if dice.hit() else r for r in relations]


_OUTLINE_DAMAGE: dict[str, Callable[[list[Section], Document, _Dice], list[Section]]] = {
    "flatten": _flatten,
    "drop-headings": _drop_headings,
    "invent-headings": _invent_headings,
    "reparent": _reparent,
    "garble": _garble,
}
_LINK_DAMAGE: dict[str, Callable[[list[Relation], _Dice], list[Relation]]] = {
    "drop-links": _drop_links,
    "swap-links": _swap_links,
    "mistype-links": _mistype_links,
}
