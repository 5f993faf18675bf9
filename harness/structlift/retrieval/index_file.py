"""A saved index: JSON Lines of its settings and then of each document. Loading it runs no code."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from pathlib import Path

import orjson

from structlift.errors import InputError, StructliftError
from structlift.readers.files import reading
from structlift.retrieval.sources import Source
from structlift.validation import validate
from structlift.writing.files import write_atomically

FORMAT = 1

_MARK = "structlift_index"
_OPENING = b'{"%b":' % _MARK.encode()


@dataclass(frozen=True)
class IndexSettings:
    """`embedder` is a model's name. Its address and key are never stored, so a file cannot send a key anywhere."""

    is_collection: bool
    budget: int
    passage_size: int
    ranker: str
    tokenizer: str | None
    language: str
    embedder: str | None


def is_saved_index(path: Path) -> bool:
    if not path.is_file():
        return False
    with reading(path), path.open("rb") as stream:
        return stream.read(len(_OPENING)) == _OPENING


def write_index(path: Path, settings: IndexSettings, sources: Iterable[Source], count: int) -> None:
    if path.exists() and not is_saved_index(path):
        raise StructliftError(f"{path} exists and is not a saved index; give another path.")
    header = {_MARK: FORMAT, "documents": count, "settings": settings}
    records = ({field.name: getattr(source, field.name) for field in fields(Source)} for source in sources)
    write_atomically(path, b"".join(map(_line, [header])) + b"".join(map(_line, records)))


def read_index(path: Path) -> tuple[IndexSettings, list[Source]]:
    if not is_saved_index(path):
        raise InputError(path, "this is not a saved index" if path.exists() else "no such file")
    with reading(path):
        lines = _lines(path)
        header = next(lines)
        if header[_MARK] != FORMAT:
            raise InputError(path, f"this index has format {header[_MARK]}; upgrade structlift to open it")
        sources = [validate(Source, line, path) for line in lines]
        if not sources or len(sources) != header["documents"]:
            raise InputError(path, f"this holds {len(sources)} of its {header['documents']} documents; it is cut short")
        return validate(IndexSettings, header["settings"], path), sources


def _line(value: object) -> bytes:
    return orjson.dumps(value, default=list, option=orjson.OPT_APPEND_NEWLINE)


def _lines(path: Path) -> Iterator[dict[str, object]]:
    with path.open("rb") as stream:
        for number, line in enumerate(stream, 1):
            try:
                yield orjson.loads(line)
            except orjson.JSONDecodeError:
                raise InputError(path, "this line is damaged", f"line {number}") from None
