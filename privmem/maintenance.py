"""What is done to a store that is not open: restoring it and rotating its root key. Every function here blocks.

`settings` is `Settings.resolve(...)`, with the keywords of `Memory.open`. `progress` is called now and then with the
number of records that are done, and their total.
"""

from pathlib import Path

from privmem.results import ArchiveInfo, RestoreReport, RotationReport
from privmem.settings import Settings
from privmem.vault import rotation
from privmem.vault.backup import restoring
from privmem.vault.copying import Progress
from privmem.vault.opening import explaining_files

__all__ = ["Progress", "Settings", "inspect_archive", "restore", "rotate_root_key"]


def inspect_archive(settings: Settings, archive: str | Path) -> ArchiveInfo:
    """Verify all of an archive with the ledger beside it. Needs only the root key, and changes nothing."""
    with explaining_files(archive):
        return restoring.inspect(settings, _anchored(archive))


def restore(
    settings: Settings,
    archive: str | Path,
    *,
    overwrite: bool = False,
    accept_older_ledger: bool = False,
    progress: Progress | None = None,
) -> RestoreReport:
    """Make the archive the store, on either back end. No store is replaced until all of the archive is verified."""
    with explaining_files(archive):
        return restoring.restore(
            settings,
            _anchored(archive),
            overwrite=overwrite,
            accept_older_ledger=accept_older_ledger,
            progress=progress,
        )


def rotate_root_key(
    settings: Settings, *, new_key_file: str | Path | None = None, progress: Progress | None = None
) -> RotationReport:
    """Put the store and its ledgers under a new root key, which goes to `new_key_file` or takes the old one's place."""
    with explaining_files(settings.data_dir):
        return rotation.rotate(settings, None if new_key_file is None else _anchored(new_key_file), progress)


def _anchored(path: str | Path) -> Path:
    return Path(path).expanduser().absolute()
