"""Promises of merging that hold for any sequence of statements, places and lifetimes."""

import copy
from datetime import UTC, datetime, timedelta

from hypothesis import example, given, settings
from hypothesis import strategies as st

from privmem.merge import spans
from privmem.merge.decide import Relation
from privmem.merge.effects import Occasion
from privmem.merge.hiding import readable
from privmem.merge.judges import rules
from privmem.merge.merging import Merge
from privmem.records.record import Held, Record
from privmem.vault.sealed import new_state

NOW = datetime(2027, 1, 15, tzinfo=UTC)
PLACES = (1, 2, "dm")

clauses = st.sampled_from(
    [
        *(f"I {verb} {thing}" for verb in ("like", "hate") for thing in ("tea", "coffee", "tea and coffee")),
        *(f"I {verb} {city}" for verb in ("live in", "moved to", "no longer live in") for city in ("Oslo", "Lima")),
        *("Call me Sam", "Call me Zed", "Don't call me Sam", "I'm 30", "I'm 31", "Keep it short", "Be formal"),
        *("我住在台北", "我喜歡咖啡", "コーヒーが嫌いです", "Ich wohne in Bonn"),
    ]
)
statements = st.lists(clauses, min_size=1, max_size=3).map(". ".join) | st.text(min_size=1).filter(str.strip)
sayings = st.tuples(statements, st.sampled_from([*PLACES, "everywhere"]), st.sampled_from([None, None, 1, 30]))
lives = st.lists(sayings, max_size=8)
thorough = settings(max_examples=settings.default.max_examples * 4)


def tell(record, text, place, days):
    merge = Merge(record, NOW, 1000)
    occasion = Occasion(place, record.stamp(NOW), days and NOW + timedelta(days=days))
    merge.statement([(span, occasion) for span in spans.cut(text.strip())])
    return merge.finish()


def lived(life):
    record = Record(new_state("person:1", NOW.toordinal()), Held())
    for saying in life:
        tell(record, *saying)
    return record


def views(record):
    return [list(record.facts), *(readable(record, place, NOW) for place in PLACES)]


@thorough
@given(lives, sayings)
@example([("I hate tea", "everywhere", None)], ("I hate tea. I hate tea and coffee", 1, None))
def test_repeating_a_statement_changes_nothing(life, saying):
    record = lived([*life, saying])
    before = views(record)
    change = tell(record, *saying)
    assert change.added == change.removed == []
    assert views(record) == before


@thorough
@given(lives, sayings)
def test_undo_restores_the_record(life, saying):
    record = lived(life)
    before = views(record), copy.deepcopy(record.history.retired), copy.deepcopy(record.index.cues)
    change = tell(record, *saying)
    if change.undoable:
        Merge(record, NOW, 1000).undo(change.id, record.history.retired)
        assert (views(record), record.history.retired, record.index.cues) == before


@thorough
@given(lives, sayings)
def test_the_newest_statement_is_always_given_where_it_was_told(life, saying):
    text, told_in, _ = saying
    record = lived([*life, saying])
    for place in PLACES if told_in == "everywhere" else (told_in, "dm"):
        given_there = [rules.read(fact.text) for fact in readable(record, place, NOW)]
        for part in spans.cut(text.strip()):
            assert any(rules.compare(held, part.reading).relation is Relation.REPEATS for held in given_there)


@thorough
@given(lives, st.tuples(statements, st.just(1), st.none()))
def test_a_statement_in_one_server_changes_nothing_in_another(life, saying):
    record = lived(life)
    before = readable(record, 2, NOW)
    tell(record, *saying)
    assert readable(record, 2, NOW) == before
