"""What is known of things whatever the language: `meanings.toml`, and the names of the world's towns."""

from functools import cache
from pathlib import Path

from privmem.text import load
from privmem.text.en.inflection import lemma


class Meanings:
    def __init__(self) -> None:
        file = load("meanings")
        self.partnered = tuple(map(lemma, file["partnered"]))
        self.unpartnered = lemma(file["unpartnered"])
        self.both_at_once = frozenset(frozenset(map(lemma, pair)) for pair in file["both_at_once"])
        self.habits = frozenset(map(lemma, file["habits"]))


meanings = cache(Meanings)


def is_town(folded: str) -> bool:
    """Whether a town of 15,000 people or more has this name. Spaces do not count."""
    return f"\n{folded.replace(' ', '')}\n".encode(errors="replace") in _towns()


@cache
def _towns() -> bytes:
    # Searched as it is, since few saves ask and a set would take ten times the memory.
    return (Path(__file__).parent / "towns.txt").read_bytes().replace(b"\r", b"")
