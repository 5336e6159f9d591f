"""The part of a record that is not facts: whose it is, its keys, and its owner's settings and activity."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct, field

from privmem.records.facts import UNDATED, Place
from privmem.records.opaque import Opaque


class Private(Opaque, Struct, array_like=True):
    """A struct that keeps its contents out of its repr."""


class State(Private):
    """Who the record is about, its own keys, and their settings and activity. Days are date ordinals, in UTC."""

    subject: str
    token: bytes
    """Names them in the access log. Random, so it also tells this record from one made after an erasure."""
    log_key: bytes
    backup_key: bytes
    active_on: int
    active_in: dict[Place, int] = field(default_factory=dict)
    """Only places that they have stored facts in."""
    last_said: datetime = UNDATED
    display_name: str | None = None
    paused: bool = False
    default_place: Place | None = None
    retention_days: int | None = None
    consent: bool | None = None
    asked_about: tuple[str, ...] = ()
    """The models and endpoints that they were last asked about, and that `consent` answers."""
    welcomed: bool = False
    learning: bool | None = None
    """`None` until they choose."""
    consent_covers_chat: bool = False
    """Their yes was given with learning on, and so is for their messages as well as their statements."""

    def note_activity(self, today: int, places: Iterable[Place | None]) -> bool:
        """True if that moved a day on. A clock that is behind never makes them seem idle."""
        stale = [place for place in places if place is not None and self.active_in.get(place, today) < today]
        if not stale and self.active_on >= today:
            return False
        self.active_on = max(self.active_on, today)
        self.active_in |= dict.fromkeys(stale, today)
        return True

    def is_ahead_of(self, today: int) -> bool:
        """Whether a clock that was wrong has dated their activity. Two hosts may disagree about midnight."""
        return self.active_on > today + 1
