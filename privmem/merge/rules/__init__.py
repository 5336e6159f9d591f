"""Merging with no model: read statements into claims, and compare the claims."""

import re
from typing import Final
from zlib import crc32

from msgspec import Struct

from privmem.facts import Kind
from privmem.folding import fold, stem
from privmem.merge.verdict import COMPATIBLE, CONTRADICTS, REPEATS, Verdict

VERSION: Final = 1
"""Raised whenever cues change, so that stored ones are made again."""

_PATTERNS: Final[tuple[tuple[str, Kind, str], ...]] = (
    ("name", "name", r"(?:my name is|call me) (\w+)"),
    ("home", "background", r"i (?:live in|moved to) (\w+)"),
    ("age", "background", r"i(?: a)?m (\d+)(?: years old)?"),
    ("tone", "preference", r"(?:i prefer|i like|be) (formal|casual)\b.*"),
    ("like", "background", r"i (?:like|love) (\w+)"),
    ("dislike", "background", r"i (?:hate|dislike|dont like) (\w+)"),
)


class Reading(Struct, frozen=True):
    """One fact, and what the rules understand of it."""

    text: str
    kind: Kind
    cues: str
    plain: str
    attribute: str = ""
    value: str = ""

    def __repr__(self) -> str:
        return f"<Reading {self.kind}>"


def read(text: str) -> Reading:
    """Read one fact as it is."""
    plain = " ".join(re.findall(r"\w+", fold(text).replace("'", ""))) or text
    cue = f"={crc32(plain.encode(errors='replace')):x}"
    for attribute, kind, pattern in _PATTERNS:
        if found := re.fullmatch(pattern, plain):
            value = found[1]
            if attribute.endswith("like"):
                attribute, value = f"like:{stem([value])[0]}", attribute
            return Reading(text, kind, f"{cue} {attribute}", plain, attribute, value)
    return Reading(text, "background", cue, plain)


def split(statement: str) -> list[Reading]:
    """The facts in a statement, in the member's own words."""
    return [read(statement)]


def compare(old: Reading, new: Reading) -> Verdict:
    """What the new fact means for the old one."""
    if old.plain == new.plain:
        return REPEATS
    if old.attribute and old.attribute == new.attribute:
        return REPEATS if old.value == new.value else CONTRADICTS
    return COMPATIBLE


def surely_unrelated(old: Reading, new: Reading) -> bool:
    """Whether the rules understand both facts well enough to know that they cannot conflict."""
    return bool(old.attribute and new.attribute and old.attribute != new.attribute)


def warm_up() -> None:
    """Load every language now, so that no save waits for it."""
    fold("體")
