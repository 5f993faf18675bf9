"""Telling JSON formats apart by their keys."""

import re
from functools import cache
from typing import Any


def has_keys(value: Any, *keys: str) -> bool:
    return isinstance(value, dict) and all(key in value for key in keys)


def first_item(value: Any) -> Any:
    return value[0] if isinstance(value, list) and value else None


def first_block(pages: Any) -> Any:
    """The first item of a list of lists."""
    return first_item(next(filter(None, pages), None)) if isinstance(pages, list) else None


@cache
def _snake_case(key: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", key)


def either_case(item: dict[str, Any], key: str) -> Any:
    """The value of a camelCase key, which Python clients write in snake_case. None if it is absent."""
    return item[key] if key in item else item.get(_snake_case(key))
