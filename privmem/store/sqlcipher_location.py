"""The data folder of a SQLCipher store."""

import os
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock
from sqlcipher3 import dbapi2

from privmem.errors import SetupError
from privmem.store import sqlcipher
from privmem.store.base import Store
from privmem.store.location import IN_MAINTENANCE, IN_USE, FirstMeta, Location
from privmem.store.locks import ConnectionLocks, folder_lock

STAGING_CACHE_KIB = 48_000


class _SharedStore(sqlcipher.SqlCipherStore):
    held: ExitStack
    locks: ConnectionLocks

    def close(self) -> None:
        with self.held, self.locks.released():
            super().close()


class _StagedStore(sqlcipher.SqlCipherStore):
    """Thrown away after a crash, so each page is written only once, and synced only at the end."""

    def begin(self, lookups: Collection[bytes] | None, *, synced: bool) -> None:
        self.run("PRAGMA synchronous = FULL" if synced else "PRAGMA synchronous = OFF")
        self.run("BEGIN IMMEDIATE")


class FolderLocation(Location):
    def __init__(self, folder: Path) -> None:
        self.name = f"in {folder}"
        self._folder = folder
        self._path = folder / sqlcipher.FILE_NAME
        self._staged = folder / f"{sqlcipher.FILE_NAME}.staged"
        self._alone = False
        if os.name == "posix" and os.geteuid() == 0 and self.exists() and (owner := self._path.stat().st_uid):
            raise SetupError(
                f"The store {self.name} belongs to another user, who could not use the files that root would leave."
                f" Run this as that user: sudo -u '#{owner}' privmem ..."
            )

    def exists(self) -> bool:
        return sqlcipher.exists(self._path)

    def open(self, key: bytes, first_meta: FirstMeta | None = None) -> Store:
        with ExitStack() as held:
            if not self._alone:
                held.enter_context(self._lock(exclusive=False))
                self._discard_staged()
            store = _SharedStore(self._path, key, first_meta=first_meta)
            with ExitStack() as on_failure:
                on_failure.callback(sqlcipher.SqlCipherStore.close, store)
                store.locks = ConnectionLocks(self._path)
                on_failure.pop_all()
            store.held = held.pop_all()
        return store

    def creating(self) -> FileLock:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self._folder / "create.lock")

    @contextmanager
    def alone(self) -> Iterator[None]:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._lock(exclusive=True):
            self._alone = True
            try:
                yield
            finally:
                self._alone = False
                self._discard_staged()

    def stage(self, key: bytes, first_meta: FirstMeta) -> Store:
        self._discard_staged()
        staged = _StagedStore(self._staged, key, first_meta=first_meta)
        staged.run("PRAGMA journal_mode = MEMORY")
        staged.run(f"PRAGMA cache_size = -{STAGING_CACHE_KIB}")
        return staged

    def swap(self) -> None:
        # A store that could not be opened may have left a WAL, which SQLite would replay into the new file.
        _remove_companions(self._path)
        self._staged.replace(self._path)

    def _discard_staged(self) -> None:
        _remove_companions(self._staged)
        self._staged.unlink(missing_ok=True)

    @contextmanager
    def _lock(self, *, exclusive: bool) -> Iterator[None]:
        """A transaction on an empty database works on every system, and version 0.1 takes no other lock."""
        path = self._folder / "use.lock"
        path.touch(mode=0o600)
        begin, refusal = ("BEGIN EXCLUSIVE", IN_USE) if exclusive else ("BEGIN", IN_MAINTENANCE)
        with ExitStack() as held:
            try:
                held.enter_context(folder_lock(self._folder, exclusive=exclusive))
                connection = dbapi2.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
                held.callback(connection.close)
                for statement in ("PRAGMA journal_mode = OFF", begin, "SELECT * FROM sqlite_master"):
                    connection.execute(statement).fetchall()
            except BlockingIOError:
                raise SetupError(refusal) from None
            except dbapi2.Error as error:
                busy = error.sqlite_errorcode == dbapi2.SQLITE_BUSY
                raise SetupError(refusal if busy else f"{path} cannot be locked. Delete it and try again.") from None
            yield


def _remove_companions(path: Path) -> None:
    for suffix in ("-wal", "-shm", "-journal"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)
