"""What a back end must provide, and the SQL that all back ends share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from privmem.errors import PrivmemError, SetupError

T = TypeVar("T")

FORMAT_VERSION = 1

# {serial} is a self-numbering primary key and {blob} a byte string, in the back end's own words.
SCHEMA = (
    "CREATE TABLE meta (name TEXT PRIMARY KEY, value {blob} NOT NULL)",
    # Slots are appended once and then only overwritten at the same size, so the database never moves or copies a key.
    "CREATE TABLE slots (slot {serial}, wrapped_key {blob} NOT NULL)",
    "CREATE TABLE free_slots (slot {serial})",
    "CREATE TABLE records (slot {serial}, lookup {blob} NOT NULL UNIQUE, due_day INTEGER NOT NULL,"
    " state {blob} NOT NULL, facts {blob} NOT NULL, history {blob} NOT NULL, search {blob} NOT NULL)",
    "CREATE INDEX records_due ON records (due_day, slot)",
    "CREATE TABLE vectors (lookup {blob} PRIMARY KEY, sealed {blob} NOT NULL)",
    "CREATE TABLE notices (id {serial}, lookup {blob} NOT NULL, erased INTEGER NOT NULL)",
    # The inbox has no index, so that logging a read of 15 people writes one page and not 16.
    "CREATE TABLE log_inbox (id {serial}, day INTEGER NOT NULL, token {blob} NOT NULL, body {blob} NOT NULL)",
    "CREATE TABLE log_open (id {serial}, day INTEGER NOT NULL, token {blob} NOT NULL, body {blob} NOT NULL)",
    "CREATE INDEX log_open_by_day ON log_open (day, token)",
    "CREATE INDEX log_open_by_token ON log_open (token)",
    "CREATE TABLE log_chain (id {serial}, day INTEGER NOT NULL, token {blob} NOT NULL, body {blob} NOT NULL,"
    " link {blob} NOT NULL)",
    "CREATE INDEX log_chain_by_token ON log_chain (token)",
)

LARGE_RECORD_BYTES = 256 * 1024

# Not a join, which PostgreSQL would merge from the first slot on for every batch of a scan.
_SELECT = (
    "SELECT lookup, due_day, (SELECT wrapped_key FROM slots WHERE slots.slot = records.slot),"
    " state, {}, {}, {}, slot FROM records"
)
_PARTS = ("facts", "history", "search")
_ROWS = _SELECT.format(*_PARTS)
# Both back ends know a value's length without reading it.
_IS_SMALL = f"length(facts) + length(history) + length(search) < {LARGE_RECORD_BYTES}"
_SMALL_ROWS = _SELECT.format(*(f"CASE WHEN {_IS_SMALL} THEN {part} ELSE '' END" for part in _PARTS))


class Row(Struct, gc=False):
    lookup: bytes
    due_day: int
    wrapped_key: bytes
    state: bytes
    facts: bytes
    history: bytes
    search: bytes
    slot: int = 0
    """Given by the store, and the order in which it scans."""


class Notice(NamedTuple):
    """Something about this record changed that the backup ledgers must learn."""

    id: int
    lookup: bytes
    erased: bool


def marks(values: Collection[object]) -> str:
    return ",".join("?" * len(values))


def check_format(found: bytes | None) -> None:
    if found is None or not found.isdigit():
        raise SetupError("This database is not a privmem store. Check the data folder or database URL.")
    if int(found) > FORMAT_VERSION:
        raise SetupError(f"This store has format {int(found)}, from a newer privmem. Upgrade privmem to open it.")


class Store(ABC):
    """A back end. Only one thread at a time uses it, except for `check_files`."""

    driver_errors: tuple[type[Exception], ...]
    can_scrub: bool
    """Whether `scrub` really removes old versions of rows."""

    @abstractmethod
    def run(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        """Execute one statement with `?` placeholders, and return its rows."""

    @abstractmethod
    def run_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None: ...

    @abstractmethod
    def begin(self, lookups: Collection[bytes] | None, *, synced: bool) -> None:
        """Start writing. Nobody else may touch these records, present or not, until the end.

        `None` is for the store's own bookkeeping, and excludes every other writer.
        """

    @abstractmethod
    def commit(self) -> None: ...

    @abstractmethod
    def rollback(self) -> None:
        """Abandon the transaction, if there is one. Never raises."""

    @abstractmethod
    def scrub(self) -> bool:
        """Remove the old versions of overwritten rows. False if that has to be tried again."""

    @abstractmethod
    def try_lock_jobs(self) -> bool:
        """Take a lock that one process holds at a time, and that dies with it."""

    @abstractmethod
    def unlock_jobs(self) -> None: ...

    @abstractmethod
    def check_files(self) -> list[str]:
        """Damage below the level of rows. Uses a connection of its own."""

    @abstractmethod
    def explain(self, error: Exception) -> PrivmemError:
        """One of `driver_errors` as an error that is safe to show."""

    @abstractmethod
    def close(self) -> None: ...

    def transact(self, work: Callable[["Store"], T], *, synced: bool = True) -> T:
        """Run `work` in a transaction that excludes every other writer. If it fails, the caller rolls back."""
        self.begin(None, synced=synced)
        result = work(self)
        self.commit()
        return result

    def meta(self, name: str) -> bytes | None:
        found = self.run("SELECT value FROM meta WHERE name = ?", (name,))
        return found[0][0] if found else None

    def meta_names(self) -> list[str]:
        return [name for (name,) in self.run("SELECT name FROM meta")]

    def set_meta(self, name: str, value: bytes) -> None:
        self.run(
            "INSERT INTO meta VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value", (name, value)
        )

    def delete_meta(self, name: str) -> None:
        self.run("DELETE FROM meta WHERE name = ?", (name,))

    def lock_meta(self, name: str, if_absent: bytes) -> bytes:
        """A value that no other transaction can change until this one ends."""
        sql = "INSERT INTO meta VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = meta.value RETURNING value"
        return bytes(self.run(sql, (name, if_absent))[0][0])

    def load(self, lookups: Collection[bytes], *, only_small: bool = False) -> dict[bytes, Row]:
        """With `only_small`, a large record's facts, history and search terms come back empty."""
        sql = f"{_SMALL_ROWS if only_small else _ROWS} WHERE lookup IN ({marks(lookups)})"
        return {values[0]: Row(*values) for values in self.run(sql, tuple(lookups))} if lookups else {}

    def scan(self, after: Row | None, limit: int) -> list[Row]:
        found = self.run(
            f"{_ROWS} WHERE records.slot > ? ORDER BY records.slot LIMIT ?", (after.slot if after else 0, limit)
        )
        return [Row(*values) for values in found]

    def scan_due(self, today: int, after: Row | None, limit: int) -> list[Row]:
        found = self.run(
            f"{_ROWS} WHERE due_day <= ? AND (due_day, records.slot) > (?, ?) ORDER BY due_day, records.slot LIMIT ?",
            (today, *((after.due_day, after.slot) if after else (0, 0)), limit),
        )
        return [Row(*values) for values in found]

    def count_records(self) -> int:
        return int(self.run("SELECT count(*) FROM records")[0][0])

    def insert(self, rows: Sequence[Row]) -> None:
        self.run_many(
            "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                (self._fill_slot(r.wrapped_key), r.lookup, r.due_day, r.state, r.facts, r.history, r.search)
                for r in rows
            ],
        )

    def update(self, changes: Sequence[tuple[Row, Row]]) -> None:
        """Overwrite each old row with its new one. The key slot and the index are written only if they differ."""
        self.run_many(
            "UPDATE records SET state = ?, facts = ?, history = ?, search = ? WHERE slot = ?",
            [(new.state, new.facts, new.history, new.search, old.slot) for old, new in changes],
        )
        for old, new in changes:
            if new.due_day != old.due_day:
                self.run("UPDATE records SET due_day = ? WHERE slot = ?", (new.due_day, old.slot))
            if new.wrapped_key != old.wrapped_key:
                self._overwrite_slot(old.slot, new.wrapped_key)

    def delete(self, row: Row) -> None:
        self.run("DELETE FROM records WHERE slot = ?", (row.slot,))
        if row.wrapped_key:  # A damaged record may have lost its slot.
            self._overwrite_slot(row.slot, bytes(len(row.wrapped_key)))
            self.run("INSERT INTO free_slots VALUES (?)", (row.slot,))

    def _fill_slot(self, wrapped_key: bytes) -> int:
        slot = self.take_free_slot()
        if slot is None:
            return int(self.run("INSERT INTO slots (wrapped_key) VALUES (?) RETURNING slot", (wrapped_key,))[0][0])
        self._overwrite_slot(slot, wrapped_key)
        return slot

    def take_free_slot(self) -> int | None:
        taken = self.run("DELETE FROM free_slots WHERE slot = (SELECT min(slot) FROM free_slots) RETURNING slot")
        return taken[0][0] if taken else None

    def _overwrite_slot(self, slot: int, wrapped_key: bytes) -> None:
        self.run("UPDATE slots SET wrapped_key = ? WHERE slot = ?", (wrapped_key, slot))

    def vectors(self, lookup: bytes) -> bytes | None:
        found = self.run("SELECT sealed FROM vectors WHERE lookup = ?", (lookup,))
        return found[0][0] if found else None

    def set_vectors(self, lookup: bytes, sealed: bytes | None) -> None:
        self.run("DELETE FROM vectors WHERE lookup = ?", (lookup,))
        if sealed:
            self.run("INSERT INTO vectors VALUES (?, ?)", (lookup, sealed))

    def add_notices(self, notices: Sequence[tuple[bytes, bool]]) -> None:
        self.run_many("INSERT INTO notices (lookup, erased) VALUES (?, ?)", [(key, int(gone)) for key, gone in notices])

    def notices(self) -> list[Notice]:
        found = self.run("SELECT id, lookup, erased FROM notices ORDER BY id")
        return [Notice(number, lookup, bool(erased)) for number, lookup, erased in found]

    def drop_notices(self, notices: Sequence[Notice]) -> None:
        self.run_many("DELETE FROM notices WHERE id = ?", [(notice.id,) for notice in notices])
