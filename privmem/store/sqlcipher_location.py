"""The data folder of a SQLCipher store."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from filelock import FileLock
from sqlcipher3 import dbapi2

from privmem.errors import SetupError
from privmem.store import sqlcipher
from privmem.store.base import Store
from privmem.store.location import IN_MAINTENANCE, IN_USE, FirstMeta, Location

STAGING_CACHE_KIB = 48_000


class _SharedStore(sqlcipher.SqlCipherStore):
    held: ExitStack

    def close(self) -> None:
        with self.held:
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

    def exists(self) -> bool:
        return sqlcipher.exists(self._path)

    def open(self, key: bytes, first_meta: FirstMeta | None = None) -> Store:
        with ExitStack() as held:
            if not self._alone:
                held.enter_context(self._lock("BEGIN", IN_MAINTENANCE))
                self._discard_staged()
            store = _SharedStore(self._path, key, first_meta=first_meta)
            store.held = held.pop_all()
        return store

    def creating(self) -> FileLock:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self._folder / "create.lock")

    @contextmanager
    def alone(self) -> Iterator[None]:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._lock("BEGIN EXCLUSIVE", IN_USE):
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
    def _lock(self, begin: str, refusal: str) -> Iterator[None]:
        """A transaction on an empty database: the one shared or exclusive lock that works on every system."""
        path = self._folder / "use.lock"
        path.touch(mode=0o600)
        with closing(dbapi2.connect(path, timeout=0, isolation_level=None, check_same_thread=False)) as connection:
            try:
                for statement in ("PRAGMA journal_mode = OFF", begin, "SELECT * FROM sqlite_master"):
                    connection.execute(statement).fetchall()
            except dbapi2.Error as error:
                busy = error.sqlite_errorcode == dbapi2.SQLITE_BUSY
                raise SetupError(refusal if busy else f"{path} cannot be locked. Delete it and try again.") from None
            yield


def _remove_companions(path: Path) -> None:
    for suffix in ("-wal", "-shm", "-journal"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)
