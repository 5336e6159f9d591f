"""Autocomplete for a member's own facts and places, and what is meant by one that was typed and not picked."""

import unicodedata
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import TypeVar

from privmem import DM, EVERYWHERE, Fact, Place, Refused
from privmem.bot.reply import CHOICE_CHARS, MAX_CHOICES, Reply
from privmem.bot.text import clipped, width
from privmem.bot.turn import Turn

T = TypeVar("T")


async def own_facts(turn: Turn, typed: str) -> dict[str, str]:
    return fact_labels(turn, await turn.memory.search_own(turn.user, typed, limit=MAX_CHOICES, match="typing"))


async def own_places(turn: Turn, typed: str) -> dict[str, str]:
    profile = await turn.memory.show(turn.user)
    counts = Counter(fact.place for fact in profile.facts + profile.retired)
    live = Counter(fact.place for fact in profile.facts)
    labels: dict[str, str] = {}
    for place, _ in counts.most_common():
        name = turn.place_name(place)
        if typed.casefold() in name.casefold():
            labels[str(place)] = _choice_label(name, turn.say("fact-count", count=live[place]))
    return labels


def fact_labels(turn: Turn, facts: Iterable[Fact]) -> dict[str, str]:
    """For autocomplete and menus, where Discord reads no Markdown."""
    shared = turn.scope and turn.say(f"choice-{turn.scope}")
    return {fact.id: _choice_label(fact.text, shared or turn.place_name(fact.place)) for fact in facts}


async def with_named_fact(turn: Turn, value: str, act: Callable[[str], Awaitable[Reply]]) -> Reply:
    """Calls `act` with the fact's id. A picked fact comes as its id, so the record is read only for a typed one."""
    try:
        return await act(value)
    except Refused as refusal:
        if refusal.code != "error-unknown-fact":
            raise
    facts = (await turn.memory.show(turn.user)).facts
    labels = fact_labels(turn, facts)
    return await act(the_one_named(value, {f.id: (f.text, labels[f.id]) for f in facts}, "error-unknown-fact"))


async def named_place(turn: Turn, value: str) -> Place:
    profile = await turn.memory.show(turn.user)
    places = {turn.place, DM, EVERYWHERE, *(fact.place for fact in profile.facts + profile.retired)}
    values = {str(place): place for place in places} | {"here": turn.place}
    if value in values:
        return values[value]
    names = {place: [str(place), turn.place_name(place), turn.server_name(place) or ""] for place in places}
    names[turn.place] += ["here", turn.say("choice-here")]
    return the_one_named(value, names, "refusal-unknown-place")


def the_one_named(typed: str, names: Mapping[T, Iterable[str]], unknown: str) -> T:
    """Only a whole name counts, since what it names may be destroyed at once. `unknown` is the refusal for none."""
    wanted = _plain(typed)
    found = [each for each, its_names in names.items() if wanted and wanted in map(_plain, its_names)]
    if len(found) != 1:
        raise Refused("refusal-several-named" if found else unknown)
    return found[0]


def _choice_label(text: str, label: str) -> str:
    return f"{clipped(text, CHOICE_CHARS - width(label) - 3)} · {label}"


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".。")
