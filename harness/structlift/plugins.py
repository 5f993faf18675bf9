"""Readers, retrievers and metrics that other packages add through entry points."""

from functools import cache
from typing import Any

from structlift.errors import StructliftError


@cache
def plugins(kind: str, *needs: str) -> dict[str, Any]:
    """The entry points of the group `structlift.<kind>s` by name. Each must have the attributes in `needs`."""
    from importlib.metadata import entry_points

    found = {}
    for point in sorted(entry_points(group=f"structlift.{kind}s"), key=lambda point: point.name):
        try:
            found[point.name] = point.load()
        except Exception as error:
            raise StructliftError(f"The {kind} plug-in {point.name!r} failed to load: {error}") from error
        if missing := [name for name in needs if not hasattr(found[point.name], name)]:
            raise StructliftError(f"The {kind} plug-in {point.name!r} lacks {' and '.join(missing)}")
    return found
