"""Reads privmem's own export back."""

import re
from contextlib import suppress
from typing import Any

from msgspec import DecodeError, Struct, ValidationError, convert, json, structs

from privmem.errors import Refused
from privmem.records.facts import as_place
from privmem.transfer.documents import as_text
from privmem.transfer.export import FORMAT, VERSION, ExportedFact, ExportedSettings
from privmem.transfer.statements import Batch, Statement
from privmem.transfer.times import in_utc


def read_export(export: dict[str, Any]) -> Batch:
    """The facts come back, and the settings. The access log stays with the bot that it was about."""
    version = export.get("version")
    if type(version) is int and version > VERSION:
        raise Refused("import-newer-version")
    facts, retired = export.get("facts"), export.get("retired") or []
    if version != VERSION or not isinstance(facts, list) or not isinstance(retired, list):
        raise Refused("import-unknown-shape")
    batch = Batch([_statement(row, at, retired=at > len(facts)) for at, row in enumerate(facts + retired, 1)])
    with suppress(ValidationError):
        batch.settings = convert(export.get("settings"), ExportedSettings)
    return batch


def is_export(data: bytes | str) -> bool:
    """Whether it begins as privmem writes one."""
    start = data[:60] if isinstance(data, str) else data[:60].decode(errors="replace")
    return bool(re.match(rf'\W{{0,20}}format": ?"{FORMAT}"', start))


def read_large_export(data: bytes | str) -> Batch:
    """Only the parts that are needed are built, since the log may be most of the file."""
    try:
        return read_export(structs.asdict(json.decode(as_text(data), type=_Needed)))
    except (DecodeError, UnicodeError, RecursionError):
        raise Refused("import-unknown-shape") from None


class _Needed(Struct):
    version: int
    facts: list[ExportedFact]
    retired: list[ExportedFact] = []
    settings: ExportedSettings | None = None


def _statement(row: object, number: int, *, retired: bool) -> Statement:
    """One bad fact refuses the file: leaving it out, or guessing its place, would make the copy differ unnoticed."""
    with suppress(ValidationError, UnicodeError, OverflowError, Refused):
        fact = convert(row, ExportedFact)
        return Statement(
            fact.text,
            said_at=in_utc(fact.said_at),
            place=as_place(fact.place),
            expires_at=fact.expires_at and in_utc(fact.expires_at),
            kind=fact.kind,
            sensitive=fact.sensitive,
            learned=fact.learned,
            whole=True,
            retired_at=in_utc(fact.retired_at or fact.said_at) if retired or fact.retired_at else None,
            repeated_at=fact.repeated_at and in_utc(fact.repeated_at),
        )
    raise Refused("import-damaged-export", number=number)
