"""Access-log entries, and the counting of repeated reads.

An entry is sealed in two layers. The outer (time, action, count) is under the store's log key, which
authenticates it and lets jobs fold and total entries. The inner one (role, place, model) is under a key that only
the person's record holds.
"""

from collections import OrderedDict
from collections.abc import Iterable
from datetime import datetime
from itertools import islice, takewhile

from msgspec import Struct, msgpack

from privmem.records.facts import Place
from privmem.records.reports import Action, LogEntry
from privmem.records.state import State
from privmem.store.log import Entry, NewEntry
from privmem.vault import crypto
from privmem.vault.keyring import Keyring

READS: frozenset[Action] = frozenset({"show", "search", "recall", "preview", "log"})
"""The actions that are folded into daily counts."""

MOST_READS_REMEMBERED = 50_000


class Event(Struct, array_like=True, gc=False):
    at: datetime
    action: Action
    details: bytes = b""
    count: int = 1
    by_model: bool = False


_EVENT = msgpack.Decoder(Event)
_DETAILS = msgpack.Decoder(tuple[str, Place | None, str | None])


def seal_details(state: State, day: int, role: str, place: Place | None, model: str | None) -> bytes:
    return crypto.seal_repeatably(state.log_key, msgpack.encode((role, place, model)), day.to_bytes(4))


def seal_event(keyring: Keyring, token: bytes, event: Event) -> NewEntry:
    day = event.at.toordinal()
    return day, token, keyring.log_key(day).seal(msgpack.encode(event), keyring.store_id + token)


def open_event(keyring: Keyring, entry: Entry) -> Event:
    return _EVENT.decode(keyring.log_key(entry.day).open(entry.body, keyring.store_id + entry.token))


def open_for_owner(keyring: Keyring, state: State, entry: Entry) -> LogEntry:
    event = open_event(keyring, entry)
    role, place, model = _DETAILS.decode(crypto.open_repeatable(state.log_key, event.details, entry.day.to_bytes(4)))
    return LogEntry(event.at, event.action, role, place, model, event.count)


Read = tuple[bytes, int, Action, str, Place | None]
"""What makes reads equal: the token, day, action, role and place."""


class ReadCounts:
    """This process's repeats of reads that are in the log already. They are written as one entry for each.

    Only the store's thread uses it, and tells it only of what has been committed.
    """

    def __init__(self, keyring: Keyring) -> None:
        self._keyring = keyring
        self._day = 0
        self.logged: dict[Read, bytes] = {}
        """The sealed details of each read that has its entry."""
        self.unwritten: OrderedDict[Read, Event] = OrderedDict()

    def count(self, now: datetime, firsts: dict[Read, bytes], repeats: Iterable[Read]) -> None:
        for read in repeats:
            if event := self.unwritten.get(read):
                event.at = now
                event.count += 1
            else:
                self.unwritten[read] = Event(now, read[2], self.logged.get(read) or firsts[read])
        if now.toordinal() != self._day or len(self.logged) > MOST_READS_REMEMBERED:
            self._day, self.logged = now.toordinal(), {}
        self.logged |= firsts

    def oldest(self, limit: int) -> list[Read]:
        return list(islice(self.unwritten, limit))

    def finished(self, limit: int) -> list[Read]:
        """The oldest counts that can no longer grow."""
        return list(takewhile(lambda read: read not in self.logged, islice(self.unwritten, limit)))

    def entries(self, reads: Iterable[Read]) -> list[NewEntry]:
        return [seal_event(self._keyring, read[0], self.unwritten[read]) for read in reads]

    def written(self, reads: Iterable[Read]) -> None:
        for read in reads:
            del self.unwritten[read]
