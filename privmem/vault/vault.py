"""An open store with its keys and its thread."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TypeVar

from privmem.config.retention import Schedule
from privmem.errors import DamagedRecord
from privmem.store import log
from privmem.store.base import Row, Store
from privmem.vault.events import ReadCounts
from privmem.vault.keyring import Keyring
from privmem.vault.sealed import SealedRecord
from privmem.vault.session import COUNTS_A_COMMIT, Session
from privmem.vault.worker import Worker

T = TypeVar("T")
Clock = Callable[[], datetime]

SCAN_BATCH = 100
JOB_LOCK_POLL_SECONDS = 0.1


class Vault(Worker):
    def __init__(self, store: Store, keyring: Keyring, folder: Path, clock: Clock, schedule: Schedule) -> None:
        self.store = store
        self.keyring = keyring
        self.folder = folder
        self._schedule = schedule
        self._clock = clock
        self._jobs_in_this_process = asyncio.Lock()
        self.read_counts = ReadCounts(keyring)
        super().__init__(store)

    def now(self) -> datetime:
        return self._clock().astimezone(UTC)

    def _open_session(self, lookups: Collection[bytes]) -> Session:
        return Session(self.store, self.keyring, self._schedule, self.read_counts, lookups, self.now())

    async def write_read_counts(self) -> None:
        for _ in range(0, len(self.read_counts.unwritten), COUNTS_A_COMMIT):
            await self.call(self._write_oldest_counts)

    def _last_writes(self) -> None:
        while self.read_counts.unwritten:
            self._write_oldest_counts(self.store)

    def _write_oldest_counts(self, store: Store) -> None:
        reads = self.read_counts.oldest(COUNTS_A_COMMIT)
        store.transact(partial(log.append, entries=self.read_counts.entries(reads)), synced=False)
        self.read_counts.written(reads)

    async def read_meta(self, name: str, shape: type[T]) -> T:
        return await self.call(lambda store: self.keyring.read_meta(store, name, shape))

    async def change_meta(self, name: str, shape: type[T], change: Callable[[T], T]) -> None:
        def rewrite(store: Store) -> None:
            self.keyring.write_meta(store, name, change(self.keyring.read_meta(store, name, shape)))

        await self.transact(rewrite)

    async def scan(self, look: Callable[[SealedRecord], T], *, due_by: int | None = None) -> AsyncIterator[T | None]:
        """What `look` makes of each record, or `None` for a damaged one, in batches that let live work through.

        Nothing is logged, so `look` must release nothing about a person.
        """

        def look_at(row: Row) -> T | None:
            try:
                return look(SealedRecord.open(self.keyring, row))
            except DamagedRecord:
                return None

        def next_batch(after: Row | None, store: Store) -> tuple[Row | None, list[T | None]]:
            rows = store.scan(after, SCAN_BATCH) if due_by is None else store.scan_due(due_by, after, SCAN_BATCH)
            return rows[-1] if len(rows) == SCAN_BATCH else None, list(map(look_at, rows))

        last = None
        while True:
            last, results = await self.call(partial(next_batch, last))
            for result in results:
                yield result
            if last is None:
                return

    @asynccontextmanager
    async def jobs_lock(self, *, wait: bool) -> AsyncIterator[bool]:
        """Be the only one, in any process, that runs jobs. Without `wait`, gives False if another process is."""
        async with self._jobs_in_this_process:
            try:
                while not (held := await self.call(lambda store: store.try_lock_jobs())) and wait:  # noqa: ASYNC110
                    await asyncio.sleep(JOB_LOCK_POLL_SECONDS)
                yield held
            finally:
                # Also after a cancellation, which may have come just as the lock was taken.
                await asyncio.shield(self.call(lambda store: store.unlock_jobs()))
