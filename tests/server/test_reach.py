"""No token reads, changes or learns of anything beyond its reach.

Twins hold the same facts within a token's reach, and one of them holds more beyond it. Whatever the token then does
to both, its answers must be alike, and the facts beyond its reach must be as they were.
"""

import random
import re

import pytest

from tests.looking import GUILD, OTHER_GUILD, held, save_one, stored

SAID = [
    "I live in Paris", "I live in Berlin", "I moved to Little Wallop", "I like tea and coffee", "I hate coffee",
    "I like tea", "Call me Sam", "Call me Max", "I have asthma", "I don't have asthma", "I have a cat",
    "I have a cat and I have asthma", "I'm in Rome this week",
]  # fmt: skip
BEYOND = ["dm", OTHER_GUILD, "app:other"]
REACHES = {"default": ["app:shop"], "server": [GUILD], "two": [GUILD, "app:shop"]}
PEOPLE, STEPS = 8, 30


def alike(response):
    varying = r'"(?:id|\w+_at)":"[^"]+"|[0-9a-f]{12}(?=:)|(?:rich|poor)\d+'
    return response.status_code, re.sub(varying, "_", response.text)


async def beyond(memory, user, places):
    record = await stored(memory, user)
    facts = [fact for fact in record.live_and_retired() if fact.place not in places] if record else []
    # What is said again and has to go to DMs renews its copy there.
    return {(fact, fact in record.facts, fact.place == "dm" or record.last_said(fact)) for fact in facts}


def some_request(rng, places):
    """A function from a twin, and an id of one of their facts, to a request."""
    text, other = rng.choice(SAID), str(rng.choice([*places, *BEYOND, "everywhere"]))
    place = str(rng.choice(places)) if rng.random() < 0.85 else other
    word, expires, infer = text.split()[-1], rng.choice([None, None, 600]), rng.random() < 0.5
    tool = rng.choice([*[("remember", text)] * 2, ("recall", word), *[("forget", what) for what in (word, text, "")]])
    messages = [{"role": "user", "content": said} for said in (text, *rng.sample(SAID, rng.randrange(3)))]

    def requests(user, fact_id):
        own, theirs = {"user": user, "place": place}, {"user_id": user, "app_id": place}
        call = {"name": tool[0], "arguments": {"text": tool[1]}}
        return [
            *[("POST", "/api/save", own | {"text": text, "expires_in": expires})] * 3,
            ("POST", "/api/observe", own | {"text": text}),
            ("POST", "/api/show", own),
            ("POST", "/api/search", own | {"query": word}),
            ("POST", "/api/context", {"users": [user], "place": place}),
            ("POST", "/api/edit", own | {"fact_id": fact_id, "text": text}),
            ("POST", "/api/edit", own | {"fact_id": fact_id, "move_to": other}),
            *[("POST", "/api/forget", own | {"fact_ids": [fact_id]})] * 2,
            ("POST", "/api/settle", own | {"fact_id": fact_id, "still_true": infer}),
            ("POST", f"/api/{'erase' if infer else 'export'}", {"user": user}),
            ("POST", "/api/settings", {"user": user, "retention_days": 1}),
            ("POST", "/v3/memories/add/", theirs | {"messages": messages, "infer": infer}),
            ("POST", "/v3/memories/search/", {"filters": theirs, "query": word}),
            ("POST", "/v3/memories/", {"filters": theirs}),
            ("DELETE", f"/v1/memories/?user_id={user}&app_id={place}", None),
            *[("POST", "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})] * 2,
        ]

    number = rng.randrange(len(requests("", "")))
    return lambda user, fact_id: requests(user, fact_id)[number]


@pytest.mark.parametrize(
    ("reach", "backend"), [*((name, "sqlcipher") for name in REACHES), ("two", "postgres")], indirect=["backend"]
)
async def test_no_token_reads_changes_or_learns_of_anything_beyond_its_reach(reach, memory, caller, clock):
    places, statuses = REACHES[reach], set()
    bot = await caller(places=places, per_minute=10**6)
    for number in range(PEOPLE):
        rng, twins = random.Random(f"{reach} {number}"), (f"rich{number}", f"poor{number}")
        for text in rng.sample(SAID[:8], 3):
            place = rng.choice([*places, "everywhere"])
            for twin in twins:
                await memory.save(twin, text, place=place)
        for text in rng.choices(SAID, k=8):
            # As from chat, since a save for DMs would take the twin's copy out of the token's place.
            tools = memory.tools(twins[0], place=(place := rng.choice(BEYOND)))
            await tools.remember(text)
            if any(fact.place == "everywhere" for fact in tools.changes[0].known):  # That renewed a fact in view.
                await memory.tools(twins[1], place=place).remember(text)
        chosen = {"learning": True, "default_place": rng.choice([None, None, "dm", "everywhere", OTHER_GUILD])}
        hosts = {}
        for twin in twins:
            await memory.configure(twin, **chosen)
            hosts[twin] = await caller(twin, user=twin, places=places[:1])
        before = await beyond(memory, twins[0], places)
        unseen = sorted(fact.id for fact, _, _ in before if fact.place != "everywhere")

        for _ in range(STEPS):
            clock.advance(seconds=1)
            request, pick, guesses, answers = some_request(rng, places), rng.randrange(99), rng.random() < 0.3, []
            guess = rng.choice(unseen)
            for twin in twins:
                ids = [fact.id for place in places for fact in (await memory.show(twin, place=place)).facts]
                method, path, body = request(twin, guess if guesses or not ids else ids[pick % len(ids)])
                answers.append(alike(await (hosts[twin] if path == "/mcp" else bot).send(method, path, body)))
            assert answers[0] == answers[1], (path, body)
            statuses.add(answers[0][0])
            after = await beyond(memory, twins[0], places)
            assert before <= after, (path, body)
            assert {fact.place for fact, _, _ in after - before} <= {"dm"}  # Sensitive, or the person's own choice.
    assert {200, 403, 404} <= statuses <= {200, 403, 404, 422}


@pytest.mark.parametrize("what", ["", " "])
async def test_forgetting_the_latest_does_not_tell_of_a_change_elsewhere(memory, what):
    bound = await memory.tokens.open(await memory.tokens.create("shop"))
    for twin in ("rich", "poor"):
        await bound.save(twin, "I keep bees")
    await memory.save("rich", "I play chess", place="dm")
    assert await bound.tools("rich").forget(what) == await bound.tools("poor").forget(what)
    assert await held(memory, "poor") == ["I keep bees"]


async def test_a_token_for_one_person_reaches_nobody_else(caller, memory):
    fact = await save_one(memory, "I keep bees", user="kim")
    own = await caller(user="sam", all_places=True, places=["dm"], rights=True)
    there = {"user": "kim", "place": str(GUILD)}
    calls = {
        "save": there | {"text": "I keep goats"},
        "observe": there | {"text": "I keep goats"},
        "show": there,
        "search": there | {"query": "bees"},
        "context": {"users": {"sam": "Sam", "kim": "Kim"}, "place": str(GUILD)},
        "edit": there | {"fact_id": fact.id, "text": "I keep goats"},
        "forget": there | {"fact_ids": [fact.id]},
        "settle": there | {"fact_id": fact.id, "still_true": False},
        **{call: {"user": "kim"} for call in ("settings", "export", "erase")},
        "/v3/memories/": {"filters": {"user_id": "kim", "app_id": "dm"}},
    }
    for call, body in calls.items():
        assert await own.refused(call, **body) == (403, "error-beyond-reach")
    await own.ok("save", text="I play chess", place="everywhere")
    assert (await held(memory, "sam"), await held(memory, "kim")) == (["I play chess"], ["I keep bees"])


async def test_all_places_are_not_dms_and_a_sensitive_fact_stays_there(caller, memory):
    secret = await save_one(memory, "I have asthma", user="sam", place="dm")
    servers, whole = await caller(all_places=True), await caller("whole", all_places=True, places=["dm"])
    for place in ("dm", "everywhere"):
        assert await servers.refused("save", user="sam", text="I keep bees", place=place) == (403, "error-beyond-reach")
    assert await whole.texts("sam", place="dm") == ["I have asthma"]
    moving = whole.refused("edit", user="sam", place="dm", fact_id=secret.id, move_to=str(GUILD))
    assert await moving == (422, "error-sensitive-place")


async def test_what_was_said_elsewhere_does_not_show_in_how_a_statement_is_merged(shop, memory):
    """Cases that a longer run of the property found."""
    (leeds,) = (await shop.ok("save", user="sam", text="I live in Leeds"))["added"]
    assert (await memory.save("sam", "I moved to Little Wallop", place="dm")).doubtful
    assert await shop.refused("settle", user="sam", fact_id=leeds["id"], still_true=True) == (422, "error-settled")

    for text in ("I live in Paris", "I moved to Little Wallop"):
        await shop.ok("save", user="kim", text=text)
    await memory.save("kim", "I live in Berlin", place=GUILD)
    again = await shop.ok("save", user="kim", text="I live in Paris")
    assert (again["removed"], len(again["doubtful"])) == ([], 1)
