"""Listing a document's questions for review, and saving one."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from structlift.authoring.question_file import (
    DRAFT,
    as_text,
    fields_of,
    line_of,
    locked,
    own_fields,
    pages_of,
    parse_lines,
    read_lines,
)
from structlift.authoring.review.placing import Item, Placer
from structlift.authoring.review.workspace import Conflict, Workspace, version_of
from structlift.errors import StructliftError
from structlift.model import Document, Question
from structlift.readers import pair_ids, read_questions
from structlift.recovery.anchoring import Locator
from structlift.writing.files import write_atomically

_Text = Annotated[str, Field(min_length=1)]
# A row's index among the file's lines, its question, and whether it is rejected.
_Row = tuple[int, Question, bool]


class QuestionEdit(BaseModel):
    """Rows have versions of their own, so that drafting or another tab may change other rows meanwhile.

    `origin` is the label that the row has while it is not accepted.
    """

    model_config = ConfigDict(str_strip_whitespace=True)

    id: str
    version: str
    overrule: bool = False
    status: Literal["open", "accepted", "rejected"]
    origin: Literal["author", "model", "parser"] | None
    question: str
    answers: tuple[_Text, ...]
    evidence: tuple[_Text, ...]


class Questions:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def counts(self) -> dict[str, tuple[int, int]]:
        """For each document, how many questions are decided, and how many there are."""
        rows = self._by_document(self._lines())
        return {doc: (sum(_status(row) != "open" for row in found), len(found)) for doc, found in rows.items()}

    def of(self, doc: str, document: Document) -> list[Item]:
        lines, placer = self._lines(), Placer(document)
        return [_shown(row, lines, document, placer) for row in self._by_document(lines)[doc]]

    def save(self, doc: str, document: Document, edit: QuestionEdit) -> Item:
        workspace = self._workspace
        with locked(workspace.questions.parent):
            lines = self._lines()
            rows = [row for row in self._by_document(lines)[doc] if row[1].id == edit.id]
            # A row that already reads as asked is no conflict: the reply to an earlier try was lost.
            matches = (
                (number, question)
                for number, question, _ in rows
                if edit.version == _version(line := lines[number]) or line == _edited(line, question, edit, document)
            )
            if (match := next(matches, None)) is None:
                mine = line_of({"doc": doc} | edit.model_dump(exclude={"version", "overrule"}))
                raise Conflict(_version(lines[rows[0][0]]) if rows else "", self._set_aside(mine))
            number, question = match
            if edit.overrule:
                self._set_aside(lines[number])
            lines[number] = _edited(lines[number], question, edit, document)
            saved = next(row for row in parse_lines(workspace.questions, lines) if row[0] == number)
            write_atomically(workspace.questions, as_text(lines))
        return _shown(saved, lines, document, Placer(document))

    def _set_aside(self, line: str) -> Path:
        return self._workspace.set_aside("question", ".jsonl", as_text([line]).encode())

    def _lines(self) -> list[str]:
        """Until its first edit, a copy is the study's questions in structlift's own fields."""
        path, original = self._workspace.questions, self._workspace.given.questions
        if path.exists() or not original.exists():
            return read_lines(path)
        return [line_of(own_fields(question)) for question in read_questions(original)]

    def _by_document(self, lines: list[str]) -> dict[str, list[_Row]]:
        cases, rows = self._workspace.cases, parse_lines(self._workspace.questions, lines)
        documents = pair_ids((question.doc for _, question, _ in rows), cases)
        if len(cases) == 1:
            documents[""] = next(iter(cases))
        found: dict[str, list[_Row]] = defaultdict(list)
        for row in rows:
            if row[1].doc in documents:
                found[documents[row[1].doc]].append(row)
        return found


def _version(line: str) -> str:
    return version_of(line.encode())


def _status(row: _Row) -> str:
    _, question, is_rejected = row
    return "rejected" if is_rejected else "accepted" if question.labelled_by == "people" else "open"


def _quotations(question: Question) -> tuple[str, ...]:
    """The first annotator's; any others' are left as they are."""
    return question.evidence[0] if question.evidence else ()


def _shown(row: _Row, lines: list[str], document: Document, placer: Placer) -> Item:
    number, question, _ = row
    locator, evidence = Locator(document), []
    for quotation in _quotations(question):
        found = next(iter(locator.locate(quotation, question.pages)), None)
        span = found.spans[0]._replace(end=found.spans[-1].end) if found else None
        evidence.append({"text": quotation, "exact": bool(found and found.found == 1)} | placer.place(span))
    is_drafted = question.id.startswith(DRAFT)
    return {
        "id": question.id,
        "version": _version(lines[number]),
        "status": _status(row),
        "origin": question.labelled_by if question.labelled_by != "people" else "model" if is_drafted else None,
        "question": question.text,
        "answers": question.answers,
        "evidence": evidence,
        "page": next(iter(question.pages), None),
        "kind": question.tags.get("kind", ""),
    }


def _edited(line: str, question: Question, edit: QuestionEdit, document: Document) -> str:
    """Only what changed is rewritten."""
    if edit.status == "accepted" and not (edit.question and edit.answers):
        raise StructliftError("A question needs its text and an answer before it can be accepted.")
    fields = fields_of(line)
    if edit.question != question.text:
        fields["question"] = edit.question
    if edit.answers != question.answers:
        fields.pop("answers" if len(edit.answers) == 1 else "answer", None)
        fields |= {"answer": edit.answers[0]} if len(edit.answers) == 1 else {"answers": edit.answers}
    if edit.evidence != _quotations(question):
        fields["evidence"] = [edit.evidence, *question.evidence[1:]] if question.evidence[1:] else edit.evidence
        found = [at for text in edit.evidence for at in Locator(document).locate(text, question.pages)[:1]]
        if pages := pages_of([span for at in found for span in at.spans], document):
            fields["pages"] = pages
    marks = {
        "labelled_by": "people" if edit.status == "accepted" else edit.origin,
        "rejected": edit.status == "rejected",
    }
    return line_of({name: value for name, value in (fields | marks).items() if value or name not in marks})
