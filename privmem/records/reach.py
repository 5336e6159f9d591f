"""How far into the memory a program may go."""

from datetime import datetime

from msgspec import Struct

from privmem.records.facts import DM, EVERYWHERE, Place
from privmem.records.opaque import Opaque

PER_MINUTE = 6000
"""The requests that a token may make of each process, unless it is made with another rate."""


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
