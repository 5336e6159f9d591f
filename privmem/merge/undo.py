"""Reverting one change."""

from datetime import datetime

from privmem.errors import Refused
from privmem.merge.indexing import add_indexed, refresh_index
from privmem.merge.judges import rules
from privmem.merge.plan import Part, Telling, plan
from privmem.records.record import Record, Retired, Shadow, Step, new_id
from privmem.records.results import Change


def undo(record: Record, change_id: str | None, restorable: list[Retired], now: datetime) -> Change:
    """Destroy what the change added and bring back what it retired. `None` means the latest change."""
    refresh_index(record)
    step = _find(record, change_id)
    revived = [retired for retired in restorable if retired.fact.id in step.retired]
    added = set(step.added)
    present = {fact.id for fact in record.live_and_retired()}
    touched_since = {fact_id for later in _after(record, step) for fact_id in later.retired}
    if len(revived) != len(set(step.retired)) or not added <= present or added & touched_since:
        raise Refused("error-undo-changed")

    removed = [fact for fact in record.facts if fact.id in added]
    record.destroy(added)
    record.history.steps.remove(step)
    record.history.retired = [retired for retired in record.history.retired if retired.fact.id not in step.retired]
    for fact_id, repeated_at in step.repeated.items():
        record.held.repeated_at.pop(fact_id, None)
        if repeated_at:
            record.held.repeated_at[fact_id] = repeated_at
    for fact_id, by in step.hid:
        record.unhide(fact_id, by)
    for retired in revived:
        _revive(record, retired, now)
    return Change(id=new_id(), added=[retired.fact for retired in revived], removed=removed)


def _find(record: Record, change_id: str | None) -> Step:
    step = next((step for step in reversed(record.history.steps) if change_id in (None, step.id)), None)
    if step is None:
        raise Refused("error-nothing-to-undo")
    if not step.undoable:
        raise Refused("error-undo-final")
    return step


def _after(record: Record, step: Step) -> list[Step]:
    return record.history.steps[record.history.steps.index(step) + 1 :]


def _revive(record: Record, retired: Retired, now: datetime) -> None:
    """Facts that were said while it was retired have never been compared with it."""
    fact = retired.fact
    reading = rules.read(fact.text)
    telling = Telling(fact.place, record.last_said(fact), fact.expires_at)
    for later in plan(record, Part(reading, fact.kind), telling, now).overruled_by:
        if not later.retires:
            record.hide(fact, Shadow(later.held.id, later.remainder))
        elif record.last_said(later.held) >= retired.retired_at:
            raise Refused("error-undo-changed")
    add_indexed(record, fact, reading)
