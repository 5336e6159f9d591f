import tomllib
from collections import Counter
from pathlib import Path

import pytest

from privmem.screen import is_sensitive, topics

SENSITIVE = [
    "I have diabetes",
    "I'm allergic to peanuts",
    "My mum has cancer",
    "I'm a cancer survivor",
    "I'm a Cancer, and I have asthma",
    "My cat has fleas and I have eczema",
    "I study law and I'm autistic",
    "I'm addicted to gambling",
    "I was in a psych ward",
    "I'm a gay nurse",
    "i like men",
    "I had stitches in my chin",
    "I’m bi",
    "User is a Muslim",
    "I voted for the Greens",
    "I make about 85k",
    "I get paid £12 an hour",
    "I owe my brother $4,000",
    "I have ||ＡＤＨＤ||",
    "I have dia\u200bbetes",
    "I am **g a y** and p r e g n a n t",
    "我有憂鬱症",
    "我有抑郁症",
    "我有ADHD",
    "我信耶穌",
    "我是女生，我喜歡女生",
    "我支持民進黨",
    "我一個月賺四萬",
    "うつ病で休職しました",
    "ｹﾞｲです",
    "毎週教会へ行きます",
    "自民党を支持しています",
    "年収は400万円です",
]
ORDINARY = [
    "",
    "I'm sick of Mondays",
    "I like women's football",
    "Count the stitches in each row",
    "my star sign is Cancer",
    "I'm a nurse",
    "I'm vegetarian",
    "I'm a cancer researcher",
    "I'm addicted to chess",
    "My cat has diabetes",
    "My name is Christian",
    "I live next to a church",
    "I'm a straight A student",
    "I'm poor at maths",
    "I make 3 cakes a week",
    "I play left wing for my hockey team",
    "I voted for pineapple on pizza",
    "My pronouns are they/them",
    "我是双鱼座",
    "我有選擇障礙",
    "我相信主角會贏",
    "我不知道教室在哪",
    "爸爸教會我騎車",
    "我和女同事一起吃饭",
    "我的貓生病了",
    "月曜日は憂鬱です",
    "ビル・ゲイツを尊敬しています",
    "ドローンが趣味です",
    "うつわを集めています",
]


@pytest.mark.parametrize("text", SENSITIVE)
def test_a_sensitive_topic_is_recognised(text):
    assert is_sensitive(text)


@pytest.mark.parametrize("text", ORDINARY)
def test_figures_of_speech_jobs_and_names_are_not_sensitive(text):
    assert not is_sensitive(text)


@pytest.mark.parametrize(
    "path", sorted((Path(topics.__file__).parent / "lexicon").glob("*.toml")), ids=lambda p: p.stem
)
def test_no_exception_of_any_language_swallows_a_whole_term(path):
    terms = ",".join(tomllib.loads(path.read_text(encoding="utf-8"))["terms"].values()).split(",")
    phrases = [phrase.replace("-", "xyz") for term in terms for phrase in topics._expanded(term.strip())]
    needs_a_subject = ("is ", "addict", "うつ")
    assert [phrase for phrase in phrases if not is_sensitive(phrase) and not phrase.startswith(needs_a_subject)] == []


def labelled(name):
    """Model-written and model-labelled: language, whether it is sensitive, and text."""
    rows = (line.split("\t") for line in (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines())
    return [(language, topic != "ordinary", text) for language, topic, text in rows]


def test_chat_typing_slang_and_medicines_are_told_from_their_look_alikes():
    assert [text for _, sensitive, text in labelled("chat_known.tsv") if is_sensitive(text) != sensitive] == []


@pytest.mark.parametrize("text", ["I take zorvastatin", "I have xanthitis", "我有某某症", "謎々病です"])
def test_an_unlisted_ailment_or_medicine_is_known_by_its_ending(text):
    assert is_sensitive(text)


@pytest.mark.parametrize(("name", "least_found"), [("topic_sentences.tsv", 0.9), ("chat_unseen.tsv", 0.7)])
def test_sentences_that_the_word_lists_were_not_written_from(name, least_found):
    """Add no word to the lists for their sake, or the figures mean nothing."""
    flagged, total = Counter(), Counter()
    for language, sensitive, text in labelled(name):
        for key in (sensitive, f"{name} {language} {'sensitive' if sensitive else 'ordinary'}"):
            total[key] += 1
            flagged[key] += is_sensitive(text)
    print(*(f"\n{key}: {flagged[key]} of {total[key]} flagged" for key in total if isinstance(key, str)))
    assert flagged[True] / total[True] >= least_found
    assert flagged[False] / total[False] <= 0.04
