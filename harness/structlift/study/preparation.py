"""The first pass over a document: read, recover, anchor and score, keeping only what a search needs."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace

from structlift.llm import Model
from structlift.model import Overlay, Question, Span, Structure
from structlift.recovery.outline import contents_spans
from structlift.retrieval.collection import title_of
from structlift.retrieval.evidence import Evidence, find_evidence
from structlift.scoring.structure import structure_scores
from structlift.study.conditions import SHARED, Condition, Damaged, OwnText, StructureKey, TextKey, own_text
from structlift.study.inputs import Case
from structlift.study.needs import needs_of
from structlift.study.settings import Study
from structlift.study.survey import Findings, Scores, StructureStats
from structlift.study.workbench import Workbench

_LOST_BELOW = 0.5


@dataclass(frozen=True)
class Text:
    """One text with the structures laid over it, its printed contents pages, and each question's evidence."""

    content: str
    overlays: dict[StructureKey, Overlay]
    contents: list[Span]
    evidence: list[Evidence | None]
    title: str = ""


@dataclass(frozen=True)
class Prepared:
    """`doc` is None for a whole collection searched as one text."""

    doc: str | None
    questions: Sequence[Question]
    texts: dict[TextKey, Text]


def prepare(
    study: Study, conditions: Sequence[Condition], case: Case, model: Model | None = None
) -> tuple[Prepared, Findings]:
    bench = Workbench(study, case, model)
    texts: dict[TextKey, Text] = {}
    # Evidence that is given only as pages is carried over from the text that marks most of them.
    documents = [bench.text(c.text) for c in conditions if not isinstance(c.text, Damaged)]
    paged = bench.text() if bench.text().page_spans else max(documents, key=lambda each: len(each.page_spans))
    for condition in conditions:
        key = condition.text
        if key not in texts:
            # Noise moves nothing, so evidence and contents pages are found in the clean text.
            clean = bench.text(SHARED if isinstance(key, Damaged) else key)
            evidence = find_evidence(clean, case.questions, None if clean is paged else paged)
            texts[key] = Text(bench.text(key).text, {}, contents_spans(clean), evidence, title_of(clean))
        for structure in (condition.outline, condition.links):
            if structure and structure not in texts[key].overlays:
                texts[key].overlays[structure] = bench.overlay(structure, key)

    stats = {name: _stats(name, study, case, bench) for name in study.structures}
    for key, text in texts.items():
        if isinstance(key, OwnText) and text.content and bench.text(key) is not bench.text():
            stats[key.structure].parts.append("text")
    named = {key: text for key, text in texts.items() if isinstance(key, str)}
    findings = Findings(
        case.document.id,
        bench.text().pages,
        stats,
        _source_scores(study, bench) | _damage_scores(conditions, bench),
        {name: len(text.content) for name, text in named.items()},
        {name: _lost(case.questions, text.evidence) for name, text in named.items()},
        [*bench.notices, *(bench.failures[entry] for entry in case.contents.values() if entry in bench.failures)],
        _needs(study, bench, case.questions, texts[SHARED].evidence),
    )
    return Prepared(case.document.id, case.questions, texts), findings


def _stats(name: str, study: Study, case: Case, bench: Workbench) -> StructureStats:
    stats = StructureStats.of(bench.structure(name), bench.anchoring(name).unanchored)
    entry, parsed = case.structures.get(name), case.parsed.get(name)
    if entry and stats.labelled_by in ("parser", "model") and bench.text(own_text(study, name)).format != "absent":
        stats.parts.append("parsed")
    failure = (parsed and parsed.failure) or (entry and bench.failures.get(entry)) or ""
    return replace(stats, failure=failure, timing=(parsed.seconds or 0.0, parsed.pages or 0) if parsed else (0.0, 0))


def _needs(
    study: Study, bench: Workbench, questions: Sequence[Question], evidence: Sequence[Evidence | None]
) -> dict[str, str]:
    """By the reference's outline and links; for a part that it lacks, by the first structure that has it."""
    overlays = [bench.overlay(name, SHARED) for name in filter(None, (study.reference, *study.structures))]
    if not overlays:
        return {}
    sections, relations = (
        next(filter(None, (getattr(o, part) for o in overlays)), None) for part in ("sections", "relations")
    )
    quoted = [at.spans if at and not at.by_page else () for at in evidence]
    needs = needs_of(
        bench.text().text, Overlay(sections, relations), [q.text for q in questions], quoted, study.language
    )
    return {question.id: need for question, need in zip(questions, needs, strict=True) if need}


def _lost(questions: Sequence[Question], evidence: Sequence[Evidence | None]) -> list[str]:
    """Of the questions on this document alone."""
    asked = zip(questions, evidence, strict=True)
    return [question.id for question, at in asked if at and at.found < _LOST_BELOW and not question.other_docs]


def _source_scores(study: Study, bench: Workbench) -> dict[str, Scores]:
    reference = bench.structure(study.reference) if study.reference else None
    if reference is None:
        return {}
    recovered = (name for name in study.structures if name != study.reference)
    return {name: structure_scores(reference, bench.structure(name) or Structure()) for name in recovered}


def _damage_scores(conditions: Sequence[Condition], bench: Workbench) -> dict[str, Scores]:
    """Each damaged structure against the part of the intact one that anchored, since only that was damaged."""
    document, scores = bench.text(), dict[str, Scores]()
    for condition in conditions:
        key = next((k for k in (condition.text, condition.outline, condition.links) if isinstance(k, Damaged)), None)
        if key is None or condition.name in scores:
            continue
        intact, damaged = bench.overlay(key.structure, SHARED), bench.overlay(key, SHARED)
        if key == condition.text:
            same = sum(map(operator.eq, document.text, bench.text(key).text))
            scores[condition.name] = {"text": same / len(document.text) if document.text else None}
        elif key.kind == "split-continuations":
            scores[condition.name] = {"continuations": len(damaged.joins) / len(intact.joins) if intact.joins else None}
        else:
            scores[condition.name] = structure_scores(document.describe(intact), document.describe(damaged))
    return scores
