"""Locks that outlast a copy of the data folder.

SQLite's locks are POSIX record locks, and a process loses those on a file when it closes any descriptor of that file.
So if a host bot reads the store's files, other processes think that nobody has the store open: a rotation would
replace it, and any command would delete its write-ahead log. These locks belong to one descriptor, and stay.
"""

import os
import struct
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

if sys.platform != "win32":
    import fcntl

_HELD_WHILE_OPEN = {"": (0x4000_0002, 510), "-shm": (128, 1)}
"""The bytes, as start and length, that each connection in WAL mode keeps read-locked. They are SQLite's file format."""


@contextmanager
def folder_lock(folder: Path, *, exclusive: bool) -> Iterator[None]:
    """Raises `BlockingIOError` if it is taken."""
    if sys.platform == "win32":  # Its locks belong to a handle, so SQLite's own stay.
        yield
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        yield
    finally:
        fcntl.flock(descriptor, fcntl.LOCK_UN)  # Closing would leave it to any process that was forked meanwhile.
        os.close(descriptor)


@dataclass
class _Doubled:
    descriptors: list[int]
    connections: int = 0


# One for each process and file, since closing these descriptors would cost a second connection its locks too.
_doubled: dict[tuple[int, int, int], _Doubled] = {}
_doubling = threading.Lock()


class ConnectionLocks:
    """An open connection's read locks, taken again as open file description locks. Only Linux has those."""

    def __init__(self, database: Path) -> None:
        found = database.stat()
        self._key = os.getpid(), found.st_dev, found.st_ino
        with _doubling:
            if self._key not in _doubled:
                suffixes = _HELD_WHILE_OPEN if sys.platform == "linux" else ()
                descriptors = [os.open(f"{database}{suffix}", os.O_RDONLY) for suffix in suffixes]
                _lock_ranges(descriptors, held=True)
                _doubled[self._key] = _Doubled(descriptors)
            _doubled[self._key].connections += 1

    @contextmanager
    def released(self) -> Iterator[None]:
        """Close the connection in here, so that the last one of all can fold the write-ahead log into the file."""
        with _doubling:
            _doubled[self._key].connections -= 1
            descriptors = [] if _doubled[self._key].connections else _doubled.pop(self._key).descriptors
            try:
                _lock_ranges(descriptors, held=False)
                yield
            finally:
                for descriptor in descriptors:
                    os.close(descriptor)


def _lock_ranges(descriptors: list[int], *, held: bool) -> None:
    if sys.platform == "linux":
        kind = fcntl.F_RDLCK if held else fcntl.F_UNLCK
        for descriptor, (start, length) in zip(descriptors, _HELD_WHILE_OPEN.values(), strict=False):
            fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", kind, os.SEEK_SET, start, length, 0))
