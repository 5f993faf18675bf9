"""Telling JSON formats apart by their keys."""

from typing import Any


def has_keys(value: Any, *keys: str) -> bool:
    return isinstance(value, dict) and all(key in value for key in keys)


def first_item(value: Any) -> Any:
    return value[0] if isinstance(value, list) and value else None


def first_block(pages: Any) -> Any:
    """The first item of a list of lists."""
    return first_item(next(filter(None, pages), None)) if isinstance(pages, list) else None
