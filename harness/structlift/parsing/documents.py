"""Parsing each of a study's documents once, several at a time."""

import re
import shutil
import signal
import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from structlift.errors import InputError, StructliftError
from structlift.parallel import map_documents
from structlift.parsing import store, supervisor
from structlift.parsing.adapters import SECONDS_FILE
from structlift.parsing.program import command_line, identity, prints_its_output
from structlift.parsing.settings import ParserSettings
from structlift.readers import Entry, catalogue, pair_ids
from structlift.readers.files import File, reading
from structlift.remembering import file_digest

_QUOTED_CHARACTERS, _SHORTEST_KEY = 200, 8
_FOLDERS = re.compile(r"(?<![\w:/])(?:[A-Z]:)?(?:[/\\][^/\\\s'\"]+)+[/\\]")


@dataclass(frozen=True)
class Parsed:
    """One document's output, or else `failure` says why there is none.

    `seconds` and `cpu_seconds` are those of the run that made it, and None for output that the user supplied.
    `pages` are the source's, if it is a PDF. `reused` says that an earlier run made it. `log` has all that
    the parser said; `failure` quotes one line, without paths or arguments, since a run can be published.
    """

    entry: Entry | None
    seconds: float | None = None
    pages: int | None = None
    failure: str = ""
    cpu_seconds: float | None = None
    reused: bool = False
    log: Path | None = None


class _Job(NamedTuple):
    source: Path
    place: Path


def sources_in(documents: Path) -> dict[str, Path]:
    """The file to parse for each document."""
    entries = catalogue(documents)
    if shared := next((one for one in entries.values() if one.key or one.window or one.paged), None):
        raise InputError(shared.paths[0], "to run parsers, `documents` must have one file for each document")
    if not entries:
        raise InputError(documents, "no document is here")
    return {id: entry.paths[0] for id, entry in entries.items()}


def parse_documents(
    settings: ParserSettings,
    sources: Mapping[str, Path],
    *,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    offline: bool = False,
) -> Mapping[str, Parsed]:
    """A result for every id. A document that failed is tried again, but one that timed out only with more time.

    With `offline` no parser is run, and the documents that would need it are left out.
    """
    if settings.path:
        entries = catalogue(settings.path)
        is_one_file = len(entries) == len(sources) == 1 and settings.path.is_file()
        pairs = dict(zip(sources, entries, strict=True)) if is_one_file else pair_ids(sources, entries)
        return {id: Parsed(entries[pairs[id]]) if id in pairs else Parsed(None, failure="no output") for id in sources}
    folder = store.store_folder(identity(settings))
    jobs = {id: _Job(source.absolute(), folder / _content_name(source)) for id, source in sources.items()}
    due = {job.place: job for job in jobs.values() if _is_due(job.place, settings)}
    if due and not offline:
        progress(0, len(due))
        # The largest go first, so that none is left running alone at the end.
        ordered = sorted(due.values(), key=lambda job: -job.source.stat().st_size)
        for done, _ in enumerate(_run_all(settings, ordered, scheduler), 1):
            progress(done, len(due))
    known = {id: job.place for id, job in jobs.items() if not (offline and job.place in due)}
    return {id: replace(_result(id, place), reused=place not in due) for id, place in known.items()}


def _content_name(source: Path) -> str:
    with reading(source):
        return file_digest(source).hex()[:32]


def _is_due(place: Path, settings: ParserSettings) -> bool:
    if (record := store.read_record(place)) is None:
        return True
    if not record.failure:
        return not any((place / store.OUTPUT).glob("*"))
    return record.timeout is None or record.timeout < settings.timeout


def _result(id: str, place: Path) -> Parsed:
    if (record := store.read_record(place)) is None:
        raise InputError(place, "a worker's output is not here; --scheduler needs the cache folder to be shared")
    entry, failure = None, record.failure
    if not failure:
        try:
            entry = replace(_only_entry(place / store.OUTPUT), id=id)
        except InputError as error:
            failure = f"{Path(error.path).name}: {error.cause}"
    return Parsed(entry, record.seconds, record.pages, failure, record.cpu_seconds, log=place / store.LOG)


def _only_entry(output: Path) -> Entry:
    # A parser may leave a copy of the source beside what it read there.
    found = [entry for entry in catalogue(output).values() if entry.paths[0].suffix.lower() != ".pdf"]
    if len(found) != 1:
        names = ", ".join(entry.paths[0].name for entry in found[:3])
        raise InputError(output, f"this holds several documents ({names})" if found else "nothing here can be read")
    return found[0]


def _run_all(settings: ParserSettings, jobs: Sequence[_Job], scheduler: str | None) -> Iterator[None]:
    if scheduler:
        yield from map_documents(partial(_parse_on_a_worker, settings), jobs, spread=True, scheduler=scheduler)
        return
    import loky

    runner = _Runner(settings)
    with ThreadPoolExecutor(settings.concurrency or loky.cpu_count()) as threads:
        try:
            yield from (future.result() for future in as_completed([threads.submit(runner.parse, job) for job in jobs]))
        finally:
            runner.stop()


def _parse_on_a_worker(settings: ParserSettings, job: _Job) -> None:
    _Runner(settings).parse(job)


class _Runner:
    """Safe to share between threads."""

    def __init__(self, settings: ParserSettings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._stopped = False

    def parse(self, job: _Job) -> None:
        job.place.parent.mkdir(parents=True, exist_ok=True)
        while not self._stopped:
            # Another run may be parsing the same file, and paying for it.
            with suppress(Timeout), FileLock(f"{job.place}.lock", timeout=0.5):
                if _is_due(job.place, self._settings):
                    self._parse(job)
                return

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for process in self._running:
                assert process.stdin
                process.stdin.close()

    def _parse(self, job: _Job) -> None:
        with store.draft_for(job.place) as draft:
            output, log = draft / store.OUTPUT, draft / store.LOG
            printed = output / "document.md" if prints_its_output(self._settings) else log
            # A parser gets a copy, since some write beside their input or over it.
            (draft / "input").mkdir()
            command = command_line(
                self._settings, shutil.copyfile(job.source, draft / "input" / job.source.name), output
            )
            with self._lock:
                if self._stopped:
                    return
                process = supervisor.start(command, self._settings.timeout, self._settings.folder, printed, log)
                self._running.add(process)
            ended = supervisor.wait(process)
            with self._lock:
                self._running.remove(process)
            if ended.status is None and self._stopped:
                return
            shutil.rmtree(draft / "input", ignore_errors=True)
            if printed is not log and _is_json(printed):
                printed.rename(printed.with_suffix(".json"))
            timed = output / SECONDS_FILE
            record = store.Record(
                float(timed.read_text()) if ended.status == 0 and timed.exists() else ended.seconds,
                ended.cpu_seconds,
                _count_pages(job.source),
                self._failure(ended.status, output, log),
                self._settings.timeout if ended.status is None else None,
            )
            store.keep(draft, record, job.place)

    def _failure(self, status: int | None, output: Path, log: Path) -> str:
        if status is None:
            return f"not done in {self._settings.timeout:g} s; raise `timeout`"
        if status < 0:
            return f"crashed: {signal.strsignal(-status)}"
        if status == 0:
            return "" if any(output.iterdir()) else "wrote nothing to {output}"
        last_line = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
        for word in self._settings.command[1:]:
            if len(secret := re.split(r"[=\s]", word)[-1]) >= _SHORTEST_KEY:
                last_line = last_line.replace(secret, "...")
        said = "".join(filter(str.isprintable, _FOLDERS.sub("", last_line)))[:_QUOTED_CHARACTERS]
        return f"exit status {status}: {said}".removesuffix(": ")


def _is_json(path: Path) -> bool:
    try:
        return isinstance(File(path).json, dict | list)
    except (InputError, OSError):
        return False


def _count_pages(source: Path) -> int | None:
    if source.suffix.lower() != ".pdf":
        return None
    from structlift.readers.pdf.opening import opened

    with suppress(StructliftError), opened(File(source)) as pdf:
        return len(pdf)
    return None
