"""Replies in SQLite, each stored as it arrives."""

import logging
import os
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from structlift.errors import InputError
from structlift.remembering import cache_folder

VERSION = 1
_APPLICATION_ID = int.from_bytes(b"SLft")
_CREATE = f"""
    BEGIN;
    CREATE TABLE replies (key BLOB NOT NULL, servers TEXT NOT NULL, value BLOB NOT NULL, checksum INTEGER NOT NULL);
    CREATE INDEX replies_by_key ON replies (key);
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {VERSION};
    COMMIT;
"""
# The casts keep a damaged row from failing to decode before its checksum is looked at.
_COLUMNS = "CAST(key AS BLOB), CAST(servers AS BLOB), CAST(value AS BLOB), CAST(checksum AS INTEGER)"
_SELECT = f"SELECT {_COLUMNS} FROM replies WHERE key = ? ORDER BY rowid"
_INSERT = "INSERT INTO replies VALUES (?, CAST(? AS TEXT), ?, ?)"

Row = tuple[bytes, bytes, bytes, int]
log = logging.getLogger(__name__)


def user_cache_folder() -> Path:
    return user_cache_path("structlift", appauthor=False)


def default_cache_path() -> Path:
    return cache_folder() / "replies.sqlite"


class Cache:
    """Safe to share between threads and processes.

    A row records the replicas that were asked, and is a hit for any run that lists one of them. So replicas can
    come and go, while another server with the same model name shares nothing.
    """

    def __init__(self, path: Path, servers: Iterable[str]) -> None:
        self._path = path
        self._servers = {server.encode() for server in servers}
        self._label = b" ".join(sorted(self._servers))
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None
        self._inode = 0
        self._told_of_bad_row = False

    def get(self, key: bytes) -> bytes | None:
        for row in self._run(_SELECT, [(key,)]):
            # A damaged index can lead to the sound row of another key.
            if row[0] == key and _is_sound(row):
                if self._servers.intersection(row[1].split()):
                    return bytes(row[2])
            elif not self._told_of_bad_row:
                self._told_of_bad_row = True
                log.warning("%s: some cached replies are damaged and are not used.", self._path)
        return None

    def put(self, entries: Iterable[tuple[bytes, bytes]]) -> None:
        """Store (key, value) pairs."""
        self._run(_INSERT, [(key, self._label, value, zlib.crc32(key + self._label + value)) for key, value in entries])

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _run(self, statement: str, rows: Sequence[tuple[Any, ...]]) -> list[Any]:
        with self._lock:
            try:
                try:
                    return _execute(self._connection(), statement, rows)
                except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                    if not _is_damage(error):
                        raise
                    self._set_aside()
                    return _execute(self._connection(), statement, rows)
            except (sqlite3.Error, OSError) as error:
                cause = getattr(error, "strerror", None) or error
                advice = "Replies stored so far are kept. Free some space, or choose another file with --cache."
                raise InputError(self._path, f"the reply cache cannot be used ({cause}). {advice}") from None

    def _connection(self) -> sqlite3.Connection:
        # Another run may have replaced a damaged file since the last call.
        if self._db is None or self._inode != _inode(self._path):
            self._disconnect()
            if self._path.is_dir():
                raise InputError(self._path, "this is a folder; the reply cache is a file, such as replies.sqlite")
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{self._path}.lock"):
                try:
                    self._db = _open(self._path)
                finally:
                    self._inode = _inode(self._path)
        return self._db

    def _disconnect(self) -> None:
        if self._db is not None:
            self._db.close()
            self._db = None

    def _set_aside(self) -> None:
        self._disconnect()
        with FileLock(f"{self._path}.lock"):
            if self._inode != _inode(self._path):
                return
            aside = next(name for n in count(1) if not (name := Path(f"{self._path}.damaged-{n}")).exists())
            for suffix in ("", "-wal", "-shm"):
                with suppress(FileNotFoundError):
                    os.rename(f"{self._path}{suffix}", f"{aside}{suffix}")
        log.warning(
            "%s: the reply cache was damaged. It is kept as %s, and a new one is begun.", self._path, aside.name
        )


def _open(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
    try:
        new = not db.execute("SELECT 1 FROM sqlite_master").fetchall()
        if not new and db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise InputError(path, "this database is not a structlift reply cache; choose another file with --cache")
        if (version := db.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
            advice = "upgrade structlift, or choose another file with --cache"
            raise InputError(path, f"this reply cache has format {version}, newer than {VERSION}; {advice}")
        # A commit then outlives the process without waiting for the disk. A checkpoint does wait, so they are rare.
        db.execute("PRAGMA wal_autocheckpoint = 10000")
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;" + (_CREATE if new else ""))
    except BaseException:
        db.close()
        raise
    return db


def _execute(db: sqlite3.Connection, statement: str, rows: Sequence[tuple[Any, ...]]) -> list[Any]:
    if len(rows) == 1:
        return db.execute(statement, rows[0]).fetchall()
    with db:
        db.execute("BEGIN IMMEDIATE")
        return db.executemany(statement, rows).fetchall()


def _is_sound(row: Row) -> bool:
    return None not in row and zlib.crc32(b"".join(row[:3])) == row[3]


def _is_damage(error: Exception) -> bool:
    # The statements are fixed, so a plain SQL error, or a message that is not UTF-8, means a mangled schema.
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def _inode(path: Path) -> int:
    try:
        return os.stat(path).st_ino
    except FileNotFoundError:
        return 0
