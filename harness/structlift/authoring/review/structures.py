"""Opening a document for review, and saving its structure."""

import re
from dataclasses import asdict, fields, replace
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from structlift import limits
from structlift.authoring.question_file import locked
from structlift.authoring.review.disputes import best_source, disputed_headings, disputed_links
from structlift.authoring.review.placing import Item, Placer
from structlift.authoring.review.workspace import Conflict, Workspace, version_of
from structlift.model import (
    ROLES,
    Box,
    Continuation,
    Document,
    Heading,
    Link,
    ObjectKind,
    Overlay,
    Relation,
    Section,
    Span,
    Structure,
)
from structlift.readers import structure_file
from structlift.readers.files import File, reading
from structlift.recovery.anchoring import Anchoring, anchor
from structlift.recovery.rules import recover_by_rules
from structlift.study.workbench import Workbench
from structlift.writing.files import write_atomically
from structlift.writing.structures import dump_structure

_PARTS = {"outline": disputed_headings, "links": disputed_links}
_SIGNED = re.compile(rb"(?mi)^labelled_by:\s*[\"']?people")
_COMMENT = re.compile(r"(?m)^ *(#.*?)\r?$")
_Offset = Annotated[int, Field(ge=0)]


class _Placed(BaseModel):
    """With `fresh`, the page, box and nearby words are taken from the text at `at`."""

    model_config = ConfigDict(allow_inf_nan=False)

    page: int | None = Field(None, ge=1, le=limits.PAGES)
    bbox: Box | None = None
    starts: str = ""
    at: tuple[_Offset, _Offset] | None = None
    fresh: bool = False


class _Heading(_Placed):
    level: int = Field(ge=1, le=1_000_000)
    title: str
    ignorable: bool = False


class _Text(BaseModel):
    text: str


class _Link(_Placed):
    object: ObjectKind
    ends: str = ""
    caption: list[_Text] = []
    note: list[_Text] = []
    source: list[_Text] = []


class StructureEdit(BaseModel):
    """`version` is that of the file that was edited. `overrule` replaces someone else's, keeping a copy."""

    version: str
    overrule: bool = False
    signed: bool
    origin: Literal["parser", "model"]
    outline: list[_Heading]
    links: list[_Link]
    continuations: tuple[Continuation, ...] = ()


class Structures:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._bench = lru_cache(maxsize=3)(lambda doc: Workbench(workspace.study, workspace.cases[doc]))

    def document(self, doc: str) -> Document:
        return self._bench(doc).text()

    def status(self, doc: str) -> str:
        path = self._workspace.file_of(doc)
        return "new" if not path.exists() else "signed" if _SIGNED.search(File(path).bytes) else "edited"

    def open(self, doc: str) -> Item:
        document, workspace = self.document(doc), self._workspace
        placer, given = Placer(document), self._sources(doc)
        sources = {name: placer.structure(*pair) for name, pair in given.items()}
        parts = {part: {name: source[part] for name, source in sources.items()} for part in _PARTS}
        saved, version = self._saved(doc)
        draft = placer.structure(saved, anchor(saved, document)) if saved else {}
        starts = {
            part: self._start(parts[part], part) for part in _PARTS if saved is None or getattr(saved, part) is None
        }
        draft |= {part: sources[name][part] if name else [] for part, name in starts.items()}
        used = [*filter(None, [saved]), *(given[name][0] for name in starts.values() if name)]
        continuations = next((each.continuations for each in used if each.continuations or each is saved), ())
        return {
            "doc": doc,
            "lines": placer.lines,
            "sources": sources,
            "disputes": {part: find(parts[part]) for part, find in _PARTS.items()},
            "starts": starts,
            "version": version,
            "file": str(workspace.file_of(doc)),
            "draft": draft
            | {
                "signed": saved is not None and saved.labelled_by == "people" and not any(starts.values()),
                "origin": "model" if any(each.labelled_by == "model" for each in used) else "parser",
                "continuations": list(map(asdict, continuations)),
            },
        }

    def save(self, doc: str, edit: StructureEdit) -> str:
        """Gives the new version."""
        workspace, document = self._workspace, self.document(doc)
        outline = tuple(_heading(heading, document) for heading in edit.outline)
        links = tuple(_link(link, document) for link in edit.links)
        text = dump_structure(Structure(outline, links, edit.continuations, "people" if edit.signed else edit.origin))
        with locked(workspace.folder):
            file = File(workspace.file_of(doc))
            before = file.bytes if file.path.exists() else b""
            # A line of a caption may look like a comment.
            comments = [line for line in _COMMENT.findall(before.decode("utf-8-sig", "replace")) if line not in text]
            content = "".join([*(f"{comment}\n" for comment in comments), text]).encode()
            if content != before:
                if version_of(before) != edit.version:
                    raise Conflict(version_of(before), workspace.set_aside(doc, ".yaml", content))
                if edit.overrule and before:
                    workspace.set_aside(doc, ".yaml", before)
                write_atomically(file.path, content)
        return version_of(content)

    def _saved(self, doc: str) -> tuple[Structure | None, str]:
        file = File(self._workspace.file_of(doc))
        if file.path.exists() and file.text.strip():
            with reading(file.path):
                return structure_file.read(file, doc), version_of(file.bytes)
        entry = self._workspace.earlier.get(doc)
        in_other_form = entry.structure() if entry and entry.paths[0] != file.path and entry.paths[0].exists() else None
        return in_other_form, version_of(file.bytes if file.path.exists() else b"")

    def _sources(self, doc: str) -> dict[str, tuple[Structure, Anchoring]]:
        """A review asks no model, so it leaves out what only a model can recover."""
        bench, study = self._bench(doc), self._workspace.study
        names = [name for name, s in study.structures.items() if name != self._workspace.own and s.recover != "llm"]
        found = {name: (structure, bench.anchoring(name)) for name in names if (structure := bench.structure(name))}
        if not any(source.recover == "rules" for source in study.structures.values()):
            overlay = recover_by_rules(bench.text())
            found.setdefault("rules", (bench.text().describe(overlay), Anchoring(overlay)))
        return found

    def _start(self, sources: dict[str, list[Item]], part: str) -> str | None:
        study, own = self._workspace.study, self._workspace.own
        fallback = study.structures[own].start if own else None
        reference = fallback if study.reference == own and own else study.reference
        return reference if reference and sources.get(reference) else best_source(sources, part, fallback)


def _kept(item: BaseModel, noun: type) -> dict[str, Any]:
    return {field.name: getattr(item, field.name) for field in fields(noun)}


def _heading(item: _Heading, document: Document) -> Heading:
    if not (item.fresh and item.at):
        return Heading(**_kept(item, Heading))
    span = Span(*item.at)
    if item.title and (start := document.text.find(item.title, *span)) >= 0:
        span = Span(start, start + len(item.title))  # A title that runs into its paragraph.
    (heading,) = document.describe(Overlay((Section(item.level, item.title, span, item.ignorable),))).outline or ()
    return heading if heading.page else replace(heading, page=item.page)


def _link(item: _Link, document: Document) -> Link:
    texts: dict[str, Any] = {role: tuple(each.text for each in getattr(item, role)) for role in ROLES}
    if not (item.fresh and item.at):
        return Link(**_kept(item, Link) | texts)
    (link,) = document.describe(Overlay(relations=(Relation(item.object, Span(*item.at)),))).links or ()
    return replace(link, **texts)
