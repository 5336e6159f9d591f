"""The access log's three tables. An entry lands in the inbox, is filed as open, and ends in the chain."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from privmem.store.base import Store

UnsealedTable = Literal["log_inbox", "log_open"]
UNSEALED_TABLES: tuple[UnsealedTable, ...] = ("log_open", "log_inbox")

NewEntry = tuple[int, bytes, bytes]
"""Day, token and sealed body."""


class Entry(NamedTuple):
    id: int
    day: int
    token: bytes
    body: bytes
    link: bytes = b""
    """Only in the chain, where `id` is the entry's position."""


def append(store: Store, entries: Sequence[NewEntry], table: UnsealedTable = "log_inbox") -> None:
    store.run_many(f"INSERT INTO {table} (day, token, body) VALUES (?, ?, ?)", entries)


def entries_of(store: Store, token: bytes) -> list[Entry]:
    """One person's entries, in the order of their writing. One statement, so that a running job moves none past it."""
    tables = enumerate(("log_chain", *UNSEALED_TABLES))
    parts = [f"SELECT id, day, token, body, {stage} FROM {table} WHERE token = ?" for stage, table in tables]
    found = store.run(" UNION ALL ".join(parts) + " ORDER BY 5, 1", (token,) * len(parts))
    return [Entry(*values[:4]) for values in found]


def count_after(store: Store, day: int) -> int:
    """The unsealed entries that are dated later than `day`."""
    return sum(store.run(f"SELECT count(*) FROM {table} WHERE day > ?", (day,))[0][0] for table in UNSEALED_TABLES)


def scan_unsealed(store: Store, table: UnsealedTable, after: int, limit: int) -> list[Entry]:
    found = store.run(f"SELECT id, day, token, body FROM {table} WHERE id > ? ORDER BY id LIMIT ?", (after, limit))
    return [Entry(*values) for values in found]


def drop_unsealed(store: Store, table: UnsealedTable, entries: Sequence[Entry]) -> None:
    store.run_many(f"DELETE FROM {table} WHERE id = ?", [(entry.id,) for entry in entries])


def file_inbox(store: Store, limit: int) -> int:
    entries = scan_unsealed(store, "log_inbox", 0, limit)
    append(store, [(entry.day, entry.token, entry.body) for entry in entries], "log_open")
    drop_unsealed(store, "log_inbox", entries)
    return len(entries)


def open_groups(store: Store, after: tuple[int, bytes], limit: int) -> list[Entry]:
    """About `limit` open entries in order of day and token, never ending halfway through one person's day."""
    select = "SELECT id, day, token, body FROM log_open WHERE"
    found = store.run(f"{select} (day, token) > (?, ?) ORDER BY day, token, id LIMIT ?", (*after, limit))
    if len(found) == limit:
        last_id, day, token, _ = found[-1]
        found += store.run(f"{select} day = ? AND token = ? AND id > ? ORDER BY id", (day, token, last_id))
    return [Entry(*values) for values in found]


def extend_chain(store: Store, entries: Sequence[Entry]) -> None:
    store.run_many("INSERT INTO log_chain VALUES (?, ?, ?, ?, ?)", entries)


def scan_chain(store: Store, after: int, limit: int) -> list[Entry]:
    sql = "SELECT id, day, token, body, link FROM log_chain WHERE id > ? ORDER BY id LIMIT ?"
    return [Entry(*values) for values in store.run(sql, (after, limit))]


def cut_chain(store: Store, through_position: int) -> None:
    store.run("DELETE FROM log_chain WHERE id <= ?", (through_position,))
