"""Reading files, with errors that name the file and place."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson

from structlift import limits
from structlift.errors import InputError, LimitError

_HEAD_BYTES = 4096


class File:
    """A file, or the bytes `window` of one, whose text and JSON are each read at most once."""

    def __init__(self, path: Path, window: tuple[int, int] | None = None) -> None:
        self.path = path
        self.suffix = path.suffix.lower()
        self.is_self_contained = True  # Whether its bytes and built-in code alone decide what is read.
        self._window = window

    def beside(self, path: Path) -> "File | None":
        """Another file that the reading depends on, if it is there."""
        self.is_self_contained = False
        return File(path) if path.is_file() else None

    @cached_property
    def head(self) -> str:
        return head_of(self.path)

    @cached_property
    def bytes(self) -> bytes:
        with reading(self.path):
            start, end = self._window or (0, self.path.stat().st_size)
            limits.require_within(end - start, limits.FILE_BYTES, "bytes")
            with self.path.open("rb") as stream:
                stream.seek(start)
                return stream.read(end - start)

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
            return orjson.loads(self.bytes if json.detect_encoding(self.bytes) == "utf-8" else self.text)
        except orjson.JSONDecodeError as error:
            raise invalid_json(self.path, error) from None

    @cached_property
    def yaml(self) -> Any:
        from structlift.readers.safe_yaml import load_yaml

        return load_yaml(self.path, self.text)


def invalid_json(path: Path, error: json.JSONDecodeError, first_line: int = 1) -> InputError:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :].strip()
    if rest.startswith(("//", "/*", "#")):
        hint = "; JSON has no comments"
    elif rest.startswith(("'", "“", "”", "‘")):
        hint = '; write straight double quotes (")'
    elif re.match(r",\s*[\]}]", before[-1:] + rest[:80]) or re.match(r",\s*[\]}]", rest):
        hint = "; remove the comma before the closing bracket"
    else:
        hint = "; the file seems cut short" if len(rest) <= 1 else ""
    return InputError(path, f"not valid JSON: {error.msg}{hint}", f"line {first_line + error.lineno - 1}")


def head_of(path: str | Path) -> str:
    """The first few thousand characters: enough to sort a folder's files without reading them."""
    with open(path, "rb", buffering=0) as stream:
        start = stream.read(_HEAD_BYTES)
    return start.decode(json.detect_encoding(start), "replace")


@contextmanager
def reading(path: Path, what: str = "the file") -> Iterator[None]:
    """Name the file in whatever goes wrong. Readers index others' data directly, and leave a wrong shape to this."""
    try:
        yield
    except LimitError as error:
        raise InputError(path, str(error)) from None
    except OSError as error:
        raise InputError(error.filename or path, error.strerror or str(error)) from None
    except RecursionError:
        raise InputError(path, f"{what} is nested too deeply") from None
    except KeyError as error:
        raise InputError(path, f"{what} lacks the key {error}") from error
    except (TypeError, ValueError, AttributeError, IndexError, ArithmeticError) as error:
        raise InputError(path, f"{what} holds a value of the wrong kind ({error})") from error
