"""Reading logged contexts and saved chunks."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from structlift.errors import InputError
from structlift.pipelines.chunks import Chunk, ShapeError, chunk_of, chunks_of, field_of, items_of
from structlift.readers.files import File
from structlift.readers.questions.records import json_values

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
    values = json_values(source, File(source).text, json.JSONDecoder()) if isinstance(source, Path) else [(1, source)]
    for line, value in values:
        if isinstance(value, list | tuple):
            yield from ((f"item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"line {line}", value


@contextmanager
def _naming(source: Any, place: str) -> Iterator[None]:
    try:
        yield
    except ShapeError as error:
        raise InputError(name_of(source), str(error), place) from None
