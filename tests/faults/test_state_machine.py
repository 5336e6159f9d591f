"""The public API against a plain reference model. The long run: pytest tests/faults --hypothesis-profile long"""

import asyncio
import copy
import itertools
import shutil
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from privmem import Memory, Refused, maintenance
from tests.clock import Clock

SENTENCES = {
    "home": ["I live in Oslo", "I live in Lima", "I live in Cairo"],
    "tea": ["I like tea", "I hate tea"],
}
USERS = (1, 2)
READ_IN = (10, 20, "dm")

users = st.sampled_from(USERS)
places = st.sampled_from([*READ_IN, "everywhere"])
statements = st.sampled_from([(topic, text) for topic, texts in SENTENCES.items() for text in texts])
picks = st.integers(0, 5)


@dataclass
class Held:
    topic: str
    text: str
    place: object
    expires_at: datetime | None
    said: int


@dataclass
class Person:
    facts: dict[str, Held] = field(default_factory=dict)
    paused: bool = False
    default_place: object = None
    retention_days: int | None = None
    before_last_save: tuple[str, dict[str, Held]] | None = None


def outlasts(expiry, other):
    return expiry is None or (other is not None and expiry >= other)


class Machine(RuleBasedStateMachine):
    """Each topic has one answer: wherever several of a person's facts on it could be read, the last said is given."""

    def __init__(self, database):
        super().__init__()
        self.stack, self.clock, self.count = ExitStack(), Clock(), itertools.count()
        self.do = self.stack.enter_context(asyncio.Runner()).run
        self.home = Path(tempfile.mkdtemp())
        self.stack.callback(shutil.rmtree, self.home)
        self.paths = {"data_dir": self.home / "data", "key_file": self.home / "root.key"}
        self.paths["database_url"] = database and self.stack.enter_context(database())
        self.people: dict[int, Person] = {}
        self.archives, self.forgotten, self.ever_replaced = [], set(), set()
        self.open()
        self.run_jobs()

    def open(self):
        self.memory = self.do(Memory.open(**self.paths, create=True, clock=self.clock))

    def teardown(self):
        with self.stack:
            verification = self.do(self.memory.verify())
            self.do(self.memory.close())
        assert verification.problems == []

    def person(self, user):
        return self.people.setdefault(user, Person())

    def live(self, user):
        facts = self.people[user].facts if user in self.people else {}
        return {key: fact for key, fact in facts.items() if not fact.expires_at or fact.expires_at > self.clock.now}

    def pick(self, user, number):
        ids = list(self.live(user))
        return ids[number % len(ids)] if ids else None

    def merge(self, user, new, change, *, narrows=False, reach=None):
        """`reach` is the place whose facts it may retire, if that is not its own."""
        facts, rivals = self.people[user].facts, {k: f for k, f in self.live(user).items() if f.topic == new.topic}
        (holder,) = change.known or [fact for fact in change.added if fact.text == new.text]
        reached = {k for k, old in rivals.items() if (reach or new.place) in (old.place, "everywhere")}
        narrowed = {
            key
            for key, old in rivals.items()
            if narrows
            and old.text == new.text
            and (new.place == "dm" != old.place or (key in reached and not outlasts(new.expires_at, old.expires_at)))
        }
        if change.known:
            old = facts[holder.id]
            assert (old.text, outlasts(old.expires_at, new.expires_at)) == (new.text, True)
            assert old.place in (new.place, "everywhere")
            assert holder.id not in narrowed
            old.said = new.said
        else:
            assert not any(
                (f.text, f.place, f.expires_at) == (new.text, new.place, new.expires_at) for f in rivals.values()
            )
            facts[holder.id] = new
        for key, old in rivals.items():
            is_replaced = key in reached and outlasts(new.expires_at, old.expires_at)
            if key in narrowed or (is_replaced and not (change.known and old.text == new.text)):
                del facts[key]
                self.ever_replaced.add(key)

    @rule(user=users, statement=statements, place=places, days=st.sampled_from([None, None, 1, 3]))
    def save(self, user, statement, place, days):
        person, expires = self.person(user), days and timedelta(days=days)
        call = self.memory.save(user, statement[1], place=place, expires=expires)
        if person.paused:
            with pytest.raises(Refused):
                self.do(call)
            return
        before, change = copy.deepcopy(person.facts), self.do(call)
        new = Held(*statement, place, expires and self.clock.now + expires, next(self.count))
        self.merge(user, new, change, narrows=True)
        person.before_last_save = (change.id, before) if change.undoable else None

    @rule(user=users, statement=statements, place=st.sampled_from(READ_IN))
    def remember_in_chat(self, user, statement, place):
        tools = self.memory.tools(user, place=place)
        self.do(tools.remember(statement[1]))
        if user not in self.people or self.people[user].paused:
            assert tools.changes == []
            return
        person = self.people[user]
        new = Held(*statement, person.default_place or place, None, next(self.count))
        self.merge(user, new, tools.changes[0], reach=place)
        person.before_last_save = None

    @rule(user=users, statement=statements, place=places)
    def import_an_undated_line(self, user, statement, place):
        """It is older than all that is held, and than what was imported before it."""
        if user in self.people and self.people[user].paused:
            return
        change = self.do(self.memory.import_(user, statement[1], place=place))
        assert change.removed == []
        person = self.person(user)
        for fact in change.added:
            person.facts[fact.id] = Held(*statement, place, None, -next(self.count) - 1)
        person.before_last_save = None

    @rule(user=users, place=st.sampled_from([None, "dm"]), days=st.sampled_from([None, 5]))
    def configure(self, user, place, days):
        self.do(self.memory.configure(user, default_place=place, retention=days and timedelta(days=days)))
        if place or days or user in self.people:
            self.person(user).default_place, self.person(user).retention_days = place, days

    @rule(user=users, lines=st.sampled_from([1, 300]), dry_run=st.booleans())
    def erase_during_an_import(self, user, lines, dry_run):
        async def both():
            text = "\n".join(f"I collect thing{n}" for n in range(lines))
            importing = self.memory.import_(user, text, dry_run=dry_run)
            return await asyncio.gather(importing, self.memory.erase(user), return_exceptions=True)

        assert isinstance(self.do(both())[0], Refused)
        self.note_erasure(user)

    @rule(user=users, said=st.lists(st.tuples(statements, places), min_size=2, max_size=3))
    def save_at_once(self, user, said):
        async def together():
            return await asyncio.gather(*(self.memory.save(user, text, place=place) for (_, text), place in said))

        if not self.person(user).paused:
            for (statement, place), change in zip(said, self.do(together()), strict=True):
                self.merge(user, Held(*statement, place, None, next(self.count)), change, narrows=True)
            self.people[user].before_last_save = None

    @rule(user=users, number=picks, statement=statements, place=places)
    def edit(self, user, number, statement, place):
        if (fact_id := self.pick(user, number)) and not self.people[user].paused:
            change = self.do(self.memory.edit(user, fact_id, statement[1], place=place))
            old = self.drop(user, fact_id)
            self.merge(user, Held(*statement, place, old.expires_at, next(self.count)), change)

    @rule(user=users, number=picks)
    def forget(self, user, number):
        if fact_id := self.pick(user, number):
            self.do(self.memory.forget(user, fact_id))
            self.drop(user, fact_id)

    def drop(self, user, fact_id):
        self.forgotten.add(fact_id)
        self.people[user].before_last_save = None
        return self.people[user].facts.pop(fact_id)

    @rule(user=users)
    def undo(self, user):
        if (person := self.people.get(user)) and person.before_last_save:
            change_id, before = person.before_last_save
            self.do(self.memory.undo(user, change_id))
            self.forgotten |= person.facts.keys() - before.keys()
            person.facts, person.before_last_save = before, None

    @rule(user=users, paused=st.booleans())
    def pause_or_resume(self, user, paused):
        self.do((self.memory.pause if paused else self.memory.resume)(user))
        if paused or user in self.people:
            self.person(user).paused = paused

    @rule(user=users)
    def erase(self, user):
        self.do(self.memory.erase(user))
        self.note_erasure(user)

    def note_erasure(self, user):
        self.people.pop(user, None)
        for _, people in self.archives:
            people.pop(user, None)

    @rule(days=st.sampled_from([1, 2, 8]), jobs=st.booleans())
    def let_time_pass(self, days, jobs):
        self.clock.advance(days=days)
        for user, person in list(self.people.items()):
            person.before_last_save = None
            if person.retention_days and days > person.retention_days:  # The invariant uses each record every step.
                self.note_erasure(user)
        if jobs or self.clock.now - self.last_run > timedelta(days=25):
            self.run_jobs()

    def run_jobs(self, *, force=False):
        assert {report.outcome for report in self.do(self.memory.jobs.run(force=force))} == {"ok"}
        self.last_run = self.clock.now

    @rule(days=st.sampled_from([40, 4000]))
    def run_the_jobs_under_a_wrong_clock(self, days):
        self.clock.advance(days=days)
        assert self.do(self.memory.jobs.run())[0].outcome == "halted"
        self.clock.advance(days=-days)
        self.run_jobs()

    @rule()
    def reopen(self):
        self.do(self.memory.close())
        self.open()

    @rule()
    def back_up(self):
        self.archives.append((self.do(self.memory.backup(self.home / "backups")).archive, copy.deepcopy(self.people)))

    @precondition(lambda self: self.archives)
    @rule(number=picks)
    def restore(self, number):
        archive, archived = self.archives[number % len(self.archives)]
        self.do(self.memory.close())
        maintenance.restore(maintenance.Settings.resolve(**self.paths), archive, overwrite=True)
        self.open()
        paused = {user for user, person in self.people.items() if person.paused}
        chosen, self.people = self.people, copy.deepcopy(archived)
        for user in self.people.keys() | paused | {user for user, person in chosen.items() if person.default_place}:
            person, restored = self.person(user), {fact.id for fact in self.do(self.memory.show(user)).facts}
            assert restored.isdisjoint(self.forgotten)
            # A fact that was replaced since may have been destroyed with its successor, or purged.
            for fact_id in self.live(user).keys() - restored:
                assert fact_id in self.forgotten or fact_id in self.ever_replaced
            person.facts = {key: fact for key, fact in person.facts.items() if key in restored}
            person.paused, person.before_last_save = user in paused, None
            person.default_place, person.retention_days = chosen[user].default_place, chosen[user].retention_days

    @invariant()
    def each_place_is_given_the_last_word_on_each_topic(self):
        for user in USERS:
            live, profile = self.live(user), self.do(self.memory.acting_as("person").show(user))
            settings = self.do(self.memory.settings(user))
            assert settings.has_record == (user in self.people)
            assert settings.default_place == self.people.get(user, Person()).default_place
            assert {(f.id, f.text, f.place) for f in profile.facts} == {(k, f.text, f.place) for k, f in live.items()}
            for place in READ_IN:
                readable = [f for f in live.values() if place == "dm" or f.place in (place, "everywhere")]
                last_words = {fact.topic: fact.text for fact in sorted(readable, key=lambda fact: fact.said)}
                block = self.do(self.memory.context([user], place=place))
                given = sorted(
                    line.removeprefix("- ").partition(" (")[0] for line in block.splitlines() if line.startswith("- ")
                )
                assert given == ([] if live and self.people[user].paused else sorted(last_words.values()))


@pytest.mark.both_backends
def test_the_public_api_agrees_with_a_plain_model(backend, request):
    database = request.getfixturevalue("cluster").database if backend == "postgres" else None
    examples = settings.default.max_examples // (10 if database else 3)
    run_state_machine_as_test(
        lambda: Machine(database), settings=settings(max_examples=examples, stateful_step_count=30)
    )
