"""What mem0 writes: `get_all` in its several wrappers, OpenMemory's backup, and the plugin's Markdown export."""

import re
from collections.abc import Iterable, Iterator
from datetime import MAXYEAR, datetime, timedelta
from typing import Any

from privmem.transfer.pieces import pieces
from privmem.transfer.statements import Batch, Statement
from privmem.transfer.times import read_time

Row = dict[str, Any]

_WRAPPERS = ("results", "data", "memories")
_PAGE_SIZES = (20, 100, 1000)
_FRONT_MATTER = re.compile(r"^---[ \t]*+\n((?:\s*+[a-z_]{1,30}:.*\n){1,30}+)\s*+---[ \t]*+$", re.MULTILINE)


def rows_of(documents: list[object]) -> list[object] | None:
    """The memories in these JSON values, or `None` if they are not mem0's."""
    rows: list[object] = []
    for document in documents:
        found = _unwrapped(document)
        if found is None:
            return None
        rows += found
    return rows if not rows or any(map(_is_memory, rows)) else None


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
        if not isinstance(row, dict):
            batch.skipped["skip-unreadable"] += 1
        elif reason := _reason_to_skip(row):
            batch.skipped[reason] += 1
        else:
            batch.statements += _statements(row)
    return batch


def warnings_for(documents: list[object], rows: list[object]) -> Iterator[str]:
    """For the operator. mem0 returns one page by default, and says nothing of the rest."""
    pages = [document for document in documents if isinstance(document, dict)]
    stated = max((page["count"] for page in pages if type(page.get("count")) is int), default=0)
    if stated > len(rows):
        yield f"The dump holds {len(rows):,} of the {stated:,} memories that it counts. Fetch its other pages too."
    elif len(rows) in _PAGE_SIZES:
        yield (
            f"The dump holds exactly {len(rows):,} memories, one of mem0's default limits, so it was probably cut "
            "short. Export it again with a larger top_k (limit, in older versions)."
        )


def _unwrapped(document: object) -> list[object] | None:
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        return None
    if _is_memory(document):
        return [document]
    rows = next((document[key] for key in _WRAPPERS if isinstance(document.get(key), list)), None)
    # The command line names the user once, for all rows.
    if rows and (owner := owner_of(document.get("scope"))):
        return [{"user_id": owner} | row if isinstance(row, dict) else row for row in rows]
    return rows


def _is_memory(row: object) -> bool:
    # A chat message has `content` too. OpenMemory's rows have a `state` beside it, and an assistant's a `date`.
    if not isinstance(row, dict):
        return False
    described = "state" in row or ("date" in row and row.keys().isdisjoint(("role", "author", "sender")))
    return isinstance(row.get("memory"), str) or ("content" in row and described)


def _text_of(row: Row) -> str:
    text = row.get("memory", row.get("content"))
    return text.strip() if isinstance(text, str) else ""


def _reason_to_skip(row: Row) -> str | None:
    if row.get("state") not in (None, "active") or row.get("event") == "DELETE":
        return "skip-withdrawn"
    if any(row.get(key) in ("assistant", "system") for key in ("role", "attributed_to", "attributedTo")):
        return "skip-assistant"
    if not _text_of(row):
        return "skip-unreadable"
    # Without its expiry, a passing fact would be kept for good.
    return "skip-bad-expiry" if _stated_expiry(row) and not _expiry(row) else None


def _statements(row: Row) -> Iterator[Statement]:
    times = (read_time(row.get(key)) for key in ("updated_at", "updatedAt", "created_at", "createdAt", "date"))
    said_at, expires_at = next(filter(None, times), None), _expiry(row)
    return (Statement(piece, said_at, expires_at=expires_at) for piece in pieces(_text_of(row)))


def _stated_expiry(row: Row) -> object:
    return row.get("expiration_date") or row.get("expirationDate")


def _expiry(row: Row) -> datetime | None:
    """A bare date is the last day on which the memory holds."""
    stated = _stated_expiry(row)
    time = read_time(stated)
    whole_day = time and isinstance(stated, str) and ":" not in stated and time.year < MAXYEAR
    return time + timedelta(days=1) if time and whole_day else time
