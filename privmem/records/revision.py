"""One change to one record: the steps that it is made of, and the account of it that the caller gets."""

from collections.abc import Sequence
from datetime import datetime

from privmem.errors import Refused
from privmem.records.facts import Fact, Place
from privmem.records.record import Record, Retired, Shadow, Step
from privmem.records.results import Change

MAX_CONFLICTS = 50_000
"""Pairs of facts of which one hides the other. They grow with the square of the places that answer one question."""


class Revision:
    """If a method raises, the record is to be thrown away."""

    def __init__(self, record: Record, now: datetime, max_facts: int) -> None:
        self.record = record
        self.now = now
        self.step = Step()
        self.change = Change(id=self.step.id)
        self.within: tuple[Place, ...] | None = None
        """The only places whose facts it may change."""
        self._max_facts = max_facts
        self._is_undoing = False
        self._hidden: set[str] = set()

    def may_change(self, fact: Fact) -> bool:
        return self.within is None or fact.place in self.within

    def beyond_reach(self) -> set[str]:
        """The ids of the facts that it may not change."""
        facts = self.record.live_and_retired() if self.within else ()
        return {fact.id for fact in facts if not self.may_change(fact)}

    def add(self, fact: Fact, cues: str, terms: str, said_at: datetime) -> None:
        self.record.add(fact, cues, terms)
        if said_at > fact.said_at:
            self.record.held.repeated_at[fact.id] = said_at
        self.step.added.append(fact.id)
        self.change.added.append(fact)

    def repeat(self, fact: Fact, said_at: datetime) -> None:
        held = self.record.held
        self.step.repeated.setdefault(fact.id, held.repeated_at.get(fact.id))
        if said_at > self.record.last_said(fact):
            held.repeated_at[fact.id] = said_at
            held.doubts.pop(fact.id, None)
        if fact.id not in self.step.added and fact not in self.change.known:
            self.change.known.append(fact)

    def retire(self, fact: Fact, successors: list[str]) -> None:
        if not self.may_change(fact):
            raise Refused("error-kept-for-everywhere")
        self.record.retire(fact, self.now, successors)
        self.change.removed.append(fact)
        if fact.id not in self.step.added:
            self.step.retired.append(fact.id)

    def store_retired(self, fact: Fact, retired_at: datetime, successors: list[str]) -> None:
        self.record.history.retired.append(Retired(fact, retired_at, successors))
        self.step.added.append(fact.id)
        self.change.outdated.append(fact)

    def hide(self, fact: Fact, shadow: Shadow) -> None:
        if self.record.hide(fact, shadow):
            self.step.hid.append((fact.id, shadow.by))
        if not shadow.is_copy and fact.id not in self._hidden:
            self._hidden.add(fact.id)
            self.change.hidden.append(fact)

    def doubt(self, fact: Fact, by: Fact) -> None:
        """A fact that this same change says is not in doubt."""
        if fact.id not in self.step.added:
            self.record.held.doubts.setdefault(fact.id, []).append(by.id)
            if fact not in self.change.doubtful:
                self.change.doubtful.append(fact)

    def destroy(self, facts: Sequence[Fact]) -> None:
        """Such a change cannot be undone."""
        self.record.destroy([fact.id for fact in facts if self.may_change(fact)])
        self.step.undoable = False

    def revert(self, change_id: str | None, restorable: list[Retired]) -> list[Retired]:
        """Take an earlier change back, by default the latest. The caller adds the facts that are to come back."""
        record, steps = self.record, self.record.history.steps
        step = next((step for step in reversed(steps) if change_id in (None, step.id)), None)
        if step is None or not step.undoable:
            raise Refused("error-undo-final" if step else "error-nothing-to-undo")
        added, retired = set(step.added), set(step.retired)
        # With those that the member gave up when the change made them doubtful.
        revived = [
            old
            for old in restorable
            if old.fact.id in retired or (old.fact.id in record.held.doubts and not added.isdisjoint(old.successors))
        ]
        back = {old.fact.id for old in revived}
        present = {fact.id for fact in record.live_and_retired()}
        # A later change that found its words known in one of these facts would lose them.
        used_since = {key for later in steps[steps.index(step) + 1 :] for key in (*later.retired, *later.repeated)}
        if not (retired <= back and added <= present) or added & used_since:
            raise Refused("error-undo-changed")

        self._is_undoing = True
        self.change.removed = [fact for fact in record.facts if fact.id in added]
        record.destroy(added)
        steps.remove(step)
        record.history.retired = [old for old in record.history.retired if old.fact.id not in back]
        for fact_id, repeated_at in step.repeated.items():
            record.held.repeated_at.pop(fact_id, None)
            if repeated_at:
                record.held.repeated_at[fact_id] = repeated_at
        for fact_id, by in step.hid:
            record.unhide(fact_id, by)
        return revived

    def check_room(self) -> None:
        """Refuse a change that takes the record past its limit. One that is past a lowered limit may still shrink."""
        record, change = self.record, self.change
        if len(record.facts) > self._max_facts:
            record.destroy([fact.id for fact in record.facts if fact.expires_at and fact.expires_at <= self.now])
        if len(record.facts) > self._max_facts and len(change.added) > len(change.removed):
            raise Refused("error-too-many-facts", limit=self._max_facts)

    def finish(self) -> Change:
        self.check_room()
        record, step, change = self.record, self.step, self.change
        if self._is_undoing:
            return change
        self.check_conflicts()
        if change.removed or change.doubtful:
            self._leave_out_overtaken_facts()
        if change.removed or change.outdated:
            record.destroy([retired.fact.id for retired in record.history.retired[: -self._max_facts]])
        # Noted even if it did nothing, so that undoing "the latest change" never takes an earlier one instead.
        record.note(step)
        change.undoable = step.undoable and bool(step.added or step.retired or change.hidden)
        return change

    def check_conflicts(self) -> None:
        if self.change.added and sum(map(len, self.record.held.shadows.values())) > MAX_CONFLICTS:
            raise Refused("error-too-many-conflicts")

    def _leave_out_overtaken_facts(self) -> None:
        """A fact that this change both added and retired was never held: it arrived outdated."""
        change, ours = self.change, set(self.step.added)
        gone = {fact.id for fact in change.removed}
        change.outdated += [fact for fact in change.removed if fact.id in ours]
        change.removed = [fact for fact in change.removed if fact.id not in ours]
        for facts in (change.added, change.kept, change.known, change.hidden, change.doubtful):
            facts[:] = [fact for fact in facts if fact.id not in gone]
        for fact in change.known:
            if fact in change.doubtful:
                change.doubtful.remove(fact)
                self.record.held.doubts.pop(fact.id, None)
