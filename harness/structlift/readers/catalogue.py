"""Finding the documents in a file or folder, without reading them yet."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from structlift.errors import InputError
from structlift.model import Document, Structure
from structlift.readers import markdown, ohr_bench, structure_file
from structlift.readers.files import File


@dataclass(frozen=True)
class Entry:
    """One document or structure on disk. Small and picklable, so that a worker can be sent it."""

    id: str
    paths: tuple[Path, ...]
    size: int

    def load(self) -> Document | Structure:
        file = File(self.paths[0])
        for reader in (markdown, ohr_bench, structure_file):
            if reader.recognises(file):
                loaded: Document | Structure = reader.read(file, self.id)
                return loaded
        raise InputError(file.path, "not a known format")

    def document(self) -> Document:
        loaded = self.load()
        if isinstance(loaded, Structure):
            raise InputError(self.paths[0], "this holds a structure but no text")
        return loaded

    def structure(self) -> Structure:
        loaded = self.load()
        return loaded if isinstance(loaded, Structure) else loaded.structure


def catalogue(path: Path) -> dict[str, Entry]:
    """Entries by id, sorted: the path under the folder, less the extension and the parser's suffix."""
    if not path.exists():
        raise InputError(path, "no such file or folder")
    root, files = (path, sorted(filter(Path.is_file, path.rglob("*")))) if path.is_dir() else (path.parent, [path])
    entries = (Entry(file.relative_to(root).with_suffix("").as_posix(), (file,), file.stat().st_size) for file in files)
    return {entry.id: entry for entry in entries}


def read(path: str | PathLike[str]) -> Document | Structure:
    """Read one document, or one structure file, in any known format."""
    entries = catalogue(Path(path))
    if len(entries) != 1:
        raise InputError(path, f"this holds {len(entries)} documents; name one")
    return next(iter(entries.values())).load()
