"""Reading the whole access log and checking it on the way, for `verify`, the totals and copies of the store."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from privmem.errors import DamagedRecord
from privmem.store import log
from privmem.store.log import Entry
from privmem.vault.access import Access
from privmem.vault.chain import Chain, ChainState
from privmem.vault.events import Event

ENTRIES_A_READ = 200


class Audit:
    """One pass over the log. Only authentic entries come out of it, and `problems` tells of the rest."""

    def __init__(self, access: Access, folder: Path) -> None:
        self._access, self._chain = access, Chain(access.keyring, folder)
        self._problems: list[str] = []
        self._forged = 0
        self.state: ChainState | None = None
        try:
            self.state = access.call(self._chain.state)
        except DamagedRecord:
            self._problems.append("The access log's bookkeeping is damaged or forged.")

    @property
    def problems(self) -> list[str]:
        forged = [f"Access log entries that are damaged or forged: {self._forged}."] if self._forged else []
        return self._problems + forged

    def chained(self) -> Iterator[tuple[Entry, Event]]:
        """No job may run meanwhile."""
        state = self.state or ChainState()
        mark, is_broken = state.base, False
        for entries in self._batches(log.scan_chain):
            if not is_broken:
                mark = self._chain.follow(mark, entries)
                is_broken = mark.position != entries[-1].id
            yield from self._authentic(entries)
        if self.state and (is_broken or mark != state.head):
            self._problems.append(
                f"The access log's chain breaks after entry {mark.position}: one was edited, moved or removed."
            )
        if self.state and (rolled_back := self._access.call(self._chain.head_problem)):
            self._problems.append(rolled_back)

    def unsealed(self) -> Iterator[tuple[Entry, Event]]:
        for table in log.UNSEALED_TABLES:
            for entries in self._batches(partial(log.scan_unsealed, table=table)):
                yield from self._authentic(entries)

    def _batches(self, scan: Callable[..., list[Entry]]) -> Iterator[list[Entry]]:
        after = 0
        while entries := self._access.call(partial(scan, after=after, limit=ENTRIES_A_READ)):
            yield entries
            if len(entries) < ENTRIES_A_READ:  # Or a busy store's new entries would never let it end.
                return
            after = entries[-1].id

    def _authentic(self, entries: list[Entry]) -> list[tuple[Entry, Event]]:
        found = [(entry, event) for entry in entries if (event := self._chain.authentic(entry))]
        self._forged += len(entries) - len(found)
        return found
