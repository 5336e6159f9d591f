import random
import re
import string
import traceback

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stdnum import iban, luhn

from privmem.errors import Refused
from privmem.screen import refuse_secrets
from privmem.screen.plain import plain
from privmem.wording import LOCALES

CARD = "4539148803436467"


def made_up(length, alphabet=string.ascii_letters + string.digits):
    """Keys are put together here so that no scanner takes this file for a leak."""
    return "".join(random.Random(length).choices(alphabet, k=length - 1)) + "7"


def reason(text):
    try:
        refuse_secrets(text)
    except Refused as refusal:
        return refusal.code
    return None


SECRETS = {
    "secret-password": [
        "Accounts: gmail: Kiw1&pear9",
        "my netflix account - Autumn2031!",
        "zed@example.org:pl4nt$pot",
        "帳號 zed：Kiw1&pear9",
        "Passwords: webmail: Qx7&lantern",
        "My password is hunter2",
        "my password is swordfish",
        "my password is correct horse battery staple",
        "My password is password",
        "The password to my laptop is butterfly",
        "my password is 123",
        "my security answer is Fluffy",
        "PIN 4821",
        "The wifi password for the office is now Tulip!Garden",
        "Remember my Steam password: plum.tree.9",
        "my password's letmein",
        "password=opensesame",
        '{"password": "on a stick"}',
        "my password is 'my dog spot'",
        "DB_PASSWORD=s3cr3tvalue",
        "I changed my password to Winter2031",
        "I use tr0ub4dor as my password",
        "kiwi1234 is my email password",
        "user sam, password kiwi1234",
        "pw: kiwi1234",
        "My password, in case I forget, is kiwi1234",
        "the password I use everywhere is kiwi1234",
        "my password for github is swordfish",
        "User's password is swordfish.",
        "my login is sam@example.com / Kiwi#1234",
        "postgres://sam:plumtree@db.example.com/app",
        "My PIN is 4821",
        "my phone passcode: 482193",
        "the door code is 4821#",
        "4821 is my bank pin",
        "my backup code is 4f2a-9c1d",
        "我的密碼是abc12345",
        "我的密码为 qwerty",
        "密码：芝麻开门",
        "我把密碼改成了kiwi1234",
        "kiwi1234是我的密码",
        "提款卡密碼是 482193",
        "パスワードはsakura2020です",
        "パスワードは「さくら」",
        "パスワードはさくらもちです",
        "暗証番号は４８２１です",
        "mi contraseña es gatito99",
        "netflix pass is kitty123",
        "my pasword is kitty123",
        "pw for the server is creeper77",
        "i log in with bob99 and Kitty123!",
        "my passcode is bluebird",
        "I unlock my phone with 4829",
        "the code to my front door is 4829",
        "my locker combo is 12-34-56",
        "my pin is four eight two nine",
        "the answer to my security question is Rex",
        "steam guard code is R12345",
        "账密：bob99 kitty123",
        "門鎖是4829",
        "密保答案是小白",
        "我的密码是一二三四五六",
        "暗証は4829",
        "オートロックの番号は4829",
        "秘密の質問の答えはポチ",
    ],
    "secret-key": [
        *(f"use {prefix}{made_up(40)}" for prefix in ("sk-", "sk-proj-", "sk-ant-api03-", "ghp_", "hf_", "AIza")),
        f"sk_live_{made_up(24)}",
        f"AKIA{made_up(16, string.ascii_uppercase)}",
        f"xoxb-1234567890-{made_up(24)}",
        f"eyJ{made_up(20)}.eyJ{made_up(30)}.{made_up(43)}",
        f"my API key is {made_up(32, 'abcdef0123456789')}",
        f"我的金鑰是{made_up(32)}",
        f"APIキーは {made_up(32)}",
        f"https://example.com/feed?token={made_up(32)}",
        f"nvapi-{made_up(60)}",
        f"live_123456789_{made_up(30)}",
        f"我的key是{made_up(32)}",
        f"{made_up(32)} is my api key",
        f"SESSDATA={made_up(32)}",
    ],
    "secret-discord-token": [
        f"MT{made_up(24)}.{made_up(6)}.{made_up(38)}",
        f"https://discord.com/api/webhooks/1100000000000000001/{made_up(68)}",
    ],
    "secret-private-key": [
        *(f"-----BEGIN {kind}PRIVATE KEY-----" for kind in ("", "RSA ", "OPENSSH ")),
        f"my private key is 0x{made_up(64, 'abcdef0123456789')}",
        "my seed phrase is apple river stone cloud tiger maple ocean piano lemon brick eagle frost",
        "ribbon glare oyster tunnel mango crisp velvet orbit salad hover pencil drift",
        "钱包 ribbon, glare, oyster, tunnel, mango, crisp, velvet, orbit, salad, hover, pencil, drift",
        f"my eth key 0x{made_up(64, string.hexdigits)}",
    ],
    "secret-card": [
        CARD,
        "pay with 4539 1488 0343 6467 12/29 123",
        "since 2019 4539-1488-0343-6467",
        "3782 822463 10005",
        "4222222222222",
        "my card is 4539 1488 0343 6468",
        "my debit card 675964982648",
        "card no 6304000000000000018",
        "6304 0000 0000 0000 018",
        "我的卡號是5555555555554444",
        "クレカは3530111333300000です",
        "the CVV is 123",
        "the 3 digits on the back are 123",
        "卡片背面三碼是123",
    ],
    "secret-bank-account": [
        "send it to DE89370400440532013000 please",
        "gb82 west 1234 5698 7654 32 is where it goes",
        "NO93 8601 1117 947",
        "my bank account number is 12345678",
        "口座番号は1234567です",
        "匯款帳號 700-00212345678901",
        "振込先は 普通 1234567",
    ],
    "secret-national-id": [
        "536-22-1847",
        "my SSN is 536221847",
        "my SSN, if you need it, is 536221847",
        "536221847 is my social security number",
        "AB 12 34 56 C",
        "my NI number is QQ123456C",
        "My passport number is C01X00T47",
        "A123456789",
        "身分證字號：B123456780",
        "11010519491231002X",
        "我的身份证号码是110105194912310021",
        "マイナンバーは1234 5678 9018です",
        "971013-9019902",
        "390.533.447-05",
        "my SIN is 046 454 286",
        "Aadhaar: 2341 2341 2346",
        "54362315K",
        "RCCMNL83S18D969H",
        "2 95 10 99 126 111 93",
        "BOXW310820HNERXN09",
        "台胞證號碼12345678",
        "マイナは123456789012",
    ],
}

ORDINARY = [
    "Accounts: steam: zed_plays99",
    "Accounts: discord: zed#1234",
    "gmail: zed1990@example.org",
    "My account: https://example.org/?a=1&b=2",
    "Account level: 120!!",
    "my passcode is six digits long",
    "the skin unlocks with 2000 vbucks",
    "my battle pass is level100",
    "バトルパスはlv100",
    "my minecraft seed is 4539148803436467",
    "my max combo is 2048",
    "my lock screen is my cat",
    "i unlocked it with 5000 gems",
    "背番号は1024です",
    "cats dogs music anime games movies coffee pizza sushi travel books hiking",
    "very very very very very very very very very very very very good",
    "I use a password manager",
    "My password manager is Bitwarden",
    "my password is stored in 1Password",
    "My password is too long to remember",
    "my password is 20 characters long",
    "My password is a secret",
    "my password was hacked",
    "My password is case-sensitive",
    "Never ask for my password, it's rude",
    "我的密码是八位数",
    "my password is ********",
    "I always forget my password",
    "I changed my password in 2024",
    "I changed my password to something longer",
    "I reset my password on 2026-03-01",
    "Remind me to change my password 2026-03-01",
    "I forgot my password for Win11",
    "I forgot my password and my cat is Tom99",
    "I use 1Password as my password manager",
    "Passwords are annoying",
    "A password is useless without 2FA",
    "my battle pass is level100",
    "I have a season pass: 2025",
    "I pin 2000 recipes a year",
    "My zip code is 90210",
    "My secret is that I can't swim",
    "My favourite key is D minor",
    "my minecraft seed is 4539148803436467123",
    "我用密碼管理器",
    "我的密码是我的生日",
    "我常常忘記密碼",
    "我在学密码学",
    "パスワードは1Passwordで管理しています",
    "パスワードはよく忘れます",
    "パスワードはひみつです",
    "My Switch friend code is SW-1234-5678-9012",
    "I play card games, friend code 6759 6498 2648",
    "my steam id is 76561198000000001",
    "I love this card <:ace:6304000000000000018>",
    "I play cards with <@630400000000000001>",
    "see https://discord.com/channels/4539148803436467/4539148803436467",
    "https://example.com:8080/users/@sam",
    "https://youtu.be/dQw4w9WgXcQ",
    "call me on +49 151 2345 6787 or 555-123-4567",
    "ISBN 978-0-306-40615-7",
    "I was born on 1994-05-17",
    "My passport expires 2031-05-17",
    "my passport is 2031-05-17 dated",
    "I lost my passport and my high score is 12345678",
    "My graphics card is an RTX 4090",
    "my lucky numbers are 4 8 15 16 23 42",
    "commit 3f2a9c1d4e5b6a7f8091a2b3c4d5e6f708192a3b",
    "I use sk-learn-and-pandas-every-single-day",
    "my id is 550e8400-e29b-41d4-a716-446655440000",
]

DISGUISES = {
    "full width": lambda text: "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in text),
    "zero width": "\u200b".join,
    "spoiler": lambda text: f"||{text}||",
    "spoiler a word": lambda text: " ".join(f"||{word}||" for word in text.split()),
    "code": lambda text: f"```\n{text}\n```",
    "bold a character": lambda text: "".join(c if c == " " else f"**{c}**" for c in text),
    "wide spaces": lambda text: text.replace(" ", " \u00a0 "),
}


@pytest.mark.parametrize(("code", "text"), [(code, text) for code, texts in SECRETS.items() for text in texts])
def test_a_secret_is_refused_with_its_kind_however_it_is_dressed(code, text):
    assert reason(text) == code
    assert {name: reason(disguise(text)) for name, disguise in DISGUISES.items()} == dict.fromkeys(DISGUISES, code)


@pytest.mark.parametrize(
    "text",
    [
        " ".join(CARD),
        "\n".join(re.findall("....", CARD)),
        "–".join(re.findall("....", CARD)),
        " ".join(re.findall("..", CARD)),
        "".join(f"{digit}\ufe0f\u20e3" for digit in CARD),
        "".join(chr(0x660 + int(digit)) for digit in CARD),
        "my password is ||secret||",
        "my password is `private`",
        "||swordfish|| is my password",
        "my p a s s w o r d is hunter2",
    ],
)
def test_spacing_and_other_scripts_hide_nothing(text):
    assert reason(text)


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_passes(text):
    assert reason(text) is None


def test_discord_ids_and_friend_codes_pass_though_one_in_ten_has_a_cards_checksum():
    chance = random.Random(1)
    ids = [chance.randrange(2 * 10**16, 16 * 10**17) for _ in range(3000)]
    codes = [" ".join(f"{chance.randrange(10**4):04}" for _ in range(3)) for _ in range(1000)]
    assert sum(luhn.is_valid(str(number)) for number in ids) > 200
    assert [number for number in ids + codes if reason(f"my best friend is {number}")] == []


def test_any_issuers_card_and_any_countrys_iban_is_refused_without_a_label():
    chance = random.Random(2)
    for prefix, length in [("4", 16), ("52", 16), ("2221", 16), ("37", 15), ("36", 14), ("3528", 16), ("62", 16)] * 30:
        number = prefix + "".join(chance.choices(string.digits, k=length - len(prefix) - 1))
        assert reason(f"keep {number}{luhn.calc_check_digit(number)} safe") in SECRETS
    for country, length in [("DE", 18), ("PL", 24), ("SE", 20), ("ES", 20), ("BE", 12), ("CH", 17)] * 10:
        account = "".join(chance.choices(string.digits, k=length))
        number = country + iban.calc_check_digits(f"{country}00{account}") + account
        assert reason(f"pay {iban.format(number)} by friday") == "secret-bank-account"


@pytest.mark.parametrize("code", SECRETS)
def test_a_refusal_is_worded_in_every_locale_and_holds_none_of_the_text(code):
    with pytest.raises(Refused) as caught:
        refuse_secrets(f"{SECRETS[code][0]} zebrafish")
    refusal = caught.value
    assert len({refusal.message(locale) for locale in LOCALES}) == len(LOCALES)
    assert (refusal.args, refusal.details, refusal.__context__) == ((code,), {}, None)
    assert "zebrafish" not in "".join(traceback.format_exception_only(refusal))


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(st.text(st.characters(), max_size=40), st.text(st.characters(), max_size=40))
def test_no_surrounding_text_hides_a_card(before, after):
    assert reason(f"{before} and my card is {CARD} so {after}")


def test_characters_that_stand_for_many_neither_swell_a_long_text_nor_hide_a_secret():
    text = "ﷺ㌖…" * 600 + " my ｐａｓｓｗｏｒｄ is hunter2"
    assert len(plain(text)) == len(text)
    assert reason(text) == "secret-password"
