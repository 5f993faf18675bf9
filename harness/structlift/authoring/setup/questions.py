"""Choosing the question file, and the settings that its questions need."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from pathlib import Path

from structlift.errors import InputError
from structlift.model import Question
from structlift.readers import Entry, read_questions
from structlift.readers.files import head_of
from structlift.readers.strays import MANY_DOCUMENTS, holds_questions
from structlift.study.homes import with_documents

_SUFFIXES = {".json", ".jsonl", ".csv", ".tsv", ".xlsx"}


@dataclass(frozen=True)
class Questions:
    """`strays` cannot be asked of these documents. `of_collection` says that most are on no one document."""

    path: Path
    count: int = 0
    strays: int = 0
    of_collection: bool = False
    have_answers: bool = True


def is_question_file(path: Path) -> bool:
    """For a file that the user named. Other tools' sets are told only by reading them."""
    if not path.is_file() or path.suffix.lower() not in _SUFFIXES:
        return False
    if path.suffix.lower() == ".xlsx" or holds_questions(path):
        return True
    try:
        return not MANY_DOCUMENTS.search(head_of(path)) and bool(read_questions(path))
    except InputError:
        return False


def question_files_in(folders: Iterable[Path]) -> list[Path]:
    files = (file for folder in folders if folder.is_dir() for file in sorted(folder.iterdir()))
    return [file for file in files if file.is_file() and holds_questions(file)]


def choose_questions(
    files: Iterable[Path], documents: Mapping[str, Entry], in_every_source: Set[str], notes: list[str]
) -> Questions | None:
    """The file whose questions every source can be compared on, and then the one with the most."""
    best, chosen = (0.0, 0), None
    for file in dict.fromkeys(files):
        try:
            questions = read_questions(file)
        except InputError as error:
            notes.append(f"These questions cannot be used: {error}")
            continue
        homes = ((q, {q.doc, *q.other_docs} - {""}) for q in with_documents(questions, documents))
        placed = [(q, docs) for q, docs in homes if docs <= documents.keys()]
        of_collection = sum(len(docs) != 1 for _, docs in placed) > len(placed) / 2
        have_answers = sum(_is_answered(question) for question, _ in placed) > len(placed) / 2
        usable = [
            docs for q, docs in placed if (of_collection or len(docs) == 1) and (_is_answered(q) or not have_answers)
        ]
        if not usable:
            notes.append(f"No question in {file.name} is on these documents.")
        elif (merit := (sum(docs <= in_every_source for docs in usable) / len(usable), len(usable))) > best:
            best, chosen = (
                merit,
                Questions(file, len(usable), len(questions) - len(usable), of_collection, have_answers),
            )
    return chosen


def _is_answered(question: Question) -> bool:
    return bool("".join(question.answers).strip())
