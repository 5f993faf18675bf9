"""Caption, note and source links: pair the tables and figures, then compare the texts tied to each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from structlift.model import ROLES, Link, Role, iou
from structlift.scoring.pairing import assign_within, ned
from structlift.text.typography import strict_title

Verdict = Literal["right", "wrong", "missing", "invented"]
VERDICTS: tuple[Verdict, ...] = ("right", "wrong", "missing", "invented")

_SAME_BOX = 0.5
_SAME_CONTENT = 0.4
_RIGHT_TEXT = 0.8
_APART = 2.0


@dataclass(frozen=True, slots=True)
class LinkScore:
    """One role of one object, for which at least one side has a text."""

    role: Role
    verdict: Verdict
    similarity: float
    texts: tuple[str, str] = field(default=("", ""), compare=False)


def score_links(gold: Sequence[Link], pred: Sequence[Link]) -> list[LinkScore]:
    scores = []
    for pair in _paired_objects(gold, pred):
        for role in ROLES:
            wanted, given = (_text(link, role) if link else "" for link in pair)
            if wanted and given:
                similarity = 1 - ned(wanted, given)
                scores.append(
                    LinkScore(role, "right" if similarity >= _RIGHT_TEXT else "wrong", similarity, (wanted, given))
                )
            elif wanted or given:
                scores.append(LinkScore(role, "missing" if wanted else "invented", 0.0, (wanted, given)))
    return scores


def _text(link: Link, role: Role) -> str:
    return strict_title(" ".join(link.texts(role)))


def _paired_objects(gold: Sequence[Link], pred: Sequence[Link]) -> Iterator[tuple[Link | None, Link | None]]:
    paged = all(link.page is not None for link in (*gold, *pred))
    places: dict[object, tuple[list[Link], list[Link]]] = defaultdict(lambda: ([], []))
    for side, links in enumerate((gold, pred)):
        for link in links:
            places[link.object, link.page if paged else None][side].append(link)
    for wanted, given in places.values():
        partners = dict(_pair(wanted, given))
        yield from ((link, given[partners[index]] if index in partners else None) for index, link in enumerate(wanted))
        taken = set(partners.values())
        yield from ((None, link) for index, link in enumerate(given) if index not in taken)


def _pair(gold: Sequence[Link], pred: Sequence[Link]) -> list[tuple[int, int]]:
    """By box, else by first words. Objects with neither go by order or, if one side has more, by caption."""
    contents: dict[int, str] = {}
    captions: dict[int, str] = {}
    for link in (*gold, *pred):
        contents[id(link)] = "".join(filter(str.isalnum, strict_title(link.starts)))
        captions[id(link)] = _text(link, "caption")

    def cost(wanted: Link, given: Link) -> float:
        if wanted.page != given.page and wanted.page is not None and given.page is not None:
            return _APART
        if wanted.bbox and given.bbox:
            overlap = iou(wanted.bbox, given.bbox)
            return 1 - overlap if overlap >= _SAME_BOX else _APART
        first, second = contents[id(wanted)], contents[id(given)]
        if shared := min(len(first), len(second)):
            if (distance := ned(first[:shared], second[:shared])) <= _SAME_CONTENT:
                return distance
            if wanted.object == "table":  # A figure's words are often a description, which no two sources share.
                return _APART
        return 0.6 + (0.3 * ned(captions[id(wanted)], captions[id(given)]) if len(gold) != len(pred) else 0)

    costs = np.array([[cost(wanted, given) for given in pred] for wanted in gold]).reshape(len(gold), len(pred))
    return assign_within(costs, 1.0)
