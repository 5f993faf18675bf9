"""Checking settings and stored files against their types, with errors that name the place and the remedy."""

from collections.abc import Iterator
from functools import cache
from os import PathLike
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from structlift.errors import InputError, suggest

Checked = TypeVar("Checked")

_adapter = cache(TypeAdapter)
_MOST_PROBLEMS_SHOWN = 5


def validate(shape: type[Checked], value: object, source: str | PathLike[str], context: object = None) -> Checked:
    adapter = _adapter(shape)  # type: ignore[arg-type]
    try:
        return cast(Checked, adapter.validate_python(value, context=context))
    except ValidationError as error:
        keys = set(_keys(adapter.json_schema()))
        problems = [_explain(problem, keys) for problem in error.errors()[:_MOST_PROBLEMS_SHOWN]]
        raise InputError(source, "\n  ".join(problems)) from None


def _explain(problem: ErrorDetails, keys: set[str]) -> str:
    place = ".".join(str(step + 1 if isinstance(step, int) else step) for step in problem["loc"])
    if problem["type"] in {"extra_forbidden", "unexpected_keyword_argument"}:
        return f"`{place}` is not a setting. {suggest(str(problem['loc'][-1]), keys - {problem['loc'][-1]})}"
    if problem["type"] == "missing":
        return f"`{place}` is missing."
    if problem["type"] in {"model_type", "dict_type"}:
        return f"{f'`{place}`' if place else 'the file'} should hold `name: value` settings."
    cause = problem["msg"].removeprefix("Value error, ")
    return f"`{place}`: {cause}" if place else cause


def _keys(schema: dict[str, Any]) -> Iterator[str]:
    for definition in (schema, *schema.get("$defs", {}).values()):
        yield from definition.get("properties", ())
