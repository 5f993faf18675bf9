"""Reading and writing files, with errors that name the file and place."""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson
import yaml

from structlift import limits
from structlift.errors import InputError


class File:
    """A file whose text and JSON are each read at most once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.suffix = path.suffix.lower()

    @cached_property
    def bytes(self) -> bytes:
        try:
            if (size := self.path.stat().st_size) > limits.FILE_BYTES:
                raise InputError(self.path, f"{size:,} bytes; the limit is {limits.FILE_BYTES:,}")
            return self.path.read_bytes()
        except OSError as error:
            raise InputError(self.path, error.strerror or str(error)) from None

    @cached_property
    def text(self) -> str:
        try:
            return self.bytes.decode(json.detect_encoding(self.bytes))
        except UnicodeDecodeError as error:
            line = self.bytes.count(b"\n", 0, error.start) + 1
            raise InputError(self.path, "this is not UTF-8 text; save the file as UTF-8", f"line {line}") from None

    @cached_property
    def json(self) -> Any:
        try:
            return orjson.loads(self.text)
        except orjson.JSONDecodeError as error:
            raise InputError(self.path, f"not valid JSON: {error.msg}", f"line {error.lineno}") from None

    @cached_property
    def yaml(self) -> Any:
        try:
            return yaml.load(self.text, yaml.CSafeLoader)
        except yaml.YAMLError as error:
            raise InputError(self.path, f"not valid YAML: {' '.join(str(error).split())}") from None


def write_atomically(path: Path, content: str | bytes) -> None:
    """Readers see the old file or the new one, whenever the process dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as stream:
            stream.write(content.encode() if isinstance(content, str) else content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
