"""Everything that is held about one person, server or channel. Pure data: the vault seals and stores it.

The structs are stored by position, so a new field goes last and has a default.
"""

import os
from bisect import bisect_right
from collections.abc import Collection, Container, Iterable
from datetime import datetime, timedelta
from functools import cached_property
from operator import attrgetter

from msgspec import field

from privmem.records.facts import Fact, Place
from privmem.records.state import Private, State

UNDOABLE_STEPS = 10
_TICK = timedelta(milliseconds=1)
_said_at = attrgetter("said_at")


def new_id() -> str:
    return os.urandom(6).hex()


class Shadow(Private):
    """A conflict that retired nothing: where both facts are read and `by` is the later, `by` is given."""

    by: str
    remainder: str | None = None
    further: dict[str, str | None] = field(default_factory=dict)
    """What it leaves of each text that earlier shadows leave, so that a read has nothing to work out."""

    def cut_again(self, text: str) -> str | None:
        return self.remainder and self.further.get(text, text)


class Held(Private):
    facts: list[Fact] = field(default_factory=list)
    """Oldest first."""
    shadows: dict[str, list[Shadow]] = field(default_factory=dict)
    repeated_at: dict[str, datetime] = field(default_factory=dict)


class Retired(Private):
    fact: Fact
    retired_at: datetime
    successors: list[str] = field(default_factory=list)
    """The facts that took its place. Forgetting one of them destroys this one too."""


class Step(Private):
    """What one change did, in ids, so that it can be undone."""

    id: str = field(default_factory=new_id)
    added: list[str] = field(default_factory=list)
    retired: list[str] = field(default_factory=list)
    repeated: dict[str, datetime | None] = field(default_factory=dict)
    """Each repeated fact's earlier `repeated_at`."""
    undoable: bool = True
    hid: list[tuple[str, str]] = field(default_factory=list)
    """The shadows that it cast: each hidden fact, and the fact that hides it."""


class History(Private):
    retired: list[Retired] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    destroyed: list[str] = field(default_factory=list)
    """Ids that a restored backup must not bring back."""


class Index(Private):
    """Merge cues and search terms, one of each for every fact in order. Rebuilt when `version` is stale."""

    version: tuple[int, int] = (0, 0)
    cues: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)


class Vectors(Private):
    model: str = ""
    by_fact: dict[str, bytes] = field(default_factory=dict)


class Record:
    """The facts and their bookkeeping, changed only in ways that keep the two in step."""

    def __init__(self, state: State, held: Held) -> None:
        self.state = state
        self.held = held
        self.facts = held.facts
        self.destroyed_something = False

    @cached_property
    def history(self) -> History:
        return History()

    @cached_property
    def index(self) -> Index:
        return Index()

    def unexpired(self, now: datetime, without: Container[Place] = ()) -> list[Fact]:
        return [f for f in self.facts if (f.expires_at is None or f.expires_at > now) and f.place not in without]

    def last_said(self, fact: Fact) -> datetime:
        return self.held.repeated_at.get(fact.id, fact.said_at)

    def stamp(self, now: datetime) -> datetime:
        """A time for a new statement that is later than all before it, whatever any process's clock says."""
        self.state.last_said = max(now, self.state.last_said + _TICK)
        return self.state.last_said

    def add(self, fact: Fact, cues: str, terms: str) -> None:
        position = bisect_right(self.facts, fact.said_at, key=_said_at)
        self.facts.insert(position, fact)
        self.index.cues.insert(position, cues)
        self.index.terms.insert(position, terms)
        self.state.active_in.setdefault(fact.place, self.state.active_on)

    def retire(self, fact: Fact, now: datetime, successors: list[str]) -> None:
        self._take({fact.id})
        self.history.retired.append(Retired(fact, now, successors))

    def hide(self, fact: Fact, shadow: Shadow) -> bool:
        """False if that fact's shadow was on it already."""
        shadows = self.held.shadows.setdefault(fact.id, [])
        if is_new := all(cast.by != shadow.by for cast in shadows):
            shadows.append(shadow)
        return is_new

    def unhide(self, fact_id: str, by: str) -> None:
        if left := [shadow for shadow in self.held.shadows.pop(fact_id, ()) if shadow.by != by]:
            self.held.shadows[fact_id] = left

    def note(self, step: Step) -> None:
        self.history.steps = [*self.history.steps, step][-UNDOABLE_STEPS:]

    def with_ancestors(self, fact_ids: Iterable[str]) -> set[str]:
        """These facts, the retired facts that they replaced, and so on back."""
        replaced: dict[str, list[str]] = {}
        for retired in self.history.retired:
            for successor in retired.successors:
                replaced.setdefault(successor, []).append(retired.fact.id)
        found, waiting = set(), list(fact_ids)
        while waiting:
            found.add(fact_id := waiting.pop())
            waiting += replaced.pop(fact_id, ())
        return found

    def destroy(self, fact_ids: Collection[str]) -> None:
        """Remove every trace of these facts, live or retired. The vault then replaces the record's key."""
        if not fact_ids:
            return
        gone = set(fact_ids)
        self._take(gone)
        self.history.retired = [retired for retired in self.history.retired if retired.fact.id not in gone]
        self.history.destroyed += sorted(gone)
        self.held.repeated_at = {key: at for key, at in self.held.repeated_at.items() if key not in gone}
        self.held.shadows = {
            key: left
            for key, shadows in self.held.shadows.items()
            if key not in gone and (left := [shadow for shadow in shadows if shadow.by not in gone])
        }
        in_use = {fact.place for fact in self.live_and_retired()}
        self.state.active_in = {place: day for place, day in self.state.active_in.items() if place in in_use}
        self.destroyed_something = True

    def live_and_retired(self) -> list[Fact]:
        return self.facts + [retired.fact for retired in self.history.retired]

    def _take(self, fact_ids: Container[str]) -> None:
        for position in reversed([i for i, fact in enumerate(self.facts) if fact.id in fact_ids]):
            del self.facts[position], self.index.cues[position], self.index.terms[position]
