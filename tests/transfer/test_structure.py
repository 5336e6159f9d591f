"""Headings, lead-ins, keys and an assistant's voice, and the facts that the member then has. All are model-written."""

import json

import pytest

from privmem.errors import Refused
from privmem.transfer.member import read_member_file
from tests.looking import GUILD, SAM, held

WALLET = [
    "ozone",
    "drill",
    "grab",
    "fiber",
    "curtain",
    "grace",
    "pudding",
    "thank",
    "cruise",
    "elder",
    "eight",
    "picnic",
]


def texts(data):
    return [statement.text for statement in read_member_file(data).statements]


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        (
            "## My brother Teo\nLives in Graz. Likes jam.",
            ["My brother Teo: Lives in Graz.", "My brother Teo: Likes jam."],
        ),
        *((f"{head}\nLives in Graz", ["Teo: Lives in Graz"]) for head in ("Teo\n---", "👦 Teo")),
        *((f"## Ana\n##{space}Teo\nLives in Graz", ["Teo: Lives in Graz"]) for space in "\u00a0\u3000"),
        ("Teo Lang\n- Lives in Graz", ["Teo Lang: Lives in Graz"]),
        ("My son\n\nLives in Graz.\n\nLikes jam.", ["My son: Lives in Graz.", "My son: Likes jam."]),
        ("Foods I hate\n- figs\n\nKeeps ants.", ["Foods I hate: figs", "Keeps ants."]),
        ("- **Vegetarian**\n- Keeps ants", ["Vegetarian", "Keeps ants"]),
        pytest.param("- Dislikes:\n1. Other:\n" * 900 + "- Dislikes:\n1. figs", ["Dislikes: figs"], id="lead-ins"),
        ("My brother Teo\nLives in Graz", ["My brother Teo: Lives in Graz"]),
        ("Teo:\nLives in Graz.\nLikes jam.\n\nKeeps ants.", ["Teo: Lives in Graz.", "Teo: Likes jam.", "Keeps ants."]),
        ("# People\n## Teo\n### Work\n- Is a vet\n# Me\n- Is a cook", ["People: Teo: Is a vet", "Is a cook"]),
        ("## Drinks I never touch\nGin\nRum", ["Drinks I never touch: Gin", "Drinks I never touch: Rum"]),
        ("## No longer true\n- I live in Graz", ["No longer true: I live in Graz"]),
        ("- Dislikes:\n- figs\n- kale\n- Keeps ants", ["Dislikes: figs", "Dislikes: kale", "Keeps ants"]),
        ("1. **Hobbies**\n- darts\n2. **Home**\n- Lives in Graz", ["Hobbies: darts", "Lives in Graz"]),
        ("- Has a son, Teo\n    - Lives in Graz", ["Has a son, Teo", "Has a son, Teo: Lives in Graz"]),
        ("## Forum\n**Start with:**\n```sh\ngo\n```\n**Handle:** zed", ["Forum: Start with: go", "Forum: Handle: zed"]),
        (
            "- User wants sums shown as:\n  1. the rule\n  2. the result",
            ["User wants sums shown as: the rule; the result"],
        ),
        ("I keep ants.\n\nBuild with:\n```\nmake all\n```", ["I keep ants.", "Build with: make all"]),
        ("<!-- Add notes\nbelow. -->\nKeeps ants.", ["Keeps ants."]),
        ("Here's what I can't drink:\n- Gin", ["Here's what I can't drink: Gin"]),
        ("Hi! I keep ants.\nAge 27\nLives in Graz", ["I keep ants.", "Age 27", "Lives in Graz"]),
        ("FOODS I HATE\nfigs\n\nPets:\nants", ["FOODS I HATE: figs", "Pets: ants"]),
        (
            "Best drink?\nTea\n\nWhere do you live?\nI live in Graz.\n\nWhat else?",
            ["Best drink? Tea", "I live in Graz."],
        ),
        ("Can you answer in Czech?", ["Can you answer in Czech?"]),
        (
            "This file is read at start-up. Keep it short.\n- City: [your city]\n- Zone: {{zone}}\n- Job: YOUR_JOB\n"
            "- 生日：（待填）\n- Clan: [GG]\n- [Editor](editor.md) — Helix\n\n(Add more)\n\nUpdated: 2026-01-02",
            ["Clan: [GG]", "Editor — Helix"],
        ),
        ("I am Pip, your helpful assistant. I was made in May.\n- **2026-01-02:** Keeps ants", ["Keeps ants"]),
        (
            "User lives with her son. She is a vet.\nUser has a sister. She is a cook.",
            ["User lives with her son.", "User is a vet.", "User has a sister. She is a cook."],
        ),
        ("Allergies:\n\nfigs\n\nkale\n\nKeeps ants.", ["Allergies: figs", "Allergies: kale", "Keeps ants."]),
        ("My sister:\n\nName: Ana\n\nAge: 9", ["My sister: Name: Ana", "My sister: Age: 9"]),
        ("Dogs\nCats\nMusic\nDarts", ["Dogs", "Cats", "Music", "Darts"]),
        ("I don't\neat fish", ["I don't eat fish"]),
        ("My old flatmate\nlives in Graz.", ["My old flatmate lives in Graz."]),
        ("- I am moving to\nGraz in May\n- 我不\n喜歡足球", ["I am moving to Graz in May", "我不喜歡足球"]),
        ("---\nname: Notes\ntags:\n  - a\n---\nKeeps ants.\n§\nLikes jam.", ["Keeps ants.", "Likes jam."]),
        (
            "# USER.md\n_Fill this in as you go._\n- **Goes by:** Zed\n- **Pronouns:** _(optional)_\n- **Timezone:**\n"
            "- **Notes:** Keeps ants\n\n---\n\nAsk before you add anything.",
            ["Call me Zed", "Keeps ants"],
        ),
        (
            "**Work context**\n\nIlse is a vet. Ilse's son is Teo. He lives in Graz. Teo is nine.",
            ["User is a vet.", "User's son is Teo. He lives in Graz.", "Teo is nine."],
        ),
        ("## Assistant\n- Name: Pip", ["Assistant: Name: Pip"]),
        ("## June\n- Lives in Graz\n## June 2026\n- Keeps ants", ["June: Lives in Graz", "Keeps ants"]),
        (
            "## Dislikes\n- My commute\n## Teo\n- I met him at school",
            ["Dislikes: My commute", "Teo: I met him at school"],
        ),
        ("## Hobbies\n- Darts.\n- Zone: User-defined", ["Hobbies: Darts.", "Zone: User-defined"]),
        ("Name: Ilse\n## About Ilse\n- Lives in Graz", ["Name: Ilse", "Lives in Graz"]),
        *((kept, [kept]) for kept in ("User has a lodger. She is a vet.", "Wife: Mara. Works at a mill.")),
        ("User works at Lang Mills. He keeps ants.", ["User works at Lang Mills.", "User keeps ants."]),
        ("**On Fridays**: Be brief. Skip the news.", ["On Fridays: Be brief. Skip the news."]),
        (
            "# MEMORY.md\n## Who I am\n- Name: Pip\n## My human\n- Keeps ants\n## Notes\n- I must check twice",
            ["Assistant: Name: Pip", "Keeps ants", "Assistant: I must check twice"],
        ),
        ("# MEMORY.md\n## About me\n- I keep ants", ["I keep ants"]),
        ("---\ndescription: Notes on the human\n---\nI help Ilse.", ["Assistant: I help Ilse."]),
        ("User keeps ants.\n§\nI should ask first.", ["User keeps ants.", "Assistant: I should ask first."]),
    ],
)
def test_an_entry_keeps_what_gives_its_meaning_and_nothing_else(notes, expected):
    assert texts(notes) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Of course! I recall that you live in Graz and keep ants. Anything else?", ["I live in Graz and keep ants."]),
        ("Based on our past chats, you’re a vet. You were born in Linz.", ["I'm a vet.", "I was born in Linz."]),
        ("Here's what I know: your name is Ilse.", ["My name is Ilse."]),
        ("- **Home:** You live in Graz with your son", ["I live in Graz with my son"]),
        ("You asked me to call you Zed.", ["I asked you to call me Zed."]),
        ("You have a cat, and are learning Czech.", ["I have a cat, and am learning Czech."]),
        ("I know that you:\n- keep ants\n- are a vet\n\nI may be wrong.", ["I keep ants", "I am a vet"]),
        ("## Where you live\n- Graz", ["Where I live: Graz"]),
        ("I keep ants.\nYou make me laugh.", ["I keep ants.", "You make me laugh."]),
        ("I know that you keep ants, and that you swim.", ["I keep ants, and I swim."]),
        ("Klar! Das weiß ich über dich:\n- Wohnt in Graz.\n\nSag es, falls etwas fehlt.", ["Wohnt in Graz."]),
        ("- Keeps ants.\n\nIf it rains, suggest a film.", ["Keeps ants.", "If it rains, suggest a film."]),
        ("あなたについて覚えていること：\n- 猫を飼っています。", ["猫を飼っています。"]),
        ("🐝 Here's what I remember:\n- You swim\n\nTip: type /help for more!", ["I swim"]),
        ("當然！我記得你住在台南。", ["我住在台南。"]),
        *((own, [own]) for own in ("You should be brief", "You can call me Zed", "Always cite your sources")),
    ],
)
def test_you_is_the_member_unless_the_member_is_speaking(reply, expected):
    assert texts(reply) == expected


@pytest.mark.parametrize(
    "entry",
    [
        "User runs a choir, on Mondays; newer members are paired with older ones.",
        "- Teo (neighbour) — vet. Lives in Linz.",
        "- Antfarm — a shop for keepers. Repo: antfarm. Status: live.",
    ],
)
async def test_what_is_said_of_something_stays_with_it(memory, entry):
    assert [fact.text for fact in (await memory.import_(SAM, entry)).added] == [entry.removeprefix("- ")]


async def test_a_heading_tells_an_instruction_and_what_is_private(memory):
    notes = "## Instructions\n- Deploy after each build\n## Confidential\n- Is changing jobs"
    added = (await memory.import_(SAM, notes, place=GUILD)).added
    assert [(fact.kind, fact.place) for fact in added] == [("preference", GUILD), ("background", "dm")]


async def test_a_deleted_entry_is_counted_and_not_shown(memory):
    preview = await memory.import_(SAM, '[{"memory": "Swims", "state": "deleted"}]', dry_run=True)
    assert (preview.skipped, preview.left_out) == ({"skip-withdrawn": 1}, [])


async def test_a_later_save_corrects_the_member_and_nobody_else(memory):
    await memory.import_(SAM, "You live in Graz.\n\n## My brother Teo\n- Lives in Linz\n- Name: Teodor")
    await memory.save(SAM, "I moved to Oslo", place="dm")
    assert await held(memory) == ["My brother Teo: Lives in Linz", "My brother Teo: Name: Teodor", "I moved to Oslo"]


@pytest.mark.parametrize(
    "secret",
    [
        "My password is:\nkiwi1234",
        "Remember my password:\nkiwi1234",
        "Router password\nkiwi1234",
        "\n| Site | Password |\n|---|---|\n| mail | kiwi1234 |",
        "Accounts:\ngmail: Kiw1&pear9",
        "## Passwords\n### Mail\n- work: kiwi1234\n## Other",
        "**API keys:**\n```\nkiwi1234\n```",
        "My password for the router in the hall is\nkiwi1234",
        "-----BEGIN RSA " + "PRIVATE KEY-----\n" + f"{'QUJD' * 16}\n" * 50 + "QQ==\n-----END RSA PRIVATE KEY-----",
        "\n".join(f"{number}. {word}" for number, word in enumerate(WALLET, 1)),
        "\n".join(WALLET),
        "Keep safe:\n" + "\n".join(" ".join(WALLET[start : start + 4]) for start in (0, 4, 8)),
    ],
    ids=range(12),
)
async def test_a_secret_spread_over_a_block_is_left_out_whole(memory, secret):
    change = await memory.import_(SAM, f"I like tea.\n{secret}\n\nI keep bees.")
    assert [fact.text for fact in change.added] == ["I like tea.", "I keep bees."]
    assert change.skipped == {"skip-secret": 1}


@pytest.mark.parametrize(
    ("rule", "places"), [("private", ["dm", "dm", GUILD]), ("refuse", [GUILD]), ("allow", [GUILD] * 3)]
)
async def test_a_sensitive_heading_covers_its_section(open_memory, rule, places):
    memory = await open_memory(f'[screen]\nsensitive = "{rule}"')
    notes = "## Health\n- Goes in on Fridays\n- I see Mr Oduya monthly\n## Hobbies\n- Keeps ants"
    assert [fact.place for fact in (await memory.import_(SAM, notes, place=GUILD)).added] == places


@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        ([{"1100000000000000001": {"facts": ["Keeps ants"], "last_seen": 1767614400}}], ["Keeps ants"]),
        (
            [{"name": "Ilse", "homeTown": "Graz", "dislikes": ["figs"], "x": []}],
            ["name: Ilse", "home town: Graz", "dislikes: figs"],
        ),
        ([{"facts": ["Keeps ants"], "log": [{"role": "user", "content": "hi"}]}], ["Keeps ants"]),
        ([{"memory_text": "Keeps ants", "session": "a1"}, {"user": "hi", "bot": "Hello!"}], ["Keeps ants"]),
        ([{"subject": "user", "predicate": "lives_in", "object": "Graz"}], ["User lives in Graz"]),
        ([{"blocks": [{"label": "persona", "value": "I am Pip."}, {"value": "Keeps ants."}]}], ["Keeps ants."]),
        ([{"user_message": "hi", "ai_response": "Hello!"}, {"text": "Keeps ants"}], ["Keeps ants"]),
        ([{"user": {"age": 9}, "assistant": {"name": "Pip"}}], ["age: 9", "assistant: name: Pip"]),
        ([{"from_entity": "user", "relationType": "owns", "to_entity": "Rex"}], ["User owns Rex"]),
        ([{"name": "Home", "entityType": "place", "observations": ["Is cold"]}], ["place Home: Is cold"]),
        (
            [{"category": "dislikes", "text": "figs"}, {"text": "Swims", "deleted_at": "2026-01-02"}],
            ["dislikes: figs"],
        ),
        ([{"career_path": "vet", "format": "tables"}], ["career path: vet", "format: tables"]),
        ([{"works_at": "a mill", "added_at": "2026-01-02", "weight": 0.5}], ["works at: a mill"]),
        ([[{"subject": "Teo", "text": "Lives in Graz"}]], ["Teo: Lives in Graz"]),
        ([{"pets": [{"name": "Rex", "age": 3}], "diet": "vegan"}], ["pets: Rex: age: 3", "diet: vegan"]),
        ([[{"id": 1, "fact": "Keeps ants", "embedding": [0.5] * 50_000}]], ["Keeps ants"]),
        ([{"key": "fav_colour", "value": "teal"}, {"text": "Try golf", "role": "assistant"}], ["fav colour: teal"]),
        (
            [{"logins": {"mail": "kiwi1234"}, "password": "x y", "notes": "Keeps ants."}],
            ["password: x y", "Keeps ants."],
        ),
        (
            [
                {"type": "entity", "name": "default_user", "entityType": "person", "observations": ["Keeps ants"]},
                {"type": "entity", "name": "Teo_Lang", "entityType": "person", "observations": ["Lives in Graz"]},
                {"type": "relation", "from": "default_user", "to": "Teo_Lang", "relationType": "works_with"},
            ],
            ["Keeps ants", "Teo Lang: Lives in Graz", "User works with Teo Lang"],
        ),
        (
            [[{"results": [{"memory": "Keeps ants"}]}, {"results": [{"memory": "Likes jam"}]}]],
            ["Keeps ants", "Likes jam"],
        ),
    ],
)
def test_any_json_gives_its_facts_and_none_of_its_bookkeeping(documents, expected):
    assert texts("\n".join(map(json.dumps, documents))) == expected


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (
            json.dumps({"1100000000000000001": ["Keeps ants"], "1100000000000000002": ["Likes jam"]}),
            "import-many-people",
        ),
        ("".join(f"{'  ' * depth}- a\n" for depth in range(30)), "import-unknown-shape"),
        (json.dumps(["a\n" * 15_000] * 3), "import-too-many"),
    ],
    ids=range(3),
)
def test_what_cannot_be_read_whole_is_refused(data, code):
    with pytest.raises(Refused) as caught:
        read_member_file(data)
    assert caught.value.code == code
