"""Where a question's evidence lies in a text, and how much of it a context holds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from structlift.model import Document, Question, Span
from structlift.recovery.anchoring import Locator

# So many characters, or this share of a small context.
# Were any scrap enough, a context of scattered words would recall every page.
_ENOUGH_OF_A_PAGE, _ENOUGH_OF_A_CONTEXT = 200, 0.2


class _Occurrence(NamedTuple):
    spans: tuple[Span, ...]
    found: float


class _Quotation(NamedTuple):
    weight: int
    occurrences: list[_Occurrence]


@dataclass(frozen=True)
class Evidence:
    """One alternative per annotator; the best one counts. What the text lacks counts as not recalled.

    Evidence given only as pages is `by_page`: a page is recalled when the context holds enough of it.
    """

    alternatives: list[list[_Quotation]]
    by_page: bool = False

    @property
    def found(self) -> float:
        """The share of the evidence that is in the text at all."""
        return max(map(_found, self.alternatives))

    @property
    def spans(self) -> list[Span]:
        """The likeliest place of each quotation of the best-found alternative."""
        quotations = max(self.alternatives, key=_found)
        return sorted(span for _, occurrences in quotations for first in occurrences[:1] for span in first.spans)

    def recall(self, context: Sequence[Span]) -> float:
        """`context` must not overlap itself."""
        shown = sum(end - start for start, end in context) if self.by_page else 0

        def held(occurrence: _Occurrence) -> float:
            shared = length = 0
            for start, end in occurrence.spans:
                length += end - start
                shared += sum([min(end, b) - max(start, a) for a, b in context if a < end and start < b])
            enough = min(length, _ENOUGH_OF_A_PAGE, _ENOUGH_OF_A_CONTEXT * shown) if self.by_page else length
            return occurrence.found * min(shared / max(enough, 1), 1)

        return max(
            _weighted((weight, max(map(held, occurrences), default=0.0)) for weight, occurrences in quotations)
            for quotations in self.alternatives
        )

    def moved(self, by: int) -> "Evidence":
        def move(occurrence: _Occurrence) -> _Occurrence:
            return _Occurrence(tuple(span.moved(by) for span in occurrence.spans), occurrence.found)

        alternatives = [[_Quotation(q.weight, list(map(move, q.occurrences))) for q in qs] for qs in self.alternatives]
        return Evidence(alternatives, self.by_page)

    @staticmethod
    def joined(parts: Sequence["Evidence"]) -> "Evidence":
        """One question's evidence as several documents of a collection hold it. Each quotation keeps its best."""

        def best(alike: tuple[_Quotation, ...]) -> _Quotation:
            occurrences = sorted((at for each in alike for at in each.occurrences), key=lambda at: -at.found)
            return _Quotation(alike[0].weight, [at for at in occurrences if at.found == occurrences[0].found])

        alternatives = zip(*(part.alternatives for part in parts), strict=True)
        return Evidence([list(map(best, zip(*alike, strict=True))) for alike in alternatives], parts[0].by_page)


def find_evidence(
    document: Document, questions: Sequence[Question], paged: Document | None = None
) -> list[Evidence | None]:
    """None for a question that gives no evidence, or only pages when neither this text nor `paged` marks them."""
    locator = Locator(document)

    def quotation(text: str, pages: Sequence[int]) -> _Quotation:
        return _Quotation(len(text), [_Occurrence(at.spans, at.found) for at in locator.locate(text, pages)])

    @cache
    def on_page(page: int) -> tuple[Span, ...]:
        if paged and not _marks_its_pages(document, paged):
            return _carried_over(paged, page, locator)
        return (document.page_spans[page],) if page in document.page_spans else ()

    def evidence(question: Question) -> Evidence | None:
        alternatives = [[text for text in texts if any(map(str.isalnum, text))] for texts in question.evidence]
        if any(alternatives):
            return Evidence([[quotation(text, question.pages) for text in texts] for texts in alternatives if texts])
        if not question.pages or (document.text and not document.page_spans and not (paged and paged.page_spans)):
            return None
        places = (on_page(page) for page in dict.fromkeys(question.pages))
        return Evidence([[_Quotation(1, [_Occurrence(spans, 1.0)] if spans else []) for spans in places]], True)

    return list(map(evidence, questions))


def _marks_its_pages(document: Document, paged: Document) -> bool:
    """A stray form feed or two does not number the pages."""
    return 2 * len(document.page_spans) > len(paged.page_spans) or not paged.page_spans


def _carried_over(paged: Document, page: int, locator: Locator) -> tuple[Span, ...]:
    """Where another text holds the blocks of this page: together, and not wherever a stock phrase recurs."""
    texts = [paged.text_of(block) for block in paged.blocks if block.page == page]
    found = [(len(text), places) for text in texts if (places := locator.locate(text))]
    if not found:
        return ()
    _, places = max(found, key=lambda block: (len(block[1]) == 1, block[0] * block[1][0].found))
    home, reach = places[0].spans[0].start, 2 * sum(map(len, texts))
    nearest = (min(places, key=lambda place: abs(place.spans[0].start - home)) for _, places in found)
    return tuple(sorted({span for place in nearest for span in place.spans if abs(span.start - home) <= reach}))


def _found(quotations: list[_Quotation]) -> float:
    return _weighted((weight, occurrences[0].found if occurrences else 0.0) for weight, occurrences in quotations)


def _weighted(weighted_values: Iterable[tuple[int, float]]) -> float:
    total = whole = 0.0
    for weight, value in weighted_values:
        total += weight * value
        whole += weight
    return total / whole
