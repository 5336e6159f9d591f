"""Files that must appear whole or not at all, and only to their owner."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def write_whole(path: Path, content: bytes, *, overwrite: bool = True) -> None:
    with writing_whole(path, overwrite=overwrite) as file:
        file.write(content)


@contextmanager
def writing_whole(path: Path, *, overwrite: bool = True) -> Iterator[BinaryIO]:
    """Write and sync `path` with mode 0600. Without `overwrite`, an existing file raises `FileExistsError`."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".draft")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        if overwrite:
            draft.replace(path)
        else:
            path.hardlink_to(draft)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def remove_drafts(folder: Path, pattern: str) -> None:
    """What killed writers of these files left behind. The caller must be their only writer."""
    for draft in folder.glob(f".{pattern}.*.draft"):
        draft.unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
