"""The default back end: one SQLCipher file in WAL mode, which several processes may share."""

import random
import shutil
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlcipher3 import dbapi2

from privmem.errors import PrivmemError, SetupError, StoreUnavailable
from privmem.store.base import SCHEMA, Store, check_format

FILE_NAME = "privmem.db"
LOCK_WAIT_SECONDS = 5.0
SCRUB_WAIT_SECONDS = 0.02
NO_ROOM_BYTES = 64 * 1024
CACHE_KIB = 14_000

_BUSY, _LOCKED, _READONLY, _IOERR, _CORRUPT, _FULL, _CANTOPEN, _NOTADB = 5, 6, 8, 10, 11, 13, 14, 26
_MESSAGES = {
    _BUSY: "error-store-busy",
    _LOCKED: "error-store-busy",
    _FULL: "error-disk-full",
    _READONLY: "error-disk-failed",
    _IOERR: "error-disk-failed",
    _CANTOPEN: "error-disk-failed",
    _CORRUPT: "error-store-damaged",
    _NOTADB: "error-store-damaged",
}


def exists(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def connect(path: Path, key: bytes) -> Any:  # noqa: ANN401 - The driver has no types.
    """A keyed connection. The key is only tested by the first read."""
    connection = dbapi2.connect(path, timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    connection.execute("PRAGMA cipher_log_level = NONE")
    connection.execute(f"PRAGMA key = \"x'{key.hex()}'\"")
    if connection.execute("PRAGMA cipher_status").fetchone() != ("1",):
        connection.close()
        raise SetupError("This build of sqlcipher3 does not encrypt. Install its official wheel.")
    connection.execute("PRAGMA fullfsync = ON")  # On macOS, a plain fsync stops at the drive's cache.
    return connection


class SqlCipherStore(Store):
    driver_errors = (dbapi2.Error,)
    can_scrub = True

    def __init__(self, path: Path, key: bytes, *, first_meta: Callable[[], dict[str, bytes]] | None = None) -> None:
        """Open the file. With `first_meta`, make the store if there is none, holding those values."""
        self._path, self._key = path, key
        self._synced: bool | None = None
        self._jobs_lock = FileLock(path.with_name("jobs.lock"), thread_local=False)
        if first_meta and not path.exists():
            # SQLite would make it readable by all, and copies this mode to the WAL.
            path.touch(mode=0o600)
        try:
            self._connection = connect(path, key)
        except dbapi2.Error:
            raise SetupError(f"The store {path} cannot be opened. Check its owner and permissions.") from None
        try:
            self._prepare(first_meta)
        except BaseException as error:
            self._connection.close()
            if isinstance(error, dbapi2.Error):
                raise self._explain_opening(error) from None
            raise

    def _prepare(self, first_meta: Callable[[], dict[str, bytes]] | None) -> None:
        tables = {name for (name,) in self.run("SELECT name FROM sqlite_master")}
        if first_meta and not tables:
            self._create(first_meta())
        else:
            check_format(self.meta("format") if "meta" in tables else None)
        # SQLite's own waiting backs off to 100 ms, which lets a busy process starve the others: `run` waits instead.
        for pragma in ("journal_mode = WAL", "secure_delete = ON", f"cache_size = -{CACHE_KIB}", "busy_timeout = 0"):
            self.run(f"PRAGMA {pragma}")
        self.meta("format")  # A new store's first read in WAL mode makes the files that are locked next.

    def _create(self, meta: dict[str, bytes]) -> None:
        self.begin(None, synced=True)
        for statement in SCHEMA:
            self.run(statement.format(serial="INTEGER PRIMARY KEY", blob="BLOB"))
        for name, value in meta.items():
            self.set_meta(name, value)
        self.commit()

    def _explain_opening(self, error: Exception) -> PrivmemError:
        if _code(error) != _NOTADB:
            return self.explain(error)
        with self._path.open("rb") as file:
            if file.read(16) == b"SQLite format 3\0":
                return SetupError(f"{self._path} is a plaintext database, which privmem never uses. Move it away.")
        return SetupError(
            f"The root key does not open {self._path}. Give this store's key: after a rotation, the new one."
        )

    def run(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        deadline = None
        while True:
            try:
                rows: list[Any] = self._connection.execute(sql, values).fetchall()
            except dbapi2.OperationalError as error:
                deadline = deadline or time.monotonic() + LOCK_WAIT_SECONDS
                if _code(error) != _BUSY or time.monotonic() > deadline:
                    raise
                _pause()
            else:
                return rows

    def run_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            self._connection.executemany(sql, rows)

    def begin(self, lookups: Collection[bytes] | None, *, synced: bool) -> None:
        if synced != self._synced:
            self.run("PRAGMA synchronous = FULL" if synced else "PRAGMA synchronous = NORMAL")
            self._synced = synced
        self.run("BEGIN IMMEDIATE")

    def commit(self) -> None:
        self.run("COMMIT")

    def rollback(self) -> None:
        with suppress(dbapi2.Error):
            self._connection.rollback()

    def scrub(self) -> bool:
        deadline = time.monotonic() + SCRUB_WAIT_SECONDS
        # A blocked checkpoint raises nothing: it says so in its first column.
        while self.run("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
            if time.monotonic() > deadline:
                return False
            _pause()
        return True

    def try_lock_jobs(self) -> bool:
        try:
            self._jobs_lock.acquire(blocking=False)
        except Timeout:
            return False
        except OSError as error:
            raise SetupError(
                f"{self._jobs_lock.lock_file} cannot be used ({error.strerror}). Check its owner."
            ) from None
        return True

    def unlock_jobs(self) -> None:
        self._jobs_lock.release()

    def check_files(self) -> list[str]:
        with closing(connect(self._path, self._key)) as connection:
            try:
                sound = connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            except dbapi2.DatabaseError:
                sound = False
        return [] if sound else ["The database file has damaged pages. Restore it from a backup."]

    def explain(self, error: Exception) -> PrivmemError:
        code = _code(error)
        # When the WAL's own files cannot grow, SQLite reports a full disk as a general failure.
        with suppress(OSError):
            if code in (_IOERR, _CANTOPEN) and shutil.disk_usage(self._path.parent).free < NO_ROOM_BYTES:
                code = _FULL
        return StoreUnavailable(_MESSAGES.get(code, "error-store-failed"))

    def close(self) -> None:
        self.unlock_jobs()
        self._connection.close()


def _code(error: Any) -> int:  # noqa: ANN401
    """The primary result code. Errors that the driver raises by itself have none."""
    return int(vars(error).get("sqlite_errorcode", 0)) & 0xFF


def _pause() -> None:
    time.sleep(random.uniform(0.0002, 0.002))  # noqa: S311 - Jitter, so that waiting processes take turns.
