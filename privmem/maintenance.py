"""What an operator does with no store open: checking the set-up, restoring, rotating. Every function here blocks.

`settings` is `Settings.resolve(...)`, with the keywords of `Memory.open`. `progress` is called now and then with the
number of records that are done, and their total.
"""

import re
from contextlib import AbstractContextManager, AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from privmem.backup import restoring, rotation
from privmem.config.policy import load_policy
from privmem.config.settings import Settings, reveal
from privmem.errors import SetupError
from privmem.reader import fetch as fetch_reader
from privmem.records.reports import ArchiveInfo, Copied, RestoreReport, RotationReport
from privmem.transfer.source import Source
from privmem.vault.files import write_whole
from privmem.vault.opening import explaining_files, location_of
from privmem.vault.root_key import key_file_of, read_root_key
from privmem.vault.snapshot import Progress
from privmem.vault.worker import MAX_SHARING_A_COMMIT

if TYPE_CHECKING:
    from privmem.merge.judges.llm.models import Endpoint

__all__ = [
    "MAX_SHARING_A_COMMIT",
    "ArchiveInfo",
    "Copied",
    "Progress",
    "RotationReport",
    "Settings",
    "Source",
    "check_local_models",
    "connect_chat_model",
    "fetch_reader",
    "inspect_archive",
    "key_file_of",
    "load_policy",
    "open_source",
    "read_root_key",
    "restore",
    "rotate_root_key",
    "store_name",
    "write_whole",
]


def inspect_archive(settings: Settings, archive: str | Path) -> ArchiveInfo:
    """Verify all of an archive with the ledger beside it. Needs only the root key, and changes nothing."""
    with explaining_files(archive):
        return restoring.inspect(settings, _anchored(archive))


def restore(
    settings: Settings,
    archive: str | Path,
    *,
    overwrite: bool = False,
    discard_other_store: bool = False,
    accept_older_ledger: bool = False,
    progress: Progress | None = None,
) -> RestoreReport:
    """Make the archive the store, on either back end. No store is replaced until all of the archive is verified.

    `overwrite` replaces the store that was backed up. One that does not open as that needs `discard_other_store` too.
    """
    with explaining_files(archive):
        return restoring.restore(
            settings,
            _anchored(archive),
            overwrite=overwrite,
            discard_other_store=discard_other_store,
            accept_older_ledger=accept_older_ledger,
            progress=progress,
        )


def rotate_root_key(
    settings: Settings, *, new_key_file: str | Path | None = None, progress: Progress | None = None
) -> RotationReport:
    """Put the store and its ledgers under a new root key, which goes to `new_key_file` or takes the old one's place."""
    with explaining_files(settings.data_dir):
        return rotation.rotate(settings, None if new_key_file is None else _anchored(new_key_file), progress)


def store_name(settings: Settings) -> str:
    """Where the store is, for a sentence: "in /var/lib/privmem". It holds no password."""
    return location_of(settings).name


def open_source(file: Path) -> AbstractContextManager[Source]:
    """Another bot's database or dump, to pass to `Memory.import_` a person at a time."""
    from privmem.transfer import operator  # Slow to import.

    return operator.open_source(file)


def check_local_models(settings: Settings) -> tuple[bool, bool]:
    """Whether the reader is on, and whether search ranks by meaning. Raises `SetupError` for one that does not load."""
    from privmem.service.assembly import local_models  # Slow to import.

    reader, embedder = local_models(settings)
    if reader:
        reader.close()
    if embedder:
        embedder.close()
    return reader is not None, embedder is not None and settings.embeddings is not False


def connect_chat_model(settings: Settings, owned: AsyncExitStack) -> "Endpoint | None":
    """The stand-alone bot's model, with the merge model's guards. Makes no request. `owned` gets its connection."""
    if not settings.chat_model:
        if settings.chat_model_url:
            raise SetupError("A chat model's URL is set, but no model. Set PRIVMEM_CHAT_MODEL to a name that it knows.")
        return None
    from privmem.merge.judges.llm.models import endpoints  # Slow to import.

    url, key = reveal(settings.chat_model_url), reveal(settings.chat_model_api_key)
    try:
        return endpoints(settings.chat_model, url, key, owned)[0]
    except SetupError as error:
        reason = re.sub(r"\bmodel_(?:url|api_key)\b", lambda name: f"PRIVMEM_CHAT_{name[0].upper()}", str(error))
    raise SetupError(f"The chat model cannot be used. {reason}")


def _anchored(path: str | Path) -> Path:
    return Path(path).expanduser().absolute()
