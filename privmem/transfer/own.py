"""Reads privmem's own export back."""

from contextlib import suppress
from datetime import datetime
from typing import Any

from msgspec import ValidationError, convert

from privmem.errors import Refused
from privmem.records.facts import as_place
from privmem.transfer.export import VERSION, ExportedFact
from privmem.transfer.statements import Batch, Statement
from privmem.transfer.times import in_utc


def read_export(export: dict[str, Any]) -> Batch:
    """Only the facts come back. Settings and the access log stay with the bot that they were about."""
    version = export.get("version")
    if type(version) is int and version > VERSION:
        raise Refused("import-newer-version")
    facts, retired = export.get("facts"), export.get("retired") or []
    if version != VERSION or not isinstance(facts, list) or not isinstance(retired, list):
        raise Refused("import-unknown-shape")
    return Batch(
        [_statement(row, number, retired=False) for number, row in enumerate(facts, 1)]
        + [_statement(row, number, retired=True) for number, row in enumerate(retired, len(facts) + 1)]
    )


def _statement(row: object, number: int, *, retired: bool) -> Statement:
    """One bad fact refuses the file: leaving it out, or guessing its place, would make the copy differ unnoticed."""
    with suppress(ValidationError, UnicodeError, OverflowError, Refused):
        fact = convert(row, ExportedFact)
        return Statement(
            fact.text,
            said_at=in_utc(fact.said_at),
            place=as_place(fact.place),
            expires_at=_optional(fact.expires_at),
            kind=fact.kind,
            sensitive=fact.sensitive,
            whole=True,
            retired_at=_optional(fact.retired_at or (fact.said_at if retired else None)),
            repeated_at=_optional(fact.repeated_at),
        )
    raise Refused("import-damaged-export", number=number)


def _optional(time: datetime | None) -> datetime | None:
    return time and in_utc(time)
