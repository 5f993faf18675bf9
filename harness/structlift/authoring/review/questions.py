"""Listing a document's questions for review, and saving one."""

from collections import defaultdict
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
from structlift.authoring.review.edits import Quotation
from structlift.authoring.review.placing import Item, Placer
from structlift.authoring.review.workspace import Conflict, Workspace, version_of
from structlift.errors import StructliftError
from structlift.model import Document, LabelledBy, Question, Span
from structlift.readers import pair_ids, read_questions
from structlift.recovery.anchoring import Locator
from structlift.writing.files import write_atomically

_Text = Annotated[str, Field(min_length=1)]
# A row's index among the file's lines, its question, and whether it is rejected.
_Row = tuple[int, Question, bool]


class QuestionEdit(BaseModel):
    """Rows have versions of their own, so that drafting or another tab may change other rows meanwhile.

    A new row has no version. `withdrawn` takes one out of the file, which is how adding it is undone.
    """

    model_config = ConfigDict(str_strip_whitespace=True)

    id: str
    version: str = ""
    status: Literal["open", "accepted", "rejected", "withdrawn"]
    question: str
    answers: tuple[_Text, ...]
    evidence: tuple[Quotation, ...]


class Questions:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # The label that a row had before it was accepted, to give back if that is undone.
        self._origins: dict[str, LabelledBy | None] = {}

    def version(self) -> str:
        path = self._workspace.questions
        return version_of(path.read_bytes() if path.exists() else b"")

    def counts(self) -> dict[str, tuple[int, int]]:
        """For each document, how many questions are decided, and how many there are."""
        rows = self._by_document(self._lines())
        return {doc: (sum(_status(row) != "open" for row in found), len(found)) for doc, found in rows.items()}

    def of(self, doc: str, placer: Placer) -> list[Item]:
        lines = self._lines()
        return [_shown(row, lines, placer) for row in self._by_document(lines)[doc]]

    def save(self, doc: str, document: Document, edit: QuestionEdit) -> None:
        path = self._workspace.questions
        with locked(path.parent):
            lines = self._lines()
            rows = [row for row in self._by_document(lines)[doc] if row[1].id == edit.id]
            if not rows and not edit.version:
                lines.append(line_of(own_fields(Question(edit.id, doc, edit.question, edit.answers))))
                number, question, _ = parse_lines(path, lines)[-1]
            elif unchanged := [row for row in rows if _version(lines[row[0]]) == edit.version]:
                number, question, _ = unchanged[0]
            else:
                raise Conflict
            if edit.status == "withdrawn":
                del lines[number]
            else:
                lines[number] = _edited(lines[number], question, edit, document, self._origin(question))
            parse_lines(path, lines)  # Nothing is written that could not be read again.
            write_atomically(path, as_text(lines))

    def _origin(self, question: Question) -> LabelledBy | None:
        if question.labelled_by != "people":
            self._origins[question.id] = question.labelled_by
        return self._origins.get(question.id, "model" if question.id.startswith(DRAFT) else None)

    def _lines(self) -> list[str]:
        """Until its first edit, a copy is the study's questions in structlift's own fields."""
        path, original = self._workspace.questions, self._workspace.given.questions
        if path.exists() or not original.exists():
            return read_lines(path)
        return [line_of(own_fields(question)) for question in read_questions(original)]

    def _by_document(self, lines: list[str]) -> dict[str, list[_Row]]:
        cases, rows = self._workspace.cases, parse_lines(self._workspace.questions, lines)
        documents = pair_ids((question.doc for _, question, _ in rows), cases)
        # One that names no document must still be checked and counted somewhere.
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


def _shown(row: _Row, lines: list[str], placer: Placer) -> Item:
    number, question, _ = row
    locator, evidence = Locator(placer.document), []
    for quotation in _quotations(question):
        found = next(iter(locator.locate(quotation, question.pages)), None)
        span = found.spans[0]._replace(end=found.spans[-1].end) if found else None
        evidence.append({"text": quotation, "exact": bool(found and found.found == 1)} | placer.place(span))
    return {
        "id": question.id,
        "version": _version(lines[number]),
        "status": _status(row),
        "question": question.text,
        "answers": question.answers,
        "evidence": evidence,
        "page": next(iter(question.pages), None),
        "kind": question.tags.get("kind", "" if question.doc else "names no document"),
    }


def _evidence_spans(edit: QuestionEdit, question: Question, document: Document) -> list[Span]:
    """Words that were selected count where they were selected, though the text may repeat them."""
    spans: list[Span] = []
    for quotation in edit.evidence:
        if quotation.at:
            spans.append(quotation.at)
        elif found := Locator(document).locate(quotation.text, question.pages):
            spans += found[0].spans
    return spans


def _edited(line: str, question: Question, edit: QuestionEdit, document: Document, origin: LabelledBy | None) -> str:
    """Only what changed is rewritten."""
    if edit.status == "accepted" and not (edit.question and edit.answers):
        raise StructliftError("A question needs its text and an answer before it can be accepted.")
    fields = fields_of(line)
    if edit.question != question.text:
        fields["question"] = edit.question
    if edit.answers != question.answers:
        fields.pop("answers" if len(edit.answers) == 1 else "answer", None)
        fields |= {"answer": edit.answers[0]} if len(edit.answers) == 1 else {"answers": edit.answers}
    if (texts := tuple(quotation.text for quotation in edit.evidence)) != _quotations(question):
        fields["evidence"] = [texts, *question.evidence[1:]] if question.evidence[1:] else texts
        if pages := pages_of(_evidence_spans(edit, question, document), document):
            fields["pages"] = pages
    marks = {
        "labelled_by": "people" if edit.status == "accepted" else origin,
        "rejected": edit.status == "rejected",
    }
    return line_of({name: value for name, value in (fields | marks).items() if value or name not in marks})
