"""Merging imported statements: the same screening and rules as a save, never a model, and all or nothing."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct, structs

from privmem.errors import Refused
from privmem.merge.judges import rules
from privmem.merge.plan import Part, Telling, plan
from privmem.merge.revision import EVERY_FACT, Revision
from privmem.records.facts import CLOCK_SKEW, UNDATED, Fact, Place, as_place
from privmem.records.record import Record, new_id
from privmem.records.results import Change
from privmem.records.subjects import Actor
from privmem.service.admission import admit, place_for, reach, safe_place
from privmem.service.core import Core
from privmem.service.saving import refuse_if_paused
from privmem.transfer.statements import Batch, Statement
from privmem.vault.sealed import SealedRecord
from privmem.vault.session import Session

STATEMENTS_PER_FACT = 5
"""A file may hold repeats and outdated facts, so it may have this many times more statements than fit."""

SMALL_BATCH = 50
SMALL_BATCH_CHARS = 1500
"""Up to this many statements and characters are read on the event loop, which is quicker than a hop to a thread."""

_SKIP_REASONS = {
    "error-too-long": "skip-too-long",
    "error-sensitive-refused": "skip-sensitive",
    "error-bad-place": "skip-bad-place",
    "error-bad-channel-place": "skip-bad-place",
    "error-empty": "skip-unreadable",
    "error-not-text": "skip-unreadable",
}


class _Admitted(Struct, frozen=True):
    statement: Statement
    parts: list[Part]
    telling: Telling
    confined: bool


async def import_batch(core: Core, actor: Actor, subject: str, batch: Batch, place: Place, *, dry_run: bool) -> Change:
    limit = core.policy.limits.facts
    if len(batch.statements) > STATEMENTS_PER_FACT * limit:
        raise Refused("error-too-many-facts", limit=limit)
    skipped = Counter(batch.skipped)
    arguments = core, subject, batch.statements, place, skipped
    small = len(batch.statements) <= SMALL_BATCH and sum(len(s.text) for s in batch.statements) <= SMALL_BATCH_CHARS
    admitted = _admit_all(*arguments) if small else await asyncio.to_thread(_admit_all, *arguments)

    def begin(session: Session, stored: SealedRecord | None) -> SealedRecord:
        record = stored or session.start(subject)
        refuse_if_paused(record)
        return record

    def merge(record: SealedRecord) -> tuple[SealedRecord, Change]:
        return record, _merge(core, record, admitted, core.vault.now(), skipped.copy())

    # A large import is merged into a copy, so that it holds neither the store's thread nor its lock.
    draft = None if small else await asyncio.to_thread(merge, await core.on_record(subject, begin, synced=False))

    def commit(session: Session, stored: SealedRecord | None) -> Change:
        record, change = draft if draft and draft[0].was_opened_as(stored) else merge(begin(session, stored))
        if dry_run:
            change.undoable = False
            if stored:
                session.log(stored, "preview", actor.role, actor.place)
        elif stored or change.added or change.outdated:
            if change.added:  # Imported facts start their retention now, whoever imports them.
                record.state.note_activity(session.today, {fact.place for fact in change.added})
            core.store_change(session, record, actor, "import")
        return change

    return await core.on_record(subject, commit, synced=not dry_run)


def _admit_all(
    core: Core, subject: str, statements: Sequence[Statement], place: Place, skipped: Counter[str]
) -> list[_Admitted]:
    """In the order in which they were said."""
    now = core.vault.now()
    admitted = []
    for statement in statements:
        if statement.expires_at and statement.expires_at <= now:
            skipped["skip-past-expiry"] += 1
            continue
        try:
            admitted.append(_admit(core, subject, statement, place, now))
        except Refused as refusal:
            skipped[_SKIP_REASONS.get(refusal.code, "skip-secret")] += 1
    return sorted(admitted, key=lambda item: item.telling.said_at)


def _admit(core: Core, subject: str, statement: Statement, place: Place, now: datetime) -> _Admitted:
    text, sensitive = admit(statement.text, core.policy)
    asked = place_for(subject, place if statement.place is None else as_place(statement.place))
    # A fact that an export marks as sensitive is wherever its owner chose to put it.
    chosen = statement.sensitive and statement.place is not None
    sensitive |= statement.sensitive
    if sensitive and core.policy.screen.sensitive == "refuse":
        raise Refused("error-sensitive-refused")
    safe = asked if chosen else safe_place(subject, asked, sensitive=sensitive)
    readings = [rules.read(text)] if statement.whole else rules.split(text)
    said_at = max(statement.repeated_at or statement.said_at or UNDATED, UNDATED)
    if said_at > now + CLOCK_SKEW:
        said_at = now
    telling = Telling(safe, said_at, statement.expires_at, sensitive, reach(subject, asked, safe))
    return _Admitted(statement, [Part(r, statement.kind or r.kind) for r in readings], telling, safe != asked)


def _merge(core: Core, record: Record, admitted: list[_Admitted], now: datetime, skipped: Counter[str]) -> Change:
    revision = Revision(record, now, core.policy.limits.facts)
    held_before = {fact.id for fact in record.facts}
    replaced_before = {(r.fact.text, r.fact.place): record.last_said(r.fact) for r in record.history.retired}
    exported_together: set[str] = set()
    for item in admitted:
        statement = item.statement
        spares = EVERY_FACT if statement.replaces_nothing else exported_together if statement.whole else ()
        telling = structs.replace(item.telling, spares=spares, yields_to=held_before)
        for part in item.parts:
            replaced = replaced_before.get((part.reading.text, telling.place))
            said_at = min(statement.said_at or UNDATED, telling.said_at)
            fact = Fact(
                new_id(), part.reading.text, part.kind, telling.place, said_at, telling.expires_at, telling.sensitive
            )
            if replaced and replaced >= telling.said_at and not _is_held(record, fact):
                skipped["skip-replaced"] += 1
            elif statement.retired_at:
                _store_retired(revision, fact, min(statement.retired_at, now))
            else:
                holder = revision.settle(part, telling, fact)
                if statement.whole:
                    exported_together.add(holder.id)
        revision.change.confined |= item.confined
        revision.check_room()
    record.state.last_said = max([record.state.last_said, *(item.telling.said_at for item in admitted[-1:])])
    change = revision.finish()
    _link_retired(revision, now)
    change.skipped = dict(+skipped)
    return change


def _is_held(record: Record, fact: Fact) -> bool:
    return any(held.text == fact.text and held.place == fact.place for held in record.facts)


def _store_retired(revision: Revision, fact: Fact, retired_at: datetime) -> None:
    same = fact.text, fact.place, fact.said_at
    if not any((held.text, held.place, held.said_at) == same for held in revision.record.live_and_retired()):
        revision.store_retired(fact, retired_at, [])


def _link_retired(revision: Revision, now: datetime) -> None:
    """An export does not say what replaced what, and forgetting a fact must still destroy its ancestors."""
    record, imported = revision.record, {fact.id for fact in revision.change.outdated}
    for retired in record.history.retired:
        if retired.fact.id in imported and not retired.successors:
            fact = retired.fact
            part = Part(rules.read(fact.text), fact.kind)
            found = plan(record, part, Telling(fact.place, fact.said_at), now, revision.readings)
            retired.successors += [conflict.held.id for conflict in found.overruled_by if conflict.retires]
