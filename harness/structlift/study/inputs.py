"""Pairing each document with its structures, other texts and questions, before anything heavy is read."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from structlift.errors import InputError, StructliftError
from structlift.model import LabelledBy, Question, Structure
from structlift.parsing import Parsed, sources_in
from structlift.parsing.settings import ParserSettings
from structlift.readers import Entry, catalogue, pair_ids, read_questions, skipped_files, skipped_notice
from structlift.study.homes import with_documents
from structlift.study.settings import Source, Study

Say = Callable[[str], None]
Parse = Callable[[ParserSettings, Mapping[str, Path]], Mapping[str, Parsed]]

_MOST_LISTED = 20


@dataclass(frozen=True)
class Case:
    """One document with its file in each source that has one, and its questions."""

    document: Entry
    structures: Mapping[str, Entry]
    contents: Mapping[str, Entry]
    questions: Sequence[Question] = ()
    parsed: Mapping[str, Parsed] = field(default_factory=dict)

    @property
    def entries(self) -> list[Entry]:
        return [self.document, *self.structures.values(), *self.contents.values()]


def listed(names: Iterable[str]) -> str:
    names = list(names)
    rest = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def find_cases(study: Study) -> dict[str, Case]:
    """Every document of the study by id, without questions."""
    documents = catalogue(study.documents)
    if not documents:
        raise InputError(study.documents, "this holds no documents")

    def paired(path: Path, may_be_empty: bool = False) -> dict[str, Entry]:
        if may_be_empty and not path.exists():
            return {}
        entries = documents if path == study.documents else catalogue(path)
        if len(entries) == len(documents) == 1 and path.is_file():
            return dict(zip(documents, entries.values(), strict=True))
        pairs = pair_ids(documents, entries)
        if not pairs and (entries or not may_be_empty):
            found = f"it holds {listed(list(entries)[:3])}" if entries else "it holds nothing that can be read"
            raise InputError(path, f"nothing here is named like a document ({listed(list(documents)[:3])}); {found}")
        return {id: entries[other] for id, other in pairs.items()}

    structures = {
        name: paired(source.path, source.start is not None) for name, source in study.structures.items() if source.path
    }
    contents = {name: paired(path) for name, path in study.contents.items()}
    return {id: Case(entry, _entries_of(id, structures), _entries_of(id, contents)) for id, entry in documents.items()}


def select_cases(study: Study, limit: int | None, say: Say) -> list[Case]:
    """The documents to search, each with the questions to ask of it."""
    cases = find_cases(study)
    folders = (study.documents, *study.contents.values(), *(source.path for source in study.structures.values()))
    for skipped in filter(None, map(skipped_files, dict.fromkeys(filter(None, folders)))):
        say(f"Some files were {skipped_notice(skipped)}")
    if not study.questions.exists():
        raise InputError(study.questions, "no such file. Correct `questions`, or run `structlift draft-questions`")
    documents = {id: case.document for id, case in cases.items()}
    questions = _usable(with_documents(read_questions(study.questions), documents), study, cases, say)
    if study.verified_only:
        questions = _verified(questions, study, cases, say)
    if not questions:
        raise InputError(study.questions, "no question is left to ask")
    if limit is not None:
        # A seeded sample, not the first few: files are sorted by document. A larger limit adds to a smaller one.
        drawn = sorted(questions, key=lambda question: hashlib.sha256(f"{study.seed} {question.id}".encode()).digest())
        kept = {question.id for question in drawn[:limit]}
        questions = [question for question in questions if question.id in kept]
    asked: dict[str, list[Question]] = {}
    for question in questions:
        for doc in (question.doc or next(iter(cases)), *question.other_docs):
            asked.setdefault(doc, []).append(question)
    searched = cases if study.scope == "collection" else sorted(asked)
    return [replace(cases[id], questions=asked.get(id, ())) for id in searched]


def with_parsed(study: Study, cases: Sequence[Case], parse: Parse) -> list[Case]:
    """With the output of each parser that the study runs."""
    to_run = {name: parser for name, parser in study.parsers.items() if parser.path is None}
    files = sources_in(study.documents) if to_run else {}
    outputs = {
        name: parse(parser, {c.document.id: files[c.document.id] for c in cases}) for name, parser in to_run.items()
    }

    def completed(case: Case) -> Case:
        parsed = {name: output[case.document.id] for name, output in outputs.items()}
        entries = {name: result.entry for name, result in parsed.items() if result.entry}
        return replace(case, structures={**case.structures, **entries}, parsed=parsed)

    return list(map(completed, cases))


def labeller(source: Source, entry: Entry, structure: Structure) -> LabelledBy:
    """A structure file's own word on who labelled it outranks the study's word on the whole folder."""
    says_itself = entry.paths[0].suffix.lower() in {".yaml", ".yml"} and structure.labelled_by != "parser"
    return (
        structure.labelled_by if says_itself or structure.part_labels else source.labelled_by or structure.labelled_by
    )


def _entries_of(id: str, sources: Mapping[str, Mapping[str, Entry]]) -> dict[str, Entry]:
    return {name: entries[id] for name, entries in sources.items() if id in entries}


def _usable(questions: list[Question], study: Study, cases: Mapping[str, Case], say: Say) -> list[Question]:
    def absent(question: Question) -> list[str]:
        return [doc for doc in (question.doc, *question.other_docs) if doc and doc not in cases]

    uses, by_document = Counter(question.id for question in questions), study.scope == "document"
    checks: dict[str, Callable[[Question], object]] = {
        "blank questions": lambda question: not question.text.strip(),
        "repeated ids": lambda question: uses[question.id] > 1,
        "questions on absent documents": absent,
        "questions with no answer": lambda question: study.answerer and not "".join(question.answers).strip(),
        "questions on no one document, which need `scope: collection`": lambda question: (
            by_document and (question.other_docs or not question.doc)
        ),
    }
    faulty = {fault: list(filter(check, questions)) for fault, check in checks.items()}
    lines = [f"{fault}: {listed(dict.fromkeys(q.id for q in found))}" for fault, found in faulty.items() if found]
    if lacking := dict.fromkeys(doc for question in questions for doc in absent(question)):
        lines.append(f"the absent documents: {listed(lacking)}")
    if lines and not study.skip_unusable_questions:
        remedy = "Correct them, or set `skip_unusable_questions: true` in the study."
        raise InputError(study.questions, "\n  ".join(["some questions cannot be used.", *lines, remedy]))
    for line in lines:
        say(f"Skipping {line}")
    skipped = {question.id for found in faulty.values() for question in found}
    return [question for question in questions if question.id not in skipped]


def _verified(questions: list[Question], study: Study, cases: Mapping[str, Case], say: Say) -> list[Question]:
    def is_verified(case: Case) -> bool:
        if study.reference is None:
            return True
        entry = case.structures.get(study.reference)
        return entry is not None and labeller(study.structures[study.reference], entry, entry.structure()) == "people"

    documents = {
        id for id in {doc for q in questions for doc in (q.doc, *q.other_docs)} if not id or is_verified(cases[id])
    }

    def is_on_verified(question: Question) -> bool:
        return documents.issuperset((question.doc, *question.other_docs))

    kept = [question for question in questions if question.labelled_by == "people" and is_on_verified(question)]
    if not kept:
        raise StructliftError(
            "`verified_only` leaves nothing: no question is `labelled_by: people` on a document whose reference is. "
            "Sign some off with `structlift review`."
        )
    if dropped := [q for q in questions if q.labelled_by == "people" and not is_on_verified(q)]:
        unsigned = dict.fromkeys(doc for q in dropped for doc in (q.doc, *q.other_docs) if doc not in documents)
        say(f"Leaving out {len(dropped):,} accepted questions, on documents not signed off: {listed(unsigned)}.")
    say(f"Keeping to the {len(kept):,} of {len(questions):,} questions that people verified, with their documents.")
    return kept
