"""An introduction is cut into its fields, and nothing else is cut like one."""

import pytest

from privmem.merge import spans
from privmem.merge.decide import COMPATIBLE, REPLACES, UNRELATED, Relation, Verdict
from privmem.merge.judges import rules


def texts(statement):
    return [span.text for span in spans.cut(statement)]


@pytest.mark.parametrize("mark", [" // ", "//", "/", " / ", " - ", " · ", " ; ", "; ", " | ", " • ", ", ", "\n"])
@pytest.mark.parametrize(
    "fields",
    [
        ["Noor", "27", "Utrecht", "florist"],
        ["Noor", "she/her", "Utrecht", "florist"],
        ["Nuria", "27 años", "Vigo", "florista"],
        ["Kasia", "27 lat", "Toruń", "florystka"],
        ["민지", "27살", "부산", "플로리스트"],
    ],
)
def test_fields_are_cut_at_any_mark_in_any_language(fields, mark):
    assert texts(mark.join(fields)) == fields


@pytest.mark.parametrize("mark", [" ", "\u3000", "~", "／", "・", "、", "，"])
@pytest.mark.parametrize("fields", [["阿岚", "27岁", "成都", "花艺师"], ["ハル", "27歳", "仙台住み", "花屋"]])
def test_chinese_and_japanese_fields_are_cut_at_their_own_marks(fields, mark):
    assert texts(mark.join(fields)) == fields


@pytest.mark.parametrize(
    ("mark", "fields"),
    [
        (" ", ["👋 Noor", "🎂 27", "📍 Utrecht", "🚫 pork, beef"]),
        ("", ["【名前】ハル", "【年齢】27", "【趣味】釣り、将棋"]),
        (" ", ["Name: Noor", "Age: 27", "Job: florist"]),
        ("\n", ["name - noor", "age - 27", "city - utrecht"]),
        (" | ", ["Noor", "27", "my cat is Tofu", "Utrecht"]),
        (", ", ["ayo wassup", "Noor here", "27", "florist in Utrecht", "big on jazz"]),
        (", ", ["from a big family", "live in Utrecht", "work at a flower shop"]),
        (", ", ["Noor", "27", "don't eat pork, beef or shellfish", "live in Portland, Oregon"]),
        (", ", ["Noor", "27", "I have a sister, 31, lives in Cork"]),
        (", ", ["Noor", "27", "I used to live in Ghent, work at Norvik"]),
        (", ", ["Noor", "27", "born on March 12, 1999"]),
        (", ", ["sono Luca", "ho 27 anni", "vivo a Bari", "faccio il fioraio"]),
        (", ", ["soy Nuria", "tengo 27 años", "no como cerdo, la carne roja"]),
        (", ", ["rank: gold", "role: jungle", "server: EUW"]),
        ("、", ["ハル", "27歳", "豚肉、牛肉は食べません"]),
    ],
)
def test_each_field_keeps_what_it_needs(mark, fields):
    assert texts(mark.join(fields)) == fields


@pytest.mark.parametrize(
    "statement",
    [
        "Work: I run a business.",
        "I don't eat pork, beef or shellfish",
        "I don't eat pork/beef/shellfish",
        "I like rock / jazz / folk",
        "I love 🍕 pizza and 🍣 sushi and 🌮 tacos",
        "No me gusta el cerdo, la ternera, el marisco",
        "我不吃 香菜 芹菜 洋葱",
        "I live at Dorpsstraat 12, Utrecht, Netherlands",
        "My birthday is 12/03/1999",
        "My lucky numbers are 7, 23, 41, 66",
        "I use he/him/his",
        "My site is https://example.org/noor/27/utrecht",
        'My bio says "Noor // 27 // Utrecht"',
        "My sister Ida, 27, lives in Cork, works at a bank",
        "Mi hermana Ana, 27 años, vive en Vigo, es florista",
        "我妹妹 27岁 住在成都 花艺师",
        "My brother - the tall one - lives in Cork",
        "Made a new character, Kael, 27, lives in Cork",
        "If I win, I'm 27, I live in Cork",
    ],
)
def test_what_only_looks_like_an_introduction_stays_whole(statement):
    assert texts(statement) == [statement]


@pytest.mark.parametrize(
    "fact",
    [
        "Noor // florist",
        "noor/27/utrecht",
        "🌸 Noor 🌸 florist 🌸 jazz",
        "noor 27 utrecht florist",
        "仙台で花屋をやっている27歳です",
    ],
)
def test_a_fact_with_several_fields_is_not_single(fact):
    assert not rules.is_single(rules.read(fact))


@pytest.mark.parametrize(
    ("old", "new", "rest"),
    [
        ("27F", "I'm 28 now", "F"),
        ("nurse in Berlin", "I moved to Cork", "nurse"),
        ("27 y/o nurse from Cork", "I'm 28 now", "nurse from Cork"),
        ("a 27-year-old nurse living in Berlin", "I moved to Cork", "a 27-year-old nurse"),
        ("Berlin based", "I moved to Cork", None),
        ("成都", "我搬到杭州了", None),
    ],
)
def test_a_correction_takes_only_its_own_part_of_a_field(old, new, rest):
    assert rules.compare(rules.read(old), rules.read(new)) == (Verdict(Relation.REPLACES, rest) if rest else REPLACES)


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("I live in Ghent", "<@123> packed up for Cork", UNRELATED),
        ("Vivo en Gante", "<@123> lives in Cork", UNRELATED),
        ("I'm a welder", "My brother is a big deal at Norvik", UNRELATED),
        ("I'm a welder", "I'm also a nurse", UNRELATED),
        ("I work at Norvik", "I work at the Ghent office", UNRELATED),
        ("I live in Ghent", "<@123> and I packed up for Cork", COMPATIBLE),
        ("I share a flat with <@123>", "<@123> packed up for Cork", COMPATIBLE),
        ("I work at the Cork office", "I work at the Ghent office", COMPATIBLE),
    ],
)
def test_news_of_someone_else_or_of_a_second_job_is_unrelated(old, new, verdict):
    assert rules.judge(rules.read(old), rules.read(new)) == verdict
