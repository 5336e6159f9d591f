"""Carrying plans out on a record, and keeping account of it as one change."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec import structs

from privmem.errors import Refused
from privmem.merge.indexing import add_indexed, refresh_index
from privmem.merge.judges import rules
from privmem.merge.plan import Conflict, Part, Plan, Telling, plan
from privmem.records.facts import Fact
from privmem.records.record import Record, Retired, Shadow, Step, new_id
from privmem.records.results import Change

MAX_CONFLICTS = 50_000
"""Pairs of facts of which one hides the other. They grow with the square of the places that answer one question."""

_NEXT_PART = timedelta(microseconds=1)


class _Everything:
    def __contains__(self, _: object) -> bool:
        return True


EVERY_FACT = _Everything()


def alike(facts: Sequence[Fact], models: Sequence[Fact]) -> list[Fact]:
    """Those of `facts` that have the same words as one of `models`."""
    texts = {fact.text.casefold() for fact in models}
    return [fact for fact in facts if fact.text.casefold() in texts]


class Revision:
    """One change to one record. If a method raises, the record is to be thrown away."""

    def __init__(self, record: Record, now: datetime, max_facts: int) -> None:
        refresh_index(record)
        self.record = record
        self.step = Step()
        self.change = Change(id=self.step.id)
        self.readings: dict[str, rules.Reading] = {}
        self._now = now
        self._max_facts = max_facts

    def tell(self, parts: Sequence[Part], telling: Telling) -> None:
        """Merge the facts of one statement."""
        if len(parts) == 1:
            self.settle(parts[0], telling)
            return
        tellings = [structs.replace(telling, said_at=telling.said_at + n * _NEXT_PART) for n in range(len(parts))]
        holders = list(map(self.settle, parts, tellings))
        for part, its_telling, holder in zip(parts, tellings, holders, strict=True):
            # A later part may have retired the fact that made this one known.
            if holder in self.change.known and holder in self.change.removed:
                self.settle(part, its_telling)

    def settle(self, part: Part, telling: Telling, fact: Fact | None = None) -> Fact:
        """Merge one fact, and return the fact that now holds it. `fact` is one to add as it is, id and all."""
        found = plan(self.record, part, telling, self._now, self.readings)
        if found.known:
            holder = self._repeat(found.known, telling.said_at)
            # Its duplicates are only hidden: saying a known thing again removes no copy of it.
            # A holder that says more is no copy of them, and hides none.
            is_copy = any(conflict.duplicate and conflict.held is holder for conflict in found.overrules)
            found.overrules = [
                structs.replace(conflict, retires=False) if conflict.duplicate else conflict
                for conflict in found.overrules
                if conflict.held is not holder and (is_copy or not conflict.duplicate)
            ]
        else:
            holder = fact or Fact(
                new_id(),
                part.reading.text,
                part.kind,
                telling.place,
                telling.said_at,
                telling.expires_at,
                telling.sensitive,
            )
            if later := next((conflict for conflict in found.overruled_by if conflict.retires), None):
                return self._store_outdated(holder, later, telling)
            self._add(holder, part, telling, found)
        for conflict in found.overrules:
            self._overrule(conflict, holder)
        return holder

    def retire(self, fact: Fact, successors: list[str]) -> None:
        self.record.retire(fact, self._now, successors)
        self.change.removed.append(fact)
        if fact.id not in self.step.added:
            self.step.retired.append(fact.id)

    def store_retired(self, fact: Fact, retired_at: datetime, successors: list[str]) -> None:
        self.record.history.retired.append(Retired(fact, retired_at, successors))
        self.step.added.append(fact.id)
        self.change.outdated.append(fact)

    def destroy(self, facts: Sequence[Fact]) -> None:
        """Keep nothing of these facts, their ancestors or retired copies. Such a change cannot be undone."""
        copies = alike([retired.fact for retired in self.record.history.retired], facts)
        self.record.destroy(self.record.with_ancestors(fact.id for fact in (*facts, *copies)))
        self.change.removed += facts
        self.step.undoable = False

    def check_room(self) -> None:
        """Refuse a change that takes the record past its limit. One that is past a lowered limit may still shrink."""
        record, change = self.record, self.change
        if len(record.facts) > self._max_facts:
            record.destroy([fact.id for fact in record.facts if fact.expires_at and fact.expires_at <= self._now])
        if len(record.facts) > self._max_facts and len(change.added) > len(change.removed):
            raise Refused("error-too-many-facts", limit=self._max_facts)
        if change.added and sum(map(len, record.held.shadows.values())) > MAX_CONFLICTS:
            raise Refused("error-too-many-conflicts")

    def finish(self) -> Change:
        self.check_room()
        record, step, change = self.record, self.step, self.change
        if change.removed:
            self._leave_out_passing_facts()
        if change.removed or change.outdated:
            record.destroy([retired.fact.id for retired in record.history.retired[: -self._max_facts]])
        # Noted even if it did nothing, so that undoing "the latest change" never takes an earlier one instead.
        record.note(step)
        change.undoable = step.undoable and bool(step.added or step.retired or change.hidden)
        return change

    def _leave_out_passing_facts(self) -> None:
        """A fact that this change both added and retired was never held: it arrived outdated."""
        change, ours = self.change, set(self.step.added)
        gone = {fact.id for fact in change.removed}
        change.outdated += [fact for fact in change.removed if fact.id in ours]
        change.removed = [fact for fact in change.removed if fact.id not in ours]
        for facts in (change.added, change.kept, change.known, change.hidden):
            facts[:] = [fact for fact in facts if fact.id not in gone]

    def _repeat(self, fact: Fact, said_at: datetime) -> Fact:
        if said_at > self.record.last_said(fact):
            self.step.repeated.setdefault(fact.id, self.record.held.repeated_at.get(fact.id))
            self.record.held.repeated_at[fact.id] = said_at
        if fact.id not in self.step.added and fact not in self.change.known:
            self.change.known.append(fact)
        return fact

    def _add(self, fact: Fact, part: Part, telling: Telling, found: Plan) -> None:
        add_indexed(self.record, fact, part.reading)
        if telling.said_at > fact.said_at:
            self.record.held.repeated_at[fact.id] = telling.said_at
        for later in found.overruled_by:
            self.record.hide(fact, Shadow(later.held.id, later.remainder))
        self.step.added.append(fact.id)
        self.change.added.append(fact)

    def _store_outdated(self, fact: Fact, later: Conflict, telling: Telling) -> Fact:
        successors = [later.held.id]
        self.store_retired(fact, self._now, successors)
        if later.remainder and len(later.remainder) < len(fact.text):
            successors.append(self.settle(Part(rules.read(later.remainder), fact.kind), telling).id)
        return fact

    def _overrule(self, conflict: Conflict, by: Fact) -> None:
        old = conflict.held
        if not conflict.retires:
            if self.record.hide(old, Shadow(by.id, conflict.remainder)):
                self.step.hid.append((old.id, by.id))
            if not conflict.duplicate and old not in self.change.hidden:
                self.change.hidden.append(old)
            return
        successors = [by.id]
        self.retire(old, successors)
        if conflict.remainder:
            successors.append(self._keep(old, rules.read(conflict.remainder)).id)

    def _keep(self, old: Fact, remainder: rules.Reading) -> Fact:
        """What is still true of a retired fact keeps that fact's place, date, expiry and sensitivity."""
        fact = structs.replace(old, id=new_id(), text=remainder.text, kind=remainder.kind)
        telling = Telling(old.place, self.record.last_said(old), old.expires_at, old.sensitive, spares=EVERY_FACT)
        holder = self.settle(Part(remainder, remainder.kind), telling, fact)
        if holder is fact:
            self.change.kept.append(fact)
        return holder
