"""The keys that one root key gives one store."""

from typing import TypeVar

from msgspec import msgpack

from privmem.store.base import Store
from privmem.vault import crypto

T = TypeVar("T")

LOOKUP_BYTES = 16


def database_key(root_key: bytes) -> bytes:
    """SQLCipher's raw key."""
    return crypto.derive(root_key, "sqlcipher")


class Pseudonyms:
    def __init__(self, secret: bytes, store_id: bytes) -> None:
        self.secret = secret
        self._mac, self._store_id = crypto.Mac(secret), store_id

    def lookup(self, subject: str) -> bytes:
        """The pseudonym under which a record is stored."""
        return self._mac.of(self._store_id + subject.encode())[:LOOKUP_BYTES]


class Keyring:
    def __init__(self, root_key: bytes, store_id: bytes) -> None:
        self.store_id = store_id
        self.wrapping = crypto.Key(crypto.derive(root_key, "wrapping"))
        self.ledger_secret = crypto.derive(root_key, "ledger")
        self.archive_secret = crypto.derive(root_key, "archive")
        self.meta = crypto.Key(crypto.derive(root_key, "meta"))
        self.pseudonyms = Pseudonyms(crypto.derive(root_key, "lookup"), store_id)
        self.lookup = self.pseudonyms.lookup
        self._log = crypto.derive(root_key, "log")
        self._chain = crypto.Mac(crypto.derive(root_key, "log chain"))
        self._latest_log_key = (0, self.meta)

    def log_key(self, day: int) -> crypto.Key:
        """One key a day, since a busy log would reach AES-GCM's limit of messages for a single key."""
        latest = self._latest_log_key
        if latest[0] != day:
            latest = self._latest_log_key = (day, crypto.Key(crypto.derive(self._log, f"day {day}")))
        return latest[1]

    def chain_link(self, message: bytes) -> bytes:
        return self._chain.of(self.store_id + message)

    def seal_meta(self, name: str, value: object) -> bytes:
        return self.meta.seal(msgpack.encode(value), self.store_id + name.encode())

    def open_meta(self, name: str, sealed: bytes, shape: type[T]) -> T:
        return msgpack.decode(self.meta.open(sealed, self.store_id + name.encode()), type=shape)

    def read_meta(self, store: Store, name: str, shape: type[T]) -> T:
        """One of the store's sealed bookkeeping values; an empty `shape` if it was never written."""
        sealed = store.meta(name)
        return shape() if sealed is None else self.open_meta(name, sealed, shape)

    def write_meta(self, store: Store, name: str, value: object) -> None:
        store.set_meta(name, self.seal_meta(name, value))
