"""A study's documents as one text, for searching a whole collection."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from structlift.retrieval.collection import Members, joined
from structlift.retrieval.evidence import Evidence
from structlift.study.conditions import TextKey
from structlift.study.preparation import Prepared, Text


@dataclass(frozen=True)
class JoinedText(Text):
    members: Members = field(kw_only=True)


def as_collection(documents: Iterable[Prepared]) -> Prepared:
    """A question on several documents comes with each of them, and is asked once."""
    parts = list(documents)
    questions = {question.id: question for part in parts for question in part.questions}
    # Each text is let go as soon as it is joined.
    return Prepared(None, list(questions.values()), {key: _joined(parts, key) for key in list(parts[0].texts)})


def _joined(parts: Sequence[Prepared], key: TextKey) -> JoinedText:
    texts = [part.texts.pop(key) for part in parts]
    members = Members.of([p.doc or "" for p in parts], [t.title for t in texts], [len(t.content) for t in texts])
    found: dict[str, list[Evidence]] = {}
    for part, text, (by, _) in zip(parts, texts, members.spans, strict=True):
        for question, evidence in zip(part.questions, text.evidence, strict=True):
            places = found.setdefault(question.id, [])
            # Page numbers are those of the first document that a question names.
            if evidence and not (evidence.by_page and question.doc != part.doc):
                places.append(evidence.moved(by))
    return JoinedText(
        joined([text.content for text in texts]),
        {name: members.overlay_of([text.overlays[name] for text in texts]) for name in texts[0].overlays},
        members.spans_of([text.contents for text in texts]),
        [Evidence.joined(places) if places else None for places in found.values()],
        members=members,
    )
