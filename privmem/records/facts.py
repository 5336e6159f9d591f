"""Facts, and the places where they may be used."""

import re
from datetime import UTC, datetime, timedelta
from typing import Final, Literal

from msgspec import Struct

from privmem.errors import Refused
from privmem.records.opaque import Opaque

Kind = Literal["name", "preference", "background"]
KINDS: Final[tuple[Kind, ...]] = ("name", "preference", "background")

Place = int | str
"""A server's or private channel's id, a name such as `"app:shop"`, `"dm"` or `"everywhere"`."""

DM: Final = "dm"
EVERYWHERE: Final = "everywhere"

UNDATED: Final = datetime(1970, 1, 1, tzinfo=UTC)
"""When an import with no date was said: before everything else."""

CLOCK_SKEW: Final = timedelta(minutes=1)
"""A date that is further ahead than this is wrong."""

_DIGITS = re.compile(r"[0-9]{1,20}")
_NAMED = re.compile(r"[a-z][a-z0-9-]{0,19}:[\w.:@!+=-]{1,79}", re.ASCII)
"""The colon keeps a mistyped "dm" from becoming a place."""


class Fact(Opaque, Struct, frozen=True, array_like=True, gc=False):
    """One thing that a person said, in their own words."""

    id: str
    text: str
    kind: Kind
    place: Place
    said_at: datetime
    expires_at: datetime | None = None
    sensitive: bool = False
    learned: bool = False
    """It was picked up from chat, and not saved by hand."""

    def __repr__(self) -> str:
        return f"<Fact {self.kind}>"


def as_place(place: object) -> Place:
    """Check a place to store at. An id comes back as an `int`, however it was written."""
    if isinstance(place, str):
        if place in (DM, EVERYWHERE) or _NAMED.fullmatch(place):
            return place
        if _DIGITS.fullmatch(place):
            place = int(place)
    if type(place) is int and 0 <= place < 2**64:
        return place
    raise Refused("error-bad-place")


def as_reading_place(place: object) -> Place:
    """Check a place to read for: the bot is always somewhere in particular."""
    if place == EVERYWHERE:
        raise Refused("error-read-everywhere")
    return as_place(place)


def covers(wide: Place, narrow: Place) -> bool:
    """Whether a fact kept for `wide` is kept for `narrow` too."""
    return wide in (EVERYWHERE, narrow)
