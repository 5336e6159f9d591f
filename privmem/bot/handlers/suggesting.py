"""Autocomplete for a member's own facts and places."""

from collections import Counter
from collections.abc import Iterable

from privmem import Fact, Place, Refused, as_place
from privmem.bot.layout import choice_label
from privmem.bot.reply import MAX_CHOICES
from privmem.bot.turn import Turn


async def own_facts(turn: Turn, typed: str) -> dict[str, str]:
    return fact_labels(turn, await turn.memory.search_own(turn.user, typed, limit=MAX_CHOICES, match="typing"))


async def own_places(turn: Turn, typed: str) -> dict[str, str]:
    profile = await turn.memory.show(turn.user)
    counts = Counter(fact.place for fact in profile.facts + profile.retired)
    live = Counter(fact.place for fact in profile.facts)
    labels: dict[str, str] = {}
    for place, _ in counts.most_common():
        name = turn.place_name(place)
        if typed.casefold() in name.casefold() and len(labels) < MAX_CHOICES:
            labels[str(place)] = choice_label(name, turn.say("fact-count", count=live[place]))
    return labels


def fact_labels(turn: Turn, facts: Iterable[Fact]) -> dict[str, str]:
    return {fact.id: choice_label(fact.text, turn.place_name(fact.place)) for fact in facts}


def named_place(turn: Turn, value: str) -> Place:
    """A member may submit text that was never suggested."""
    try:
        return as_place(turn.resolve(value.strip().lower()))
    except Refused:
        raise Refused("refusal-unknown-place") from None
