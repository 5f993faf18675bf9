"""What each folder that the user named holds."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from structlift.errors import InputError, StructliftError
from structlift.model import Document, Kind, LabelledBy
from structlift.parallel import map_documents
from structlift.readers import Entry, catalogue, pair_ids
from structlift.text.folding import fold

_BYTES_WORTH_WORKERS = 12_000_000
# Two files read the same document if this share of short stretches of one is in the other.
_PROBES, _PROBE_LETTERS, _SAME_TEXT = 200, 24, 0.6


@dataclass(frozen=True)
class Reading:
    """One document, as far as setting up needs to know it. `headings` are those with a title."""

    format: str = ""
    has_text: bool = False
    has_pages: bool = False
    headings: int = 0
    untitled: int = 0
    objects: int = 0
    is_nested: bool = False
    links: int = 0
    labelled_by: LabelledBy = "parser"
    error: str = ""


@dataclass
class Folder:
    """`loose` are the files beside subfolders that are sources of their own."""

    path: Path
    entries: dict[str, Entry]
    readings: dict[str, Reading] = field(default_factory=dict)
    loose: list[str] = field(default_factory=list)

    @property
    def formats(self) -> list[str]:
        return [name for name, _ in Counter(reading.format for reading in self.readings.values()).most_common() if name]

    @property
    def errors(self) -> dict[str, str]:
        return {id: reading.error for id, reading in self.readings.items() if reading.error}

    @property
    def is_pdf(self) -> bool:
        return all(entry.paths[0].suffix.lower() == ".pdf" for entry in self.entries.values())

    @property
    def labelled_by(self) -> LabelledBy:
        """Who labelled most of its structures."""
        return Counter(reading.labelled_by for reading in self.readings.values()).most_common(1)[0][0]

    def share(self, has: Callable[[Reading], object]) -> float:
        return sum(bool(has(reading)) for reading in self.readings.values()) / len(self.readings)

    def pairs(self, documents: "Folder") -> dict[str, str]:
        """Its id for each of the documents, as a run will pair them."""
        if len(self.entries) == len(documents.entries) == 1 and self.path.is_file():
            return dict(zip(documents.entries, self.entries, strict=True))
        return pair_ids(documents.entries, self.entries)


def read_folders(paths: Sequence[Path], progress: Callable[[int, int], None]) -> list[Folder]:
    """Every file is read, so that one that would stop a run is named now."""
    folders = list({part.path: part for path in paths for part in _parts(Folder(path, catalogue(path)))}.values())
    jobs = [(folder, entry) for folder in folders for entry in folder.entries.values()]
    entries = [entry for _, entry in jobs]
    readings = map_documents(_read, entries, spread=sum(entry.size for entry in entries) > _BYTES_WORTH_WORKERS)
    for done, ((folder, entry), reading) in enumerate(zip(jobs, readings, strict=True), 1):
        folder.readings[entry.id] = reading
        progress(done, len(jobs))
    return folders


def _parts(whole: Folder) -> list[Folder]:
    """A folder whose subfolders are readings of the same documents is one source per subfolder."""
    names = {id.partition("/")[0] for id in whole.entries if "/" in id}
    places = [whole.path / name for name in sorted(names) if (whole.path / name).is_dir()]
    parts = [Folder(place, catalogue(place)) for place in places] if len(places) > 1 else []
    if not any(_are_readings_of_the_same(one, other) for one, other in combinations(parts, 2)):
        return [whole]
    loose = [entry.paths[0].name for id, entry in whole.entries.items() if "/" not in id]
    return [*parts, Folder(whole.path, {}, loose=loose)] if loose else parts


def _are_readings_of_the_same(one: Folder, other: Folder) -> bool:
    """Like names are not enough: 2022/report and 2023/report are two documents, however alike they read."""
    if not (pairs := other.pairs(one)):
        return False
    id = min(pairs, key=lambda id: one.entries[id].size)
    (format, text), (other_format, other_text) = _sample(one.entries[id]), _sample(other.entries[pairs[id]])
    if format != other_format:
        return True
    if re.sub(r"\d", "", one.path.name) == re.sub(r"\d", "", other.path.name):
        return False
    probes = [text[start : start + _PROBE_LETTERS] for start in range(0, len(text), len(text) // _PROBES + 1)]
    return sum(probe in other_text for probe in probes) > _SAME_TEXT * len(probes)


def _sample(entry: Entry) -> tuple[str, str]:
    """Its format and its letters. A PDF is slow to read, and is no parser's output."""
    if entry.paths[0].suffix.lower() == ".pdf":
        return "pdf", ""
    try:
        loaded = entry.load()
    except StructliftError:
        return "", ""
    return (loaded.format, fold(loaded.text)) if isinstance(loaded, Document) else ("structure", "")


def _read(entry: Entry) -> Reading:
    try:
        loaded = entry.load()
        is_alone = len(entry.paths) == 1 or entry.paged
        structure = (loaded.structure if is_alone else entry.structure()) if isinstance(loaded, Document) else loaded
    except StructliftError as error:
        return Reading(error=str(error if isinstance(error, InputError) else f"{entry.paths[0]}: {error}"))
    outline, blocks = structure.outline or (), loaded.blocks if isinstance(loaded, Document) else ()
    return Reading(
        loaded.format if isinstance(loaded, Document) else "structure",
        isinstance(loaded, Document) and bool(loaded.text),
        isinstance(loaded, Document) and bool(loaded.pages),
        sum(bool(heading.title) for heading in outline),
        sum(not heading.title for heading in outline),
        len(structure.links or ()) or sum(block.kind in {Kind.TABLE, Kind.FIGURE} for block in blocks),
        len({heading.level for heading in outline}) > 1,
        len(structure.links or ()),
        structure.labelled_by,
    )
