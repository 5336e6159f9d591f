"""What an operator's file holds."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from privmem.errors import Refused
from privmem.records.subjects import subject_of
from privmem.transfer.statements import Batch

Holder = Literal["person", "server", "channel"]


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
