"""QASPER's papers, with the authors' sections and captions as their structure."""

from collections.abc import Iterator, Mapping
from typing import Any

from structlift.model import Document, DocumentBuilder, Kind
from structlift.readers.files import File
from structlift.readers.shapes import has_keys


def recognises(file: File) -> bool:
    return holds_papers(file.json)


def holds_papers(value: Any) -> bool:
    return isinstance(value, dict) and has_keys(next(iter(value.values()), None), "full_text")


def read_all(file: File) -> Mapping[str, Document]:
    return _Papers(file.json)


def section_path(name: str | None) -> list[str]:
    """The titles in `Experiments ::: Baselines`. One that the extraction lost has no place in the outline."""
    return [title for part in (name or "").split(":::") if (title := part.strip())]


class _Papers(Mapping[str, Document]):
    """A paper is built only when asked for."""

    def __init__(self, papers: dict[str, Any]) -> None:
        self._papers = papers

    def __getitem__(self, id: str) -> Document:
        return _document(id, self._papers[id])

    def __iter__(self) -> Iterator[str]:
        return iter(self._papers)

    def __len__(self) -> int:
        return len(self._papers)


def _document(id: str, paper: dict[str, Any]) -> Document:
    builder = DocumentBuilder()
    if paper.get("title"):
        builder.add(Kind.HEADING, paper["title"], level=1)
    if paper.get("abstract"):
        builder.add(Kind.HEADING, "Abstract", level=1)
        builder.add(Kind.PARAGRAPH, paper["abstract"])
    open_path: list[str] = []
    for section in paper["full_text"]:
        if path := section_path(section["section_name"]):
            shared = 0
            while shared < min(len(path) - 1, len(open_path)) and path[shared] == open_path[shared]:
                shared += 1
            for level, title in enumerate(path[shared:], shared + 1):
                builder.add(Kind.HEADING, title, level=level)
            open_path = path
        for paragraph in section["paragraphs"]:
            builder.add(Kind.PARAGRAPH, paragraph)
    for visual in paper.get("figures_and_tables", ()):
        owner = builder.add(Kind.TABLE if "Table" in visual["file"] else Kind.FIGURE, "")
        builder.link(owner, "caption", builder.add(Kind.CAPTION, visual["caption"]))
    return builder.build(id, "qasper", has_links=True, labelled_by="author")
