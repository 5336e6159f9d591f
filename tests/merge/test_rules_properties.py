"""What holds of the rules for any text."""

import re
import sys
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from privmem.merge.decide import COMPATIBLE, REPEATS, Relation
from privmem.merge.judges import rules
from tests.merge.rule_cases import cases

PAIRS = [row[:2] for section in ("replaces", "trims", "repeats", "keeps") for row in cases(section)]
SENTENCES = [sentence for pair in PAIRS for sentence in pair]
JOINTS = [". ", ", ", " and ", " but ", " because ", "。", "，", "、", "\n", "! ", " ", ": ", ' "', " 😀 ", "; "]

seeded = settings(max_examples=120, derandomize=True, deadline=None, database=None)
sentences = st.sampled_from(SENTENCES) | st.text(max_size=12)


@st.composite
def statement_pairs(draw):
    """Two statements that touch on one thing, each among other sentences."""

    def among_others(sentence):
        parts = draw(st.permutations([sentence, *draw(st.lists(sentences, max_size=2))]))
        return "".join(part + draw(st.sampled_from(JOINTS)) for part in parts[:-1]) + parts[-1]

    old, new = draw(st.sampled_from(PAIRS))
    return among_others(old), among_others(new)


statements = statement_pairs().map(". ".join) | st.text()


def words(text):
    return set(re.findall(r"[a-z]+|\w", text.lower()))


@seeded
@given(statements)
def test_splitting_keeps_the_members_words_and_drops_none_but_conjunctions(statement):
    facts = [fact.text for fact in rules.split(statement)]
    assert facts
    assert all(fact in statement for fact in facts)
    said_twice = len(facts) < len(rules.read(statement).clauses)
    assert said_twice or words(statement) - words(" ".join(facts)) <= {"and", "n", "an", "plus"}


@seeded
@given(statements)
def test_a_fact_does_not_split_again_and_reads_the_same_later(statement):
    for fact in rules.split(statement):
        assert rules.split(fact.text) == [fact] == [rules.read(fact.text)]


@seeded
@given(statements)
def test_repeating_a_statement_changes_nothing(statement):
    facts = rules.split(statement)
    assert all(rules.compare(fact, rules.read(fact.text)) == REPEATS for fact in facts)
    assert all(rules.compare(a, b).relation is not Relation.REPLACES for a, b in permutations(facts, 2))


@seeded
@given(statement_pairs())
def test_facts_that_bear_on_each_other_share_a_cue(pair):
    for old, new in permutations(map(rules.read, pair)):
        assert rules.compare(old, new) == COMPATIBLE or set(old.cues.split()) & set(new.cues.split())


@seeded
@given(statement_pairs())
def test_a_remainder_is_shorter_and_no_longer_contradicted(pair):
    old, new = map(rules.read, pair)
    verdict = rules.compare(old, new)
    if verdict.remainder is not None:
        assert 0 < len(verdict.remainder) < len(old.text)
        assert rules.compare(rules.read(verdict.remainder), new).relation is not Relation.REPLACES


@seeded
@given(
    st.sampled_from([s for s in SENTENCES if s[-1].isalnum()]), st.sampled_from(["{}!!", "**{}**", " {} 🎉", "{}。"])
)
def test_a_repeat_in_other_case_or_punctuation_is_known(sentence, dress):
    old, new = rules.read(sentence), rules.read(dress.format(sentence.upper()))
    assert rules.compare(old, new) == REPEATS
    assert set(old.cues.split()) & set(new.cues.split())


def calls_made(text):
    """A measure of work that a busy machine cannot blur."""
    count = 0

    def tally(*_):
        nonlocal count
        count += 1

    sys.setprofile(tally)
    try:
        rules.compare(rules.split(text)[0], rules.read(f"I hate x. {text}"))
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    "unit",
    ["I'm {}. ", "I like x{} and ", "I'm also a {} nurse. ", "我{}歲，", "猫と{}", "a或者", '"(', "not ", "😀 a", "\n"],
)
def test_work_grows_in_step_with_the_text(unit):
    rules.warm_up()
    long = "".join(unit.format(number) for number in range(2000))[:2000]
    assert calls_made(long) < 8 * calls_made(long[:500])  # Quadratic work would be 16 times as much.
