"""What a question needs of a document's structure. It is told from the evidence, never from a search's result."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from structlift.model import Overlay, Span
from structlift.retrieval.headings import Headings
from structlift.retrieval.languages import guess_language, search_term
from structlift.text.words import Words

Need = Literal["table", "heading", "section", "none"]

NEEDS: dict[Need, str] = {
    "table": "A table or figure",
    "heading": "Words found only in its heading path",
    "section": "Evidence spread over a section",
    "none": "None of these",
}

_LANGUAGE_SAMPLE = 20_000
# Evidence is spread when it is longer than a usual passage, and not all in one paragraph.
_SPREAD_CHARACTERS = 600


def needs_of(
    text: str, reference: Overlay, questions: Sequence[str], evidence: Sequence[Sequence[Span]], language: str = "auto"
) -> list[Need | None]:
    """For each question, the first of `NEEDS` that applies. None where its evidence has no place in the text."""
    if language == "auto":
        language = guess_language(Counter(Words(text[:_LANGUAGE_SAMPLE]).spelled()[0]))
    sections = reference.sections or ()
    starts, paths = [section.span.start for section in sections], Headings(sections, None).paths
    objects = {span for r in reference.relations or () for span in (r.span, *r.caption, *r.note, *r.source)}

    def terms(*texts: str) -> set[str]:
        return {search_term(word, language) for word in Words("\n".join(texts)).spelled()[0]} - {""}

    def need(question: str, spans: Sequence[Span]) -> Need:
        in_objects = sum(max(min(end, b) - max(start, a), 0) for start, end in spans for a, b in objects)
        if 2 * in_objects > sum(end - start for start, end in spans):
            return "table"
        homes = {bisect_right(starts, (start + end) // 2) - 1 for start, end in spans}
        # A title over the whole document tells no part of it from another.
        path = [sections[n].title for home in homes for n in paths[home] if not (n in paths[0] and n in paths[-2])]
        if terms(question) & terms(*path) - terms(*(_whole_lines(text, span) for span in spans)):
            return "heading"
        stretch = text[min(spans).start : max(spans).end].strip()
        in_one_section = len(homes) == 1 and -1 not in homes
        return "section" if in_one_section and len(stretch) > _SPREAD_CHARACTERS and "\n" in stretch else "none"

    return [need(question, spans) if spans else None for question, spans in zip(questions, evidence, strict=True)]


def _whole_lines(text: str, span: Span) -> str:
    end = text.find("\n", span.end)
    return text[text.rfind("\n", 0, span.start) + 1 : end if end >= 0 else None]
