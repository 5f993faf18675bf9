"""Score predictions against gold, document by document."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from importlib.metadata import version
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from structlift.errors import StructliftError
from structlift.model import ROLES
from structlift.parallel import map_documents
from structlift.readers.catalogue import Entry
from structlift.scoring.collection.jobs import Job, jobs_of, settled
from structlift.scoring.collection.metric_file import metric_files
from structlift.scoring.collection.result import Scores, summarise
from structlift.scoring.collection.tally import DocumentTallies
from structlift.scoring.collection.task import Task, config_tasks
from structlift.scoring.collection.work import score_document
from structlift.scoring.protocols import protocol_named

AnyPath = str | PathLike[str]

_BYTES_WORTH_WORKERS = 3_000_000
_BYTES_PER_BATCH = 100_000


def score(
    gold: AnyPath | None = None,
    pred: AnyPath | None = None,
    *,
    protocol: str | None = None,
    configs: Sequence[AnyPath] = (),
    scheduler: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Scores:
    """Score `pred` against `gold`, each a file or folder in any known format, or run a benchmark's `configs`."""
    tasks = _tasks(None if gold is None else Path(gold), None if pred is None else Path(pred), protocol, configs)
    planned = [jobs_of(task) for task in tasks]
    jobs = [job for found, _ in planned for job in found]
    done: list[DocumentTallies] = []
    spread = sum(job.size for job in jobs) >= _BYTES_WORTH_WORKERS
    for batch in map_documents(_score_batch, _batches(jobs), spread=spread, scheduler=scheduler):
        done += batch
        progress(len(done), len(jobs))
    in_turn = iter(done)
    by_task = [_measured(list(islice(in_turn, len(found)))) for found, _ in planned]
    unmatched = [id for _, ids in planned for id in ids]
    result = summarise(_together(tasks, by_task), tasks[0].protocol, unmatched, _recipe(tasks, jobs, done))
    if not any(summary.scored for summary in result.summaries.values()) and not result.missing:
        raise StructliftError(f"Nothing to score: {tasks[0].gold} holds nothing that the prediction can be held to.")
    files = {name: file for pair in zip(tasks, by_task, strict=True) for name, file in metric_files(*pair).items()}
    return replace(result, metric_files=files)


def _tasks(gold: Path | None, pred: Path | None, protocol: str | None, configs: Sequence[AnyPath]) -> list[Task]:
    tasks = [task for config in configs for task in config_tasks(Path(config), protocol, gold, pred)]
    if not configs:
        if gold is None:
            raise StructliftError("Name what to score, with --gold and --pred or with --config.")
        tasks = [Task(gold, pred, protocol_named(protocol or "strict"))]
    if len({task.protocol.name for task in tasks}) > 1:
        raise StructliftError("These configs belong to different benchmarks; choose one with --protocol.")
    return [part for task in tasks for part in settled(task)]


def _batches(jobs: Sequence[Job]) -> list[list[Job]]:
    """A page takes less time to score than to send to a worker, so small documents travel together."""
    batches: list[list[Job]] = []
    room = 0
    for job in jobs:
        if room <= 0:
            batches.append([])
            room = _BYTES_PER_BATCH
        batches[-1].append(job)
        room -= job.size + 1000
    return batches


def _score_batch(jobs: Sequence[Job]) -> list[DocumentTallies]:
    return [score_document(job) for job in jobs]


def _measured(documents: list[DocumentTallies]) -> list[DocumentTallies]:
    """Where the predictions are structures alone, a missing one is not charged for text that none of them has."""
    present = [document for document in documents if not document.problem]
    if not present or any(document.has_text for document in present):
        return documents
    return [
        replace(document, tallies={n: t for n, t in document.tallies.items() if n.startswith(("outline", *ROLES))})
        for document in documents
    ]


def _together(tasks: Sequence[Task], by_task: Sequence[list[DocumentTallies]]) -> list[DocumentTallies]:
    """MORE's tasks side by side: only a file's name tells code and catalog from text, and recognition comes first."""
    if len(tasks) == 1:
        return by_task[0]
    recognised, whole_pages = [], []
    for task, documents in zip(tasks, by_task, strict=True):
        if task.recognition:
            text = next((name for name in ("code", "catalog") if name in task.gold.stem.lower()), "text")
            recognised += [
                replace(d, tallies={text if name == "text" else name: found for name, found in d.tallies.items()})
                for d in documents
            ]
        else:
            whole_pages += documents
    taken = {name for document in recognised for name in document.tallies}
    return recognised + [
        replace(d, tallies={n: t for n, t in d.tallies.items() if n not in taken}) for d in whole_pages
    ]


def _recipe(tasks: Sequence[Task], jobs: Sequence[Job], documents: Sequence[DocumentTallies]) -> dict[str, Any]:
    renderer = None
    if any("formula" in document.tallies for document in documents):
        from structlift.scoring.formula import RENDERER

        renderer = RENDERER
    protocol = tasks[0].protocol
    matched = [task.protocol.method for task in tasks if not task.recognition and not protocol.is_strict]
    return {
        "version": version("structlift"),
        "protocol": protocol.name,
        "match_method": matched[0] if matched else None,
        "renderer": renderer,
        "gold_sha256": _digest(path for job in jobs for path in _files(job.gold, job.task.gold)),
        "pred_sha256": _digest(path for job in jobs for path in _files(job.pred, job.task.pred or job.task.gold)),
    }


def _files(source: object, collection: Path) -> Sequence[Path]:
    return source.paths if isinstance(source, Entry) else [collection] if source else []


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in dict.fromkeys(paths):
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
