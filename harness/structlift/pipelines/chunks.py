"""A text as LangChain, LlamaIndex, chonkie, Docling or a plain function hands it over, live or saved."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from structlift.errors import StructliftError

_WRAPPERS = ("node", "kwargs", "__data__")
_TEXT_FIELDS = ("page_content", "text", "content", "chunk")
_NAME_FIELDS = ("doc", "doc_name", "file_path", "source", "file_name", "filename", "doc_id", "document_id")
_LIST_FIELDS = ("contexts", "retrieved_contexts", "retrieval_context", "source_nodes", "chunks", "results", "root")


class ShapeError(StructliftError):
    """A value is not the text, or list of texts, that was expected."""


@dataclass(frozen=True, slots=True)
class Chunk:
    """`names` are what it calls its document, likeliest first. `original` is the object that it came as."""

    text: str
    names: tuple[str, ...] = ()
    original: Any = None


def field_of(item: Any, *names: str) -> Any:
    """The first of these keys or attributes that has a value."""
    values = (item.get(name) if isinstance(item, Mapping) else getattr(item, name, None) for name in names)
    return next((value for value in values if value is not None), None)


def chunk_of(original: Any) -> Chunk:
    item = original
    if isinstance(item, tuple | list) and len(item) == 2 and not hasattr(item, "_fields"):
        scored = [part for part in item if not hasattr(part, "__float__")]
        item = scored[0] if len(scored) == 1 else item
    if not isinstance(item, str):
        item = field_of(item, *_WRAPPERS) or item
    text = item if isinstance(item, str) else field_of(item, *_TEXT_FIELDS)
    if not isinstance(text, str):
        raise ShapeError(f"{original!r:.80} is neither a text nor an object with `text` or `page_content`")
    # Some PDF readers leave half a surrogate pair, which could be neither stored nor sent.
    return Chunk(text.strip().encode(errors="replace").decode(), _names(item), original)


def items_of(value: Any) -> list[Any]:
    """A lone text counts as a list of one."""
    if isinstance(value, str):
        return [value]
    if (listed := field_of(value, *_LIST_FIELDS)) is not None:
        return items_of(listed)
    if field_of(value, *_TEXT_FIELDS, *_WRAPPERS) is not None:
        return [value]
    if isinstance(value, Mapping) or not isinstance(value, Iterable):
        raise ShapeError(f"expected a list of texts, but got {value!r:.80}")
    return list(value)


def chunks_of(value: Any) -> list[Chunk]:
    return [chunk for chunk in map(chunk_of, items_of(value)) if chunk.text]


def _names(item: Any) -> tuple[str, ...]:
    if isinstance(item, str):
        return ()
    metadata = field_of(item, "metadata", "meta")
    holders = (item, metadata, field_of(metadata, "origin"))
    names = [field_of(holder, name) for holder in holders for name in _NAME_FIELDS]
    # A LlamaIndex node's source, live and saved.
    names += [field_of(item, "ref_doc_id"), field_of(field_of(field_of(item, "relationships"), "1"), "node_id")]
    return tuple(str(name) for name in names if isinstance(name, str | int | PurePath) and name != "")
