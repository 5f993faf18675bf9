"""Tracing a pipeline's chunks, and the texts that it retrieved, back to the documents."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from structlift.model import Span
from structlift.pipelines.chunks import Chunk
from structlift.pipelines.corpus import UNKNOWN, Corpus, Placed
from structlift.pipelines.finding import Fingerprints, Names
from structlift.pipelines.placing import Placement, Placer

_MOST_DOCUMENTS_TRIED = 8


def trace_chunks(corpus: Corpus, each: Sequence[Sequence[Chunk]]) -> list[Placed]:
    """`each` holds every document's chunks, in order."""
    placed: list[Placed] = []
    for member, chunks in enumerate(each):
        placements = Placer(corpus.document(member)).in_order(chunk.text for chunk in chunks)
        for chunk, placement in zip(chunks, placements, strict=True):
            moved = placement.moved(corpus.members.spans[member].start)
            placed.append(Placed(chunk.text, placement=moved, member=member, number=len(placed)))
    return placed


def trace_retrieved(corpus: Corpus, names: Names, retrieved: Sequence[tuple[Chunk, Sequence[Span]]]) -> list[Placed]:
    """Each text comes with its question's quoted evidence.

    Nothing says which occurrence of a repeated text was retrieved. The model reads the same words whichever it was,
    so one that holds the evidence is credited.
    """
    members, numbers = corpus.members, {id: number for number, id in enumerate(corpus.members.ids)}
    fingerprints = cache(lambda: Fingerprints(map(corpus.document, range(len(members.ids)))))

    def documents(chunk: Chunk, evidence: Sequence[Span], named: str | None) -> list[int]:
        if named is not None:
            return [numbers[named]] if named in numbers else []
        if not corpus.is_collection:
            return [0]
        holders = fingerprints().holders(chunk.text) or [
            member for member, span in enumerate(members.spans) if corpus.text.find(chunk.text, *span) >= 0
        ]
        asked = {members.at(span.start) for span in evidence}
        return sorted(holders, key=lambda member: member not in asked)[:_MOST_DOCUMENTS_TRIED]

    # One document is indexed at a time, which bounds the memory.
    named = names.of([chunk for chunk, _ in retrieved])
    tried: list[dict[int, Placement]] = []
    waiting: dict[int, list[int]] = defaultdict(list)
    for number, (chunk, evidence) in enumerate(retrieved):
        candidates = [] if isinstance(chunk, Placed) else documents(chunk, evidence, named[number])
        tried.append(dict.fromkeys(candidates, Placement()))
        for member in candidates:
            waiting[member].append(number)
    for member, waiters in waiting.items():
        placer, by = Placer(corpus.document(member)), members.spans[member].start
        for number in waiters:
            chunk, evidence = retrieved[number]
            reach = len(chunk.text) - 1
            own = (span.moved(-by) for span in evidence if members.at(span.start) == member)
            tried[number][member] = placer.place(chunk.text, [Span(a - reach, b + reach) for a, b in own]).moved(by)
    return [
        chunk if isinstance(chunk, Placed) else _best(chunk, placements, numbers.get(name or "", UNKNOWN))
        for (chunk, _), placements, name in zip(retrieved, tried, named, strict=True)
    ]


def _best(chunk: Chunk, placements: dict[int, Placement], named: int) -> Placed:
    """A text that several documents hold alike is not said to be from any one, which could give the answer away."""
    best = max(placements.values(), key=lambda placement: placement.strength, default=Placement())
    holders = [member for member, placement in placements.items() if best.runs and placement.strength == best.strength]
    return Placed(chunk.text, placement=best, member=holders[0] if len(holders) == 1 else named)
