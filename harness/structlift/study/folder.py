"""A run's folder: written under a lock, put in place only when whole, and never over another run unasked."""

import filecmp
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import orjson
from filelock import FileLock, Timeout

from structlift.errors import InputError, StructliftError
from structlift.readers.files import File
from structlift.study.conditions import Condition, Facet
from structlift.study.metrics import metrics
from structlift.study.migrations import migrated_recipe, migrated_row
from structlift.study.recipe import Recipe, differences
from structlift.study.rows import Row
from structlift.study.survey import Findings
from structlift.validation import validate
from structlift.writing.files import new_folder, write_atomically

FORMAT = 2

_RECIPE, _ROWS, _DOCUMENTS, _TEXTS = "recipe.json", "rows.jsonl", "documents.jsonl", "texts.jsonl"
_LINE_FILES = (_ROWS, _DOCUMENTS, _TEXTS)
_RESULTS = (_RECIPE, *_LINE_FILES, "summary.json", "summary.csv", "summary.md", "summary.tex", "report.html")
_UNFINISHED, _RUN_ID = ".unfinished", ".unfinished-run"


@dataclass(frozen=True)
class StoredCondition:
    """`outline`, `links` and `text` name the study's sources, and are None for none or for a derived one."""

    name: str
    mode: str
    outline: str | None
    links: str | None
    text: str | None
    baseline: str | None
    reference: str | None
    facet: Facet | None
    is_control: bool
    parser: str | None
    pipeline: str | None

    @classmethod
    def of(cls, c: Condition) -> "StoredCondition":
        outline, links, text = (key if isinstance(key, str) else None for key in (c.outline, c.links, c.text))
        return cls(
            c.name, c.mode, outline, links, text, c.baseline, c.reference, c.facet, c.is_control, c.parser, c.pipeline
        )


class StoredRun:
    """A finished run, read a line at a time."""

    def __init__(self, folder: Path) -> None:
        if not (folder / _RECIPE).is_file():
            raise InputError(folder, f"this is not the folder of a finished run: it has no {_RECIPE}")
        self.folder = folder
        stored = File(folder / _RECIPE).json
        if not isinstance(stored, dict) or not {"format", "conditions", "recipe"} <= stored.keys():
            raise InputError(folder / _RECIPE, "this is not a run's recipe")
        if stored["format"] not in range(1, FORMAT + 1):
            raise InputError(folder, f"this run has format {stored['format']}; upgrade structlift to open it")
        self._format, self._stored = stored["format"], migrated_recipe(stored)
        self.recipe: Recipe = self._stored["recipe"]
        self.name: str = stored.get("name", folder.resolve().name)
        self.date: str | None = stored.get("date")

    @cached_property
    def conditions(self) -> list[StoredCondition]:
        return validate(list[StoredCondition], self._stored["conditions"], self.folder / _RECIPE)

    def rows(self) -> Iterator[dict[str, Any]]:
        """The fields of `Row` and each metric. A question's rows are adjacent, in the order of the conditions."""
        return (migrated_row(row, self._format) for row in self._lines(_ROWS))

    def documents(self) -> Iterator[Findings]:
        return (validate(Findings, line, self.folder / _DOCUMENTS) for line in self._lines(_DOCUMENTS))

    def texts(self) -> Iterator[tuple[str | None, dict[str, str]]]:
        """Each document's id, or None for a whole collection, with its texts by the names that rows use."""
        return ((line["doc"], line["texts"]) for line in self._lines(_TEXTS))

    def _lines(self, name: str) -> Iterator[Any]:
        with (self.folder / name).open("rb") as stream:
            for number, line in enumerate(stream, 1):
                try:
                    yield orjson.loads(line)
                except orjson.JSONDecodeError:
                    raise InputError(self.folder / name, "this line is damaged", f"line {number}") from None


class RunWriter:
    def __init__(self, folder: Path, recipe: Recipe, streams: dict[str, BinaryIO]) -> None:
        self._folder, self._recipe, self._streams = folder, recipe, streams
        # It lasts until the run is finished, so that a resumed run knows its own replies in the cache.
        if not (folder / _RUN_ID).exists():
            write_atomically(folder / _RUN_ID, os.urandom(16))
        self.run_id = unfinished_run_id(folder, recipe)

    def add_findings(self, findings: Findings) -> None:
        self._write(_DOCUMENTS, findings)

    def add_texts(self, doc: str | None, texts: dict[str, str]) -> None:
        self._write(_TEXTS, {"doc": doc, "texts": texts})

    def add_row(self, row: Row, context: str) -> None:
        self._write(_ROWS, vars(row) | {name: metric.measure(row, context) for name, metric in metrics().items()})

    def finish(self, name: str, conditions: Sequence[Condition], overwrite: bool) -> Path | None:
        """Put the run in place. An earlier one with other answers moves to a subfolder, which is returned."""
        for stream in self._streams.values():
            stream.close()
        folder, staged, kept = self._folder, self._folder / _UNFINISHED, None
        earlier = [folder / file for file in _RESULTS if (folder / file).exists()]
        if not overwrite and folder / _ROWS in earlier and not filecmp.cmp(folder / _ROWS, staged / _ROWS, False):
            kept = new_folder(folder, "earlier")
        for path in earlier:
            path.replace(kept / path.name) if kept else path.unlink()
        for file in _LINE_FILES:
            (staged / file).replace(folder / file)
        stored: dict[str, object] = {"format": FORMAT, "name": name, "date": date.today(), "recipe": self._recipe}
        stored["conditions"] = list(map(StoredCondition.of, conditions))
        write_atomically(folder / _RECIPE, orjson.dumps(stored, option=orjson.OPT_INDENT_2))
        (folder / _RUN_ID).unlink()
        return kept

    def _write(self, name: str, value: object) -> None:
        self._streams[name].write(orjson.dumps(value, default=list, option=orjson.OPT_APPEND_NEWLINE))


def unfinished_run_id(folder: Path, recipe: Recipe) -> str:
    """Empty if no run has begun in the folder."""
    mark = folder / _RUN_ID
    return sha256(mark.read_bytes() + orjson.dumps(recipe)).hexdigest()[:32] if mark.exists() else ""


def free_folder(name: str) -> Path:
    """The first of runs/NAME-1, runs/NAME-2... that holds no finished run."""
    return next(path for number in count(1) if not ((path := Path("runs", f"{name}-{number}")) / _RECIPE).exists())


@contextmanager
def writing_run(folder: Path, recipe: Recipe, overwrite: bool) -> Iterator[RunWriter]:
    if folder.is_file():
        raise StructliftError(f"{folder} is a file; --out names a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(folder / ".lock", blocking=False))
        except Timeout:
            raise StructliftError(f"Another run is writing to {folder}. Wait for it, or give another --out.") from None
        if not overwrite:
            _refuse_other_work(folder, recipe)
        (staged := folder / _UNFINISHED).mkdir(exist_ok=True)
        stack.callback(shutil.rmtree, staged, ignore_errors=True)
        streams: dict[str, BinaryIO] = {name: stack.enter_context((staged / name).open("wb")) for name in _LINE_FILES}
        yield RunWriter(folder, recipe, streams)


def _refuse_other_work(folder: Path, recipe: Recipe) -> None:
    remedy = "Give another --out, or --force to replace it."
    if (folder / _RECIPE).exists():
        if changed := list(differences(StoredRun(folder).recipe, recipe)):
            raise StructliftError("\n  ".join([f"{folder} holds a run made otherwise. {remedy}", *changed]))
    elif not (folder / _UNFINISHED).exists():
        for name in _RESULTS:
            if (folder / name).exists():
                raise StructliftError(f"{folder / name} exists. {remedy}")
