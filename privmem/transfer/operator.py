"""An operator's file of many people's memories: a PigPig database or a mem0 dump."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from privmem.errors import Refused, SetupError
from privmem.transfer import mem0
from privmem.transfer.documents import as_text, json_documents
from privmem.transfer.pigpig import read_pigpig
from privmem.transfer.source import Source

MAX_DUMP_MEGABYTES = 256

_SQLITE_HEADER = b"SQLite format 3\x00"


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    """Reads the whole file first, and changes nothing in it or beside it. Raises `SetupError` if it cannot."""
    try:
        source = _read(path)
    except OSError as error:
        raise SetupError(f"{path} cannot be read: {error.strerror}.") from None
    except Refused as refusal:
        raise SetupError(f"{path}: {refusal}") from None
    strangers = sum(not (holder_id.isdecimal() and 17 <= len(holder_id) <= 20) for _, holder_id, _ in source)
    if strangers:
        source.warnings.append(
            f"{strangers:,} of the ids are not Discord ids. The library can reach them, but no slash command can."
        )
    yield source


def _read(path: Path) -> Source:
    with path.open("rb") as file:
        start = file.read(len(_SQLITE_HEADER))
        if start != _SQLITE_HEADER:
            if path.stat().st_size > MAX_DUMP_MEGABYTES * 1024 * 1024:
                raise SetupError(f"{path} is larger than {MAX_DUMP_MEGABYTES} MB. Split the dump and import each part.")
            return _read_dump(path, as_text(start + file.read()))
    return read_pigpig(path)


def _read_dump(path: Path, text: str) -> Source:
    documents = json_documents(text) or []
    rows = mem0.rows_of(documents) if documents else None
    if rows is None:
        raise SetupError(
            f"{path} is neither a PigPig database nor a JSON dump from mem0. A member imports their own file with "
            "/memory import."
        )
    by_owner: defaultdict[str | None, list[object]] = defaultdict(list)
    for row in rows:
        by_owner[mem0.owner_of(row)].append(row)
    if list(by_owner) == [None]:
        raise SetupError(f"No memory in {path} has a user_id. Add one to each, to say whose it is.")
    source = Source()
    source.warnings += mem0.warnings_for(documents)
    for owner, owned in by_owner.items():
        source.add("person", owner, mem0.batch_of(owned))
    return source
