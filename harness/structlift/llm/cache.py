"""Replies in SQLite, each stored as it arrives."""

import logging
import os
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path

from structlift.errors import InputError
from structlift.remembering import cache_folder

VERSION = 2
RETIRED = "retired"
_APPLICATION_ID = int.from_bytes(b"SLft")
# Step N turns format N into the next. An empty origin leaves the checksums of format 1 as they are.
_MIGRATIONS = (
    f"""
    CREATE TABLE replies (key BLOB NOT NULL, servers TEXT NOT NULL, value BLOB NOT NULL, checksum INTEGER NOT NULL);
    CREATE INDEX replies_by_key ON replies (key);
    PRAGMA application_id = {_APPLICATION_ID};
    """,
    """
    ALTER TABLE replies ADD COLUMN origin TEXT NOT NULL DEFAULT '';
    CREATE TABLE lineages (origin TEXT PRIMARY KEY, lineage TEXT NOT NULL);
    """,
)
# The casts keep a damaged row from failing to decode before its checksum is looked at.
_COLUMNS = (
    "CAST(key AS BLOB), CAST(servers AS BLOB), CAST(value AS BLOB), CAST(origin AS BLOB), CAST(checksum AS INTEGER)"
)
_SELECT = f"SELECT {_COLUMNS} FROM replies WHERE key = ? ORDER BY rowid DESC"
_INSERT = "INSERT INTO replies (key, servers, value, origin, checksum) VALUES (?, CAST(? AS TEXT), ?, ?, ?)"
_MERGE = """
    INSERT OR REPLACE INTO lineages SELECT origin, ?2 FROM lineages WHERE lineage = ?1 UNION SELECT ?1, ?2
"""

Row = tuple[bytes, bytes, bytes, bytes, int]
log = logging.getLogger(__name__)


class Stored(NamedTuple):
    value: bytes
    origin: str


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
        self.servers = b" ".join(sorted(self._servers))
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None
        self._inode = 0
        self._told_of_bad_row = False

    def get(self, key: bytes) -> bytes | None:
        return next((stored.value for stored in self.entries(key)), None)

    def entries(self, key: bytes) -> Iterator[Stored]:
        """Newest first."""
        for row in self._run(_SELECT, [(key,)]):
            # A damaged index can lead to the sound row of another key.
            if row[0] == key and _is_sound(row):
                if self._servers.intersection(row[1].split()):
                    yield Stored(row[2], row[3].decode())
            elif not self._told_of_bad_row:
                self._told_of_bad_row = True
                log.warning("%s: some cached replies are damaged and are not used.", self._path)

    def put(self, entries: Iterable[tuple[bytes, bytes]], origin: str = "") -> None:
        """Store (key, value) pairs."""
        servers, tag = self.servers, origin.encode()
        self._run(_INSERT, [(k, servers, value, origin, zlib.crc32(k + servers + value + tag)) for k, value in entries])

    def lineage(self, origin: str) -> str:
        """The name that an origin shares with the others known to be of the same model."""
        rows = self._run("SELECT CAST(lineage AS BLOB) FROM lineages WHERE origin = ?", [(origin,)])
        return rows[0][0].decode(errors="replace") if rows else origin

    def merge_lineage(self, lineage: str, into: str) -> None:
        if lineage != RETIRED:
            self._run(_MERGE, [(lineage, into)])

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
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        if steps := "".join(_MIGRATIONS[0 if new else version :]):
            db.executescript(f"BEGIN; {steps} PRAGMA user_version = {VERSION}; COMMIT;")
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
    return None not in row and zlib.crc32(b"".join(row[:4])) == row[4]


def _is_damage(error: Exception) -> bool:
    # The statements are fixed, so a plain SQL error, or a message that is not UTF-8, means a mangled schema.
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def _inode(path: Path) -> int:
    try:
        return os.stat(path).st_ino
    except FileNotFoundError:
        return 0
