"""What is compared: a text, an outline or none, links or none, and how they are searched and answered."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Literal, cast

from structlift.errors import StructliftError, suggest
from structlift.llm import ModelSettings
from structlift.recovery.damage import DamageKind, Part
from structlift.retrieval.ranking import retriever_named
from structlift.retrieval.search import Search
from structlift.study.settings import Study

Mode = Literal["search", "pick", "closed-book", "gold-evidence"]
# The parts that each structure has, by its name.
Parts = Mapping[str, Collection[Part]]

SHARED = ""
BASELINE = "fixed"


@dataclass(frozen=True)
class Damaged:
    structure: str
    kind: DamageKind
    rate: float


@dataclass(frozen=True)
class Shuffled:
    structure: str


@dataclass(frozen=True)
class Repaired:
    structure: str
    aspect: Literal["headings", "levels"]
    reference: str


@dataclass(frozen=True)
class OwnText:
    """The text that came with a parser's structure."""

    structure: str


StructureKey = str | Damaged | Shuffled | Repaired
# The shared text, one of `contents`, a parser's own, or the shared one with noise.
TextKey = str | OwnText | Damaged


@dataclass(frozen=True)
class Facet:
    """A condition's place in an ablation: in which curve or ranking, and at which step."""

    ablation: Literal["damage", "repair", "sweep"]
    series: str
    step: str
    setting: str = ""


@dataclass(frozen=True)
class Condition:
    """`baseline` and `reference` name the conditions that its lift and its gap are measured from."""

    name: str
    search: Search
    answerer: ModelSettings | None
    mode: Mode = "search"
    text: TextKey = SHARED
    outline: StructureKey | None = None
    links: StructureKey | None = None
    baseline: str | None = None
    reference: str | None = None
    facet: Facet | None = None

    @property
    def is_control(self) -> bool:
        return self.mode in ("closed-book", "gold-evidence") or isinstance(self.outline, Shuffled)


def plan_conditions(study: Study, parts: Parts) -> list[Condition]:
    """The study's own conditions, the baseline first, each tied to its counterpart under the reference."""
    names = dict.fromkeys([BASELINE, *(name.replace(" ", "") for name in study.conditions or _defaults(study, parts))])
    conditions = [parse_condition(name, study, parts) for name in names]
    by_content = {(c.mode, c.text, c.outline, c.links): c.name for c in conditions}

    def counterpart(condition: Condition) -> str | None:
        if not (study.reference and (condition.outline or condition.links)):
            return None
        outline, links = condition.outline and study.reference, condition.links and study.reference
        name = by_content.get((condition.mode, SHARED, outline, links))
        return None if name == condition.name else name

    return [replace(condition, reference=counterpart(condition)) for condition in conditions]


def parse_condition(name: str, study: Study, parts: Parts) -> Condition:
    search = Search(study.budget, study.passage_size, retriever_named(study.ranker))
    body, _, text = name.partition("@")
    if text and text not in study.contents:
        raise StructliftError(f"Condition {name!r}: {text!r} is not in `contents`. {suggest(text, study.contents)}")
    condition = Condition(name, search, study.answerer, text=text, baseline=None if name == BASELINE else BASELINE)
    if body == BASELINE:
        return condition
    if body in ("closed-book", "gold-evidence"):
        return replace(condition, mode=cast(Mode, body))
    for term in re.sub(r"^(\w+)\+relations:(.*)", r"\1:\2+relations:\2", body).split("+"):
        use, _, structure = term.partition(":")
        if use not in _USES:
            choices = (*_USES, BASELINE, "closed-book", "gold-evidence")
            raise StructliftError(f"Condition {name!r}: {use!r} is not a kind of condition. {suggest(use, choices)}")
        if structure not in study.structures:
            hint = suggest(structure, study.structures)
            raise StructliftError(f"Condition {name!r}: {structure!r} is not one of `structures`. {hint}")
        if _USES[use] not in parts[structure]:
            raise StructliftError(f"Condition {name!r}: {structure!r} has no {_USES[use]}.")
        if use == "relations":
            condition = replace(condition, links=structure)
        else:
            outline = Shuffled(structure) if use == "shuffled" else structure
            condition = replace(condition, outline=outline, mode="pick" if use == "pick" else "search")
    return condition


def fullest_name(structure: str, parts: Parts) -> str:
    """The condition that uses all that a structure has."""
    uses = [use for use in ("toc", "relations") if _USES[use] in parts[structure]]
    return f"{'+'.join(uses)}:{structure}" if uses else BASELINE


_USES: dict[str, Part] = {"toc": "outline", "pick": "outline", "shuffled": "outline", "relations": "links"}


def _defaults(study: Study, parts: Parts) -> list[str]:
    structured = [
        f"{uses}:{structure}"
        for uses in ("toc", "relations", "toc+relations")
        for structure in study.structures
        if all(_USES[use] in parts[structure] for use in uses.split("+"))
    ]
    return [*structured, *(f"{BASELINE}@{text}" for text in study.contents)]
