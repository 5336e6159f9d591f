"""`memories.json`, from Claude's data export."""

import re
from collections.abc import Iterator
from typing import Any

from privmem.errors import Refused
from privmem.transfer.lists import read_prose
from privmem.transfer.statements import Batch
from privmem.transfer.times import read_time

_KEYS = {"conversations_memory", "project_memories", "memory_files"}
_FRONT_MATTER = r"\A---\n(?:[\w-]{1,30}:.*\n){1,30}+---\n"


def read_claude(document: object) -> Batch | None:
    """`None` if the document is something else."""
    entries = document if isinstance(document, list) else [document]
    accounts = [entry for entry in entries if isinstance(entry, dict) and not _KEYS.isdisjoint(entry)]
    if not accounts:
        return None
    if len({str(account.get("account_uuid")) for account in accounts}) > 1:
        raise Refused("import-many-people")
    batch = Batch()
    for text, written in (note for account in accounts for note in _notes(account)):
        if isinstance(text, str):
            batch.statements += read_prose(re.sub(_FRONT_MATTER, "", text), read_time(written))
        elif text is not None:
            batch.skipped["skip-unreadable"] += 1
    return batch


def _notes(account: dict[str, Any]) -> Iterator[tuple[object, object]]:
    """Each piece of Markdown, and when it was written."""
    yield account.get("conversations_memory"), None
    projects, files = account.get("project_memories"), account.get("memory_files")
    for text in projects.values() if isinstance(projects, dict) else [projects or None]:
        yield text, None
    for file in files if isinstance(files, list) else [files or None]:
        yield (file.get("content"), file.get("updated_at")) if isinstance(file, dict) else (file, None)
