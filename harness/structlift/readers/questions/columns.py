"""What each column of a question file holds, under our names or those of Ragas, DeepEval and LlamaIndex."""

from collections.abc import Collection, Mapping
from functools import lru_cache

from structlift.readers.sheets import column_name, whole_number

FIELDS = ("id", "doc", "question", "answer", "answers", "evidence", "pages", "labelled_by", "rejected")

# These name a reference beyond doubt. An `answer` beside one is what some system replied, as in Ragas before 0.2.
_REFERENCES = {
    **dict.fromkeys(
        ("ground_truth", "expected_output", "reference_answer", "expected_answer", "gold_answer"), "answer"
    ),
    "ground_truths": "answers",
}
_OUR_SYNONYMS = {
    **dict.fromkeys(("document", "doc_id", "doc_name"), "doc"),
    "question_id": "id",
    "page": "pages",
    "labeled_by": "labelled_by",
}
_SYNONYMS = _OUR_SYNONYMS | {
    **dict.fromkeys(("docs", "documents", "source_file", "file", "filename"), "doc"),
    **dict.fromkeys(("user_input", "input", "query"), "question"),
    **dict.fromkeys(("reference_contexts", "ground_truth_context"), "evidence"),
}
_LIBRARIES_REFERENCES = {"ground_truth", "ground_truths", "expected_output"}
_RETRIEVED = {"contexts", "retrieved_contexts", "retrieval_context"}
# What some system did and how it scored, and the libraries' own bookkeeping.
_IGNORED = _RETRIEVED | set(
    """response actual_output model_answer generated_answer predicted_answer prediction tools_called expected_tools
    faithfulness answer_relevancy answer_correctness answer_similarity context_precision context_recall
    reference_context_ids retrieved_context_ids context_length context_quality synthetic_input_quality
    n_chunks_per_context unnamed:_0""".split()
)
_ASKING = {"question", "questions", "user_input", "input", "query"}
_TELLING = {*FIELDS, *_REFERENCES, *_SYNONYMS, *_RETRIEVED, "questions", "reference", "context"}


def is_header(names: set[str]) -> bool:
    return len(names & _TELLING) > 1


def asks_questions(names: set[str]) -> bool:
    return is_header(names) and not names.isdisjoint(_ASKING)


def field_names(row: Mapping[str, object]) -> tuple[str, ...]:
    """Our field for each column, "" for one that is ignored, and a tag's name as typed.

    A synonym beside the field itself is a tag. Raises ValueError where `answer` may be a system's reply.
    """
    return _field_names(tuple(row), is_own_form(row))


def is_own_form(row: Mapping[str, object]) -> bool:
    """Whether `answer` is the reference and every other column a tag, whatever another library means by its name."""
    return _is_own_form(tuple(row), whole_number(str(row.get("format"))) is not None)


@lru_cache(maxsize=64)
def _is_own_form(typed: tuple[str, ...], has_version: bool) -> bool:
    plain = {_OUR_SYNONYMS.get(name, name) for name in map(column_name, typed)}
    is_whole = {"doc", "question"} <= plain and not plain.isdisjoint({"answer", "answers"})
    has_their_reference = bool(plain & _LIBRARIES_REFERENCES) or ("reference" in plain and _is_ragas(plain))
    return is_whole and (has_version or not has_their_reference)


def _is_ragas(plain: Collection[str]) -> bool:
    return "user_input" in plain or not _RETRIEVED.isdisjoint(plain)


@lru_cache(maxsize=64)
def _field_names(typed: tuple[str, ...], is_own: bool) -> tuple[str, ...]:
    plain = list(map(column_name, typed))
    reference, ignored = ("", set()) if is_own else (_reference_column(plain), _IGNORED)
    synonyms = _OUR_SYNONYMS if is_own else _SYNONYMS | ({"context": "evidence"} if "input" in plain else {})
    names: list[str] = []
    for as_typed, name in zip(typed, plain, strict=True):
        if reference and name == reference:
            names.append(_REFERENCES.get(name, "answer"))
        elif name in ignored or (reference and name in ("answer", "answers", *_REFERENCES)):
            names.append("")
        elif name in FIELDS:
            names.append(name)
        else:
            is_free = name in synonyms and synonyms[name] not in (*plain, *names)
            names.append(synonyms[name] if is_free else as_typed.strip())
    return tuple(names)


def _reference_column(plain: list[str]) -> str:
    """The column, other than `answer`, that holds the reference; "" if there is none."""
    has_answer = not {"answer", "answers"}.isdisjoint(plain)
    if reference := next((name for name in plain if name in _REFERENCES), ""):
        return reference
    if "reference" in plain and (_is_ragas(plain) or not has_answer):
        return "reference"
    doubts = sorted({"reference", *_RETRIEVED}.intersection(plain))
    if has_answer and doubts and {"format", "labelled_by"}.isdisjoint(plain):
        raise ValueError(
            f"beside `{doubts[0]}`, `answer` may be what some system replied. "
            "Name the column of right answers `ground_truth`, or, if there is none, rename `answer` to `response`"
        )
    return ""
