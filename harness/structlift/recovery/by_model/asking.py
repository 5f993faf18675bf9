"""Showing candidates to a model, and reading its reply."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

import orjson
from pydantic import BaseModel, ValidationError

from structlift.errors import StructliftError
from structlift.llm import Model
from structlift.model import Document, Kind, Span

Answer = TypeVar("Answer", bound=BaseModel)
Schema = dict[str, Any]

# With its prompt and reply, a window of English fits a context of 4,096 tokens.
WINDOW_CHARACTERS = 6_000

_SHOWN_CHARACTERS = 240
_TOKENS_PER_ID = 20
_SPARE_TOKENS = 200


class RecoveryError(StructliftError):
    """The model gave no usable reply for one document."""


def shortened(document: Document, span: Span, most: int = _SHOWN_CHARACTERS) -> str:
    text = " ".join(document.text[span.start : min(span.end, span.start + most)].split())
    return f"{text}…" if span.end - span.start > most else text


def shown(document: Document, span: Span, **fields: object) -> dict[str, object]:
    """A candidate with its layout."""
    block = document.block_at(span.start)
    layout = {
        "page": block.page,
        "box": block.bbox and [round(edge) for edge in block.bbox],
        "size": block.style and block.style.size and round(block.style.size, 1),
        "bold": block.style and block.style.bold,
        "kind": block.kind not in (Kind.PARAGRAPH, Kind.TABLE, Kind.FIGURE) and block.kind.value,
    }
    return {name: value for name, value in {**fields, **layout}.items() if value}


def size_of(candidate: dict[str, object]) -> int:
    return len(orjson.dumps(candidate))


def listed(candidates: list[dict[str, object]]) -> str:
    """One JSON object per line, so that no text can pass for another candidate. Ids count from 1."""
    return "\n".join(orjson.dumps({"id": id, **candidate}).decode() for id, candidate in enumerate(candidates, 1))


def one_of(numbers: Iterable[int]) -> Schema:
    return {"type": "integer", "enum": list(numbers)}


def at_most(count: int, items: Schema) -> Schema:
    """A small model may otherwise repeat itself until it is cut off."""
    return {"type": "array", "items": items, "maxItems": count}


def record(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


class Asked(Generic[Answer]):
    """A request under way. `fault` says what is wrong with a well-formed answer, as some servers ignore `schema`."""

    def __init__(
        self,
        model: Model,
        prompt: str,
        form: type[Answer],
        schema: Schema,
        ids: int,
        fault: Callable[[Answer], str | None],
    ) -> None:
        self._model, self._prompt, self._form, self._schema, self._fault = model, prompt, form, schema, fault
        self._max_tokens = max(model.settings.max_tokens, _SPARE_TOKENS + _TOKENS_PER_ID * ids)
        self._reply = model.submit(prompt, self._schema, self._max_tokens)

    def answer(self, document: Document, task: str) -> Answer:
        """A faulty reply is asked for once more, with the fault named."""
        failure = f"{document.id}: recovering the {task} with {self._model.settings.model} failed"
        for is_second in (False, True):
            if not (reply := self._reply.result()).ok:
                raise RecoveryError(f"{failure} ({reply.status}). {reply.detail}")
            try:
                answer = self._form.model_validate_json(reply.text[reply.text.find("{") : reply.text.rfind("}") + 1])
                if (fault := self._fault(answer)) is None:
                    return answer
            except ValidationError as error:
                first = error.errors()[0]
                fault = f"{'.'.join(map(str, first['loc']))}: {first['msg']}" if first["loc"] else "it is not JSON"
            if not is_second:
                again = f"{self._prompt}\n\nAn earlier reply could not be used ({fault}). Keep to the form and the ids."
                self._reply = self._model.submit(again, self._schema, self._max_tokens)
        raise RecoveryError(f"{failure}. Its reply could not be used, twice ({fault}): {reply.text[:80]!r}")
