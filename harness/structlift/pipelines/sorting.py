"""Sorting a file of chunks by document."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from structlift.errors import InputError
from structlift.pipelines.chunks import Chunk
from structlift.pipelines.finding import Fingerprints, Names
from structlift.readers import Entry


def by_document(
    chunks: Sequence[Chunk], documents: Mapping[str, Entry], source: Path | str, say: Callable[[str], None]
) -> dict[str, list[Chunk]]:
    """Where the file's names are not the study's, or it gives none, each chunk goes where its words are."""
    named = Names(documents).of(chunks)
    if any(named):
        owners = named
        if strangers := [chunk.names[0] for chunk, id in zip(chunks, named, strict=True) if chunk.names and not id]:
            say(f"{source}: leaving out {len(strangers):,} chunks of other documents, such as {strangers[0]}.")
        if any(not chunk.names for chunk in chunks):
            found = _by_words(chunks, documents, source)
            owners = [id if chunk.names else other for chunk, id, other in zip(chunks, named, found, strict=True)]
    else:
        owners = list(_by_words(chunks, documents, source))
    sorted_: dict[str, list[Chunk]] = {}
    for chunk, id in zip(chunks, owners, strict=True):
        if id is not None:
            sorted_.setdefault(id, []).append(chunk)
    if absent := [id for id in documents if id not in sorted_]:
        say(f"{source} has no chunks of {len(absent):,} documents, such as {absent[0]}. Their questions are misses.")
    return sorted_


def _by_words(chunks: Sequence[Chunk], documents: Mapping[str, Entry], source: Path | str) -> Iterator[str]:
    """A chunk that several documents hold, or none, goes with its neighbours in the file."""
    ids, fingerprints = list(documents), Fingerprints(entry.document().text for entry in documents.values())
    holders = [fingerprints.holders(chunk.text) for chunk in chunks]
    if not any(holders) and len(ids) > 1:
        raise InputError(source, f'no chunk names a document or holds its words; give each a "doc", such as {ids[0]!r}')
    certain = [number for number, found in enumerate(holders) if len(found) == 1]
    current, seen = holders[certain[0]][0] if certain else 0, set[tuple[int, str]]()
    for number, (chunk, found) in enumerate(zip(chunks, holders, strict=True)):
        at = bisect_left(certain, number)
        coming = [holders[later][0] for later in certain[at : at + 1]]
        options = [document for document in (current, *coming, *found) if document in found] or [current]
        # A text that comes again is another document's copy of it.
        current = next((document for document in options if (document, chunk.text) not in seen), options[0])
        seen.add((current, chunk.text))
        yield ids[current]
