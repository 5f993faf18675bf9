"""Reading logged contexts and saved chunks."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from structlift.errors import InputError
from structlift.pipelines.chunks import Chunk, ShapeError, chunk_of, chunks_of, field_of, items_of
from structlift.readers.files import File, invalid_json

_QUESTION_FIELDS = ("id", "question_id", "question", "user_input", "query", "input")
_CONTEXT_FIELDS = ("contexts", "retrieved_contexts", "retrieval_context")
_DOCSTORE = "docstore/data"


def read_contexts(source: Any) -> dict[str, list[Chunk]]:
    """By each question's id or, where the log has none, by its text."""
    logged: dict[str, list[Chunk]] = {}
    for place, record in _records(source):
        with _naming(source, place):
            for key, texts in _entries(record):
                chunks = [replace(chunk, original=None) for chunk in chunks_of(texts)]
                if logged.setdefault(str(key).strip(), chunks) != chunks:
                    raise ShapeError(f"the question {key!r} is here twice, with different contexts")
    return logged


def read_chunks(source: Any) -> list[Chunk]:
    chunks: list[Chunk] = []
    for place, record in _records(source):
        with _naming(source, place):
            if isinstance(record, Mapping) and _DOCSTORE in record:
                items = _stored_nodes(record[_DOCSTORE])
            else:
                items = items_of(record) if isinstance(record, Mapping) else [record]
            chunks += (replace(chunk, original=None) for chunk in map(chunk_of, items) if chunk.text)
    if not chunks:
        raise InputError(name_of(source), "this holds no chunks")
    return chunks


def name_of(source: Any) -> Path | str:
    return source if isinstance(source, Path) else "the pipeline's data"


def _entries(record: Any) -> list[tuple[Any, Any]]:
    key, texts = field_of(record, *_QUESTION_FIELDS), field_of(record, *_CONTEXT_FIELDS)
    if key is not None and texts is not None:
        return [(key, texts)]
    is_by_question = isinstance(record, Mapping) and all(isinstance(value, list | tuple) for value in record.values())
    if is_by_question and texts is None:
        return list(record.items())
    raise ShapeError(f'expected {{"id": QUESTION, "contexts": [TEXT, ...]}}, but got {record!r:.80}')


def _stored_nodes(stored: Mapping[str, Any]) -> list[Any]:
    """A LlamaIndex store may hold the whole documents beside their nodes."""
    return [node for node in stored.values() if field_of(field_of(node, "__data__"), "class_name") != "Document"]


def _records(source: Any) -> Iterator[tuple[str, Any]]:
    for place, value in _values(source) if isinstance(source, Path) else [("", source)]:
        if isinstance(value, list | tuple):
            yield from ((f"{place} item {number}".strip(), item) for number, item in enumerate(value, 1))
        else:
            yield place, value


def _values(path: Path) -> Iterator[tuple[str, Any]]:
    """One JSON value after another, which covers JSON Lines and a single list or object."""
    text, decoder, position, line = File(path).text, json.JSONDecoder(), 0, 1
    while (start := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise invalid_json(path, error) from None
        except RecursionError:
            raise InputError(path, "the JSON is nested too deeply", f"line {line}") from None
        yield "" if isinstance(value, list) else f"line {line}", value
        line += text.count("\n", start, position)


@contextmanager
def _naming(source: Any, place: str) -> Iterator[None]:
    try:
        yield
    except ShapeError as error:
        raise InputError(name_of(source), str(error), place) from None
