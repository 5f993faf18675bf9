"""Filling a token budget with ranked passages, and with the headings and linked texts that they bring."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from structlift.model import Span
from structlift.retrieval.bm25 import Scores
from structlift.retrieval.companions import Allowance, Companions
from structlift.retrieval.headings import Headings
from structlift.retrieval.order import best_first
from structlift.retrieval.passages import Passages
from structlift.retrieval.tokens import TokenCounter

_LONGEST_GAP = 64
SHORTEST_CUT = 6  # tokens; a scrap of fewer only distracts
_PATH_SHARE = 0.25
_KEPT_PATHS = 4096

# Each passage taken, with the passage that it is shown beside, its place there, and its span.
_Taken = dict[int, tuple[int, int, Span]]


@dataclass(frozen=True, slots=True)
class Context:
    """`pieces` are what is shown, in order: spans of the text, and heading lines. `spans` is the text they cover."""

    pieces: Sequence[Span | str] = ()
    spans: Sequence[Span] = ()
    tokens: int = 0


def render(text: str, pieces: Iterable[Sequence[int] | str]) -> str:
    lines = (f"{piece}\n" if isinstance(piece, str) else f"{text[piece[0] : piece[1]]}\n\n" for piece in pieces)
    return "".join(lines).rstrip()


def merged(text: str, spans: Iterable[Span]) -> list[Span]:
    """The same text in order, with spans joined where they overlap or only white space parts them."""
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and _adjoins(text, joined[-1].end, span.start):
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined


class Packer:
    """Every condition spends the same budget: the passage that no longer fits is cut to what is left."""

    def __init__(self, counter: TokenCounter, passages: Passages, headings: Headings) -> None:
        self._counter, self._passages, self._headings = counter, passages, headings
        self._costs = counter.costs(passages.spans)
        self._mean_cost = max(sum(self._costs), 1) / max(len(self._costs), 1)
        self._path = lru_cache(_KEPT_PATHS)(headings.path_within)
        self._companions = Companions(counter.text, passages, self._costs)

    def pack(self, scores: Scores, budget: int) -> Iterator[Context]:
        """A context for each row of scores. Ties go to the earlier passage."""
        for row, ranked in zip(scores, best_first(scores, 8 + round(2 * budget / self._mean_cost)), strict=True):
            yield self._show(*self._fill(ranked, row, budget), budget)

    def _fill(self, ranked: Iterable[int], scores: Scores, budget: int) -> tuple[_Taken, int]:
        spans, section_of, title_costs = self._passages.spans, self._passages.section_of, self._headings.costs
        taken: _Taken = {}
        shown: set[int] = set()
        left, allowance, path_budget = budget, Allowance.of(budget), _PATH_SHARE * budget
        for hit in ranked:
            if hit in taken:
                continue
            for passage, beside, place in self._companions.of(hit, scores, taken, allowance):
                room, path = left, self._path(section_of[beside], path_budget)
                for heading in path:
                    if heading not in shown:
                        room -= title_costs[heading]
                span, cost = spans[passage], self._costs[passage]
                cut = cost > room
                if cut:
                    span, cost = self._counter.head(span, room)
                if not cut or cost >= (SHORTEST_CUT if taken else 1):
                    taken[passage] = (beside, place, span)
                    shown.update(path)
                    left = room - cost
                if cut or not left:
                    return taken, budget - left
        return taken, budget - left

    def _show(self, taken: _Taken, tokens: int, budget: int) -> Context:
        text, passages = self._counter.text, self._passages
        pieces: list[Span | str] = []
        covered: list[Span] = []
        shown: set[int] = set()
        for beside, _, span in sorted(taken.values()):
            for heading in self._path(passages.section_of[beside], _PATH_SHARE * budget):
                if heading not in shown:
                    shown.add(heading)
                    pieces.append(self._headings.lines[heading])
                    if (title := passages.sections[heading].span) in passages.titles:
                        covered.append(title)
            last = pieces[-1] if pieces else ""
            if not isinstance(last, str) and last.end <= span.start and _adjoins(text, last.end, span.start):
                pieces[-1] = Span(last.start, span.end)
            elif span.end > span.start:
                pieces.append(span)
        return Context(pieces, merged(text, [*covered, *(p for p in pieces if not isinstance(p, str))]), tokens)


def _adjoins(text: str, end: int, start: int) -> bool:
    return start <= end or (start - end < _LONGEST_GAP and text[end:start].isspace())
