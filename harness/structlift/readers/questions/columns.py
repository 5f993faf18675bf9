"""What each column of a question file holds, under our names or those of Ragas, DeepEval and LlamaIndex."""

from functools import lru_cache

from structlift.readers.sheets import column_name

FIELDS = ("id", "doc", "question", "answer", "answers", "evidence", "pages", "labelled_by", "rejected")

# These name a reference beyond doubt. An `answer` beside one is what some system replied, as in Ragas before 0.2.
_REFERENCES = {
    **dict.fromkeys(
        ("ground_truth", "expected_output", "reference_answer", "expected_answer", "gold_answer"), "answer"
    ),
    "ground_truths": "answers",
}
_SYNONYMS = {
    **dict.fromkeys(("document", "doc_id", "doc_name", "docs", "documents", "source_file", "file", "filename"), "doc"),
    **dict.fromkeys(("user_input", "input", "query"), "question"),
    **dict.fromkeys(("reference_contexts", "ground_truth_context"), "evidence"),
    "question_id": "id",
    "page": "pages",
    "labeled_by": "labelled_by",
}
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


@lru_cache(maxsize=64)
def field_names(typed: tuple[str, ...]) -> tuple[str, ...]:
    """Our field for each column, "" for one that is ignored, and a tag's name as typed.

    A synonym beside the field itself is a tag. Raises ValueError where `answer` may be a system's reply.
    """
    plain = list(map(column_name, typed))
    is_ours = not {"format", "labelled_by"}.isdisjoint(plain)
    has_answer = not {"answer", "answers"}.isdisjoint(plain)
    reference = next((name for name in plain if name in _REFERENCES), "")
    is_ragas = "user_input" in plain or not _RETRIEVED.isdisjoint(plain)
    if not reference and "reference" in plain and (is_ragas or not has_answer):
        reference = "reference"
    doubts = sorted({"reference", *_RETRIEVED}.intersection(plain))
    if has_answer and doubts and not reference and not is_ours:
        raise ValueError(
            f"beside `{doubts[0]}`, `answer` may be what some system replied. "
            "Name the column of right answers `ground_truth`, or, if there is none, rename `answer` to `response`"
        )
    synonyms = _SYNONYMS | ({"context": "evidence"} if "input" in plain else {})
    names: list[str] = []
    for as_typed, name in zip(typed, plain, strict=True):
        if reference and name == reference:
            names.append(_REFERENCES.get(name, "answer"))
        elif name in _IGNORED or (reference and name in ("answer", "answers", *_REFERENCES)):
            names.append("")
        elif name in FIELDS:
            names.append(name)
        else:
            is_free = name in synonyms and synonyms[name] not in (*plain, *names)
            names.append(synonyms[name] if is_free else as_typed.strip())
    return tuple(names)
