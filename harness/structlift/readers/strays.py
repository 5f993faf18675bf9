"""Files that lie among documents and are none: questions, studies, and what a parser notes about its run."""

import os
import re
from pathlib import Path

from structlift.errors import InputError
from structlift.readers.files import File, head_of
from structlift.readers.formats import reader_for

MANY_DOCUMENTS = re.compile(
    r'"(?:layout_dets|page_info|full_text)"\s*:|^\s*\{\s*"[^"]+"\s*:\s*\{\s*"(?:title|abstract|qas)"'
)
_QUESTION_KEY = (
    r'"(?:questions?|user_input|expected_output|actual_output|reference_contexts|reference_answer|query_by)"\s*:'
)
_QUESTION_COLUMN = (
    r'(?i)(?<![^\n\r])(?=(?:[^\n\r]*[,;\t|])?[ "]*(?:questions?|promptid|user_input|input|query)[ "]*'
    r"(?![^,;\t|\n\r]))"
    r'(?:[^\n\r]*[,;\t|])?[ "]*(?:doc|answer|pmcid|reference|ground_truth|expected_|evidence|context)'
)
# Questions, studies, Marker's and dots.ocr's notes, and the copy of a document that Docling writes as YAML.
_OPENINGS = {
    ".json": re.compile(rf'{_QUESTION_KEY}|^\s*\{{\s*"table_of_contents"'),
    ".jsonl": re.compile(rf'{_QUESTION_KEY}|"input_height"\s*:'),
    **dict.fromkeys((".csv", ".tsv"), re.compile(_QUESTION_COLUMN)),
    **dict.fromkeys((".yaml", ".yml"), re.compile(r"(?m)^(?:documents|questions|body|schema_name)\s*:")),
}
TOLD_BY_OPENING = frozenset(_OPENINGS)
_RUN_NOTE = re.compile(
    r"(?:.*[._-])?(?:logs?|errors?|failed|failures|stats|timings?|config|manifest|metadata|summary|progress)"
    r"|requirements|std(?:out|err)",
    re.IGNORECASE,
)
_README = re.compile(r"(?:readme|licen[cs]e)(?:[._-][a-z_-]{2,5})?\.(?:md|markdown|txt)", re.IGNORECASE)
_STRUCTURE = re.compile(r'(?im)\b(?:level|depth|outline|links|continuations)\b|^\s*"?\d\d?"?\s*[,;\t|]')
_OLMOCR_BATCH = re.compile(r"output_[0-9a-f]{40}")


def is_stray(path: str, stem: str, suffix: str, head: str) -> bool:
    """For a suffix in `TOLD_BY_OPENING`. A document may be called `summary.json` too, so a name is never enough."""
    if not head:  # olmOCR leaves an empty file for a batch in which every document failed.
        return _OLMOCR_BATCH.fullmatch(stem) is not None
    if suffix == ".json" and MANY_DOCUMENTS.search(head):
        return False
    if _OPENINGS[suffix].search(head):
        return True
    if not _RUN_NOTE.fullmatch(stem):
        return False
    if suffix == ".json":
        try:
            return reader_for(File(Path(path))) is None
        except InputError:
            return False  # Perhaps a document cut short, which must be reported.
    return '"text"' not in head if suffix == ".jsonl" else not _STRUCTURE.search(head)


def is_result_folder(names: set[str]) -> bool:
    """What `run` or `score` wrote. Searching it with the documents would find the answers."""
    return {"recipe.json", "rows.jsonl"} <= names or {"scores.json", "scores.tex"} <= names


def is_readme(path: str) -> bool:
    return _README.fullmatch(os.path.basename(path)) is not None


def is_log(path: str) -> bool:
    return path.endswith(".txt") and _RUN_NOTE.fullmatch(os.path.basename(path).removesuffix(".txt")) is not None


def holds_questions(path: Path) -> bool:
    """Whether a file's first bytes are those of a question set and of no document."""
    head, suffix = head_of(path), path.suffix.lower()
    if suffix == ".xlsx":
        from structlift.readers.questions import workbook

        return workbook.holds_questions(path)
    if suffix not in {".json", ".jsonl", ".csv", ".tsv"} or MANY_DOCUMENTS.search(head):
        return False
    return re.search(_QUESTION_COLUMN if suffix in {".csv", ".tsv"} else _QUESTION_KEY, head) is not None
