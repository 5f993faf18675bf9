"""YAML that cannot exhaust the stack or the memory, or lose a value to a repeated key."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from structlift import limits
from structlift.errors import InputError, LimitError
from structlift.readers.fences import unfenced

_LAYOUT = re.compile(r"^[ \u00a0-]*+(?:[\w \u00a0]++:[ \u00a0]++)?", re.MULTILINE)


def load_yaml(path: Path, text: str, *, as_typed: bool = False) -> Any:
    """With `as_typed` every value stays text, so that a title such as `1.10` or `No` keeps its spelling."""
    text = unfenced(text)
    if "\u00a0" in text:  # Text copied from a web page is indented with no-break spaces.
        text = _LAYOUT.sub(lambda found: found[0].replace("\u00a0", " "), text)
    try:
        _check(path, text)
        return yaml.load(text, yaml.CBaseLoader if as_typed else yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = "; indent with spaces, not tabs" if "\n\t" in text else ""
        cause = " ".join(filter(None, (error.context, error.problem)))
        raise InputError(path, f"not valid YAML: {cause}{hint}", line) from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        raise InputError(path, f"not valid YAML: {' '.join(str(error).split())}") from None
    except LimitError as error:
        raise InputError(path, str(error)) from None


@dataclass
class _Collection:
    anchor: str | None
    size_before: int
    is_mapping: bool
    children: int = 0
    keys: set[str] = field(default_factory=set)


def _check(path: Path, text: str) -> None:
    """Walk the events, which takes no recursion and expands no alias."""
    nesting: list[_Collection] = []
    sizes: dict[str | None, int] = {}
    size = 0
    event: Any
    for event in yaml.parse(text, yaml.CBaseLoader):
        if isinstance(event, yaml.CollectionEndEvent):
            closed = nesting.pop()
            sizes[closed.anchor] = size - closed.size_before
        if not isinstance(event, yaml.NodeEvent):
            continue
        if nesting:
            parent = nesting[-1]
            if parent.is_mapping and parent.children % 2 == 0 and isinstance(event, yaml.ScalarEvent):
                if event.value in parent.keys:
                    raise InputError(path, f"{event.value!r} is given twice", _line(event))
                parent.keys.add(event.value)
            parent.children += 1
        size += 1
        if isinstance(event, yaml.CollectionStartEvent):
            nesting.append(_Collection(event.anchor, size, isinstance(event, yaml.MappingStartEvent)))
            limits.require_within(len(nesting), limits.NESTING, "levels of nesting")
        elif isinstance(event, yaml.AliasEvent):
            if any(collection.anchor == event.anchor for collection in nesting):
                raise InputError(path, f"the alias {event.anchor!r} holds itself", _line(event))
            size += sizes.get(event.anchor, 0)
        elif event.anchor:
            sizes[event.anchor] = len(event.value)
        limits.require_within(size, limits.YAML_VALUES, "values once aliases are expanded")


def _line(event: Any) -> str:
    return f"line {event.start_mark.line + 1}"
