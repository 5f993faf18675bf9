"""The text that a pipeline is measured on, and the context that its ranked chunks make within a budget."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import TypeVar

from structlift.model import Section, Span
from structlift.pipelines.chunks import Chunk
from structlift.pipelines.placing import Placement
from structlift.retrieval.collection import Members, joined, joined_spans
from structlift.retrieval.headings import Headings
from structlift.retrieval.packing import SHORTEST_CUT, Context, merged
from structlift.retrieval.tokens import TokenCounter

AnyChunk = TypeVar("AnyChunk", bound=Chunk)

UNKNOWN = -1

_COUNTED_AT_ONCE = 12


@dataclass(frozen=True, slots=True)
class Placed(Chunk):
    """`member` is the number of its document, and `number` its place among the pipeline's chunks."""

    placement: Placement = Placement()  # noqa: RUF009
    member: int = UNKNOWN
    number: int = 0


@dataclass(frozen=True)
class Retrieved:
    """`unplaced` counts the texts shown that were not found in the document. `failure` is a traceback.

    `absence` says why the pipeline's files have nothing for the question.
    """

    context: Context = Context()  # noqa: RUF009
    unplaced: int = 0
    failure: str = ""
    absence: str = ""


@dataclass(frozen=True)
class Corpus:
    """One document, or a collection. `contents` are its printed contents pages."""

    text: str
    members: Members
    is_collection: bool
    contents: Sequence[Span]
    tokenizer: str | None

    def document(self, member: int) -> str:
        start, end = self.members.spans[member]
        return self.text[start:end]

    def characters(self, tokens: int) -> int:
        return TokenCounter(self.text, self.tokenizer).characters(tokens)

    def priced(self, ranked: Iterable[AnyChunk], budget: int) -> Iterator[tuple[AnyChunk, int]]:
        """The best chunks with their tokens, up to the one that exhausts the budget."""
        remaining = iter(ranked)
        while batch := list(islice(remaining, _COUNTED_AT_ONCE)):
            texts = [chunk.text for chunk in batch]
            spans = joined_spans(list(map(len, texts)))
            for chunk, cost in zip(batch, TokenCounter(joined(texts), self.tokenizer).costs(spans), strict=True):
                yield chunk, cost
                if (budget := budget - cost) <= 0:
                    return

    def fill(self, priced: Iterable[tuple[Placed, int]], budget: int, *, in_text_order: bool = False) -> Retrieved:
        """Every chunk is paid for in full, overlap too. The one that no longer fits is cut to what is left."""
        taken: list[Placed] = []
        left = budget
        for chunk, cost in priced:
            named = {other.member for other in (taken if in_text_order else taken[-1:])}
            room = left - (self._labels.costs[chunk.member] if self.is_collection and chunk.member not in named else 0)
            if is_cut := cost > room:
                head, cost = TokenCounter(chunk.text, self.tokenizer).head(Span(0, len(chunk.text)), room)
                chunk = replace(chunk, text=chunk.text[: head.end])
            if not is_cut or cost >= (SHORTEST_CUT if taken else 1):
                taken.append(chunk)
                left = room - cost
            if is_cut or not left:
                break
        if in_text_order:
            taken.sort(key=lambda chunk: chunk.number)
        return Retrieved(self._shown(taken, budget - left), sum(not chunk.placement.runs for chunk in taken))

    def context_of(self, ranked: Iterable[Span], budget: int) -> Context:
        chunks = (
            Placed(self.text[span.start : span.end], (), None, Placement.verbatim(span), self.members.at(span.start))
            for span in ranked
        )
        return self.fill(self.priced(chunks, budget), budget).context

    def _shown(self, taken: Sequence[Placed], tokens: int) -> Context:
        pieces: list[Span | str] = []
        covered: list[Span] = []
        member = None
        for chunk in taken:
            if self.is_collection and chunk.member != member:
                pieces.append(self._labels.lines[member := chunk.member])
            covered += chunk.placement.spans(chunk.text, self.text)
            pieces.append(covered[-1] if chunk.placement.is_verbatim else f"{chunk.text}\n")
        return Context(pieces, merged(self.text, covered), tokens)

    @cached_property
    def _labels(self) -> Headings:
        return Headings([Section(0, label, Span(0, 0)) for label in (*self.members.labels, "unknown")], self.tokenizer)
