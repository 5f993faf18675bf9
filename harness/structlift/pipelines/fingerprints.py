"""Telling one version of a pipeline's data or code from another, without running it."""

import ast
import hashlib
import inspect
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from structlift.errors import InputError
from structlift.remembering import file_digest

_SIMPLE = (bool, int, float, str)
_OWNED_DEPTH = 2


def of_data(data: object) -> str:
    if not isinstance(data, Path):
        return _short(repr(data).encode())
    if not data.is_file():
        raise InputError(data, "there is no such file")
    return _short(file_digest(data))


def of_code(code: object, folder: Path) -> str:
    """Its name and a hash: of a named module with the modules beside it that it imports, or of an object."""
    if isinstance(code, str):
        files = set[Path]()
        _follow(code.partition(":")[0], folder, files)
        return f"{code} {_short(b''.join(map(file_digest, sorted(files))))}" if files else code
    name = getattr(code, "__qualname__", type(code).__qualname__)
    return f"{name} {_short(repr(list(_traits(code, _OWNED_DEPTH))).encode())}"


def _follow(module: str, folder: Path, files: set[Path]) -> None:
    top = module.partition(".")[0]
    package = (folder / top).rglob("*.py") if top else ()
    for path in {*folder.glob(f"{top}.py"), *package} - files:
        files.add(path)
        with suppress(SyntaxError, ValueError):  # Importing it will say what is wrong.
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    for alias in node.names:
                        _follow(alias.name, folder, files)
                elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                    _follow(node.module, folder, files)


def _traits(code: object, depth: int) -> Iterator[object]:
    """A function's source, or an object's class and its plain settings, such as a chunk size."""
    if isinstance(code, _SIMPLE):
        yield code
    elif isinstance(code, partial):
        for part in (code.func, *code.args, *code.keywords.values()):
            yield from _traits(part, depth)
    elif inspect.ismethod(code):
        yield from (*_traits(code.__func__, depth), *_traits(code.__self__, depth))
    elif inspect.isfunction(code):
        with suppress(OSError):
            yield inspect.getsource(code)
    elif depth:
        yield type(code).__qualname__
        for name, value in (code if isinstance(code, dict) else getattr(code, "__dict__", {})).items():
            if depth > 1 or isinstance(value, int | float):
                yield name, *_traits(value, depth - 1)


def _short(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
