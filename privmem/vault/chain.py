"""Folding the access log, sealing it into a keyed chain, pruning it and checking it."""

from collections.abc import Iterable
from datetime import datetime
from itertools import groupby, takewhile
from pathlib import Path

from msgspec import Struct, field, msgpack, structs

from privmem.errors import DamagedRecord
from privmem.store import log
from privmem.store.base import Store
from privmem.store.log import Entry, NewEntry
from privmem.vault.events import READS, Event, open_event, seal_event
from privmem.vault.files import writing_whole
from privmem.vault.keyring import Keyring

BATCH = 500
CHAIN = "chain"
TOTALS = "totals"
TOTALS_DAYS = 30

Totals = dict[int, list[int]]
"""Saves, saves merged by a model, and reads, for each day."""


class Mark(Struct, frozen=True, array_like=True):
    position: int = 0
    link: bytes = b""


class ChainState(Struct, array_like=True):
    base: Mark = Mark()
    """The last entry that was pruned."""
    head: Mark = Mark()
    restarts: list[datetime] = field(default_factory=list)
    """When a restore or a rotation began a new chain."""

    @property
    def epoch(self) -> float:
        return self.restarts[-1].timestamp() if self.restarts else 0.0


def add_to_totals(totals: Totals, event: Event) -> None:
    day = totals.setdefault(event.at.toordinal(), [0, 0, 0])
    if event.action in ("save", "learn"):
        day[0] += 1
        day[1] += event.by_model
    elif event.action in READS:
        day[2] += event.count


class Chain:
    """Each method is one small step on the store's thread; those that write need a transaction and the jobs lock."""

    def __init__(self, keyring: Keyring, folder: Path) -> None:
        self._keyring = keyring
        self._head_file = folder / f"log-{keyring.store_id.hex()[:16]}.head"

    def state(self, store: Store) -> ChainState:
        return self._keyring.read_meta(store, CHAIN, ChainState)

    def fold_and_seal(self, store: Store, after: tuple[int, bytes], today: int) -> tuple[tuple[int, bytes] | None, int]:
        """One batch of open entries. Returns where to go on from, and how many were sealed."""
        entries = log.open_groups(store, after, BATCH)
        totals = self._keyring.read_meta(store, TOTALS, Totals)
        done: list[Entry] = []
        sealed: list[NewEntry] = []
        counting: list[NewEntry] = []
        for _, group in groupby(entries, key=lambda entry: (entry.day, entry.token)):
            for parts, event in self._fold(group):
                # Today's reads stay open, since more may join their count.
                # An entry from a clock that was ahead stays open too, or pruning would wait behind it.
                stays_open = event is not None and parts[0].day > today - (event.action in READS)
                if stays_open and len(parts) == 1:
                    continue
                done += parts
                folded = seal_event(self._keyring, parts[0].token, event) if event and len(parts) > 1 else parts[0][1:4]
                (counting if stays_open else sealed).append(folded)
                if event and not stays_open:
                    add_to_totals(totals, event)
        log.drop_unsealed(store, "log_open", done)
        log.append(store, counting, "log_open")
        if sealed:
            self.extend(store, sealed)
            recent = {day: counts for day, counts in totals.items() if day > today - TOTALS_DAYS}
            self._keyring.write_meta(store, TOTALS, recent)
        return (entries[-1].day, entries[-1].token) if len(entries) >= BATCH else None, len(sealed)

    def _fold(self, entries: Iterable[Entry]) -> Iterable[tuple[list[Entry], Event | None]]:
        """One person's day, with equal reads as one event. A forged entry is sealed as it is, for `verify` to find."""
        folds: dict[object, tuple[list[Entry], Event | None]] = {}
        for entry in entries:
            event = self.authentic(entry)
            likeness = (event.action, event.details) if event and event.action in READS else entry.id
            parts, earlier = folds.get(likeness, ([], None))
            if event and earlier:
                event = structs.replace(event, at=max(event.at, earlier.at), count=event.count + earlier.count)
            parts.append(entry)
            folds[likeness] = parts, event
        return folds.values()

    def authentic(self, entry: Entry) -> Event | None:
        try:
            return open_event(self._keyring, entry)
        except DamagedRecord:
            return None

    def extend(self, store: Store, entries: Iterable[NewEntry]) -> None:
        state = self.state(store)
        linked = []
        for day, token, body in entries:
            state.head = self._after(state.head, day, token, body)
            linked.append(Entry(state.head.position, day, token, body, state.head.link))
        log.extend_chain(store, linked)
        self._keyring.write_meta(store, CHAIN, state)

    def prune(self, store: Store, before_day: int) -> int:
        """Drop one batch from the chain's old end, but never an entry that fails its check: that is evidence."""
        state = self.state(store)
        old = list(takewhile(lambda entry: entry.day < before_day, log.scan_chain(store, state.base.position, BATCH)))
        sound = self.follow(state.base, old)
        pruned = sound.position - state.base.position
        if pruned:
            log.cut_chain(store, sound.position)
            self._keyring.write_meta(store, CHAIN, structs.replace(state, base=sound))
        return pruned

    def follow(self, mark: Mark, entries: Iterable[Entry]) -> Mark:
        """The last of `entries` that truly follows from `mark`."""
        for entry in entries:
            expected = self._after(mark, entry.day, entry.token, entry.body)
            if expected != Mark(entry.id, entry.link):
                break
            mark = expected
        return mark

    def _after(self, mark: Mark, day: int, token: bytes, body: bytes) -> Mark:
        position = mark.position + 1
        return Mark(position, self._keyring.chain_link(msgpack.encode((mark.link, position, day, token, body))))

    def write_head(self, store: Store) -> None:
        """Keep the chain's head outside the database, where rolling the database back does not reach."""
        self._head_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with writing_whole(self._head_file, beside=self._head_file) as file:
            file.write(self._keyring.seal_meta("head", self.state(store)))

    def head_problem(self, store: Store) -> str | None:
        """A database that is ahead of the head file passes, since it may have been sealed by another host."""
        state = self.state(store)
        try:
            seen = self._keyring.open_meta("head", self._head_file.read_bytes(), ChainState)
        except FileNotFoundError:
            return None
        except DamagedRecord:
            if state.restarts and self._head_file.stat().st_mtime < state.epoch:
                return None  # Another host has rotated the root key since.
            return f"The log's head file {self._head_file} is damaged or forged. Investigate, then delete it."
        if state.epoch > seen.epoch or (state.epoch == seen.epoch and self._contains(store, state, seen.head)):
            return None
        return (
            "The database is behind the log's last checkpoint: it was rolled back, or its log was cut off."
            f" Erased people may be back. Restore a backup, or accept this state by deleting {self._head_file}."
        )

    def _contains(self, store: Store, state: ChainState, mark: Mark) -> bool:
        if mark.position <= state.base.position:
            return mark.position < state.base.position or mark == state.base
        return [Mark(entry.id, entry.link) for entry in log.scan_chain(store, mark.position - 1, 1)] == [mark]
