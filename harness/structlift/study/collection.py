"""All documents as one text, for searching a whole collection."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from structlift.model import ROLES, Overlay, Relation, Section, Span
from structlift.study.preparation import Prepared, Text

_GAP = "\n\n"


def as_collection(documents: Iterable[Prepared]) -> Prepared:
    parts = list(documents)
    questions = [question for part in parts for question in part.questions]
    return Prepared(None, questions, {key: _joined([part.texts[key] for part in parts]) for key in parts[0].texts})


def _joined(texts: Sequence[Text]) -> Text:
    placed = list(zip(texts, accumulate((len(text.content + _GAP) for text in texts), initial=0), strict=False))
    return Text(
        _GAP.join(text.content for text in texts),
        {key: _chained([(text.overlays[key], by) for text, by in placed]) for key in texts[0].overlays},
        [span.moved(by) for text, by in placed for span in text.contents],
        [evidence and evidence.moved(by) for text, by in placed for evidence in text.evidence],
    )


def _chained(overlays: Sequence[tuple[Overlay, int]]) -> Overlay:
    sections: list[Section] = []
    relations: list[Relation] = []
    joins: list[tuple[Span, Span]] = []
    for overlay, by in overlays:
        # An untitled root keeps one document's last section from running on into the next.
        sections.append(Section(0, "", Span(by, by)))
        sections += [replace(section, span=section.span.moved(by)) for section in overlay.sections or ()]
        for relation in overlay.relations or ():
            texts = (tuple(span.moved(by) for span in relation.spans(role)) for role in ROLES)
            relations.append(Relation(relation.object, relation.span.moved(by), *texts))
        joins += [(first.moved(by), second.moved(by)) for first, second in overlay.joins]
    return Overlay(tuple(sections), tuple(relations), tuple(joins))
