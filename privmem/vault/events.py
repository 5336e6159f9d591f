"""One access-log entry, sealed in two layers.

The outer layer (time, action, count) is under the store's log key, which authenticates it and lets jobs fold and
total entries. The inner one (role, place, model) is under a key that only the person's record holds.
"""

from datetime import datetime

from msgspec import Struct, msgpack

from privmem.records.facts import Place
from privmem.records.reports import Action, LogEntry
from privmem.records.state import State
from privmem.store.log import Entry, NewEntry
from privmem.vault import crypto
from privmem.vault.keyring import Keyring

READS: frozenset[Action] = frozenset({"show", "search", "recall", "preview", "log"})
"""The actions that are folded into daily counts."""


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
