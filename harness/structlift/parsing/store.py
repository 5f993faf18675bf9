"""Parsers' outputs, kept by parser and by the source's content. Some were paid for, so none is ever evicted."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import orjson

from structlift.errors import InputError
from structlift.remembering import cache_folder
from structlift.writing.files import safe_path, write_atomically

FORMAT = 1
OUTPUT, LOG, _RECORD = "output", "log.txt", "record.json"


@dataclass(frozen=True)
class Record:
    """How one run of a parser went. `timeout` is the limit, if it was reached."""

    seconds: float
    cpu_seconds: float
    pages: int | None
    failure: str = ""
    timeout: float | None = None


def store_folder(identity: Mapping[str, str]) -> Path:
    return safe_path(cache_folder() / "parsed", "-".join(filter(None, identity.values())).replace("/", "%2F"), "")


def read_record(place: Path) -> Record | None:
    try:
        fields = orjson.loads((place / _RECORD).read_bytes())
        if (format := fields.pop("format")) > FORMAT:
            raise InputError(place, f"this parser output has format {format}, newer than {FORMAT}; upgrade structlift")
        return Record(**fields)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


@contextmanager
def draft_for(place: Path) -> Iterator[Path]:
    """An empty folder beside `place`, which is removed unless it is given to `keep`. The caller holds the lock."""
    draft = place.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)  # What a killed run left.
    draft.mkdir(0o700)
    try:
        (draft / OUTPUT).mkdir()
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def keep(draft: Path, record: Record, place: Path) -> None:
    write_atomically(draft / _RECORD, orjson.dumps({"format": FORMAT, **asdict(record)}))
    if place.exists():
        earlier = read_record(place)
        if earlier and earlier.failure:
            shutil.rmtree(place)
        else:
            place.rename(f"{place}.earlier-{os.urandom(4).hex()}")
    draft.rename(place)
