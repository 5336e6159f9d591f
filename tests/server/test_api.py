"""privmem's own API, and what every request passes."""

import asyncio
import json
import logging
import shutil
import sys
from asyncio.subprocess import PIPE, STDOUT

import pytest

from privmem import Bound, Channel, Server
from privmem.server.gate import MAX_BODY_BYTES
from tests.looking import GUILD, OTHER_GUILD, SAM, held, run_sql, save_one
from tests.server.conftest import CLIENTS

ID = str(SAM)


def texts(facts):
    return [fact["text"] for fact in facts]


@pytest.mark.both_backends
async def test_a_program_saves_recalls_corrects_and_forgets(shop, memory):
    await shop.ok("save", user=ID, text="I live in Paris")
    moved = await shop.ok("save", user=ID, text="I moved to Berlin")
    assert (texts(moved["removed"]), moved["added"][0]["place"]) == (["I live in Paris"], "app:shop")
    (bees,) = (await shop.ok("save", user=ID, text="I keep bees", expires_in=3600))["added"]
    assert bees["expires_at"]
    assert (await shop.ok("search", user=ID, query="bees"))["facts"] == [bees]
    block = (await shop.ok("context", users={ID: "Sam"}))["context"]
    assert ("Sam" in block, "Berlin" in block, "Paris" in block) == (True, True, False)
    (goats,) = (await shop.ok("edit", user=ID, fact_id=bees["id"], text="I keep goats"))["added"]
    await shop.ok("forget", user=ID, fact_ids=[goats["id"]])
    assert await shop.refused("forget", user=ID, fact_ids=[goats["id"]]) == (404, "error-unknown-fact")
    assert await shop.texts(ID) == ["I moved to Berlin"]
    assert {(entry.role, entry.place) for entry in await memory.access_log(SAM)} == {("token:shop", "app:shop")}


async def test_a_doubt_is_settled(shop):
    await shop.ok("save", user=ID, text="I live in Leeds")
    (old,) = (await shop.ok("save", user=ID, text="I moved to Little Wallop"))["doubtful"]
    assert (await shop.ok("settle", user=ID, fact_id=old["id"], still_true=False))["removed"] == [old]


@pytest.mark.both_backends
async def test_settings_export_and_erase_need_a_token_made_for_them(shop, caller, memory):
    await save_one(memory, "I keep bees")
    for call in ("settings", "export", "erase"):
        assert await shop.refused(call, user=ID) == (403, "error-beyond-reach")
    assert (await shop.ok("observe", user=ID, text="I live in Oslo"))["added"] == []

    support = await caller("support", rights=True)
    assert not (await support.ok("settings", user=ID))["learning_chosen"]
    assert (await support.ok("settings", user=ID, learning=False))["learning_chosen"]
    settings = await support.ok("settings", user=ID, learning=True, retention_days=30, default_place="app:shop")
    assert (settings["learning"], settings["retention_days"], settings["default_place"]) == (True, 30, "app:shop")
    assert await support.ok("settings", user=ID) == settings
    assert await support.ok("settings", user=ID, retention_days=None) == settings | {"retention_days": None}
    assert texts((await shop.ok("observe", user=ID, text="I live in Oslo"))["added"]) == ["I live in Oslo"]
    export = await support.ok("export", user=ID)
    assert texts(export["facts"]) == ["I keep bees", "I live in Oslo"]
    assert (export["access_log"][0]["action"], export["access_log"][0]["role"]) == ("export", "token:support")
    assert (await support.ok("erase", user=ID))["existed"]
    assert not (await memory.settings(SAM)).has_record


async def test_a_paused_person_s_facts_are_in_no_answer(caller, memory):
    bot = await caller(places=[GUILD, OTHER_GUILD])
    old, here = await save_one(memory, "I live in Leeds"), {"user": ID, "place": str(GUILD)}
    await save_one(memory, "I moved to Little Wallop")
    await memory.pause(SAM)
    assert (await bot.ok("show", **here), await bot.ok("search", query="Leeds", **here)) == ({"facts": []},) * 2
    assert await bot.refused("settle", fact_id=old.id, still_true=True, **here) == (409, "error-paused")
    assert await bot.refused("edit", fact_id=old.id, move_to=str(OTHER_GUILD), **here) == (409, "error-paused")
    assert await bot.ok("forget", fact_ids=[old.id], **here) == {}
    assert await held(memory) == ["I moved to Little Wallop"]


async def test_another_server_s_channel_is_beyond_a_token_for_one_server(caller, memory):
    await memory.save(Server(GUILD), "No spoilers", place=GUILD)
    await memory.save(Channel(1), "Chess talk only", place=GUILD)
    await memory.save(Channel(2), "Moderators meet on Friday", place="everywhere")
    one, every = await caller(places=[GUILD]), await caller("every", all_places=True)

    async def block(bot, channel):
        return (await bot.ok("context", users=[], place=str(GUILD), channel=channel))["context"]

    own = await block(one, "1")
    assert ("spoilers" in own, "Chess" in own) == (True, True)
    assert ("Friday" in await block(one, "2"), "Friday" in await block(every, "2")) == (False, True)


async def test_nothing_but_the_health_check_works_without_a_token(shop, http, memory):
    paths = (await shop.send("GET", "/openapi.json")).json()["paths"].keys() - {"/healthz"}
    assert len(paths) == 11
    for path in (*paths, "/openapi.json", "/mcp", "/v1/ping/", "/v3/memories/", "/docs", "/healthz/", "/"):
        for given in ({}, {"Authorization": f"Bearer privmem_{'0' * 64}"}, {"Authorization": f"Basic {shop.secret}"}):
            response = await http.post(path, json={"user": ID}, headers=given)
            assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert (await http.get("/healthz")).json() == {"status": "ok"}
    await memory.close()
    assert (await http.get("/healthz")).status_code == 503


async def test_a_request_that_is_sent_slowly_does_not_outlast_its_token(shop, memory):
    async def slowly():
        yield b'{"user": "1", '
        await asyncio.sleep(0.05)
        await memory.tokens.revoke("shop")
        yield b'"text": "I keep bees"}'

    response = await shop.send("POST", "/api/save", content=slowly(), headers={"Content-Type": "application/json"})
    assert (response.status_code, await held(memory, 1)) == (401, [])


async def test_bodies_and_rates_are_limited(shop, caller):
    assert await shop.refused("save", user=ID, text="a" * MAX_BODY_BYTES) == (413, "error-body-too-large")
    slow = await caller("slow", per_minute=2)
    answers = [await slow.send("GET", "/v1/ping/") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert 0 < int(answers[2].headers["Retry-After"]) <= 60
    assert await shop.texts(ID) == []


async def test_no_error_or_log_repeats_what_was_sent(shop, caplog, monkeypatch):
    caplog.set_level(logging.WARNING, "httpx2")  # The client logs each URL.
    caplog.set_level(logging.INFO)
    bodies = [
        {"user": SAM, "text": "Marzipan"},
        {"user": ID, "text": "x", "Marzipan": 1},
        {"user": ID, "text": "x", "place": "Marzipan"},
        {"user": ID, "text": ["Marzipan"]},
        {"users": {"Marzipan": 1}},
        {"user_id": ID, "messages": [{"Marzipan": ID}], "query": "x"},
        {"filters": {"Marzipan": ID}, "query": "x"},
        ["Marzipan"],
    ]
    raw = [*map(json.dumps, bodies), '{"Marzipan', "[" * 100_000, '{"user": "\\ud800", "text": "Marzipan"}', b"\xff"]
    for path in ("/api/save", "/api/context", "/v3/memories/add/", "/v3/memories/search/", f"/Marzipan/{ID}"):
        for body in raw:
            response = await shop.send("POST", path, content=body, headers={"Content-Type": "application/json"})
            assert (response.is_client_error, set(response.json())) == (True, {"code", "detail"})
            assert not any(sent in response.text for sent in ("Marzipan", ID))

    monkeypatch.setattr(Bound, "show", lambda _, user, place: {}[user])
    assert await shop.refused("show", user=ID) == (500, "error-unexpected")
    assert "KeyError at test_api.py" in caplog.text
    assert not any(sent in caplog.text for sent in ("Marzipan", ID, shop.secret))


async def test_errors_have_their_code_and_the_caller_s_language(shop, memory):
    response = await shop.send("POST", "/api/save", {"user": ID, "text": " "}, headers={"Accept-Language": "ja"})
    assert (response.json()["code"], response.json()["detail"].isascii()) == ("error-empty", False)
    await shop.ok("save", user=ID, text="I keep bees")
    await run_sql(memory, "UPDATE records SET facts = state")
    assert await shop.refused("show", user=ID) == (500, "error-damaged")


async def test_schemathesis_finds_no_fault_against_the_openapi_document(caller, url, tmp_path):
    wide = await caller(rights=True, per_minute=10**6)
    # Most strings are no id or place, which a schema cannot say, so valid data may be refused.
    options = "--exclude-checks positive_data_acceptance --max-examples 12 --seed 1 --phases coverage,fuzzing"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json", *options.split()]
    child = await asyncio.create_subprocess_exec(
        *command, "-H", f"Authorization: Bearer {wide.secret}", cwd=tmp_path, stdout=PIPE, stderr=STDOUT
    )
    report = (await child.communicate())[0].decode()
    assert (child.returncode, "Tested: 12" in report) == (0, True), report


async def test_the_discord_js_example_learns_and_recalls_by_place(memory, run_client, tmp_path):
    example = shutil.copy(CLIENTS.parents[2] / "examples/discord_js_bot.mjs", tmp_path)
    (tmp_path / "node_modules").symlink_to(CLIENTS / "node_modules")
    await memory.configure(SAM, learning=True)
    secret = await memory.tokens.create("mybot", all_places=True, places=["dm"])
    said = [
        (str(GUILD), "I live in Rome"),
        (str(GUILD), "<@1234> I live in Oslo"),
        (str(OTHER_GUILD), "<@1234> Hello"),
        (None, "Hello"),
    ]
    here, elsewhere, in_dm = await run_client("with_discord_js.mjs", secret, example, json.dumps(said))
    assert ("Oslo" in here, elsewhere, "Oslo" in in_dm) == (True, "I know nothing about you here.", True)
    assert await held(memory) == ["I live in Oslo"]
