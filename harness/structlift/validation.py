"""Checking settings and stored files against their types, with errors that name the place and the remedy."""

from collections.abc import Iterable, Iterator
from functools import cache
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeVar, cast

from structlift.errors import InputError, suggest

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

Checked = TypeVar("Checked")

_MOST_PROBLEMS_SHOWN = 5
_EXPECTED = {"a valid tuple": "a list", "a valid string": "text", "a valid boolean": "true or false"}


def validate(shape: type[Checked], value: object, source: str | PathLike[str], context: object = None) -> Checked:
    from pydantic import ValidationError

    adapter = _adapter(shape)  # type: ignore[arg-type]
    try:
        return cast(Checked, adapter.validate_python(value, context=context))
    except ValidationError as error:
        keys = set(_keys(adapter.json_schema()))
        problems = [_explain(problem, keys) for problem in error.errors()[:_MOST_PROBLEMS_SHOWN]]
        raise InputError(source, "\n  ".join(problems)) from None


def unknown(steps: Iterable[str | int], known: Iterable[str], noun: str = "setting") -> str:
    """`steps` lead to the name from the top of the file: keys, and positions in lists from 0."""
    *_, name = steps = list(steps)
    return f"{_place(steps)} is not a {noun}. {suggest(str(name), set(known) - {name})}"


def missing(steps: Iterable[str | int]) -> str:
    return f"{_place(steps)} is missing."


def not_a_mapping(steps: Iterable[str | int]) -> str:
    return f"{_place(steps) or 'the file'} should hold `name: value` pairs."


def wrong(steps: Iterable[str | int], value: object, expected: str) -> str:
    return f"{_place(steps)} is {value!r:.80}; it should be {expected}."


def _place(steps: Iterable[str | int]) -> str:
    path = ".".join(str(step + 1 if isinstance(step, int) else step) for step in steps)
    return path and f"`{path}`"


@cache
def _adapter(shape: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(shape)


def _explain(problem: "ErrorDetails", keys: set[str]) -> str:
    steps, cause = problem["loc"], problem["msg"].removeprefix("Value error, ")
    if problem["type"] in {"extra_forbidden", "unexpected_keyword_argument"}:
        return unknown(steps, keys)
    if problem["type"] == "missing":
        return missing(steps)
    if problem["type"] in {"model_type", "dict_type"}:
        return not_a_mapping(steps)
    if steps and cause.startswith("Input should be "):
        expected = cause.removeprefix("Input should be ").partition(", unable to")[0]
        return wrong(steps, problem["input"], _EXPECTED.get(expected, expected))
    return f"{_place(steps)}: {cause}" if steps else cause


def _keys(schema: dict[str, Any]) -> Iterator[str]:
    for definition in (schema, *schema.get("$defs", {}).values()):
        yield from definition.get("properties", ())
