"""The second pass over a document: a context for each question under each condition."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from structlift.answering.picking import Picker
from structlift.model import Overlay, Question
from structlift.retrieval.evidence import Evidence
from structlift.retrieval.matching import Embed
from structlift.retrieval.packing import Context
from structlift.retrieval.reranking import SectionsFirst
from structlift.retrieval.search import Searcher
from structlift.study.conditions import Condition, Damaged, OwnText, TextKey
from structlift.study.preparation import Prepared, Text
from structlift.study.rows import Row
from structlift.study.settings import Study


@dataclass(frozen=True)
class Searched:
    """`rows` holds a list per question, with a row per condition."""

    doc: str | None
    texts: dict[str, str]
    rows: list[list[Row]]


def search(
    study: Study,
    conditions: Sequence[Condition],
    prepared: Prepared,
    embed: Embed | None = None,
    picker: Picker | None = None,
) -> Searched:
    searchers = {
        key: Searcher(text.content, text.contents, study.tokenizer, study.language, embed)
        for key in dict.fromkeys(condition.text for condition in conditions)
        for text in [prepared.texts[key]]
    }
    columns = [_rows(c, prepared.questions, prepared.texts[c.text], searchers[c.text], picker) for c in conditions]
    texts = {_label(key): prepared.texts[key].content for key in searchers}
    return Searched(prepared.doc, texts, [list(rows) for rows in zip(*columns, strict=True)])


def _rows(
    condition: Condition, questions: Sequence[Question], text: Text, searcher: Searcher, picker: Picker | None
) -> list[Row]:
    rows = [_row(condition, question, evidence) for question, evidence in zip(questions, text.evidence, strict=True)]
    asked = [question.text for question in questions]
    sections = text.overlays[condition.outline].sections if condition.outline else None
    links = text.overlays[condition.links] if condition.links else Overlay()
    overlay = Overlay(sections, links.relations, links.joins)
    if condition.mode == "closed-book":
        contexts = [Context()] * len(rows)
    elif condition.mode == "gold-evidence":
        contexts = [searcher.context_of(row.evidence, condition.search.budget) for row in rows]
    elif condition.mode == "pick" and picker and sections:
        picks = picker.pick(sections, asked)
        reranker = SectionsFirst({row.question: pick.sections for row, pick in zip(rows, picks, strict=True)})
        contexts = searcher.contexts(asked, overlay, replace(condition.search, reranker=reranker))
        for row, pick in zip(rows, picks, strict=True):
            if pick.failure:
                row.status, row.detail = f"pick_{pick.failure}", pick.detail
    else:
        contexts = searcher.contexts(asked, overlay, condition.search)
    for row, context, evidence in zip(rows, contexts, text.evidence, strict=True):
        if not row.failed:
            row.context, row.context_tokens = context.pieces, context.tokens
            row.evidence_recall = evidence.recall(context.spans) if evidence else None
    return rows


def _row(condition: Condition, question: Question, evidence: Evidence | None) -> Row:
    return Row(
        question.id,
        question.doc,
        condition.name,
        question.text,
        question.answers,
        question.tags,
        question.labelled_by,
        _label(condition.text),
        evidence.spans if evidence else (),
        evidence.found if evidence else None,
    )


def _label(key: TextKey) -> str:
    if isinstance(key, Damaged):
        return f"noise {key.rate:g}"
    return f"text of {key.structure}" if isinstance(key, OwnText) else key
