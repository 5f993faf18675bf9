"""The extra conditions of `structlift ablate`: damage, repair and sweeps."""

from collections.abc import Iterator
from dataclasses import replace

from structlift.recovery.damage import damaged_part
from structlift.retrieval.ranking import retriever_named
from structlift.study.conditions import (
    BASELINE,
    SHARED,
    Condition,
    Damaged,
    Facet,
    OwnText,
    Parts,
    Repaired,
    fullest_name,
    parse_condition,
    plan_conditions,
)
from structlift.study.settings import Ablation, Damage, Study, Sweep


def with_default_ablation(study: Study) -> Study:
    """A study that names no ablation gets every kind of damage, every parser's repair, and two sweeps."""
    if study.ablation is not None:
        return study
    ablation = Ablation(
        damage=Damage() if study.reference else None,
        repair=tuple(name for name in study.structures if study.reference not in {None, name}),
        sweep=Sweep(
            budget=(max(study.budget // 2, 16), study.budget * 2),
            passage_size=(max(study.passage_size // 2, 16), study.passage_size * 2),
        ),
    )
    return study.model_copy(update={"ablation": ablation})


def plan_ablation(study: Study, parts: Parts) -> list[Condition]:
    ablation = study.ablation or Ablation()
    main = plan_conditions(study, parts)
    conditions = [*main, *_swept(main, study, ablation.sweep)]
    if ablation.damage and (structure := ablation.damage.structure or study.reference):
        conditions += _damaged(study, parts, structure, ablation.damage)
    if study.reference:
        for parser in ablation.repair:
            conditions += _repaired(study, parts, parser, study.reference)
    return list({condition.name: condition for condition in conditions}.values())


def _damaged(study: Study, parts: Parts, structure: str, damage: Damage) -> Iterator[Condition]:
    whole = parse_condition(fullest_name(structure, parts), study, parts)
    for kind in damage.kinds:
        part = damaged_part(kind)
        needed = {"text": set(), "continuations": {"continuations", "links"}}.get(part, {part})
        if not needed <= set(parts[structure]):
            continue
        intact = f"damage {kind} 0"
        for rate in sorted({0, *damage.rates}):
            key, facet = Damaged(structure, kind, rate), Facet("damage", kind, f"{rate:g}")
            yield replace(
                whole,
                name=f"damage {kind} {rate:g}",
                text=key if part == "text" else SHARED,
                outline=key if part == "outline" else whole.outline,
                links=key if part in {"links", "continuations"} else whole.links,
                baseline=intact if rate else None,
                reference=intact if rate else None,
                facet=facet,
            )


def _repaired(study: Study, parts: Parts, parser: str, reference: str) -> Iterator[Condition]:
    has_text = "text" in parts[parser]
    parsed = replace(
        parse_condition(fullest_name(parser, parts), study, parts),
        name=f"repair {parser}: nothing",
        text=OwnText(parser) if has_text else SHARED,
        baseline=None,
        facet=Facet("repair", parser, "nothing"),
    )
    yield parsed

    def step(aspect: str) -> Condition:
        facet = Facet("repair", parser, aspect)
        return replace(parsed, name=f"repair {parser}: {aspect}", baseline=parsed.name, facet=facet)

    if has_text:
        yield replace(step("text"), text=SHARED)
    if "outline" in parts[parser] and "outline" in parts[reference]:
        for aspect in ("headings", "levels"):
            yield replace(step(aspect), outline=Repaired(parser, aspect, reference))
    if "links" in parts[reference]:
        yield replace(step("links"), links=reference)


def _swept(main: list[Condition], study: Study, sweep: Sweep) -> Iterator[Condition]:
    """Every condition again at each value of one setting, the study's own value among them."""
    search = main[0].search
    settings = {
        "budget": {str(value): replace(search, budget=value) for value in sorted({search.budget, *sweep.budget})},
        "passage_size": {
            str(value): replace(search, passage_size=value)
            for value in sorted({search.passage_size, *sweep.passage_size})
        },
        "ranker": {name: replace(search, retriever=retriever_named(name)) for name in (study.ranker, *sweep.ranker)},
    }
    for setting, steps in settings.items():
        for step, swept in steps.items() if len(steps) > 1 else ():
            yield from (replace(_at(condition, setting, step), search=swept) for condition in main)
    if study.answerer and sweep.answerer:
        answerers = list(dict.fromkeys(model.model_dump_json() for model in (study.answerer, *sweep.answerer)))
        for model in (study.answerer, *sweep.answerer):
            step = f"{answerers.index(model.model_dump_json()) + 1} {model.model or 'embedded'}"
            yield from (replace(_at(condition, "answerer", step), answerer=model) for condition in main)


def _at(condition: Condition, setting: str, step: str) -> Condition:
    suffix = f" [{setting} {step}]"
    return replace(
        condition,
        name=condition.name + suffix,
        baseline=condition.baseline and BASELINE + suffix,
        reference=condition.reference and condition.reference + suffix,
        facet=Facet("sweep", condition.name, step, setting),
    )
