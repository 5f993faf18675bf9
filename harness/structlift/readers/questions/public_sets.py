"""Public question sets, and the peculiar values of libraries' sets, respelled in structlift's own fields."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from structlift.readers.files import reading
from structlift.readers.questions.columns import is_own_form
from structlift.readers.questions.own import listed
from structlift.readers.questions.records import Record

Fields = dict[str, Any]

# OHR-Bench's files took the start of `\times`, `\frac` and the like for an escape, and `\\` for one backslash.
_SWALLOWED = {"\a": "\\a", "\b": "\\b", "\f": "\\f", "\r": "\\r", "\t": "\\t", "\v": "\\v"}
_SWALLOWED_START = re.compile(r"[\a\b\f\r\t\v](?=[a-z])")
_TABLE_MARKUP = re.compile(r"(?<!\\)&|\\(?:multi(?:row|column)|[hc]line)")
_HALF_ROW_END = re.compile(r"(?<!\\)\\(?=\s|$)")
_LINE_WITH_CELLS = re.compile(r"\n(?=[^\n]*&)(?!\s*&)")
_HOP = re.compile(r"^\s*<\d+-hop>")
_JOINING_BAR = re.compile(r"(?<![ |:-])\|(?![ |:-])")
_OPENER, _CLOSER = "\\begin{tabular}", "\\end{tabular}"


def in_own_fields(path: Path, records: list[Record]) -> Iterator[Record]:
    sets = _SETS if is_own_form(records[0].fields) else _SETS | _LIBRARIES
    respell = next((respell for keys, respell in sets.items() if {*keys} <= {*records[0].fields}), None)
    for record in records:
        if respell:
            with reading(path, record.place):
                record = Record(record.place, respell(record.fields))
        yield record


def _tags(row: Fields, *names: str) -> Fields:
    return {name: row[name] for name in names if name in row}


def _ohr_bench(row: Fields) -> Fields:
    quotations = [row["evidence_context"]] if isinstance(row["evidence_context"], str) else row["evidence_context"]
    return {
        "id": row["ID"],
        "doc": row["doc_name"],
        "question": row["questions"],
        "answer": [row["answers"]],
        "evidence": [
            _ohr_bench_quotation(quotation, row.get("evidence_source") == "table") for quotation in quotations
        ],
        "pages": [int(page) + 1 for page in listed(row["evidence_page_no"])],
    } | _tags(row, "doc_type", "answer_form", "evidence_source")


def _ohr_bench_quotation(quotation: str, is_from_table: bool) -> str:
    """Rows quoted from a `tabular` are put back into one, to be read as the document's tables are."""
    quotation = _SWALLOWED_START.sub(lambda found: _SWALLOWED[found[0]], quotation)
    if _OPENER not in quotation.partition("&")[0]:
        if not (is_from_table and _TABLE_MARKUP.search(quotation)):
            return quotation
        quotation = _OPENER + "{} " + _LINE_WITH_CELLS.sub(r" \\\\ ", quotation)
    return _HALF_ROW_END.sub(r"\\\\", quotation) + _CLOSER * (quotation.count(_OPENER) - quotation.count(_CLOSER))


def _mmlongbench_doc(row: Fields) -> Fields:
    """Its lists are Python literals inside strings, and a few rows give page 0 for no page."""
    return {
        "doc": row["doc_id"].removesuffix(".pdf"),
        "question": row["question"],
        "answer": [listed(row["answer"])],
        "pages": [page for page in map(int, listed(row["evidence_pages"])) if page > 0],
        "labelled_by": "people",
        "evidence_sources": " + ".join(sorted(listed(row["evidence_sources"]))),
    } | _tags(row, "doc_type", "answer_format")


def _financebench(row: Fields) -> Fields:
    evidence = row["evidence"]
    return {
        "id": row["financebench_id"],
        "doc": row["doc_name"],
        "question": row["question"],
        "answer": row["answer"],
        "evidence": [item["evidence_text"] for item in evidence],
        "pages": [int(item["evidence_page_num"]) + 1 for item in evidence],
        "labelled_by": "people",
    } | _tags(row, "company", "question_type", "question_reasoning")


def _ragas(row: Fields) -> Fields:
    """The generator marks the passages of a question that needs several."""
    passages = [_HOP.sub("", str(passage)) for passage in listed(row.get("reference_contexts"))]
    return ({"labelled_by": "model"} if row.get("synthesizer_name") else {}) | row | {"reference_contexts": passages}


def _deepeval(row: Fields) -> Fields:
    """Its CSV joins passages with `|`. Those of a Markdown table have a space or a rule beside them."""
    passages = listed(row.get("context"))
    is_joined = len(passages) == 1 and passages[0] == row["context"]
    return row | {"context": _JOINING_BAR.split(str(passages[0]))} if is_joined else row


def _llamaindex(row: Fields) -> Fields:
    author = row.get("reference_answer_by") or row.get("query_by")
    return {"labelled_by": "model"} | row if isinstance(author, dict) and author.get("type") == "ai" else row


# By the keys that tell each set apart.
_SETS: dict[tuple[str, ...], Callable[[Fields], Fields]] = {
    ("questions", "evidence_page_no"): _ohr_bench,
    ("doc_id", "evidence_pages", "evidence_sources"): _mmlongbench_doc,
    ("financebench_id", "doc_name"): _financebench,
}
_LIBRARIES: dict[tuple[str, ...], Callable[[Fields], Fields]] = {
    ("user_input", "reference_contexts"): _ragas,
    ("input", "context"): _deepeval,
    ("query", "query_by"): _llamaindex,
}
