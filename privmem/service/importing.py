"""Merging imported statements: the same screening and rules as a save, never a model, and all or nothing."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import partial

from msgspec import Struct, structs

from privmem.errors import Refused
from privmem.merge import spans
from privmem.merge.effects import Occasion, effects_of
from privmem.merge.merging import EVERY_FACT, Merge
from privmem.merge.spans import Span
from privmem.records.facts import CLOCK_SKEW, DM, UNDATED, Fact, Place, as_place
from privmem.records.record import NO_FACT, Record, new_id
from privmem.records.results import Change, Preview
from privmem.records.state import State
from privmem.records.subjects import Actor, is_person
from privmem.service.admission import (
    admit,
    holds_sensitive,
    place_for,
    reach,
    refuse_if_forbidden,
    safe_place,
    screened_spans,
)
from privmem.service.core import Core
from privmem.service.revising import Revising, refuse_if_paused
from privmem.transfer.statements import Batch, Restrictions, Statement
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
    span: Span
    occasion: Occasion
    confined: bool


class Import(Revising):
    """`preview` is an earlier dry run's result, so that an erasure since then refuses the import."""

    def __init__(self, core: Core, actor: Actor, subject: str, *, dry_run: bool, preview: Change | None) -> None:
        super().__init__(core, subject)
        self._actor, self._dry_run, self.synced = actor, dry_run, not dry_run
        self.incarnation = preview.incarnation if isinstance(preview, Preview) else None
        self._admitted: list[_Admitted] = []
        self._skipped: Counter[str] = Counter()
        self._restrictions: Restrictions | None = None
        self._has_record = False

    async def of(self, data: bytes | str | Batch, place: Place) -> Change:
        if self._dry_run or not (isinstance(data, Batch) and _is_small(data)):
            await self.core.on_record(self.subject, lambda session, _: self.put_off(session), synced=self.synced)
        batch = data if isinstance(data, Batch) else await asyncio.to_thread(_read_file, data)
        limit = self.core.policy.limits.facts
        if len(batch.statements) > STATEMENTS_PER_FACT * limit:
            raise Refused("error-too-many-facts", limit=limit)
        self._skipped.update(batch.skipped)
        self._restrictions = batch.restrictions if is_person(self.subject) else None
        admit_all = partial(_admit_all, self.core, self.subject, batch.statements, place, self._skipped)
        self._admitted = admit_all() if _is_small(batch) else await asyncio.to_thread(admit_all)
        change = await self.run(is_small=_is_small(batch))
        if self._dry_run:
            assert self.incarnation
            change.undoable = False
            return Preview(**structs.asdict(change), incarnation=self.incarnation)
        return change

    def begin(self, session: Session, stored: SealedRecord | None) -> SealedRecord:
        self._has_record = stored is not None
        record = stored or session.start(self.subject)
        refuse_if_paused(record)
        return record

    def revise(self, merge: Merge) -> None:
        _merge(merge, self._admitted, self._skipped.copy())
        if self._restrictions:
            merge.change.restricted = self._restrict(merge.record.state, self._restrictions, merge.now.toordinal())

    def store(self, session: Session, record: SealedRecord, change: Change) -> None:
        if self._dry_run:
            if self._has_record:
                session.log(record, "preview", self._actor.role, self._actor.place)
        elif self._has_record or change.added or change.outdated or change.restricted:
            if change.restricted:
                session.tell_ledgers(record)
            if change.added:  # Imported facts start their retention now, whoever imports them.
                record.state.note_activity(session.today, {fact.place for fact in change.added})
            self.core.store_change(session, record, self._actor, "import")

    def _restrict(self, state: State, wanted: Restrictions, today: int) -> list[str]:
        """Take over each setting that is stricter than theirs here, and none that is looser."""
        changed = []
        if wanted.dms_only and state.default_place != DM:
            state.default_place = DM
            changed.append("restricted-place")
        if wanted.retention_days and wanted.retention_days < self.core.schedule.inactive_days(state):
            state.retention_days = wanted.retention_days
            state.note_activity(today, state.active_in)
            changed.append("restricted-retention")
        if wanted.refuses_model and state.consent is not False:
            state.consent = False
            changed.append("restricted-model")
        if wanted.paused:
            state.paused = True
            changed.append("restricted-paused")
        return changed


def _read_file(data: bytes | str) -> Batch:
    from privmem.transfer.member import read_member_file  # Slow to import.

    return read_member_file(data)


def _is_small(batch: Batch) -> bool:
    statements = batch.statements
    return len(statements) <= SMALL_BATCH and sum(len(each.text) for each in statements) <= SMALL_BATCH_CHARS


def _admit_all(
    core: Core, subject: str, statements: Sequence[Statement], place: Place, skipped: Counter[str]
) -> list[_Admitted]:
    """In the order in which they were said."""
    now = core.vault.now()
    admitted = []
    for statement in statements:
        try:
            admitted += _admit(core, subject, statement, place, now)
        except Refused as refusal:
            skipped[_SKIP_REASONS.get(refusal.code, "skip-secret")] += 1
    lasting = [item for item in admitted if not item.occasion.expires_at or item.occasion.expires_at > now]
    skipped["skip-past-expiry"] += len(admitted) - len(lasting)
    return sorted(lasting, key=lambda item: item.occasion.said_at)


def _admit(core: Core, subject: str, statement: Statement, place: Place, now: datetime) -> list[_Admitted]:
    text, policy = admit(statement.text, core.policy), core.policy
    asked = place_for(subject, place if statement.place is None else as_place(statement.place))
    # A fact that an export marks as sensitive is wherever its owner chose to put it.
    is_chosen = statement.sensitive and statement.place is not None
    sensitive = is_chosen or (statement.sensitive and policy.screen.sensitive != "allow")
    refuse_if_forbidden(policy, sensitive=sensitive)
    if statement.whole:
        found = [spans.whole(text, statement.kind)]
        found[0].sensitive = holds_sensitive(text, policy)
    else:
        found = screened_spans(text, policy)
    said_at = max(statement.repeated_at or statement.said_at or UNDATED, UNDATED)
    if said_at > now + CLOCK_SKEW:
        said_at = now
    admitted = []
    for span in found:
        span.kind, span.sensitive = statement.kind or span.kind, sensitive or span.sensitive
        safe = asked if is_chosen else safe_place(subject, asked, sensitive=span.sensitive)
        expires_at = statement.expires_at or (
            None if statement.whole else span.expiry(now if said_at == UNDATED else said_at)
        )
        occasion = Occasion(safe, said_at, expires_at, reach(subject, asked, safe))
        admitted.append(_Admitted(statement, span, occasion, safe != asked))
    return admitted


def _merge(merge: Merge, admitted: list[_Admitted], skipped: Counter[str]) -> None:
    record = merge.record
    held_before = {fact.id for fact in record.facts}
    replaced_before = {(r.fact.text, r.fact.place): record.last_said(r.fact) for r in record.history.retired}
    exported_together: set[str] = set()
    for item in admitted:
        statement, span = item.statement, item.span
        spares = EVERY_FACT if statement.replaces_nothing else exported_together if statement.whole else ()
        occasion = structs.replace(item.occasion, spares=spares, yields_to=held_before)
        replaced = replaced_before.get((span.text, occasion.place))
        said_at = min(statement.said_at or UNDATED, occasion.said_at)
        fact = Fact(
            new_id(),
            span.text,
            span.kind,
            occasion.place,
            said_at,
            occasion.expires_at,
            span.sensitive,
            statement.learned,
        )
        if replaced and replaced >= occasion.said_at and not _is_held(record, fact):
            skipped["skip-replaced"] += 1
        elif statement.retired_at:
            _store_retired(merge, fact, min(statement.retired_at, merge.now))
        else:
            holder = merge.span(span, occasion, fact)
            if statement.whole:
                exported_together.add(holder.id)
        merge.change.confined |= item.confined
        merge.check_room()
        merge.check_conflicts()
    if admitted:
        record.stamp(merge.now, admitted[-1].occasion.said_at)
    _link_retired(merge)
    merge.change.skipped = dict(+skipped)


def _is_held(record: Record, fact: Fact) -> bool:
    return any(held.text == fact.text and held.place == fact.place for held in record.facts)


def _store_retired(merge: Merge, fact: Fact, retired_at: datetime) -> None:
    same = fact.text, fact.place, fact.said_at
    if not any((held.text, held.place, held.said_at) == same for held in merge.record.live_and_retired()):
        merge.store_retired(fact, retired_at, [])


def _link_retired(merge: Merge) -> None:
    """An export does not say what replaced what, and forgetting a fact must still reach its older wordings."""
    record, imported = merge.record, {fact.id for fact in merge.change.outdated}
    for retired in record.history.retired:
        if retired.fact.id in imported and not retired.successors:
            fact = retired.fact
            span, occasion = Span(merge.readings.of(fact), fact.kind), Occasion(fact.place, fact.said_at)
            later = effects_of(record, span, occasion, merge.now, merge.readings).overruled_by
            retired.successors.append(next((conflict.held.id for conflict in later if conflict.retires), NO_FACT))
            rests = {conflict.remainder for conflict in later}
            retired.successors += [held.id for held in record.facts if held.text in rests]
