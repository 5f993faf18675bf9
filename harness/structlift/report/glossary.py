"""A run's conditions and terms in plain words, for a reader who has not seen the manual."""

from collections.abc import Iterator
from typing import cast

from structlift.recovery.damage import DamageKind
from structlift.report.tables import percent_of
from structlift.study.conditions import BASELINE, Facet
from structlift.study.folder import StoredCondition
from structlift.study.summary import Measure, Summary

_MEASURES: dict[Measure, str] = {
    "accuracy": "Accuracy is the share of the model's answers that were graded right.",
    "evidence_recall": "Evidence recall is how much of the text that answers a question was retrieved.",
    "answer_in_context": "Answer in context is the share of questions whose answer is in the retrieved text.",
}
_DAMAGE: dict[DamageKind, str] = {
    "flatten": "Headings raised to the top level",
    "drop-headings": "Headings removed",
    "invent-headings": "Paragraphs mistaken for headings",
    "reparent": "Headings moved up or down a level",
    "garble": "Headings misspelt",
    "drop-links": "Tables and figures lose captions, notes and sources",
    "swap-links": "Tables and figures get a neighbour's captions, notes and sources",
    "mistype-links": "Captions, notes and sources mistaken for each other",
    "split-continuations": "Paragraphs and tables left split across pages",
    "noise": "Letters and digits misread; a fifth of them at the full rate",
}
_REPAIRS = {
    "nothing": "As parsed, with no repair",
    "text": "With the study's text in place of its own",
    "headings": "With the reference's headings",
    "levels": "With the reference's heading levels",
    "links": "With the reference's links from tables to captions and notes",
}
_WITHOUT_STRUCTURE = {
    "plain": "LangChain's recursive chunks, ranked by rank-bm25",
    "pipeline": "Your own pipeline",
    "closed-book": "Control: nothing is retrieved",
    "gold-evidence": "Control: the question's own evidence is handed over",
}
_RECOVERERS = {"rules": "structlift's built-in rules", "llm": "structlift with a language model"}


def measure_meaning(summary: Summary, measure: Measure) -> str:
    measured = max(outcome.with_evidence for outcome in summary.main.values())
    if measure == "evidence_recall" and measured < summary.questions:
        return f"{_MEASURES[measure]} It is measured on {measured:,} of the {summary.questions:,} questions."
    return _MEASURES[measure]


def damage_meaning(kind: str) -> str:
    return _DAMAGE[cast(DamageKind, kind)]


def condition_meaning(summary: Summary, condition: StoredCondition) -> str:
    if condition.facet:
        return _step_meaning(summary, condition.facet)
    if condition.parser:
        return f"The text and the structure from {condition.parser}, as you would deploy it"
    return _retrieval(summary, condition) + (f", on the text from {condition.text}" if condition.text else "")


def terms(summary: Summary) -> Iterator[tuple[str, str]]:
    """The parts of this run's names, and what each means."""
    conditions = [outcome.condition for outcome in summary.main.values()]
    overlaid = [condition for condition in conditions if not condition.parser]
    yield BASELINE, "The baseline: the text cut into chunks of one size, with no structure."
    if any(c.outline for c in overlaid):
        yield "toc:NAME", 'The same text, cut and labelled by the headings ("table of contents") from NAME.'
    if any(c.links for c in overlaid):
        yield "relations:NAME", "Tables and figures come with the captions and notes that NAME links to them."
    if any(c.text for c in overlaid):
        yield "@NAME", "The text from NAME is searched instead."
    if any(c.mode == "plain" for c in conditions):
        yield "plain", f"What most teams use: {_WITHOUT_STRUCTURE['plain']}."
    for name in summary.structures:
        if recoverer := _recoverer(summary, name):
            yield name, f"The structure found in the text by {recoverer}."
    if summary.reference:
        yield "reference", f'The structure taken as right, here "{summary.reference}". Others are scored against it.'
    if len(conditions) > 1:
        yield "lift", f"Percentage points above {BASELINE}, on the same questions."
        yield (
            "interval",
            "Where the true difference lies, at 95% confidence. One that spans zero is too close to call.",
        )


def _retrieval(summary: Summary, condition: StoredCondition) -> str:
    outline, links = (_source(summary, name) for name in (condition.outline, condition.links))
    if condition.mode in _WITHOUT_STRUCTURE:
        return _WITHOUT_STRUCTURE[condition.mode]
    if condition.is_control:
        return "Control: the same headings at random places"
    if not (outline or links):
        return "Chunks of one size, with no structure" + ": the baseline" * (condition.baseline is None)
    headings = "Sections that a model picks by the headings" if condition.mode == "pick" else "Headings"
    if outline and links:
        return f"{headings}{f' from {outline},' * (outline != links)} and tables' captions and notes from {links}"
    return f"{headings} from {outline}" if outline else f"Tables' captions and notes from {links}"


def _step_meaning(summary: Summary, facet: Facet) -> str:
    if facet.ablation == "damage":
        rate = percent_of(facet.step)
        return f"{damage_meaning(facet.series)} (rate {rate})" if float(facet.step) else "Intact, with no damage"
    if facet.ablation == "repair":
        return _REPAIRS[facet.step]
    swept = condition_meaning(summary, summary.conditions[facet.series].condition)
    return f"{swept} ({facet.setting.replace('_', ' ')} {facet.step})"


def _source(summary: Summary, name: str | None) -> str | None:
    return name and ("the reference" if name == summary.reference else _recoverer(summary, name) or name)


def _recoverer(summary: Summary, name: str) -> str | None:
    return _RECOVERERS.get(summary.recipe["settings"]["structures"].get(name, {}).get("recover"))
