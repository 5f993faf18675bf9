"""Recovering the structure of every document in a folder, into structure files."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from structlift.errors import InputError, StructliftError
from structlift.model import ROLES, Document, Structure
from structlift.parallel import map_documents
from structlift.readers import Entry, catalogue
from structlift.readers.files import File
from structlift.recovery.rules import recover_by_rules
from structlift.writing.files import safe_path, write_atomically
from structlift.writing.structures import dump_structure

if TYPE_CHECKING:
    from structlift.llm import ModelSettings

# Below this many bytes, starting worker processes costs more than it saves.
_WORTH_SPREADING = 20_000_000


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one document. `counts` are of its structure's parts."""

    id: str
    status: Literal["written", "unchanged", "failed"]
    file: str | None = None
    counts: dict[str, int] | None = None
    error: str | None = None


_Recovered = tuple[Outcome, str]


def recover_folder(
    path: Path,
    out: Path,
    settings: "ModelSettings | None" = None,
    *,
    cache: Path | None = None,
    scheduler: str | None = None,
    force: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
    notify: Callable[[str], None] = lambda notice: None,
) -> list[Outcome]:
    """Write `<id>.yaml` under `out` for each document: by the model of `settings`, or else by rule."""
    if out.exists() and not out.is_dir():
        raise InputError(out, "--out must be a folder")
    entries = [entry for entry in catalogue(path).values() if not _is_earlier_output(entry, out)]
    if not entries:
        raise InputError(path, "no document is here")
    spread = sum(entry.size for entry in entries) > _WORTH_SPREADING
    if settings is None:
        recovered = map_documents(_by_rules, entries, spread=spread, scheduler=scheduler)
    else:
        documents = map_documents(_read, entries, spread=False, scheduler=scheduler)
        recovered = _by_model(documents, settings, cache, notify)
    outcomes = []
    for outcome, text in recovered:
        outcomes.append(outcome if outcome.error else _store(outcome, text, out, force))
        progress(len(outcomes), len(entries))
    return outcomes


def _is_earlier_output(entry: Entry, out: Path) -> bool:
    return entry.paths[0].suffix == ".yaml" and entry.paths[0].resolve().is_relative_to(out.resolve())


def _read(entry: Entry) -> Document | _Recovered:
    try:
        return entry.document()
    except StructliftError as error:
        return _failed(entry.id, error)


def _by_rules(entry: Entry) -> _Recovered:
    document = _read(entry)
    if not isinstance(document, Document):
        return document
    return _dumped(entry.id, document.describe(recover_by_rules(document), "parser"))


def _by_model(
    documents: Iterator[Document | _Recovered],
    settings: "ModelSettings",
    cache: Path | None,
    notify: Callable[[str], None],
) -> Iterator[_Recovered]:
    """Several documents at once keep the endpoint busy, since each one's outline is asked for window by window."""
    from structlift.llm import open_model
    from structlift.recovery.by_model import RecoveryError, recover_by_model

    def work(document: Document | _Recovered) -> _Recovered:
        if not isinstance(document, Document):
            return document
        try:
            return _dumped(document.id, document.describe(recover_by_model(document, model), "model"))
        except RecoveryError as error:
            return _failed(document.id, error)

    # The model closes first, which releases the threads that wait for it.
    with ThreadPoolExecutor(settings.concurrency) as threads, open_model(settings, cache) as model:
        ahead: deque[Future[_Recovered]] = deque()
        for document in documents:
            ahead.append(threads.submit(work, document))
            if len(ahead) == settings.concurrency:
                yield ahead.popleft().result()
        yield from (future.result() for future in ahead)
    for notice in model.notices:
        notify(notice)


def _failed(id: str, error: Exception) -> _Recovered:
    return Outcome(id, "failed", error=str(error)), ""


def _dumped(id: str, structure: Structure) -> _Recovered:
    links = structure.links or ()
    counts = {
        "headings": len(structure.outline or ()),
        **{f"{kind}s": sum(link.object == kind for link in links) for kind in ("table", "figure")},
        **{f"{role}s": sum(len(link.texts(role)) for link in links) for role in ROLES},
        "continuations": len(structure.continuations),
    }
    return Outcome(id, "written", counts=counts), dump_structure(structure)


def _store(outcome: Outcome, text: str, out: Path, force: bool) -> Outcome:
    try:
        file = safe_path(out, outcome.id, ".yaml")
        if file.exists() and File(file).bytes == text.encode():
            return replace(outcome, status="unchanged", file=str(file))
        if file.exists() and not force:
            raise InputError(file, "a different structure is already here; --force replaces it")
        write_atomically(file, text)
    except (StructliftError, OSError) as error:
        return _failed(outcome.id, error)[0]
    return replace(outcome, file=str(file))
