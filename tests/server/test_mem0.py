"""mem0's routes, with both of its real clients."""

import pytest

from tests.looking import GUILD, held, save_one

ADD, SEARCH, LIST = "/v3/memories/add/", "/v3/memories/search/", "/v3/memories/"


def user(*texts):
    return [{"role": "user", "content": text} for text in texts]


def memories(results):
    return [each["memory"] for each in results]


@pytest.mark.parametrize("script", ["with_mem0.py", "with_mem0.mjs"])
async def test_an_unmodified_client_works_by_changing_its_host(script, shop, memory, run_client):
    await save_one(memory, "I play chess", user="sam")
    got = await run_client(script, shop.secret)
    assert memories(got["added"]) == ["I live in Paris"]
    assert [(each["event"], each["memory"]) for each in got["moved"]] == [
        ("DELETE", "I live in Paris"),
        ("ADD", "I moved to Berlin"),
    ]
    assert got["moved"][0]["id"] == got["added"][0]["id"]
    assert memories([*got["found"], got["got"], got["updated"]]) == ["I keep bees", "I keep bees", "I keep goats"]
    assert (got["page"]["count"], got["page"]["next"], memories(got["page"]["results"])) == (
        2,
        None,
        ["I moved to Berlin"],
    )
    assert memories(got["left"]) == ["I moved to Berlin"]
    assert ("does not support" in got["history"], "run_id" in got["filtered"]) == (True, True)
    assert "does not reach" in got["erased"]
    assert await held(memory, "sam") == ["I play chess"]


@pytest.mark.both_backends
async def test_add_learns_unless_the_person_has_paused_or_turned_learning_off(shop, memory):
    await memory.pause("paused")
    await memory.configure("off", learning=False)
    await save_one(memory, "I play chess", user="undecided")
    people = ("new", "undecided", "paused", "off")
    added = [(await shop.ok(ADD, user_id=person, messages=user("I live in Oslo")))["results"] for person in people]
    assert list(map(memories, added)) == [["I live in Oslo"], ["I live in Oslo"], [], []]
    assert not (await memory.settings("new")).learning  # So the Discord bot does not start to learn from them.


async def test_add_starts_no_record_for_chat_without_a_fact(shop, memory):
    said = [*user("lol what a game", "I have asthma"), {"role": "assistant", "content": "I live in Oslo"}]
    assert await shop.ok(ADD, user_id="sam", messages=said) == {"results": []}
    assert not (await memory.settings("sam")).has_record


async def test_without_inferring_all_is_saved_or_nothing(shop, memory):
    refused = await shop.refused(
        ADD, user_id="sam", messages=user("I keep bees", "My password is hunter2!"), infer=False
    )
    assert (refused, await held(memory, "sam")) == ((422, "secret-password"), [])
    answer = await shop.ok(ADD, user_id="sam", messages=user("I keep bees", "I have asthma"), infer=False)
    assert (memories(answer["results"]), "direct messages only" in answer["message"]) == (["I keep bees"], True)


@pytest.mark.parametrize(
    "filters",
    [
        {"user_id": "*"},
        {"user_id": {"in": ["sam"]}},
        {"user_id": "sam", "agent_id": "a"},
        {"user_id": "sam", "run_id": None},
        {"AND": [{"user_id": "sam"}, {"user_id": "kim"}]},
        {"AND": [{"user_id": "sam"}, {"created_at": {"gte": "2030-01-01"}}]},
        {"OR": [{"user_id": "sam"}, {"user_id": "kim"}]},
        {"NOT": [{"user_id": "kim"}]},
        {"AND": ["sam"]},
    ],
)
async def test_a_filter_is_never_ignored(shop, filters):
    assert await shop.refused(LIST, filters=filters) == (400, "error-unsupported")
    assert await shop.refused(SEARCH, filters=filters, query="bees") == (400, "error-unsupported")


async def test_what_cannot_be_honoured_changes_nothing(shop, memory):
    await shop.ok("save", user="sam", text="I keep bees")
    group = [{"role": "user", "name": name, "content": "I live in Oslo"} for name in ("sam", "kim")]
    for more in ({"metadata": {"a": 1}}, {"run_id": "1"}, {"messages": group}, {"messages": user([{"type": "image"}])}):
        body = {"user_id": "sam", "messages": user("I live in Oslo")} | more
        assert await shop.refused(ADD, **body) == (400, "error-unsupported")
    for query in ("user_id=sam&run_id=false", "user_id=kim&user_id=sam", "user_id=*", "", "user_id=sam&app_id=other"):
        assert (await shop.send("DELETE", f"/v1/memories/?{query}")).is_client_error
    assert await held(memory, "sam") == ["I keep bees"]


async def test_an_id_shows_nothing_and_serves_only_a_token_that_reaches_it(shop, caller, memory):
    (added,) = (await shop.ok(ADD, user_id="sam", messages=user("I keep bees"), infer=False))["results"]
    path = f"/v1/memories/{added['id']}/"
    for other in (await caller("other"), await caller("kim", places=["app:shop"], user="kim")):
        assert [(await other.send(method, path)).status_code for method in ("GET", "DELETE")] == [404, 404]
    for wrong in ("x", "é", added["id"][:-2], "A" * 40):
        assert (await shop.send("GET", f"/v1/memories/{wrong}/")).status_code == 404
    await memory.tokens.revoke("shop")
    assert (await (await caller()).send("GET", path)).json()["memory"] == "I keep bees"


async def test_app_id_names_the_place_and_deleting_a_user_erases(caller, memory):
    wide = await caller(all_places=True, rights=True)
    assert await wide.refused(LIST, filters={"user_id": "sam"}) == (422, "error-which-place")
    for app, text in ((str(GUILD), "I keep bees"), ("blog", "I play chess")):
        await wide.ok(ADD, user_id="sam", app_id=app, messages=user(text), infer=False)
    assert [fact.place for fact in (await memory.show("sam")).facts] == [GUILD, "app:blog"]
    assert (await wide.send("DELETE", "/v2/entities/user/sam/")).is_success
    assert await held(memory, "sam") == []
