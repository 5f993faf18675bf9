"""How a structure's page numbers map onto a text's."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from structlift.model import Document, Heading, Structure
from structlift.recovery.anchoring.index import TextIndex
from structlift.recovery.anchoring.locator import exact_hits
from structlift.text.folding import fold

_SAMPLE = 40
_QUOTED = 40
_MOST_HITS = 4


def page_shift(structure: Structure, document: Document) -> int | None:
    """What to add to the structure's pages, or None if either side has none or they do not correspond."""
    quotations = list(_quotations(structure))
    if not document.page_spans or not quotations:
        return 0 if document.page_spans else None
    index = TextIndex.of(document)
    sample = [(page, fold(text)[:_QUOTED]) for page, text in quotations[:: -(-len(quotations) // _SAMPLE)]]
    in_place = sum(any(exact_hits(index, key, index.pages(page, page))) for page, key in sample)
    if 4 * in_place > 3 * len(sample):
        return 0
    votes: Counter[int] = Counter()
    voters = 0
    for page, key in sample:
        hits = islice((hit for hit in exact_hits(index, key, index.whole) if index.is_line_edge(hit.start)), _SAMPLE)
        pages = {document.block_at(index.offset(hit.start)).page for hit in hits}
        if 0 < len(pages) <= _MOST_HITS:
            votes.update(found - page for found in pages if found is not None)
            voters += 1
    shift = max(votes, key=lambda shift: (votes[shift], -abs(shift)), default=0)
    if voters >= 2 * _MOST_HITS and 4 * max(votes[shift], in_place) < voters:
        return None
    return shift if votes[shift] >= min(2, len(sample)) and (votes[shift] > votes[0] or not in_place) else 0


def _quotations(structure: Structure) -> Iterator[tuple[int, str]]:
    for heading in map(Heading.as_printed, structure.outline or ()):
        if heading.page is not None and (heading.title or heading.starts):
            yield heading.page, heading.title or heading.starts
    for link in structure.links or ():
        if link.page is not None and (link.caption or link.starts):
            yield link.page, link.caption[0] if link.caption else link.starts
