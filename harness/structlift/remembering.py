"""What was read or worked out before, kept on disk by content. The folder is bounded, and safe to delete."""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from structlift import limits

Value = TypeVar("Value")

# Smaller inputs are worked out about as fast as they are looked up.
WORTH_REMEMBERING_BYTES = 20_000
_CODE_AND_TABLES = frozenset({".py", ".npy", ".npz", ".json", ".tsv"})


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("STRUCTLIFT_CACHE_DIR") or user_cache_path("structlift", appauthor=False)).expanduser()


def remembered(key: Iterable[bytes], work: Callable[[], Value]) -> Value:
    """`key` must hold all that the result depends on, but for structlift's own code and its libraries'."""
    name = _name(key)
    # A store that is damaged, full or read-only only means doing the work again.
    with suppress(Exception):
        stored = _store(cache_folder(), os.getpid())[name]
        if hashlib.sha256(stored[32:]).digest() == stored[:32]:
            return cast(Value, pickle.loads(stored[32:]))
    value = work()
    with suppress(Exception):
        stored = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        _store(cache_folder(), os.getpid())[name] = hashlib.sha256(stored).digest() + stored
    return value


def is_remembered(key: Iterable[bytes]) -> bool:
    with suppress(Exception):
        return _name(key) in _store(cache_folder(), os.getpid())
    return False


def file_digest(path: Path) -> bytes:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def _name(key: Iterable[bytes]) -> bytes:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in (_code(), *key))).digest()


@cache
def _store(folder: Path, process: int) -> Any:
    from diskcache import Cache

    (folder / "documents").mkdir(0o700, parents=True, exist_ok=True)
    return Cache(folder / "documents", size_limit=limits.DOCUMENT_CACHE_BYTES, eviction_policy="least-recently-used")


@cache
def _code() -> bytes:
    """The version, told by the source itself so that it holds for a checkout too, and the installed packages'."""
    files = sorted(path for path in Path(__file__).parent.rglob("*.*") if path.suffix in _CODE_AND_TABLES)
    installed = (name for folder in filter(os.path.isdir, sys.path) for name in os.listdir(folder))
    packages = " ".join(sorted(name for name in installed if name.endswith(".dist-info")))
    return hashlib.sha256(b"".join([*map(Path.read_bytes, files), os.fsencode(packages)])).digest()
