"""A question file that is changed a row at a time, leaving every other line as it was."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock

from structlift.bundled import bundled
from structlift.errors import InputError
from structlift.model import Document, Question, Span
from structlift.readers.fields import is_true
from structlift.readers.files import File
from structlift.readers.questions.own import FORMAT, to_questions
from structlift.readers.questions.records import Record
from structlift.readers.sheets import column_name

# How the id of a drafted question begins.
DRAFT = "draft-"

_WRITTEN = {"id", "answer", "answers", "evidence", "pages", "labelled_by", "rejected"}


def is_bundled(path: Path) -> bool:
    """Whether it is part of structlift itself, and so never to be written."""
    own = [Path(__file__).parents[1], *map(bundled, ("configs", "prompts", "qa_sets", "structures"))]
    return any(path.resolve().is_relative_to(folder.resolve()) for folder in own)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps other structlift processes from writing in the folder between a read and a write."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".structlift.lock"):
        yield


def read_lines(path: Path) -> list[str]:
    text = File(path).text if path.exists() else ""
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def as_text(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def fields_of(line: str) -> dict[str, Any]:
    """Numbers keep their spelling through `line_of`, so that an answer of 1.10 stays 1.10."""
    fields: dict[str, Any] = json.loads(
        line, parse_float=orjson.Fragment, parse_int=orjson.Fragment, parse_constant=orjson.Fragment
    )
    return fields


def line_of(fields: dict[str, Any]) -> str:
    return orjson.dumps(fields).decode()


def is_editable(path: Path) -> bool:
    """Whether it is absent, or is JSON Lines in structlift's own fields and their usual spelling."""
    if path.suffix.lower() != ".jsonl":
        return False
    try:
        rows = [fields_of(line) for line in read_lines(path) if line.strip()]
    except (ValueError, RecursionError):
        return False
    if not all(isinstance(row, dict) and {"doc", "question"} <= row.keys() for row in rows):
        return False
    names = {name for row in rows for name in row} - _WRITTEN
    return not {*map(column_name, names)} & {*_WRITTEN, "labeled_by", "page"}


def parse_lines(path: Path, lines: list[str]) -> list[tuple[int, Question, bool]]:
    """Each row's index in `lines`, its question, and whether it is rejected."""
    numbers, records, rejections = [], [], []
    for number, line in enumerate(lines):
        if not line.strip():
            continue
        try:
            fields = dict(json.loads(line, parse_float=str, parse_int=str, parse_constant=lambda name: None))
        except (ValueError, TypeError, RecursionError):
            raise InputError(path, "this is not one JSON object", f"line {number + 1}") from None
        numbers.append(number)
        rejections.append(is_true(fields.pop("rejected", None)))
        records.append(Record(f"line {number + 1}", fields))
    return list(zip(numbers, to_questions(path, records), rejections, strict=True))


def pages_of(evidence: Iterable[Span], document: Document) -> tuple[int, ...]:
    pages = {document.block_at(offset).page for span in evidence for offset in (span.start, span.end - 1)}
    return tuple(sorted(filter(None, pages)))


def own_fields(question: Question) -> dict[str, Any]:
    answers, evidence = question.answers, question.evidence
    return {
        "format": FORMAT,
        "id": question.id,
        "doc": [question.doc, *question.other_docs] if question.other_docs else question.doc,
        "question": question.text,
        **({"answer": answers[0]} if len(answers) == 1 else {"answers": answers} if answers else {}),
        **({"evidence": evidence[0] if len(evidence) == 1 else evidence} if evidence else {}),
        **({"pages": question.pages} if question.pages else {}),
        **question.tags,
        **({"labelled_by": question.labelled_by} if question.labelled_by else {}),
    }
