"""A store and its keys for blocking code, which works the same on a live vault and on a store that it has alone."""

import asyncio
import threading
from collections.abc import Callable
from typing import TypeVar

from privmem.errors import StoreUnavailable
from privmem.store.base import Store
from privmem.vault.keyring import Keyring
from privmem.vault.vault import Vault

T = TypeVar("T")


class Access:
    def __init__(self, store: Store, keyring: Keyring) -> None:
        self.keyring = keyring
        self._store = store

    def call(self, work: Callable[[Store], T]) -> T:
        try:
            return work(self._store)
        except BaseException as error:
            self._store.rollback()
            if not isinstance(error, self._store.driver_errors):
                raise
            problem = self._store.explain(error)
        raise problem

    def transact(self, work: Callable[[Store], T], *, synced: bool = True) -> T:
        return self.call(lambda store: store.transact(work, synced=synced))

    def read_meta(self, name: str, shape: type[T]) -> T:
        return self.call(lambda store: self.keyring.read_meta(store, name, shape))

    def write_meta(self, values: dict[str, object]) -> None:
        def write(store: Store) -> None:
            for name, value in values.items():
                self.keyring.write_meta(store, name, value)

        self.transact(write)

    def close(self) -> None:
        self._store.close()


class _Live(Access):
    """Each call takes its turn on the store's thread, between live operations."""

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault.store, vault.keyring)
        self._vault = vault
        self._loop = asyncio.get_running_loop()
        self.stopped = threading.Event()

    def call(self, work: Callable[[Store], T]) -> T:
        async def hop() -> T:
            return await self._vault.call(work)

        if self.stopped.is_set():
            raise StoreUnavailable("error-store-closed")
        return asyncio.run_coroutine_threadsafe(hop(), self._loop).result()


async def in_thread(vault: Vault, work: Callable[[Access], T]) -> T:
    """A cancellation stops `work` at its next call and waits for that, so that no lock is given up under it."""
    access = _Live(vault)
    running = asyncio.get_running_loop().run_in_executor(None, work, access)
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        access.stopped.set()
        await asyncio.gather(running, return_exceptions=True)
        raise
