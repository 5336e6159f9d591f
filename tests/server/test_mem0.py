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
    (entry,) = got["history"]
    assert (entry["event"], entry.get("new_memory") or entry["newMemory"]) == ("ADD", "I keep bees")
    assert "run_id" in got["filtered"]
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
    answer = await shop.ok(ADD, user_id="sam", messages=said)
    assert (answer["results"], "sensitive" in answer["message"]) == ([], True)
    assert not (await memory.settings("sam")).has_record


@pytest.mark.parametrize("infer", [True, False])
async def test_a_later_message_corrects_an_earlier_one_and_every_added_id_leads_to_a_fact(shop, memory, infer):
    await shop.ok("save", user="sam", text="I live in Oslo")
    said = user("I live in Paris", " ", [{"type": "text", "text": "I moved to Berlin"}], "I moved to Rome")
    (results,) = (await shop.ok(ADD, user_id="sam", messages=said, infer=infer)).values()
    assert [(each["event"], each["memory"]) for each in results] == [
        ("DELETE", "I live in Oslo"),
        ("ADD", "I moved to Rome"),
    ]
    assert await held(memory, "sam") == ["I moved to Rome"]


@pytest.mark.parametrize("window", [4, 1000])
async def test_a_chat_that_is_sent_again_at_each_turn_undoes_no_correction_or_deletion(shop, memory, window):
    chat = []

    async def turn(text):
        chat.extend([*user(text), {"role": "assistant", "content": "Noted"}])
        results = (await shop.ok(ADD, user_id="sam", messages=chat[-window:]))["results"]
        return [(each["event"], each["memory"]) for each in results]

    await turn("I live in Paris")
    await turn("I moved to Berlin")
    assert await turn("thanks") == []
    await shop.ok(ADD, user_id="sam", messages=user("I moved to Rome"))
    assert await turn("My name is Sam") == [("ADD", "My name is Sam")]
    await memory.forget("sam", (await memory.show("sam")).facts[-1].id)
    assert (await turn("ok"), await held(memory, "sam")) == ([], ["I moved to Rome"])
    assert await turn("I live in Paris") == [("DELETE", "I moved to Rome"), ("ADD", "I live in Paris")]
    await memory.erase("sam")
    assert (await turn("bye"), await held(memory, "sam")) == ([], [])


async def test_a_chat_is_new_for_another_person_place_or_token_and_once_the_client_deletes_all(caller):
    bot, other = await caller(all_places=True, rights=True), await caller("other", all_places=True)

    async def added(by=bot, user_id="sam", app_id="shop"):
        answer = await by.ok(ADD, user_id=user_id, app_id=app_id, messages=user("I live in Oslo", "thanks"))
        return len(answer["results"])

    assert [await added(), await added(), await added(user_id="kim"), await added(app_id="blog")] == [1, 0, 1, 1]
    for path in ("/v1/memories/?user_id=sam&app_id=shop", "/v2/entities/user/sam/"):
        await bot.send("DELETE", path)
        assert await added() == 1
    await bot.send("DELETE", path)
    assert await added(other) == 1


async def test_only_new_messages_count_towards_the_limit(shop):
    chat = user(*map(str, range(100)), "I live in Oslo")
    assert await shop.refused(ADD, user_id="sam", messages=chat) == (422, "error-bad-request")
    await shop.ok(ADD, user_id="sam", messages=chat[:100])
    assert memories((await shop.ok(ADD, user_id="sam", messages=chat))["results"]) == ["I live in Oslo"]


@pytest.mark.parametrize("path", ["/v1/entities/", "/api/v1/orgs/organizations/privmem/projects/shop/"])
async def test_another_call_is_said_to_be_unsupported(shop, path):
    assert (await shop.send("GET", path)).json()["code"] == "error-unsupported"


async def test_a_threshold_leaves_out_lower_scores(shop):
    await shop.ok(ADD, user_id="sam", messages=user("I keep bees", "My aunt paints bees"), infer=False)
    found = [await shop.ok(SEARCH, user_id="sam", query="bees", threshold=least) for least in (0, 0.5, 0.6)]
    assert [[each["score"] for each in answer["results"]] for answer in found] == [[1, 0.5], [1, 0.5], [1]]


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
    picture = user([{"type": "text", "text": "I live here"}, {"type": "image_url"}])
    for more in ({"metadata": {"a": 1}}, {"run_id": "1"}, {"agent_id": 0}, {"messages": group}, {"messages": picture}):
        body = {"user_id": "sam", "messages": user("I live in Oslo")} | more
        assert await shop.refused(ADD, **body) == (400, "error-unsupported")
    for query in ("user_id=sam&run_id=false", "user_id=kim&user_id=sam", "user_id=*", "", "user_id=sam&app_id=other"):
        assert (await shop.send("DELETE", f"/v1/memories/?{query}")).is_client_error
    assert await held(memory, "sam") == ["I keep bees"]


async def test_no_route_ignores_a_parameter_in_its_url(caller, memory):
    bot = await caller(rights=True)
    (added,) = (await bot.ok(ADD, user_id="sam", messages=user("I keep bees"), infer=False))["results"]
    fact, sam = f"/v1/memories/{added['id']}/", {"user_id": "sam"}
    for method, path, body in [
        ("POST", ADD, sam | {"messages": user("I live in Oslo")}),
        ("POST", SEARCH, sam | {"query": "bees"}),
        ("POST", LIST, sam),
        ("PUT", fact, {"text": "I keep goats"}),
        *[("GET", path, None) for path in (fact, f"{fact}history/")],
        *[("DELETE", path, None) for path in (fact, "/v1/memories/", "/v2/entities/user/sam/")],
    ]:
        assert (await bot.send(method, f"{path}?run_id=1", body)).json()["code"] == "error-unsupported"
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
        await wide.ok(ADD, user_id="team/sam", app_id=app, messages=user(text), infer=False)
    assert [fact.place for fact in (await memory.show("team/sam")).facts] == [GUILD, "app:blog"]
    assert (await wide.send("DELETE", "/v2/entities/user/*/")).json()["code"] == "error-unsupported"
    assert (await wide.send("DELETE", "/v2/entities/user/team%2Fsam/")).is_success
    assert await held(memory, "team/sam") == []
