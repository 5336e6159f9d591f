"""Telling whether someone who had no record has been erased since, with nothing stored that points to them.

The store holds a table of random cells. Each person has a few, chosen by their lookup and shared with many others,
and an erasure fills those with new random bytes. So the table looks the same whoever was erased, or if nobody was.
Its price is that others' erasures can pass for this person's: 3 times in 100,000 after ten, 9 in 100 after a hundred.
"""

from collections.abc import Iterable

from privmem.errors import DamagedRecord
from privmem.store.base import Store
from privmem.vault import crypto
from privmem.vault.keyring import Keyring

CELLS = "erasure cells"

_ROWS, _CELLS_A_ROW, _CELL_BYTES = 4, 127, 4


def cells_of(store: Store, keyring: Keyring, lookup: bytes) -> list[bytes]:
    """All of them change when this person is erased. One other erasure changes them all about once in 250 million."""
    table = keyring.open_meta(CELLS, store.meta(CELLS) or _lock(store, keyring), bytes)
    return [table[cell] for cell in _positions(lookup)]


def note_erasures(store: Store, keyring: Keyring, lookups: Iterable[bytes]) -> None:
    sealed = _lock(store, keyring)
    try:
        table = bytearray(keyring.open_meta(CELLS, sealed, bytes))
    except DamagedRecord:  # Nothing may stand in an erasure's way, and a new table is the cautious answer.
        table = bytearray(_new_table())
    for lookup in lookups:
        for cell in _positions(lookup):
            table[cell] = crypto.random_bytes(_CELL_BYTES)
    keyring.write_meta(store, CELLS, table)


def _lock(store: Store, keyring: Keyring) -> bytes:
    return store.lock_meta(CELLS, keyring.seal_meta(CELLS, _new_table()))


def _new_table() -> bytes:
    return crypto.random_bytes(_ROWS * _CELLS_A_ROW * _CELL_BYTES)


def _positions(lookup: bytes) -> list[slice]:
    cells = (row * _CELLS_A_ROW + int.from_bytes(lookup[row::_ROWS]) % _CELLS_A_ROW for row in range(_ROWS))
    return [slice(cell * _CELL_BYTES, (cell + 1) * _CELL_BYTES) for cell in cells]
