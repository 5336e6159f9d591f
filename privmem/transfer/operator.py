"""An operator's file of many people's memories: a PigPig database or a mem0 dump."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from privmem.errors import Refused, SetupError
from privmem.records.subjects import subject_of
from privmem.transfer import mem0
from privmem.transfer.decoding import as_text, json_documents
from privmem.transfer.statements import Batch, Holder

MAX_DUMP_MEGABYTES = 256

_SQLITE_HEADER = b"SQLite format 3\x00"


class Source:
    """Iterates over `(holder, id, batch)`, `total` times.

    `skipped` counts, by message id, what belongs to none of the batches; each batch counts its own.
    `warnings` are sentences for the operator.
    """

    def __init__(self) -> None:
        self.skipped: Counter[str] = Counter()
        self.warnings: list[str] = []
        self._batches: list[tuple[Holder, str, Batch]] = []

    @property
    def total(self) -> int:
        return len(self._batches)

    def __iter__(self) -> Iterator[tuple[Holder, str, Batch]]:
        return iter(self._batches)

    def add(self, holder: Holder, holder_id: str | None, batch: Batch) -> None:
        if not batch.statements:
            self.skipped.update(batch.skipped or ["skip-no-memory"])
            return
        try:
            subject_of(holder_id or "")
        except Refused:
            self.skipped["skip-no-owner"] += len(batch.statements)
            self.skipped += batch.skipped
        else:
            self._batches.append((holder, str(holder_id).strip(), batch))


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    """Reads the whole file first, and changes nothing in it or beside it. Raises `SetupError` if it cannot."""
    source = Source()
    try:
        _read(path, source)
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


def _read(path: Path, source: Source) -> None:
    with path.open("rb") as file:
        start = file.read(len(_SQLITE_HEADER))
        if start == _SQLITE_HEADER:
            from privmem.transfer.pigpig import read_pigpig  # Slow to import.

            for holder, holder_id, batch in read_pigpig(path):
                source.add(holder, holder_id, batch)
        elif path.stat().st_size > MAX_DUMP_MEGABYTES * 1024 * 1024:
            raise SetupError(f"{path} is larger than {MAX_DUMP_MEGABYTES} MB. Split the dump and import each part.")
        else:
            _read_dump(path, json_documents(as_text(start + file.read())) or [], source)


def _read_dump(path: Path, documents: list[object], source: Source) -> None:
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
    source.warnings += mem0.warnings_for(documents)
    for owner, owned in by_owner.items():
        source.add("person", owner, mem0.batch_of(owned))
