"""Facts that a member has taken out of servers. An older archive still holds them in their former places."""

from datetime import datetime

from msgspec import structs

from privmem.records.facts import DM
from privmem.records.record import Index, Record, new_id
from privmem.records.subjects import is_person
from privmem.vault.snapshot import Whole


def narrowed_in(whole: Whole) -> list[str]:
    """The retired facts that no fact outside DMs took over from, and their forerunners, which may hold their words."""
    history = whole.history
    if not (history.retired and is_person(whole.state.subject)):
        return []
    wide = {fact.id for fact in (*whole.held.facts, *(old.fact for old in history.retired)) if fact.place != DM}
    last = [old.fact.id for old in history.retired if old.fact.id in wide and wide.isdisjoint(old.successors[:1])]
    return last + [old.fact.id for old in history.ancestors(last) if old.fact.id in wide]


def narrow(record: Record, fact_ids: set[str], now: datetime) -> None:
    """Retire each for a copy in DMs, as the member's own save did, so that the record shows it to other ledgers."""
    for fact in [fact for fact in record.facts if fact.id in fact_ids]:
        copy = structs.replace(fact, id=new_id(), place=DM)
        record.hand_over(fact.id, copy.id, says_the_same=True)
        record.retire(fact, now, [copy.id])
        record.add(copy, "", "")
        record.held.repeated_at[copy.id] = record.last_said(fact)
        if shadows := record.held.shadows.pop(fact.id, None):
            record.held.shadows[copy.id] = shadows
        record.index.version = Index().version
