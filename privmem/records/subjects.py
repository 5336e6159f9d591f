"""Whose record it is, and who is asking for it."""

from typing import Literal

from msgspec import Struct

from privmem.errors import Refused
from privmem.records.facts import Place
from privmem.records.opaque import Opaque

MAX_ID_CHARS = 200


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
