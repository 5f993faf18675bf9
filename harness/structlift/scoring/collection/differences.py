"""How the outlines of two documents, or of two collections, differ."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from structlift.errors import InputError
from structlift.model import Heading
from structlift.scoring.collection.jobs import jobs_of, loaded
from structlift.scoring.collection.task import Task
from structlift.scoring.diff import Change, diff_outlines
from structlift.scoring.protocols import protocol_named


@dataclass(frozen=True)
class Differences:
    changes: Mapping[str, list[Change]]

    @property
    def counts(self) -> dict[str, int]:
        kinds = [change.kind for changes in self.changes.values() for change in changes]
        return {kind: kinds.count(kind) for kind in ("missing", "extra", "renamed", "moved")}

    def as_json(self) -> dict[str, Any]:
        changes = [
            {"document": id, "kind": change.kind, "gold": _as_json(change.gold), "pred": _as_json(change.pred)}
            for id, found in self.changes.items()
            for change in found
        ]
        return {"counts": self.counts, "changes": changes}


def differences(gold: Path, pred: Path) -> Differences:
    jobs, _ = jobs_of(Task(gold, pred, protocol_named("strict")))
    changes = {}
    for job in jobs:
        if (outline := loaded(job.gold)[1].outline) is not None:
            changes[job.id] = diff_outlines(outline, loaded(job.pred)[1].outline or ())
    if not changes:
        raise InputError(gold, "this holds no outline")
    return Differences(changes)


def _as_json(heading: Heading | None) -> dict[str, Any] | None:
    return {"level": heading.level, "title": heading.title, "page": heading.page} if heading else None
