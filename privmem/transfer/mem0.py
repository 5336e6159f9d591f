"""What mem0 writes: `get_all` in its several wrappers, OpenMemory's backup, and the plugin's Markdown export."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import MAXYEAR, datetime, timedelta
from typing import Any

from privmem.transfer.decoding import read_time
from privmem.transfer.statements import Batch, Statement, pieces

_WRAPPERS = ("results", "data", "memories")
_PAGE_SIZES = (20, 100, 1000)
_FRONT_MATTER = re.compile(r"^---[ \t]*+\n((?:\s*+[a-z_]{1,30}:.*\n){1,30}+)\s*+---[ \t]*+$", re.MULTILINE)


def rows_of(documents: list[object]) -> list[object] | None:
    """The memories in these JSON values, or `None` if they are not mem0's."""
    pages = [_unwrapped(page) for page in _pages(documents)]
    rows = [row for page in pages for row in page or ()]
    return rows if None not in pages and (not rows or any(map(_is_memory, rows))) else None


def markdown_rows(text: str) -> list[object] | None:
    """The blocks of a Markdown export as rows, or `None` if the text is not one."""
    _, *parts = _FRONT_MATTER.split(text.rstrip().removesuffix("\n```"))
    rows: list[object] = []
    for front_matter, body in zip(parts[::2], parts[1::2], strict=True):
        fields = (line.partition(":") for line in front_matter.splitlines())
        row = {key.strip(): value.strip(" \t\"'") or None for key, _, value in fields}
        if "id" not in row:
            return None
        rows.append(row | {"memory": body})
    return rows or None


def owner_of(row: object) -> str | None:
    owner = row.get("user_id", row.get("userId")) if isinstance(row, dict) else None
    return (str(owner).strip() or None) if type(owner) in (str, int) else None


def batch_of(rows: Iterable[object]) -> Batch:
    batch = Batch()
    for row in rows:
        fields = row if isinstance(row, dict) else {}
        text = said.strip() if isinstance(said := fields.get("memory", fields.get("content")), str) else ""
        expiry = read_time(stated := fields.get("expiration_date") or fields.get("expirationDate"))
        if expiry and isinstance(stated, str) and ":" not in stated and expiry.year < MAXYEAR:
            expiry += timedelta(days=1)  # A bare date is the last day on which the memory holds.
        if reason := reason_to_skip(fields):
            batch.skip(reason, text)
        elif not text:
            batch.skip("skip-unreadable")
        elif stated and not expiry:  # Without its expiry, a passing fact would be kept for good.
            batch.skip("skip-bad-expiry", text)
        else:
            batch.statements += (Statement(piece, time_of(fields), expires_at=expiry) for piece in pieces(text))
    return batch


def warnings_for(documents: list[object]) -> Iterator[str]:
    """For the operator. mem0 returns one page by default, and says nothing of the rest."""
    pages = [(page, _unwrapped(page) or []) for page in _pages(documents)]
    is_by_person = all(len(set(map(owner_of, rows))) <= 1 for _, rows in pages)
    # The pages of one listing all state the same count.
    fetched: Counter[tuple[int, str | None]] = Counter()
    uncounted: list[list[object]] = []
    for page, rows in pages:
        # The command line counts only the rows that it shows.
        if isinstance(page, dict) and type(page.get("count")) is int and ("next" in page or page["count"] > len(rows)):
            fetched[page["count"], owner_of(rows[0]) if rows and is_by_person else None] += len(rows)
        else:
            uncounted.append(rows)
    if short := [(held, stated) for (stated, _), held in fetched.items() if held < stated]:
        held, stated = map(sum, zip(*short, strict=True))
        yield f"The dump holds {held:,} of the {stated:,} memories that its pages count. Fetch the other pages too."
    shares = Counter(owner_of(row) for rows in uncounted for row in rows)
    if full := {*map(len, uncounted), *shares.values(), shares.total()}.intersection(_PAGE_SIZES):
        yield (
            f"The dump, one of its pages or one person's share holds exactly {min(full):,} memories, one of mem0's "
            "default limits, so it was probably cut short. Export it again with a larger top_k (limit, in older "
            "versions)."
        )


def _pages(documents: list[object]) -> Iterator[object]:
    for document in documents:
        is_list_of_pages = isinstance(document, list) and all(
            not _is_memory(page) and _unwrapped(page) is not None for page in document
        )
        yield from document if isinstance(document, list) and is_list_of_pages else [document]


def _unwrapped(document: object) -> list[object] | None:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else None
    if _is_memory(document):
        return [document]
    rows = next((document[key] for key in _WRAPPERS if isinstance(document.get(key), list)), None)
    # The command line names the user once, for all rows.
    if rows and (owner := owner_of(document.get("scope"))):
        return [{"user_id": owner} | row if isinstance(row, dict) else row for row in rows]
    return rows


def _is_memory(row: object) -> bool:
    # A chat message has `content` too. OpenMemory's rows have a `state` beside it, and a table's a date and an owner.
    fields = row if isinstance(row, dict) else {}
    is_dated = fields.keys() >= {"content", "date", "user_id"} and "role" not in fields
    return is_dated or fields.keys() >= {"content", "state"} or isinstance(fields.get("memory"), str)


def reason_to_skip(row: dict[str, Any]) -> str | None:
    is_deleted = row.get("event") == "DELETE" or any(map(row.get, ("deleted", "is_deleted", "deleted_at")))
    if is_deleted or row.get("state") not in (None, "active"):
        return "skip-withdrawn"
    parts = [part for part in (row, row.get("metadata")) if isinstance(part, dict)]
    speakers = (part.get(key) for part in parts for key in ("role", "attributed_to", "attributedTo"))
    return "skip-assistant" if any(speaker in ("assistant", "system") for speaker in speakers) else None


def time_of(row: dict[str, Any]) -> datetime | None:
    keys = ("updated_at", "updatedAt", "created_at", "createdAt", "date", "timestamp", "ts")
    return next(filter(None, (read_time(row.get(key)) for key in keys)), None)
