"""Which facts are given in a place, when some of them conflict and none could retire the other."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import structs

from privmem.merge.decide import Relation
from privmem.merge.judges import rules
from privmem.records.facts import DM, EVERYWHERE, Fact, Place
from privmem.records.record import Record, Shadow


def readable(record: Record, place: Place, now: datetime) -> list[Fact]:
    """The facts that may be used in `place`, less what a later one hides there."""
    facts = record.unexpired(now) if place == DM else record.unexpired_in((place, EVERYWHERE), now)
    if not record.held.shadows:
        return facts
    present = {fact.id: fact for fact in facts}
    return [shown for fact in facts if (shown := _unhidden(record, fact, present))]


def _unhidden(record: Record, fact: Fact, present: dict[str, Fact]) -> Fact | None:
    shown = fact
    for shadow in _falling_on(record, fact, present):
        remainder = shadow.remainder if shown is fact else _cut_again(shadow, shown.text, present[shadow.by])
        if remainder is None:
            return None
        shown = structs.replace(fact, text=remainder)
    return shown


def _cut_again(shadow: Shadow, text: str, by: Fact) -> str | None:
    if shadow.remainder and shadow.further is None:  # Format 1 does not work this out beforehand.
        verdict = rules.compare(rules.read(text), rules.read(by.text, by.kind))
        return verdict.remainder if verdict.relation is Relation.REPLACES else text
    return shadow.remainder and (shadow.further or {}).get(text, text)


def hidden(record: Record, facts: list[Fact]) -> list[Fact]:
    """Those of the facts that a later one among them contradicts, wherever both are read."""
    if not record.held.shadows:
        return []
    present = {fact.id: fact for fact in facts}
    return [
        fact
        for fact in facts
        # Format 1 does not note that a shadow is a copy's.
        if any(not (s.is_copy or present[s.by].text == fact.text) for s in _falling_on(record, fact, present))
    ]


def _falling_on(record: Record, fact: Fact, present: dict[str, Fact]) -> Iterator[Shadow]:
    said = record.last_said(fact)
    for shadow in record.held.shadows.get(fact.id, ()):
        if shadow.by in present and record.last_said(present[shadow.by]) >= said:
            yield shadow
