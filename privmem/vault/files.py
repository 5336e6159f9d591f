"""Files that must appear whole or not at all, and only to their owner."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform == "darwin":
    import fcntl


def write_whole(path: Path, content: bytes, *, overwrite: bool = True) -> None:
    with writing_whole(path, overwrite=overwrite) as file:
        file.write(content)


@contextmanager
def writing_whole(path: Path, *, overwrite: bool = True, beside: Path | None = None) -> Iterator[BinaryIO]:
    """Write and sync `path` with mode 0600. Without `overwrite`, an existing file raises `FileExistsError`.

    Root gives it to the owner of `beside`, or failing that of the folder, so that the bot can still use it.
    """
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".draft")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            if beside and os.name == "posix" and os.geteuid() == 0:
                owner = (beside if beside.exists() else path.parent).stat()
                with suppress(OSError):  # Some file systems have no owners to give.
                    os.fchown(descriptor, owner.st_uid, owner.st_gid)
            yield file
            file.flush()
            _sync(descriptor)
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
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # There, that stops at the drive's cache.
        with suppress(OSError):  # Network file systems do not offer it.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
