"""What is compared: a text, an outline or none, links or none, and how they are searched and answered."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Literal, cast, get_args

from structlift.errors import StructliftError, suggest
from structlift.llm import ModelSettings
from structlift.recovery.damage import DamageKind, Part
from structlift.retrieval.ranking import retriever_named
from structlift.retrieval.search import Search
from structlift.study.settings import Study

Mode = Literal["search", "pick", "plain", "pipeline", "closed-book", "gold-evidence"]
# What a source holds. A parser's output is `parsed`: a text that can be searched with its own structure.
Held = Part | Literal["parsed"]
Parts = Mapping[str, Collection[Held]]
ALL_HELD: frozenset[Held] = frozenset({*get_args(Part), "parsed"})

SHARED = ""
BASELINE = "fixed"
DEFAULTS = "defaults"
_WITHOUT_STRUCTURE = ("plain", "closed-book", "gold-evidence")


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
    parser: str | None = None
    pipeline: str | None = None

    @property
    def is_control(self) -> bool:
        return self.mode in ("closed-book", "gold-evidence") or isinstance(self.outline, Shuffled)


def plan_conditions(study: Study, parts: Parts) -> list[Condition]:
    """The study's own conditions, the baseline first, each tied to its counterpart under the reference."""
    names = [BASELINE]
    for name in study.conditions or [DEFAULTS]:
        names += _defaults(study, parts) if name == DEFAULTS else [name.replace(" ", "")]
    conditions = [parse_condition(name, study, parts) for name in dict.fromkeys(names)]
    by_content = {(c.mode, c.text, c.outline, c.links): c.name for c in conditions if not c.parser}

    def counterpart(condition: Condition) -> str | None:
        if not (study.reference and (condition.outline or condition.links)):
            return None
        outline, links = condition.outline and study.reference, condition.links and study.reference
        if condition.parser:  # It stands or falls as a whole, so against all that the reference has.
            outline, links = (study.reference if p in parts[study.reference] else None for p in ("outline", "links"))
        name = by_content.get((condition.mode, SHARED, outline, links)) if outline or links else None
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
    if body in _WITHOUT_STRUCTURE:
        return replace(condition, mode=cast(Mode, body))
    kind, _, source = body.partition(":")
    if kind == "pipeline":
        if source not in study.pipelines:
            hint = suggest(source, study.pipelines)
            raise StructliftError(f"Condition {name!r}: {source!r} is not one of `pipelines`. {hint}")
        return replace(condition, mode="pipeline", pipeline=source)
    if kind == "parser":
        if text or source not in _parsers(study, parts):
            raise StructliftError(f"Condition {name!r}: {source!r} is not a parser's output, searched as it is.")
        return replace(condition, text=own_text(study, source), outline=source, links=source, parser=source)
    for term in re.sub(r"^(\w+)\+relations:(.*)", r"\1:\2+relations:\2", body).split("+"):
        use, _, structure = term.partition(":")
        if use not in _USES:
            choices = (*_USES, BASELINE, "parser", "pipeline", *_WITHOUT_STRUCTURE)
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


def own_text(study: Study, name: str) -> TextKey:
    """The text that comes with a parser's structure."""
    path = study.structures[name].path
    if name in study.contents:
        return name
    if path == study.documents:
        return SHARED
    return next((text for text, place in study.contents.items() if place == path), OwnText(name))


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
        if not _awaits_corrections(study, structure) and all(_USES[use] in parts[structure] for use in uses.split("+"))
    ]
    parsers = (f"parser:{name}" for name in _parsers(study, parts))
    pipelines = (f"pipeline:{name}" for name in study.pipelines)
    return [*structured, *(f"{BASELINE}@{text}" for text in study.contents), *parsers, *pipelines]


def _awaits_corrections(study: Study, name: str) -> bool:
    """Until its folder exists it only repeats the structure that stands in for it."""
    source = study.structures[name]
    return bool(source.start and source.path and not source.path.exists()) and name != study.reference


def _parsers(study: Study, parts: Parts) -> list[str]:
    """Of `structures`, never the reference, a recovered one, people's corrections or an author's own."""
    return [
        name
        for name, source in study.structures.items()
        if name in study.parsers
        or ("parsed" in parts[name] and name != study.reference and not (source.recover or source.start))
    ]
