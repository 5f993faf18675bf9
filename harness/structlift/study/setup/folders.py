"""What each folder that the user named holds."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from structlift.errors import InputError, StructliftError
from structlift.model import Document, LabelledBy
from structlift.parallel import map_documents
from structlift.readers import Entry, catalogue, pair_ids
from structlift.readers.folders import holds_questions

_BYTES_WORTH_WORKERS = 12_000_000


@dataclass(frozen=True)
class Reading:
    """One document, as far as setting up needs to know it. `headings` are those with a title."""

    format: str = ""
    has_text: bool = False
    has_pages: bool = False
    headings: int = 0
    is_nested: bool = False
    links: int = 0
    labelled_by: LabelledBy = "parser"
    error: str = ""


@dataclass
class Folder:
    path: Path
    entries: dict[str, Entry]
    readings: dict[str, Reading] = field(default_factory=dict)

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


def find_question_files(paths: Iterable[Path]) -> list[Path]:
    files = (file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path]))
    return list(dict.fromkeys(file for file in files if file.is_file() and holds_questions(file)))


def read_folders(paths: Sequence[Path], progress: Callable[[int, int], None]) -> list[Folder]:
    """Every file is read, so that one that would stop a run is named now."""
    places = [path for path in paths if not (path.is_file() and holds_questions(path))]
    folders = list({part.path: part for path in places for part in _parts(Folder(path, catalogue(path)))}.values())
    jobs = [(folder, entry) for folder in folders for entry in folder.entries.values()]
    entries = [entry for _, entry in jobs]
    readings = map_documents(_read, entries, spread=sum(entry.size for entry in entries) > _BYTES_WORTH_WORKERS)
    for done, ((folder, entry), reading) in enumerate(zip(jobs, readings, strict=True), 1):
        folder.readings[entry.id] = reading
        progress(done, len(jobs))
    return folders


def _parts(whole: Folder) -> Iterator[Folder]:
    """A folder whose subfolders hold the same documents in different formats is one source per subfolder."""
    names = {id.partition("/")[0] for id in whole.entries}
    is_divided = all("/" in id and (whole.path / id.partition("/")[0]).is_dir() for id in whole.entries)
    parts = [Folder(whole.path / name, catalogue(whole.path / name)) for name in sorted(names)] if is_divided else []
    formats = {part.path: _first_format(part) for part in parts if part.entries}
    for one, other in combinations(parts, 2):
        if formats.get(one.path) != formats.get(other.path) and one.pairs(other):
            yield from parts
            return
    yield whole


def _first_format(folder: Folder) -> str:
    entry = min(folder.entries.values(), key=lambda entry: entry.size)
    return "pdf" if entry.paths[0].suffix.lower() == ".pdf" else _read(entry).format


def _read(entry: Entry) -> Reading:
    try:
        loaded = entry.load()
        is_alone = len(entry.paths) == 1 or entry.paged
        structure = (loaded.structure if is_alone else entry.structure()) if isinstance(loaded, Document) else loaded
    except StructliftError as error:
        return Reading(error=str(error if isinstance(error, InputError) else f"{entry.paths[0]}: {error}"))
    outline = structure.outline or ()
    return Reading(
        loaded.format if isinstance(loaded, Document) else "structure",
        isinstance(loaded, Document) and bool(loaded.text),
        isinstance(loaded, Document) and bool(loaded.pages),
        sum(bool(heading.title) for heading in outline),
        len({heading.level for heading in outline}) > 1,
        len(structure.links or ()),
        structure.labelled_by,
    )
