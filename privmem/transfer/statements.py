"""What every importer produces."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from msgspec import Struct, field

from privmem.errors import Refused
from privmem.records.facts import Kind, Place
from privmem.records.opaque import Opaque
from privmem.transfer.decoding import without_controls
from privmem.transfer.export import ExportedSettings

MAX_IMPORT_MEGABYTES = 5
MAX_IMPORT_BYTES = MAX_IMPORT_MEGABYTES * 1024 * 1024
MAX_EXPORT_BYTES = 128 * 1024 * 1024
"""For privmem's own export, which holds up to 2,000 of the longest facts, and a year's log."""
MAX_ENTRIES = 20_000
MAX_CHARS = 2000

Holder = Literal["person", "server", "channel"]

_BREAKS = (("\n",), (". ", "! ", "? ", "。", "！", "？"), ("; ", "；", ", ", "，", "、"), (" ",))


def check_entries(count: float) -> None:
    if count > MAX_ENTRIES:
        raise Refused("import-too-many", limit=MAX_ENTRIES)


class Statement(Opaque, Struct, frozen=True):
    """One thing to remember, as a file gave it. It has not been screened yet."""

    text: str
    said_at: datetime | None = None
    """`None` counts as older than everything."""
    place: Place | None = None
    expires_at: datetime | None = None
    kind: Kind | None = None
    """`None` leaves it to the rules."""
    sensitive: bool = False
    learned: bool = False
    whole: bool = False
    """Already one fact, as in privmem's own export: it is not split again."""
    replaces_nothing: bool = False
    """Kept beside whatever it contradicts, like one of several nicknames."""
    retired_at: datetime | None = None
    """Set for a fact that had already been replaced."""
    repeated_at: datetime | None = None
    aside: bool = False
    """Prose around a list, which nothing marks as being about the member. The reader may find that it is no fact."""
    id: str = ""
    hidden_by: tuple[str, ...] = ()
    """The ids of other statements in the same export."""


class LeftOut(Opaque, Struct, frozen=True):
    reason: str
    """A message id in `locales/`."""
    text: str = ""


class Batch(Struct):
    """One person's, server's or channel's statements, and what was left out of them."""

    statements: list[Statement] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    settings: ExportedSettings | None = None

    @property
    def skipped(self) -> Counter[str]:
        return Counter(each.reason for each in self.left_out)

    def skip(self, reason: str, text: str = "") -> None:
        self.left_out.append(LeftOut(reason, text))


def pieces(text: str, longest: int = MAX_CHARS) -> Iterator[str]:
    """All of the text, cut as late as fits: at a line's end if possible, else a sentence's, a clause's or a word's."""
    text, start = without_controls(text), 0
    while start < len(text):
        end = start + longest
        if end < len(text):
            breaks = (max(text.rfind(mark, start, end) for mark in marks) for marks in _BREAKS)
            end = next((at + 1 for at in breaks if at > start), end)
        if piece := text[start:end].strip():
            yield piece
        start = end
