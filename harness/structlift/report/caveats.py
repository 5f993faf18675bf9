"""What a reader must know before relying on a run's findings."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from structlift.report.phrases import joined
from structlift.report.table import counted
from structlift.report.tables import MEASURE_NAMES
from structlift.study.inputs import listed
from structlift.study.summary import Summary

_LABELLERS = {
    "people": "people",
    "author": "the documents' authors",
    "model": "a model",
    "parser": "a parser",
    "unstated": "an unstated source",
}


def incompleteness(summary: Summary) -> Iterator[str]:
    if not summary.incomplete:
        return
    told = []
    for name, outcome in summary.incomplete.items():
        ends = outcome.possible.get(summary.headline)
        reach = (
            f", so its {MEASURE_NAMES[summary.headline]} lies between {ends[0]:.1%} and {ends[1]:.1%}" if ends else ""
        )
        told.append(f"{name}, {outcome.failed:,} of {outcome.questions:,} ({_by_cause([outcome.failures])}){reach}")
    yield (
        f"This run is incomplete. Questions that could not be asked: {'; '.join(told)}. "
        "A difference is called significant only if it holds however those would have come out."
    )


def lacking_documents(summary: Summary) -> Iterator[str]:
    lacks = {name: list(result.failures) for name, result in summary.parsers.items()}
    lacks = {name: source.missing for name, source in summary.structures.items()} | lacks
    lacks |= {f"The text {name}": text.missing for name, text in summary.texts.items() if name and name not in lacks}
    for name, documents in lacks.items():
        if documents and name != summary.reference:
            number = counted(len(documents), "document")
            yield f"{name} has nothing usable for {number}, whose questions still count: {listed(documents)}."


def answers_and_grading(summary: Summary) -> Iterator[str]:
    outcomes = summary.conditions.values()
    if silent := _by_cause(outcome.no_answer for outcome in outcomes):
        yield f"Rows on which the model gave no answer count as not right: {silent}."
    decided = sum((Counter(outcome.decided_by) for outcome in outcomes), Counter[str]())
    if unsure := decided["judge"] + decided["guess"]:
        total = decided.total()
        told = f"The grading rules were unsure of {unsure:,} of {total:,} replies ({unsure / total:.0%})."
        told += f" The judge decided {decided['judge']:,}." * bool(decided["judge"])
        told += f" For {decided['guess']:,} the rules' best guess stands" * bool(decided["guess"])
        failures = _by_cause(outcome.judge_failures for outcome in outcomes)
        yield told + (f", as the judge gave no verdict ({failures})" if failures else "") + "." * bool(decided["guess"])
    for name, outcome in summary.main.items():
        if outcome.unplaced:
            yield f"{name} gave {counted(outcome.unplaced, 'text')} that could not be found in the documents."


def limits(summary: Summary) -> Iterator[str]:
    if summary.documents == 1:
        yield "All questions are on one document, so there are no intervals for documents like it."
    if summary.headline != "accuracy":
        sought = "evidence" if summary.headline == "evidence_recall" else "answer"
        yield f"No model answered: this run measures whether the {sought} is retrieved, not whether answers are right."


def provenance(summary: Summary) -> str:
    return " ".join([*_reference_labellers(summary), _question_labellers(summary)])


def _by_cause(counts: Iterable[Mapping[str, int]]) -> str:
    total = sum(map(Counter, counts), Counter[str]())
    return ", ".join(f"{number:,} {cause.replace('_', ' ')}" for cause, number in total.most_common())


def _reference_labellers(summary: Summary) -> Iterator[str]:
    if summary.reference is None:
        yield "The study names no reference structure, so there is no gap to measure."
        return
    source = summary.structures[summary.reference]
    total = sum(source.labelled_by.values()) + len(source.missing)
    verified = source.labelled_by.get("people", 0)
    if verified == total:
        yield f"The reference is human-verified for {'its one document' if total == 1 else f'all {total:,} documents'}."
    elif source.labelled_by:
        extent = f"{verified:,} of {counted(total, 'document')}"
        yield f"The reference was labelled by {_labellers(source.labelled_by)}; people have verified {extent}."
    held = (source.documents_with.get(part, 0) for part in ("outline", "links"))
    if lacking := total - max(held):
        yield f"There is no reference for {counted(lacking, 'document')}; it is compared only where it exists."


def _question_labellers(summary: Summary) -> str:
    if set(summary.questions_labelled_by) == {"unstated"}:
        return "The questions do not say who labelled them."
    return f"The questions were labelled by {_labellers(summary.questions_labelled_by)}."


def _labellers(counts: Mapping[str, int]) -> str:
    return joined(_LABELLERS[who] + (f" ({number:,})" if len(counts) > 1 else "") for who, number in counts.items())
