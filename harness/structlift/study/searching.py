"""The second pass over a document: a context for each question under each condition."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from structlift.answering.picking import Picker
from structlift.model import Overlay, Question, Span
from structlift.pipelines.corpus import Corpus
from structlift.pipelines.importing import forget_modules
from structlift.pipelines.pipeline import Pipeline
from structlift.pipelines.plain import plain
from structlift.readers import catalogue
from structlift.retrieval.collection import Members
from structlift.retrieval.evidence import Evidence
from structlift.retrieval.matching import Embed
from structlift.retrieval.packing import Context, merged
from structlift.retrieval.reranking import SectionsFirst
from structlift.retrieval.search import Searcher
from structlift.study.collection import JoinedText
from structlift.study.conditions import Condition, Damaged, OwnText, TextKey
from structlift.study.inputs import Case, Say
from structlift.study.preparation import Prepared, Text
from structlift.study.rows import Row
from structlift.study.settings import Study


@dataclass(frozen=True)
class Searched:
    """`rows` holds a list per question, with a row per condition."""

    doc: str | None
    texts: dict[str, str]
    rows: list[list[Row]]


def open_pipelines(study: Study, cases: Sequence[Case], say: Say) -> dict[str, Pipeline]:
    """Read the pipelines' files and import their code."""
    forget_modules()
    documents = catalogue(study.documents) if study.pipelines else {}
    pipelines = {name: Pipeline(name, settings, documents, say) for name, settings in study.pipelines.items()}
    for pipeline in pipelines.values():
        pipeline.check(list({question.id: question for case in cases for question in case.questions}.values()))
    return pipelines


def search(
    study: Study,
    conditions: Sequence[Condition],
    prepared: Prepared,
    embed: Embed | None = None,
    picker: Picker | None = None,
    pipelines: Mapping[str, Pipeline] | None = None,
) -> Searched:
    """Without `pipelines`, as in a dry run, `fixed` stands in for each."""
    columns: dict[int, list[Row]] = {}
    keys = dict.fromkeys(condition.text for condition in conditions)
    for key in keys:
        searching = _Searching(study, prepared, prepared.texts[key], embed, picker, pipelines or {})
        own = (number for number, condition in enumerate(conditions) if condition.text == key)
        # Other indices are built and dropped before ours is, so that memory follows the largest and not their sum.
        for number in sorted(own, key=lambda number: conditions[number].mode not in ("plain", "pipeline")):
            columns[number] = searching.rows(conditions[number])
    rows = zip(*(columns[number] for number in range(len(conditions))), strict=True)
    return Searched(prepared.doc, {_label(key): prepared.texts[key].content for key in keys}, list(map(list, rows)))


@dataclass
class _Searching:
    """One text under each of the conditions that search it."""

    study: Study
    prepared: Prepared
    text: Text
    embed: Embed | None
    picker: Picker | None
    pipelines: Mapping[str, Pipeline]

    def rows(self, condition: Condition) -> list[Row]:
        asked = zip(self.prepared.questions, self.text.evidence, strict=True)
        rows = [_row(condition, question, evidence) for question, evidence in asked]
        for row, context, evidence in zip(rows, self._contexts(condition, rows), self.text.evidence, strict=True):
            if not row.failed:
                row.context, row.context_tokens = context.pieces, context.tokens
                row.evidence_recall = evidence.recall(context.spans) if evidence else None
        return rows

    def _contexts(self, condition: Condition, rows: Sequence[Row]) -> Sequence[Context]:
        """What goes wrong is noted in the rows."""
        search, asked = condition.search, [row.question for row in rows]
        if condition.mode == "closed-book":
            return [Context()] * len(rows)
        if condition.mode == "gold-evidence":
            return [self._gold(row.evidence, search.budget) for row in rows]
        if condition.mode == "plain":
            return plain(self._corpus, asked, search.budget, search.passage_size, self.study.overlap)
        if pipeline := self.pipelines.get(condition.pipeline or ""):
            return self._from_pipeline(pipeline, condition, rows)
        overlay = self._overlay(condition)
        if condition.mode == "pick" and self.picker and overlay.sections:
            picks = self.picker.pick(overlay.sections, asked)
            chosen = {row.question: pick.sections for row, pick in zip(rows, picks, strict=True)}
            search = replace(search, reranker=SectionsFirst(chosen))
            for row, pick in zip(rows, picks, strict=True):
                if pick.failure:
                    row.status, row.detail = f"pick_{pick.failure}", pick.detail
        return self._searcher.contexts(asked, overlay, search)

    def _overlay(self, condition: Condition) -> Overlay:
        bare = self._corpus.members.bare() if self._corpus.is_collection else Overlay()
        outline = self.text.overlays[condition.outline] if condition.outline else bare
        links = self.text.overlays[condition.links] if condition.links else Overlay()
        return outline.with_links_of(links)

    def _gold(self, evidence: Sequence[Span], budget: int) -> Context:
        corpus = self._corpus
        if not corpus.is_collection:
            return self._searcher.context_of(evidence, budget)
        return corpus.context_of(merged(corpus.text, evidence), budget)

    def _from_pipeline(self, pipeline: Pipeline, condition: Condition, rows: Sequence[Row]) -> list[Context]:
        quoted = [evidence.spans if evidence and not evidence.by_page else () for evidence in self.text.evidence]
        results = pipeline.retrieve(self._corpus, self.prepared.questions, quoted, condition.search, self._searcher_of)
        for row, result in zip(rows, results, strict=True):
            row.unplaced, row.detail = result.unplaced, result.failure or result.absence
            if result.failure:
                row.status = "pipeline_failed"
            elif result.absence and condition.answerer:
                row.correct = False  # Leaving it out, or letting the model guess, could raise the accuracy.
        return [result.context for result in results]

    @cached_property
    def _searcher(self) -> Searcher:
        return self._searcher_of(self.text.content, self.text.contents)

    def _searcher_of(self, text: str, contents: Sequence[Span]) -> Searcher:
        return Searcher(text, contents, self.study.tokenizer, self.study.language, self.embed)

    @cached_property
    def _corpus(self) -> Corpus:
        text, tokenizer = self.text, self.study.tokenizer
        if isinstance(text, JoinedText):
            return Corpus(text.content, text.members, True, text.contents, tokenizer)
        members = Members.of([self.prepared.doc or ""], [text.title], [len(text.content)])
        return Corpus(text.content, members, False, text.contents, tokenizer)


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
