"""Running a model off the event loop."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Final, TypeVar

from privmem.errors import StoreUnavailable

_A_TURN: Final = 8

_Given = TypeVar("_Given")
_Made = TypeVar("_Made")


class Threads:
    def __init__(self, count: int, name: str) -> None:
        self._pool = ThreadPoolExecutor(count, name)
        self._closed = False

    def start(self, work: Callable[[_Given], _Made], given: _Given) -> Awaitable[_Made]:
        """The work starts at once, so the caller can do something else before awaiting it."""
        if self._closed:
            raise StoreUnavailable("error-store-closed")
        return asyncio.get_running_loop().run_in_executor(self._pool, work, given)

    async def each(self, work: Callable[[_Given], _Made], items: Sequence[_Given]) -> list[_Made]:
        """A large batch takes turns with other callers, and stops when cancelled."""
        made: list[_Made] = []
        for first in range(0, len(items), _A_TURN):
            made += await asyncio.gather(*[self.start(work, item) for item in items[first : first + _A_TURN]])
        return made

    def close(self) -> None:
        """Let the threads end once they have finished what they were given."""
        self._closed = True
        self._pool.shutdown(wait=False)
