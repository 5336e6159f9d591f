"""Whose record it is, who is asking for it, and how far they may go."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from privmem.errors import Refused
from privmem.records.facts import DM, EVERYWHERE, Place
from privmem.records.opaque import Opaque

MAX_ID_CHARS = 200
PER_MINUTE = 6000
"""The requests that a token may make of each process, unless it is made with another rate."""


class _Shared(Opaque, Struct, frozen=True):
    id: int | str


class Server(_Shared, frozen=True):
    """Stands in for a user, to reach a server's shared memory."""


class Channel(_Shared, frozen=True):
    """Stands in for a user, to reach a channel's shared memory."""


User = int | str | Server | Channel

Role = Literal["bot", "person", "owner", "operator", "job"]


class Actor(Opaque, Struct, frozen=True):
    """Who is acting and where, for the access log."""

    role: Role = "bot"
    place: Place | None = None
    display_name: str | None = None
    token: str | None = None
    """The name of the token that a program acts with."""
    within: tuple[Place, ...] | None = None
    """The only places whose facts it may change."""

    @property
    def logged_as(self) -> str:
        return f"token:{self.token}" if self.token else self.role

    def __repr__(self) -> str:
        return f"<Actor {self.role}>"


def subject_of(user: User) -> str:
    """One name for `42` and `"42"`, with separate spaces for people, servers and channels."""
    space, given = (type(user).__name__.lower(), user.id) if isinstance(user, _Shared) else ("person", user)
    if type(given) is int and 0 <= given < 2**128:
        return f"{space}:{given}"
    if isinstance(given, str) and 0 < len(name := given.strip()) <= MAX_ID_CHARS and name.isprintable():
        return f"{space}:{name}"
    raise Refused("error-bad-user")


def is_person(subject: str) -> bool:
    return subject.startswith("person:")


class Reach(Opaque, Struct, frozen=True):
    places: tuple[Place, ...]
    """With `"dm"` it reads and changes all of a person's facts, as the bot does in a DM."""
    all_places: bool = False
    """Every server, chat and named place. It does not include `"dm"`."""
    rights: bool = False
    """Settings, export and erase, which are about a person's whole record."""

    def includes(self, place: Place) -> bool:
        if place == EVERYWHERE:  # A statement for everywhere retires facts in every place.
            return self.all_places and DM in self.places
        return place in self.places or (self.all_places and place != DM)


class Token(Reach, frozen=True, kw_only=True):
    """What the store knows of a token, which is not the token itself."""

    name: str
    one_person: bool
    per_minute: int
    created_at: datetime
