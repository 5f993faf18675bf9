"""Opening a document for review, and saving its structure."""

import re
from functools import lru_cache
from pathlib import Path

from structlift.authoring.question_file import locked
from structlift.authoring.review.edits import StructureEdit
from structlift.authoring.review.placing import Item
from structlift.authoring.review.sources import Sources
from structlift.authoring.review.workspace import Conflict, Workspace, version_of
from structlift.errors import StructliftError
from structlift.model import Structure
from structlift.model.structure import PARTS, Part
from structlift.readers import structure_file
from structlift.readers.files import File, reading
from structlift.recovery.anchoring import anchor
from structlift.writing.files import write_atomically
from structlift.writing.structures import dump_structure

_COMMENT = re.compile(r"(?m)^ *(#.*?)\r?$")
_DOCUMENTS_KEPT = 3


class Structures:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.sources = lru_cache(_DOCUMENTS_KEPT)(lambda doc: Sources(workspace, doc))
        self._drafts = lru_cache(_DOCUMENTS_KEPT)(self._draft)
        self._signed: dict[str, tuple[bytes, list[Part]]] = {}

    def signed(self, doc: str) -> list[Part]:
        """A file that cannot be read has no part signed; opening its document says why."""
        if not (content := _content(self._workspace.file_of(doc))):
            return []
        if doc not in self._signed or self._signed[doc][0] != content:
            try:
                self._signed[doc] = content, _signed_parts(self._saved(doc, content))
            except StructliftError:
                return []
        return self._signed[doc][1]

    def draft(self, doc: str) -> Item:
        """What is saved, placed as a run would place it. A part that is not saved yet comes from the best source."""
        return self._drafts(doc, _content(self._workspace.file_of(doc)))

    def version(self, doc: str) -> str:
        return self._version(doc, _content(self._workspace.file_of(doc)))

    def save(self, doc: str, edit: StructureEdit) -> None:
        text, path = dump_structure(edit.over(self.sources(doc).document)), self._workspace.file_of(doc)
        with locked(self._workspace.folder):
            if self._version(doc, before := _content(path)) != edit.version:
                raise Conflict
            # A line of a caption may look like a comment.
            comments = [line for line in _COMMENT.findall(before.decode("utf-8-sig", "replace")) if line not in text]
            write_atomically(path, "".join([*(f"{comment}\n" for comment in comments), text]))

    def _version(self, doc: str, content: bytes) -> str:
        """An edit's places hold only in the text that it was made on."""
        return version_of(self.sources(doc).version.encode() + content)

    def _draft(self, doc: str, content: bytes) -> Item:
        sources, saved = self.sources(doc), self._saved(doc, content)
        placed = sources.placer.structure(saved, anchor(saved, sources.document)) if saved else {}
        starts = {part: sources.best(part) for part in PARTS if saved is None or getattr(saved, part) is None}
        origins = {part: "model" if saved and saved.labeller(part) == "model" else "parser" for part in PARTS}
        for part, name in starts.items():
            placed[part] = sources.placed[name][part] if name else []
            origins[part] = sources.placed[name]["origin"] if name else "parser"
        return placed | {
            "signed": {part: part in _signed_parts(saved) for part in PARTS},
            "origins": origins,
            "starts": starts,
            "version": self._version(doc, content),
            "textVersion": sources.version,
        }

    def _saved(self, doc: str, content: bytes) -> Structure | None:
        file = File(self._workspace.file_of(doc))
        if content and file.text.strip():
            with reading(file.path):
                return structure_file.read(file, doc)
        entry = self._workspace.earlier.get(doc)
        return entry.structure() if entry and entry.paths[0] != file.path and entry.paths[0].exists() else None


def _content(path: Path) -> bytes:
    return File(path).bytes if path.exists() else b""


def _signed_parts(structure: Structure | None) -> list[Part]:
    return [
        part for part in PARTS if structure and getattr(structure, part) is not None and structure.is_verified(part)
    ]
