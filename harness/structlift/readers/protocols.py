"""What a reader is. A module with these functions is one."""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

from structlift.model import Document, Structure
from structlift.readers.files import File


class Recogniser(Protocol):
    def recognises(self, file: File) -> bool: ...


@runtime_checkable
class Reader(Recogniser, Protocol):
    def read(self, file: File, id: str) -> Document | Structure: ...


@runtime_checkable
class PagesReader(Reader, Protocol):
    """Of a format that may give each page a file."""

    def read_pages(self, files: list[File], id: str) -> Document: ...


@runtime_checkable
class StructureReader(Reader, Protocol):
    """Of a format whose structure can be had without reading its text."""

    def read_structure(self, file: File) -> Structure: ...


@runtime_checkable
class CollectionReader(Recogniser, Protocol):
    """Of a file that holds many documents."""

    def read_all(self, file: File) -> Mapping[str, Document]: ...
