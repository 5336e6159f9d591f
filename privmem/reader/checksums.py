"""Telling whether files have changed. CRC-32 finds damage, and is quick enough to run at every start."""

import zlib
from collections.abc import Iterable
from pathlib import Path


def checksum(paths: Iterable[Path]) -> str:
    total = 0
    for path in paths:
        with path.open("rb") as file:
            while chunk := file.read(1 << 20):
                total = zlib.crc32(chunk, total)
    return f"{total:08x}"


def files_in(*folders: Path) -> list[Path]:
    """In the same order on every system."""
    return [path for folder in folders for path in sorted(folder.iterdir(), key=lambda path: path.name)]
