"""Changing what is held: edit, forget, undo, restore and retire."""

from collections.abc import Callable, Sequence
from datetime import datetime

from msgspec import structs

from privmem.errors import Refused
from privmem.merge import undo as undoing
from privmem.merge.judges import rules
from privmem.merge.plan import Part, Telling
from privmem.merge.revision import Revision, alike
from privmem.records.facts import DM, Fact, Place, covers
from privmem.records.record import new_id
from privmem.records.reports import Action
from privmem.records.results import Change
from privmem.records.subjects import Actor
from privmem.service.admission import admit, place_for, reach, safe_place
from privmem.service.core import Core
from privmem.service.saving import refuse_if_paused
from privmem.vault.sealed import SealedRecord
from privmem.vault.session import Session

Revise = Callable[[Session, SealedRecord, Revision], Place | None]
"""Changes the record, and gives the place that the change applies to."""


async def edit(
    core: Core, actor: Actor, subject: str, fact_id: str, text: str | None, place: Place | None, *, confirmed: bool
) -> Change:
    if text is None and place is None:
        raise Refused("error-nothing-to-edit")
    text, now_sensitive = (None, False) if text is None else admit(text, core.policy)

    def revise(session: Session, record: SealedRecord, revision: Revision) -> Place:
        if text is not None:
            refuse_if_paused(record)
        (old,) = _pick(record.unexpired(session.now), [fact_id])
        # Screening is best effort, so rewording a sensitive fact never makes it an ordinary one.
        sensitive = old.sensitive or now_sensitive
        target = old.place if place is None else place_for(subject, place)
        if not confirmed and safe_place(subject, target, sensitive=sensitive) != target:
            if place is not None and place != old.place:
                raise Refused("error-sensitive-place")
            if text is not None:
                target, revision.change.confined = DM, True
        said_at = record.stamp(session.now)
        reading = rules.read(text or old.text)
        new = structs.replace(old, id=new_id(), place=target, sensitive=sensitive)
        if text is not None:
            new = structs.replace(new, text=text, kind=reading.kind, said_at=said_at)
        revision.destroy([old])
        _say_again(revision, subject, new, reading, said_at)
        return target

    return await _revise(core, actor, subject, "edit", revise)


async def forget(core: Core, actor: Actor, subject: str, fact_ids: Sequence[str]) -> Change:
    def revise(_: Session, record: SealedRecord, revision: Revision) -> None:
        revision.destroy(_pick(record.live_and_retired(), fact_ids))

    return await _revise(core, actor, subject, "forget", revise)


async def forget_place(core: Core, actor: Actor, subject: str, place: Place) -> Change:
    def revise(session: Session, record: SealedRecord, revision: Revision) -> None:
        live = [fact for fact in record.unexpired(session.now) if fact.place == place]
        if everything := [fact for fact in record.live_and_retired() if fact.place == place]:
            revision.destroy(everything)
            revision.change.removed = live

    return await _revise(core, actor, subject, "forget", revise, unknown=None)


async def retire(core: Core, actor: Actor, subject: str, fact_id: str, place: Place) -> Change:
    """A chat model's way to forget: only what it can see in `place`, and the person can restore it."""

    def revise(session: Session, record: SealedRecord, revision: Revision) -> Place:
        refuse_if_paused(record)
        (seen,) = _pick(core.usable(session, record, actor, place), [fact_id])
        if seen not in record.facts:
            raise Refused("error-partly-elsewhere")
        # Otherwise a copy that it was hiding would be given in its stead.
        for fact in alike(record.unexpired(session.now), [seen]):
            if place == DM or covers(fact.place, place):
                revision.retire(fact, successors=[])
        return place

    return await _revise(core, actor, subject, "retire", revise)


async def restore(core: Core, actor: Actor, subject: str, fact_id: str) -> Change:
    def revise(session: Session, record: SealedRecord, revision: Revision) -> Place:
        refuse_if_paused(record)
        (fact,) = _pick([retired.fact for retired in core.schedule.restorable(record, session.now)], [fact_id])
        record.history.retired = [retired for retired in record.history.retired if retired.fact is not fact]
        if _say_again(revision, subject, fact, rules.read(fact.text), record.stamp(session.now)) is not fact:
            record.destroy([fact.id])
        revision.step.undoable = False  # What it replaces can be restored in turn.
        return fact.place

    return await _revise(core, actor, subject, "restore", revise)


async def undo(core: Core, actor: Actor, subject: str, change_id: str | None) -> Change:
    def work(session: Session, record: SealedRecord | None) -> Change:
        if record is None:
            raise Refused("error-nothing-to-undo")
        change = undoing.undo(record, change_id, core.schedule.restorable(record, session.now), session.now)
        if len(change.added) > len(change.removed) and len(record.facts) > core.policy.limits.facts:
            raise Refused("error-too-many-facts", limit=core.policy.limits.facts)
        core.store_change(session, record, actor, "undo")
        return change

    return await core.on_record(subject, work, synced=True)


async def _revise(
    core: Core, actor: Actor, subject: str, action: Action, revise: Revise, unknown: str | None = "error-unknown-fact"
) -> Change:
    def work(session: Session, record: SealedRecord | None) -> Change:
        if record is None:
            if unknown:
                raise Refused(unknown)
            return Change(id=new_id())
        revision = Revision(record, session.now, core.policy.limits.facts)
        place = revise(session, record, revision)
        change = revision.finish()
        core.store_change(session, record, actor, action, place)
        return change

    return await core.on_record(subject, work, synced=True)


def _say_again(revision: Revision, subject: str, fact: Fact, reading: rules.Reading, said_at: datetime) -> Fact:
    telling = Telling(fact.place, said_at, fact.expires_at, retires_in=reach(subject, fact.place))
    return revision.settle(Part(reading, fact.kind), telling, fact)


def _pick(facts: Sequence[Fact], fact_ids: Sequence[str]) -> list[Fact]:
    """All of these facts, or a refusal if any one is missing."""
    by_id = {fact.id: fact for fact in facts}
    if not fact_ids or not all(isinstance(fact_id, str) and fact_id in by_id for fact_id in fact_ids):
        raise Refused("error-unknown-fact")
    return [by_id[fact_id] for fact_id in dict.fromkeys(fact_ids)]
