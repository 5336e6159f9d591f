"""Which facts are given in a place, when some of them conflict and none could retire the other."""

from collections.abc import Container
from datetime import datetime

from msgspec import structs

from privmem.records.facts import DM, EVERYWHERE, Fact, Place
from privmem.records.record import Record


def readable(record: Record, place: Place, now: datetime, without: Container[Place] = ()) -> list[Fact]:
    """The facts that may be used in `place`, less what a later one hides there."""
    facts = record.unexpired(now, without)
    if place != DM:
        here = (place, EVERYWHERE)
        facts = [fact for fact in facts if fact.place in here]
    if not record.held.shadows:
        return facts
    present = {fact.id: fact for fact in facts}
    return [shown for fact in facts if (shown := _unhidden(record, fact, present))]


def _unhidden(record: Record, fact: Fact, present: dict[str, Fact]) -> Fact | None:
    shown = fact
    for shadow in record.held.shadows.get(fact.id, ()):
        later = present.get(shadow.by)
        if later is None or record.last_said(later) < record.last_said(fact):
            continue
        remainder = shadow.remainder if shown is fact else shadow.cut_again(shown.text)
        if remainder is None:
            return None
        shown = structs.replace(fact, text=remainder)
    return shown
