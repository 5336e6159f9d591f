import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from privmem.screen import Masks

HIDDEN = [
    ("Mail sam.o'neil+bot@mail.example.co.uk.", "Mail [EMAIL_1]."),
    ("I'm sam (at) example (dot) com", "I'm [EMAIL_1]"),
    ("信箱是ｓａｍ＠ｅｘａｍｐｌｅ．ｃｏｍ喔", "信箱是[EMAIL_1]喔"),
    ("||sam\u200b@exam**ple**.com||", "||[EMAIL_1]||"),
    ("Call +44 20 7946 0958 after six", "Call [PHONE_1] after six"),
    ("Call (202) 555-0143.", "Call [PHONE_1]."),
    ("手機０９１２－３４５－６７８", "手機[PHONE_1]"),
    ("電話は090-1234-5678です", "電話は[PHONE_1]です"),
    ("ring 555 0143", "ring [NUMBER_1]"),
    ("I live at 221B Baker Street, London NW1 6XE", "I live at [ADDRESS_1], London [ADDRESS_2]"),
    ("it's 12 old mill road, apt 4", "it's [ADDRESS_1], [ADDRESS_2]"),
    ("Ich wohne Lindenstraße 12 in Bonn", "Ich wohne [ADDRESS_1] in Bonn"),
    ("我住在台北市大安區和平東路二段106號5樓", "我住在台北市大安區[ADDRESS_1]"),
    ("東京都港区芝公園4丁目2番8号に住んでいます", "東京都港区[ADDRESS_1]に住んでいます"),
    ("大阪市北区梅田3-1-1です", "大阪市北区[ADDRESS_1]です"),
    ("My server is 203.0.113.7:25565 or 2001:db8::7", "My server is [IP_1] or [IP_2]"),
    ("See https://example.com/u/sam?tab=1, or example.org/sam.", "See [LINK_1], or [LINK_2]."),
    ("I'm friends with <@!1100000000000000001> and @sam.k", "I'm friends with [USER_1] and [USER_2]"),
    ("My alt is 1100000000000000001, once sam#0420", "My alt is [NUMBER_1], once [USER_2]"),
    ("我的微信号是sam_k88", "我的微信号是[USER_1]"),
    ("my insta is sam_k88", "my insta is [USER_1]"),
    ("my gamertag is Quietfox", "my gamertag is [USER_1]"),
    ("我的賴是sam88", "我的賴是[USER_1]"),
    ("sam at gmail.com", "[EMAIL_1]"),
    ("my zip is 94110", "my zip is [ADDRESS_1]"),
    ("邮编100080", "邮编[ADDRESS_1]"),
]
UNTOUCHED = [
    "my instagram is private",
    "I joined discord 2016",
    "I moved to Berlin in 2019",
    "I was born on 1994-05-17 at 12:30:45",
    "I studied there 2015-2019",
    "I run 5 miles down the road",
    "I have a 2 TB hard drive",
    "I write Node.js and C++ with std::vector",
    "我住在台北，每天走路30分鐘",
]


@pytest.mark.parametrize(("text", "hidden"), HIDDEN)
def test_contact_details_are_hidden_and_come_back_as_written(text, hidden):
    masks = Masks()
    assert masks.hide(text) == hidden
    assert masks.reveal(hidden) == text


@pytest.mark.parametrize("text", UNTOUCHED)
def test_what_a_model_needs_for_merging_is_left(text):
    assert Masks().hide(text) == text


def test_one_value_keeps_its_placeholder_across_texts():
    masks = Masks()
    assert masks.hide("a@example.com, b@example.com") == "[EMAIL_1], [EMAIL_2]"
    assert masks.hide("not b@example.com") == "not [EMAIL_2]"


def test_a_typed_placeholder_never_becomes_another_texts_detail():
    masks = Masks()
    texts = ["I typed [EMAIL_2]", "a@example.com", "I typed [EMAIL_2] and [TEXT_1]"]
    assert [masks.reveal(hidden) for hidden in [masks.hide(text) for text in texts]] == texts


def test_a_placeholder_that_the_model_made_up_is_left_alone():
    assert Masks().reveal("[EMAIL_1]") == "[EMAIL_1]"


def test_repr_holds_no_text():
    masks = Masks()
    masks.hide("sam@example.com")
    assert "sam" not in repr(masks)


PIECES = st.sampled_from([*(text for text, _ in HIDDEN), "[EMAIL_1]", "[TEXT_", "2]", "[", "]", "\u200b", "㍿", " "])


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(st.lists(st.lists(PIECES | st.text(max_size=5), max_size=6).map("".join), max_size=3))
def test_any_texts_survive_the_round_trip(texts):
    masks = Masks()
    assert [masks.reveal(hidden) for hidden in [masks.hide(text) for text in texts]] == texts


def test_the_libraries_load_at_warm_up_and_not_at_import():
    script = """
import sys
from privmem import screen
assert not {"phonenumbers", "stdnum"} & sys.modules.keys()
screen.warm_up()
assert {"phonenumbers", "stdnum.iban"} <= sys.modules.keys()
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_every_number_of_a_long_list_is_hidden():
    numbers = [f"202-555-01{last:02}" for last in range(40)]
    assert "555" not in Masks().hide(" or ".join(numbers))
