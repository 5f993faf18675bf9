"""Pairing each gold document with its prediction, without reading either yet."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from structlift.errors import InputError
from structlift.model import Document, DocumentBuilder, Structure
from structlift.readers import omnidocbench
from structlift.readers.catalogue import Entry, catalogue, why_empty
from structlift.readers.files import File
from structlift.readers.formats import STRUCTURE_SUFFIXES
from structlift.readers.ids import pair_ids
from structlift.readers.omnidocbench import Record
from structlift.scoring.collection.task import Recognition, Task
from structlift.scoring.samples import Attributes

Source = Entry | Record


@dataclass(frozen=True)
class Job:
    """One document's work. Small and picklable, so that a worker can be sent it."""

    id: str
    task: Task
    gold: Source
    pred: Source | None
    attributes: Attributes

    @property
    def size(self) -> int:
        """Roughly the bytes to read."""
        sides = (side for side in (self.gold, self.pred) if side is not None)
        return sum(side.size if isinstance(side, Entry) else 200 * len(side.regions) for side in sides)


def loaded(source: Source | None) -> tuple[Document | None, Structure]:
    """The text, unless this is a structure alone, and the structure. No source is an empty document."""
    if source is None:
        return DocumentBuilder().build("", "empty"), Structure()
    found = omnidocbench.document(source) if isinstance(source, Record) else source.load()
    if isinstance(found, Structure):
        return None, found
    if isinstance(source, Entry) and any(path.suffix.lower() in STRUCTURE_SUFFIXES for path in source.paths):
        return found, source.structure()
    return found, found.structure


def settled(task: Task) -> list[Task]:
    """The task with whole paths, for workers elsewhere. Files that hold their own predictions are recognition."""
    whole = replace(task, gold=task.gold.absolute(), pred=task.pred and task.pred.absolute())
    if task.recognition or (whole.pred not in (None, whole.gold)):
        return [whole]
    files = sorted(whole.gold.glob("*.json")) if whole.gold.is_dir() else [whole.gold]
    if files and all(_holds_predictions(File(path)) for path in files):
        return [replace(whole, gold=path, pred=None, recognition=Recognition()) for path in files]
    if task.pred is None:
        raise InputError(task.gold, "this holds no predictions of its own; name them with --pred")
    return [whole]


def jobs_of(task: Task) -> tuple[list[Job], list[str]]:
    """A job for each gold document, and the ids of the predictions that have no gold."""
    if task.recognition or task.pred is None:
        records = omnidocbench.records(File(task.gold))
        return [Job(record.id, task, record, record, record.attributes) for record in records], []
    gold, pred = _sources(task.gold), _sources(task.pred)
    if not gold:
        raise InputError(task.gold, why_empty(task.gold))
    partners = _partners(gold, pred)
    if len(gold) == len(pred) == 1 and (task.gold.is_file() or task.pred.is_file()):
        partners = {next(iter(gold)): next(iter(pred))}
    if pred and not partners:
        example = f"the gold has {next(iter(gold))!r}, and this has {next(iter(pred))!r}"
        raise InputError(task.pred, f"no document is named like one of the gold's: {example}")
    described = omnidocbench.records_by_id(File(task.page_info)) if task.page_info else {}
    jobs = [
        Job(id, task, source, pred.get(partners.get(id, "")), _attributes(id, described.get(id, source)))
        for id, source in gold.items()
    ]
    kept = [job for job in jobs if all(job.attributes.get(key) == value for key, value in task.only.items())]
    return kept, sorted(pred.keys() - partners.values())


def _holds_predictions(file: File) -> bool:
    if not omnidocbench.recognises(file):
        return False
    return any("pred" in (region.model_extra or ()) for page in omnidocbench.records(file) for region in page.regions)


def _sources(path: Path) -> Mapping[str, Source]:
    if path.is_file() and omnidocbench.recognises(file := File(path)):
        return omnidocbench.records_by_id(file)
    return catalogue(path)


def _partners(gold: Mapping[str, Source], pred: Mapping[str, Source]) -> dict[str, str]:
    """One to one. OmniDocBench's page `a.pdf_7` may be predicted as `a_7`."""
    partners = pair_ids(gold, pred)
    taken = set(partners.values())
    spare = {id.replace(".pdf", ""): id for id in pred if id not in taken}
    alone = {id.replace(".pdf", ""): id for id in gold if id not in partners}
    partners |= {alone[id]: spare[other] for id, other in pair_ids(alone, spare).items()}
    claims = Counter(partners.values())
    return {id: other for id, other in partners.items() if id == other or claims[other] == 1}


def _attributes(id: str, source: Source) -> Attributes:
    if isinstance(source, Record):
        return source.attributes
    return {"domain": id.partition("/")[0]} if "/" in id else {}
