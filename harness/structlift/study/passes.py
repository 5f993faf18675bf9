"""The two passes over a document, as jobs that can be sent to a worker, and are not done again by the next run."""

import os
import pickle
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from structlift.errors import InputError
from structlift.llm import Model
from structlift.readers.formats import READERS
from structlift.remembering import file_digest, remembered
from structlift.study.conditions import Condition
from structlift.study.inputs import Case
from structlift.study.preparation import Prepared, prepare
from structlift.study.searching import Searched
from structlift.study.settings import Study
from structlift.study.survey import Findings

Value = TypeVar("Value")
# All that a pass depends on; None if that cannot be told, or if it asks a model.
Key = tuple[bytes, ...] | None


def preparing_key(study: Study, conditions: Sequence[Condition], case: Case) -> Key:
    paths = sorted({path for entry in case.entries for path in entry.paths})
    shares_a_file = any(entry.key or entry.window for entry in case.entries)
    is_read_by_plugin = any(path.suffix.lower() not in READERS for path in paths)
    if shares_a_file or is_read_by_plugin or any(source.recover == "llm" for source in study.structures.values()):
        return None
    uses = [(c.name, c.text, c.outline, c.links) for c in conditions]
    settings = study.documents, study.structures, study.contents, study.reference, study.seed, study.language
    # With the time of its last change, a file that is edited while it is read is never met again under this key.
    files = (file_digest(path) + b"%d" % os.stat(path).st_mtime_ns for path in paths)
    return b"prepare", ascii((settings, uses, case, case.questions)).encode(), *files


def searching_key(study: Study, conditions: Sequence[Condition], prepared: Key) -> Key:
    is_ours = all(type(c.search.retriever).__module__.startswith("structlift.") for c in conditions)
    if prepared is None or not is_ours:
        return None
    own_file = [file_digest(Path(study.tokenizer))] if study.tokenizer and Path(study.tokenizer).is_file() else []
    settings = study.tokenizer, study.language, study.overlap, study.embedder
    return *prepared, b"search", ascii((settings, conditions)).encode(), *own_file


def prepare_packed(
    study: Study, conditions: Sequence[Condition], model: Model | None, job: tuple[Case, Key]
) -> tuple[bytes, Findings] | InputError:
    """Gives the error of a document that cannot be read, if the study goes on without it."""
    case, key = job

    def work() -> tuple[bytes, Findings]:
        prepared, findings = prepare(study, conditions, case, model)
        return pickle.dumps(prepared), findings

    try:
        return _once(key, work)
    except InputError as error:
        if not (study.skip_unusable_questions and Path(error.path) in case.document.paths):
            raise
        return error


def search_packed(search: Callable[[Prepared], Searched], job: tuple[bytes, Key]) -> Searched:
    packed, key = job
    return _once(key, lambda: search(pickle.loads(packed)))


def _once(key: Key, work: Callable[[], Value]) -> Value:
    return remembered(key, work) if key else work()
