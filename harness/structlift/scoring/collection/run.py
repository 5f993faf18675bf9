"""Score predictions against gold, document by document."""

import hashlib
import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from structlift.errors import StructliftError
from structlift.model import ROLES
from structlift.parallel import map_documents
from structlift.readers import skipped_files, skipped_notice
from structlift.readers.catalogue import Entry
from structlift.readers.omnidocbench import Record
from structlift.scoring.collection.jobs import Job, jobs_of, settled
from structlift.scoring.collection.metric_file import metric_files
from structlift.scoring.collection.result import Comparisons, Remark, Scores, document_mean, summarise
from structlift.scoring.collection.tally import ALL, DocumentTallies
from structlift.scoring.collection.task import Task, config_tasks
from structlift.scoring.collection.work import score_document
from structlift.scoring.protocols import protocol_named

AnyPath = str | PathLike[str]

DOCUMENTS_SHOWN = 200

_ASSUMED_VERSION = (
    "this config suits OmniDocBench v1.5 and v1.6, and was scored as v1.5; for v1.6, add --protocol omnidocbench-1.6"
)
_BYTES_WORTH_WORKERS = 3_000_000
_BYTES_PER_BATCH = 100_000


def score(
    gold: AnyPath | None = None,
    pred: AnyPath | None = None,
    *,
    protocol: str | None = None,
    configs: Sequence[AnyPath] = (),
    limit: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Scores:
    """Score `pred` against `gold`, each a file or folder in any known format, or run a benchmark's `configs`.

    With `limit`, only that many of the gold's documents are scored: the same ones each time, whatever `pred` is.
    """
    if limit is not None and limit < 1:
        raise StructliftError(f"The limit is {limit}; it must be 1 or more.")
    named = _tasks(None if gold is None else Path(gold), None if pred is None else Path(pred), protocol, configs)
    tasks = [part for task in named for part in settled(task)]
    planned = [jobs_of(task) for task in tasks]
    chosen = [_sampled(found, limit) for found, _ in planned]
    jobs, available = [job for found in chosen for job in found], sum(len(found) for found, _ in planned)
    done: list[DocumentTallies] = []
    worst: list[DocumentTallies] = []
    spread = sum(job.size for job in jobs) >= _BYTES_WORTH_WORKERS
    for batch in map_documents(_score_batch, _batches(jobs), spread=spread, scheduler=scheduler):
        done += (replace(document, worst=()) for document in batch)
        worst += batch
        if len(worst) > 2 * DOCUMENTS_SHOWN:
            worst = heapq.nsmallest(DOCUMENTS_SHOWN, worst, key=_mean)
        progress(len(done), len(jobs))
    in_turn = iter(done)
    by_task = [_measured(list(islice(in_turn, len(found)))) for found in chosen]
    unmatched = [id for _, ids in planned for id in ids]
    recipe = _recipe(named, tasks, jobs, done)
    recipe["sample"] = f"{len(jobs):,} of {available:,} documents" if len(jobs) < available else None
    result = summarise(_together(tasks, by_task), tasks[0].protocol, unmatched, recipe)
    if not any(summary.scored for summary in result.summaries.values()) and not result.missing:
        raise StructliftError(f"Nothing to score: {tasks[0].gold} holds nothing that the prediction can be held to.")
    files = {name: file for pair in zip(tasks, by_task, strict=True) for name, file in metric_files(*pair).items()}
    notes = (*dict.fromkeys(_remarks(named, jobs, result)), *result.notes)
    return replace(result, metric_files=files, notes=notes, comparisons=_comparisons(worst))


def _sampled(jobs: list[Job], limit: int | None) -> list[Job]:
    """Chosen by a hash of the id, so that a larger sample holds every smaller one."""
    if limit is None:
        return jobs
    ranked = heapq.nsmallest(limit, jobs, key=lambda job: hashlib.sha256(job.id.encode(errors="replace")).digest())
    return sorted(ranked, key=lambda job: job.id)


def _mean(document: DocumentTallies) -> float:
    mean = document_mean({name: tallies[ALL].value for name, tallies in document.tallies.items()})
    return 1.0 if mean is None else mean


def _comparisons(documents: Sequence[DocumentTallies]) -> dict[str, Comparisons]:
    """A document that several tasks scored has the pairs of all."""
    found: dict[str, Comparisons] = {}
    for document in heapq.nsmallest(DOCUMENTS_SHOWN, documents, key=_mean):
        earlier = found.get(document.id, Comparisons((), 0))
        pairs = sorted([*earlier.worst, *document.worst], key=lambda pair: pair.value)
        found[document.id] = Comparisons(pairs, earlier.count + document.compared)
    return found


def _remarks(tasks: Sequence[Task], jobs: Sequence[Job], result: Scores) -> Iterator[Remark]:
    for folder in dict.fromkeys(path for task in tasks for path in (task.gold, task.pred) if path):
        if skipped := skipped_files(folder):
            yield Remark("", f"some files were {skipped_notice(skipped)}")
    if any(task.version_is_assumed for task in tasks):
        yield Remark(
            "",
            _ASSUMED_VERSION,
        )
    if tasks[0].protocol.is_v16:
        if any(job.task.recognition or not isinstance(job.gold, Record) for job in jobs):
            yield Remark(
                "", "OmniDocBench v1.6 scores only whole pages against its JSON, so it has no figure like these"
            )
        if "formula" in result.summaries:
            yield Remark(
                "formula", "CDM follows v1.5's rules and was not checked against v1.6's; Overall rests on it too"
            )


def _tasks(gold: Path | None, pred: Path | None, protocol: str | None, configs: Sequence[AnyPath]) -> list[Task]:
    tasks = [task for config in configs for task in config_tasks(Path(config), protocol, gold, pred)]
    if not configs:
        if gold is None:
            raise StructliftError("Name what to score, with --gold and --pred or with --config.")
        tasks = [Task(gold, pred, protocol_named(protocol or "strict"))]
    if len({task.protocol.name for task in tasks}) > 1:
        raise StructliftError("These configs belong to different benchmarks; choose one with --protocol.")
    return tasks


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


def _recipe(
    named: Sequence[Task], tasks: Sequence[Task], jobs: Sequence[Job], documents: Sequence[DocumentTallies]
) -> dict[str, Any]:
    renderer = None
    if any("formula" in document.tallies for document in documents):
        from structlift.scoring.formula import RENDERER

        renderer = RENDERER
    protocol = tasks[0].protocol
    matched = [task.protocol.method for task in tasks if not task.recognition and not protocol.is_strict]
    return {
        "version": version("structlift"),
        "protocol": protocol.name,
        "protocol_version": protocol.version,
        "match_method": matched[0] if matched else None,
        "renderer": renderer,
        "gold": _listed(task.gold for task in named),
        "pred": _listed(task.pred for task in named),
        "gold_sha256": _digest(path for job in jobs for path in _files(job.gold, job.task.gold)),
        "pred_sha256": _digest(path for job in jobs for path in _files(job.pred, job.task.pred or job.task.gold)),
    }


def _listed(paths: Iterable[Path | None]) -> str | None:
    return ", ".join(dict.fromkeys(str(path) for path in paths if path)) or None


def _files(source: object, collection: Path) -> Sequence[Path]:
    return source.paths if isinstance(source, Entry) else [collection] if source else []


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in dict.fromkeys(paths):
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
