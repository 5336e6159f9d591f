"""The rules on sentences of each kind, in each language. The pairs are in rule_cases/."""

import subprocess
import sys
from pathlib import Path

import pytest

from privmem import UNDATED, Fact
from privmem.merge import spans
from privmem.merge.decide import COMPATIBLE, REPEATS, REPLACES, UNRELATED, UNSURE, Relation, Verdict
from privmem.merge.judges import rules
from privmem.text.words import fold, stem
from tests.merge.rule_cases import cases


def compare(old, new):
    return rules.compare(rules.read(old), rules.read(new))


def texts(statement):
    return [fact.text for fact in rules.split(statement)]


@pytest.mark.parametrize(("old", "new"), cases("replaces"))
def test_a_correction_or_retraction_replaces_the_old_fact(old, new):
    assert compare(old, new) == REPLACES


@pytest.mark.parametrize(("old", "new", "remainder"), cases("trims"))
def test_a_partly_outdated_fact_keeps_the_rest_in_its_own_words(old, new, remainder):
    assert compare(old, new) == Verdict(Relation.REPLACES, remainder)


@pytest.mark.parametrize(("old", "new"), cases("repeats"))
def test_the_same_thing_in_other_words_is_a_repeat(old, new):
    assert compare(old, new) == REPEATS


@pytest.mark.parametrize(("old", "new"), cases("keeps"))
def test_facts_that_can_both_be_true_are_both_kept(old, new):
    assert compare(old, new) == COMPATIBLE


@pytest.mark.parametrize(("old", "new"), cases("asks"))
def test_what_may_or_may_not_be_a_correction_is_left_to_the_member(old, new):
    assert compare(old, new) == UNSURE


CORRECTIONS = [("I live in Ghent", "I moved to Cork"), ("I'm 22", "I'm 23"), ("I like tea", "I hate tea")]


def is_corrected(old, statement):
    return any(rules.compare(rules.read(old), fact) == REPLACES for fact in rules.split(statement))


@pytest.mark.parametrize(
    "dress", ["Hey bot, {}", "heads up: {}", "That's wrong, {}", "Keep in mind that {}", "{} lmaooo", "{}, my bad"]
)
def test_remarks_around_a_correction_do_not_hide_it(dress):
    assert all(is_corrected(old, dress.format(new)) for old, new in CORRECTIONS)


@pytest.mark.parametrize("dress", ["I wish {}", "Let's say {}", "Made a new character, {}", "{} in the Sims", "{} /s"])
def test_make_believe_corrects_nothing(dress):
    assert not any(is_corrected(old, dress.format(new)) for old, new in CORRECTIONS)


@pytest.mark.parametrize(("kind", "text"), cases("kinds"))
def test_a_fact_gets_its_kind(kind, text):
    assert rules.read(text).kind == kind


@pytest.mark.parametrize(
    ("statement", "facts"),
    [
        ("I'm 30 and I live in Oslo", ["I'm 30", "I live in Oslo"]),
        ("Hi! I'm Odile. Please keep it short.", ["Hi! I'm Odile.", "Please keep it short."]),
        ("Call me Oz and keep it casual", ["Call me Oz", "keep it casual"]),
        ("I live in St. Louis. I work for Dr. Amadi.", ["I live in St. Louis.", "I work for Dr. Amadi."]),
        ("- I like tea\n- I have a cat", ["I like tea", "I have a cat"]),
        ("User lives in Ghent. Likes olives.", ["User lives in Ghent.", "Likes olives."]),
        ("No spoilers. The king is dead.", ["No spoilers.", "The king is dead."]),
        ("我住在台南，我喜歡貓。請用中文回答", ["我住在台南", "我喜歡貓。", "請用中文回答"]),
        ("仙台に住んでいます。猫が好きです。", ["仙台に住んでいます。", "猫が好きです。"]),
        ("J'habite à Gand. J'aime le café.", ["J'habite à Gand.", "J'aime le café."]),
        ("23M, software dev from Berlin, into maps", ["23M", "software dev from Berlin", "into maps"]),
        ("I go by Ash, fav game is go, fav colour is green", ["I go by Ash", "fav game is go", "fav colour is green"]),
        ("✨ Name: Yuna ✨ Age: 19 ✨ Likes: tea", ["✨ Name: Yuna", "✨ Age: 19", "✨ Likes: tea"]),
        ("im new here i live in Ghent", ["im new here", "i live in Ghent"]),
        ("I like tea. I like tea. I'm 30.", ["I like tea.", "I'm 30."]),
        ("I'm 30. I live in Ghent. I moved to Cork.", ["I'm 30.", "I live in Ghent. I moved to Cork."]),
    ],
)
def test_a_statement_is_divided_into_facts_that_stand_alone(statement, facts):
    assert texts(statement) == facts


@pytest.mark.parametrize(
    "statement",
    [
        "I like tea and coffee",
        "I live in Ghent and work at Norvik",
        "My wife and I live in Ghent",
        "I hate cocoa because I have migraines",
        "I like coffee. But only in the morning.",
        "I have two cats. They are called Ash and Oak.",
        "If it rains, I stay home and I read",
        'My motto is "I try. I fail. I try again."',
        "My niece wrote: Hello. I live in Cork. I am six.",
        "我有一個妹妹。住在台北。",
        "31歳で、仙台に住んでいます",
        "Moja siostra mieszka w Gdańsku. Lubi kawę.",
        "I have a gym card I never use",
        "I got a new Jeep and I love taking it off road",
        "My best friend Jo and I go back to kindergarten",
        "i dont celebrate my birthday",
        "Give me long, detailed answers",
        "i could never work a desk job, i'd go spare",
        "ha, my sister and i share clothes",
        "例句：我住在北京，我是学生",
        "🎉",
        "...",
    ],
)
def test_clauses_that_need_each_other_stay_one_fact(statement):
    assert texts(statement) == [statement]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I live in Ghent", "I'm 31"),
        ("My name is Odile", "我住在台南"),
        ("I like plums", "I like figs"),
        ("I have a cat", "I have two dogs"),
        ("I live in Ghent", "I'm from Peru"),
        ("I live in Ghent", "My sister lives in Cork"),
        ("My favourite colour is teal", "My favourite food is pho"),
        ("Reply in French", "I'm a welder"),
        ("I play chess", "I moved to Cork"),
        ("My name is Odile", "Let's roleplay. My name is Kaelith."),
    ],
)
def test_a_model_cannot_set_understood_and_unrelated_facts_against_each_other(old, new):
    assert rules.judge(rules.read(old), rules.read(new)) == UNRELATED


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I live in Ghent", "Packed up the van and settled by the sea"),
        ("I live in Ghent", "I'm homeless"),
        ("I'm vegetarian", "I love steak"),
        ("I love dogs", "I hate hounds"),
        ("I'm single", "My wife is a vet"),
        ("I'm single", "He asked me out and I said yes"),
        ("I dislike poetry", "I've fallen in love with poetry"),
        ("I have no allergies", "I'm allergic to shellfish"),
        ("I'm a frontend developer", "moved to backend full time"),
        ("I play trumpet", "I left band"),
        ("My favourite season is autumn", "Spring is my favourite"),
        ("保育士してます", "転職して今は事務やってます"),
        ("I'm a welder", "I work at Norvik"),
        ("J'habite à Gand", "J'habite à Lyon"),
    ],
)
def test_what_the_rules_cannot_tell_is_left_to_a_model(old, new):
    assert rules.judge(rules.read(old), rules.read(new)) != UNRELATED


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Call me Sam", ["Sam"]),
        ("I go by Sam", ["Sam"]),
        ("My name is Zoë O'Neil, but call me **Al**!", ["Zoë O'Neil", "Al"]),
        ("Call me Oz, not Oswald", ["Oz"]),
        ("請叫我小明", ["小明"]),
        ("我叫陳偉", ["陳偉"]),
        ("ハルと呼んでください", ["ハル"]),
        ("I go by Sam or Sammy", ["Sam", "Sammy"]),
        ("Call me Al. No, call me Bo", ["Bo"]),
        ("I go by bus", []),
        ("Don't call me Sam", []),
        ("My sister's name is Ida", []),
        ("My surname is Okafor", []),
    ],
)
def test_the_names_that_a_fact_affirms_are_given_as_typed(text, names):
    assert rules.names_in(Fact("", text, "name", "dm", UNDATED)) == names


@pytest.mark.parametrize(
    ("fact", "is_single"),
    [
        ("I live in Ghent", True),
        ("Oh, I dropped out of college", True),
        ("I've got five grandkids. How old are yours?", True),
        ("My brother and I run the family shop", True),
        ("我和爸妈关系很好", True),
        ("もう若くないですね", True),
        ("I like tea and coffee", False),
        ("I live in Ghent with my wife", False),
        ("I wake up early and swim at six", False),
        ("i cant draw at all i do payroll", False),
        ("Vivo en Gante y tengo un gato", False),
    ],
)
def test_only_a_fact_that_says_one_thing_is_single(fact, is_single):
    assert rules.is_single(rules.read(fact)) is is_single


def test_several_greetings_in_a_row_are_dropped():
    assert [span.text for span in spans.cut("Hey, nice to meet you. I go by they/them")] == ["I go by they/them"]


def test_a_text_of_very_many_clauses_is_kept_whole_and_replaces_nothing():
    statement = "猫。" * 300 + "I live in Cork."
    assert texts(statement) == [statement]
    assert compare("I live in Ghent", statement) == COMPATIBLE


def test_facts_on_other_things_share_no_cue():
    facts = ["I like plums", "I like figs", "I have a car", "I play chess", "My sister lives in Cork", "I live in Cork"]
    cues = [cue for fact in facts for cue in rules.read(fact).cues.split()]
    assert len(cues) == len(set(cues))


def test_a_reading_shows_no_text():
    reading = rules.read("My sister lives in Cork and likes plums")
    shown = repr([reading, reading.clauses, reading.claims]).lower()
    assert not any(word in shown for word in ("sister", "cork", "plum"))


def test_cues_are_the_same_in_another_process_and_english_loads_no_other_script():
    script = (
        "import sys; from privmem.merge.judges import rules;"
        "print(rules.read('I like plums').cues, 'opencc' in sys.modules, 'kanjize' in sys.modules)"
    )
    root = Path(__file__).parents[2]
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True, cwd=root)
    assert result.stdout.strip() == f"{rules.read('I like plums').cues} False False"


def test_folding_evens_out_case_width_quotes_and_script():
    assert fold("Ｉ’Ｍ in 臺灣, ｺｰﾋｰ \ud800") == "i'm in 台湾, コーヒー \ud800"
    assert stem(["hiking", "cats"]) == ["hike", "cat"]
