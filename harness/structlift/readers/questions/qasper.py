"""QASPER's questions: every annotator's answer is a reference, and their evidence an alternative."""

import re
from typing import Any

from structlift.model import UNANSWERABLE, Question
from structlift.readers.files import File
from structlift.readers.qasper import holds_papers, section_path

_FLOAT = "FLOAT SELECTED: "


def recognises(file: File) -> bool:
    return (
        re.match(r'\s*\{\s*"[^"]+"\s*:\s*\{', file.head) is not None
        and file.suffix == ".json"
        and holds_papers(file.json)
    )


def read(file: File) -> list[Question]:
    return [_question(id, item) for id, paper in file.json.items() for item in paper["qas"]]


def _question(doc: str, item: dict[str, Any]) -> Question:
    annotations = [annotation["answer"] for annotation in item["answers"]]
    answers = list(map(_answer, annotations))
    evidence = (
        tuple(filter(None, map(_quotation, annotation["evidence"])))
        for annotation in annotations
        if not annotation["unanswerable"]
    )
    kinds = [kind for kind, _ in answers]
    return Question(
        str(item["question_id"]),
        doc,
        item["question"].strip(),
        tuple(dict.fromkeys(text for _, text in answers if text)),
        tuple(dict.fromkeys(filter(None, evidence))),
        tags={"answer_type": max(kinds, key=kinds.count)} if kinds else {},
        labelled_by="people",
    )


def _answer(annotation: dict[str, Any]) -> tuple[str, str]:
    """Its type and text, tried in the order of QASPER's own evaluator."""
    if annotation["unanswerable"]:
        return "unanswerable", UNANSWERABLE
    if annotation["extractive_spans"]:
        return "extractive", ", ".join(span.strip() for span in annotation["extractive_spans"])
    if annotation["free_form_answer"] or annotation["yes_no"] is None:
        return "abstractive", annotation["free_form_answer"].strip()
    return "yes/no", "Yes" if annotation["yes_no"] else "No"


def _quotation(evidence: str) -> str:
    """A paragraph, a caption, or a section's name, of which the text holds only the last title."""
    return "".join(section_path(evidence.removeprefix(_FLOAT))[-1:])
