"""Counting what a document, a structure or a question set holds."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from structlift.model import ROLES, Document, Kind, Question, Structure

_COUNTED = {
    "headings": Kind.HEADING,
    "tables": Kind.TABLE,
    "figures": Kind.FIGURE,
    "captions": Kind.CAPTION,
    "notes": Kind.NOTE,
    "page_footnotes": Kind.FOOTNOTE,
    "formulas": Kind.FORMULA,
}


def count(loaded: Document | Structure) -> dict[str, Any]:
    """What the source labelled. `notes` include source lines, and a text without page marks is one page."""
    return _count_structure(loaded) if isinstance(loaded, Structure) else _count_document(loaded)


def _count_document(document: Document) -> dict[str, Any]:
    kinds = Counter(block.kind for block in document.blocks)
    relations = document.overlay.relations or ()
    linked = {role: len({span for item in relations for span in item.spans(role)}) for role in ROLES}
    if document.unplaced:
        linked = {role: sum(len(link.texts(role)) for link in document.unplaced.links or ()) for role in ROLES}
    return {
        "format": document.format,
        "pages": max(document.pages, 1),
        **{name: kinds[kind] for name, kind in _COUNTED.items()},
        "heading_levels": _levels(block.level for block in document.blocks if block.kind is Kind.HEADING),
        "outline_entries": len(document.structure.outline or ()),
        **{f"linked_{role}s": linked[role] for role in ROLES},
        "continuations": len(document.overlay.joins),
        "characters": len(document.text),
        "labelled_by": document.labelled_by,
    }


def _count_structure(structure: Structure) -> dict[str, Any]:
    outline, links = structure.outline or (), structure.links or ()
    linked = {f"linked_{role}s": sum(len(link.texts(role)) for link in links) for role in ROLES}
    return {
        "format": "structure",
        "pages": max((item.page or 0 for part in (outline, links) for item in part), default=0),
        "headings": len(outline),
        "tables": sum(link.object == "table" for link in links),
        "figures": sum(link.object == "figure" for link in links),
        "captions": linked["linked_captions"],
        "notes": linked["linked_notes"] + linked["linked_sources"],
        "heading_levels": _levels(heading.level for heading in outline),
        **linked,
        "continuations": len(structure.continuations),
        "labelled_by": structure.labelled_by,
    }


def count_questions(questions: Sequence[Question]) -> dict[str, Any]:
    return {
        "format": "questions",
        "questions": len(questions),
        "documents": len({question.doc for question in questions}),
        "blank": sum(not question.text for question in questions),
        "with_answers": sum(bool(question.answers) for question in questions),
        "with_evidence": sum(bool(question.evidence) for question in questions),
        "with_pages": sum(bool(question.pages) for question in questions),
        "tags": sorted({name for question in questions for name in question.tags}),
        "labelled_by": dict(Counter(question.labelled_by or "not stated" for question in questions)),
    }


def _levels(levels: Iterable[int | None]) -> dict[str, int]:
    tally = Counter(levels)
    return {str(level or "none"): tally[level] for level in sorted(tally, key=lambda level: level or 0)}
