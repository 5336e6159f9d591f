from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from privmem.transfer.member import read_member_file
from privmem.transfer.statements import MAX_CHARS, pieces


def texts(data):
    return [statement.text for statement in read_member_file(data).statements]


@pytest.mark.parametrize(
    "pasted",
    [
        "Keeps bees.\nLives in Porto.",
        "- Keeps bees.\n* Lives in Porto.",
        "1. Keeps bees.\n2) Lives in Porto.",
        "• Keeps bees. • Lives in Porto.",
        "> - [x] Keeps **bees**.\n> - Lives in\n    Porto.",
        "# Model Set Context\n1. [2024-06-12]. Keeps bees.\n\n2. [2024-06-13]. Lives in Porto.",
        "1. [2024-06-12]. Keeps bees. 2. [2024-06-13]. Lives in Porto.",
        "[2024-06-12] - Keeps bees. [unknown] - Lives in Porto.",
        "## Identity\n[unknown] - Keeps bees.\n**Preferences**\n[unknown] - Lives in Porto.",
        "Identity\nKeeps bees.\nCareer\nLives in Porto.",
        "Notes\n=====\nKeeps bees.\n\n---\nLives in Porto.",
        "Notes for the bot\nMarch 2026\n\n- Keeps bees.\n- Lives in Porto.",
        "Here is what I remember about you:\n- Keeps bees.\n- Lives in Porto.\nLet me know if I missed any!",
        "Of course.\n```text\nKeeps bees.\nLives in Porto.\n```\nNo more remain.",
        "```\nKeeps bees.\n```\nand\n```\nLives in Porto.",
        "```Keeps bees.\nLives in Porto.```",
        '["Keeps bees.", "Lives in Porto."]',
    ],
)
def test_marks_headings_and_remarks_are_not_facts(pasted):
    assert texts(pasted) == ["Keeps bees.", "Lives in Porto."]


@pytest.mark.parametrize(
    ("pasted", "expected"),
    [
        ("I like tea\n- I keep bees", ["I like tea", "I keep bees"]),
        ("I have a good memory\nLikes tea", ["I have a good memory", "Likes tea"]),
        ("Likes tea\nKeeps bees.", ["Likes tea", "Keeps bees."]),
        ("Plays memory games\nLikes tea", ["Plays memory games", "Likes tea"]),
        ("1.8 m tall\n-5 is too cold\n#1 fan of jazz", ["1.8 m tall", "-5 is too cold", "#1 fan of jazz"]),
        ("[Work] Runs a bakery", ["[Work] Runs a bakery"]),
        ("1、喜歡烏龍茶\n・猫が好き", ["喜歡烏龍茶", "猫が好き"]),
        ("## Dislikes\n- coriander\n## Career\n- Baker", ["Dislikes: coriander", "Baker"]),
        ("- Pets:\n  - a cat called Miso\n- Keeps bees", ["Pets: a cat called Miso", "Keeps bees"]),
        ("| Topic | Fact |\n|---|---|\n| Home | Porto |", ["Home: Porto"]),
        ("- Likes tea\n- Signs off with\n```\nbye\n```", ["Likes tea", "Signs off with", "bye"]),
        (
            "Runs a bakery in the old town, which opens at six and sells out of\nrye by noon.",
            ["Runs a bakery in the old town, which opens at six and sells out of rye by noon."],
        ),
    ],
)
def test_no_fact_is_lost_or_loses_its_meaning(pasted, expected):
    assert texts(pasted) == expected


def test_remarks_that_were_left_out_are_counted():
    assert read_member_file("```\nKeeps bees.\n```\nNo more remain.").skipped == {"skip-remark": 1}


@pytest.mark.parametrize(
    ("tag", "day"),
    [
        *((tag, (2025, 11, 3)) for tag in ("[2025-11-03]", "(2025/11/3)", "2025-11-03", "【2025年11月3日】")),
        *((tag, (2025, 11, 3)) for tag in ("[Nov 3, 2025]", "[3rd November 2025]", "**[2025-11-03]**")),
        ("[2025-11]", (2025, 11, 1)),
        ("[03/11/2025]", None),
        ("[2025-02-30]", None),
        ("[unknown]", None),
    ],
)
def test_a_date_is_kept_unless_it_is_ambiguous_or_impossible(tag, day):
    (statement,) = read_member_file(f"{tag} - Keeps bees.").statements
    assert (statement.text, statement.said_at) == ("Keeps bees.", day and datetime(*day, tzinfo=UTC))


@pytest.mark.parametrize("sentence", ["Keeps bees, 3.5 hives. ", "住在台北，喜歡喝茶。"])
def test_long_prose_is_cut_at_the_ends_of_sentences(sentence):
    cut = texts(sentence * 500)
    assert all(len(piece) <= MAX_CHARS and piece.endswith(sentence.strip()) for piece in cut)
    assert sum(piece.count(sentence.strip()) for piece in cut) == 500


@given(st.lists(st.tuples(st.sampled_from(["a", " ", ". ", "。", "\n", "word "]), st.integers(1, 3000)), max_size=6))
def test_cutting_loses_nothing(runs):
    text = "".join(unit * count for unit, count in runs)
    cut = list(pieces(text))
    assert all(0 < len(piece) <= MAX_CHARS for piece in cut)
    assert "".join("".join(cut).split()) == "".join(text.split())
