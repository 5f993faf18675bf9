"""The XML parts of a Word file, and the properties that its styles hand down."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator

from lxml import etree

from structlift import limits
from structlift.errors import InputError
from structlift.readers.files import File
from structlift.readers.trees import Element
from structlift.readers.xml import parse_xml

# A tree takes about ten times the memory of its XML.
_PART_BYTES = limits.FILE_BYTES // 4
_OFF = frozenset({"0", "false", "off"})


def value(element: Element | None, name: str = "val") -> str | None:
    """An attribute, whatever its namespace: strict and transitional files use different ones."""
    if element is not None:
        for key, text in element.items():
            if key.rpartition("}")[2] == name:
                return str(text)
    return None


def is_on(switch: Element | None) -> bool:
    return switch is not None and value(switch) not in _OFF


class Package:
    def __init__(self, file: File) -> None:
        self._path = file.path
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(file.bytes))
        except (zipfile.BadZipFile, NotImplementedError):
            is_compound = file.bytes.startswith(b"\xd0\xcf\x11\xe0")
            why = (
                "has a password or is an old .doc; save it as a plain .docx" if is_compound else "is damaged or no DOCX"
            )
            raise InputError(file.path, f"this file {why}") from None
        self._main = self._target("", "officeDocument") or "word/document.xml"
        self.body = self._parse(self._main).find("body")
        if self.body is None:
            raise InputError(file.path, "this archive holds no Word document")
        self._styles = {value(style, "styleId"): style for style in self.part("styles").iter("style")}

    def part(self, type: str) -> Element:
        """The main document's styles, numbering, footnotes or the like; an empty element if it has none."""
        return self._parse(self._target(self._main, type) or f"word/{type}.xml")

    def styles(self, id: str | None) -> Iterator[Element]:
        """A style, then those that it is based on."""
        seen = set()
        while id is not None and id in self._styles and id not in seen:
            seen.add(id)
            yield self._styles[id]
            id = value(self._styles[id].find("basedOn"))

    def _target(self, source: str, type: str) -> str | None:
        folder, name = posixpath.split(source)
        for relationship in self._parse(posixpath.join(folder, "_rels", f"{name}.rels")):
            if relationship.get("Type", "").endswith(f"/{type}"):
                return posixpath.normpath(posixpath.join(folder, str(relationship.get("Target")))).lstrip("/")
        return None

    def _parse(self, name: str) -> Element:
        if name not in self._archive.namelist():
            return etree.Element("absent")
        size = self._archive.getinfo(name).file_size
        limits.require_within(size, _PART_BYTES, f"bytes in {name}")
        try:
            with self._archive.open(name) as stream:
                content = stream.read(size)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InputError(self._path, f"{name} cannot be unpacked: {error}") from None
        return parse_xml(content, self._path)
