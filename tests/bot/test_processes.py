"""The stand-alone bot against a stand-in for Discord on loopback, and the demo."""

import asyncio
import json
import logging
import os
import re
import signal
import socket
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress

import aiohttp
import discord
import pytest
import yarl
from aiohttp import web
from aiohttp.test_utils import TestServer
from discord.gateway import DiscordWebSocket
from discord.http import Route
from simcord.preview._markdown import markdown_tokens

from privmem import SetupError
from privmem.bot import demo, standalone
from privmem.process import log_safely

TOKEN = "the.right.token"
BOT = {"id": "1234", "username": "privmem", "discriminator": "0", "avatar": None}
APPLICATION = {"id": "1234", "name": "privmem", "description": "", "icon": None, "owner": BOT, "verify_key": ""}


def as_json(body, status=200):
    return web.Response(body=json.dumps(body).encode(), status=status, content_type="application/json")


def as_discord_stores(node):
    """Discord leaves out false and empty fields, and sends permissions as a string."""
    stored = {key: value for key, value in node.items() if value or key == "default_member_permissions"}
    if node.get("options"):
        stored["options"] = list(map(as_discord_stores, node["options"]))
    if node.get("default_member_permissions"):
        stored["default_member_permissions"] = str(node["default_member_permissions"])
    return stored


class StandIn:
    def __init__(self):
        self.commands, self.syncs, self.identities = [], 0, asyncio.Queue()
        self.installs, self.sockets = {"0": {}}, []
        self.app = web.Application()
        self.app.router.add_get("/socket", self.socket)
        self.app.router.add_route("*", "/api/{path:.*}", self.api)

    async def api(self, request):
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return as_json({"message": "401: Unauthorized", "code": 0}, 401)
        if request.method == "PUT":
            asked_for = {str(kind) for command in await request.json() for kind in command["integration_types"]}
            if not asked_for <= self.installs.keys():
                return as_json({"message": "Invalid Form Body", "code": 50035}, 400)
            self.syncs += 1
            added = {"id": "1", "application_id": "1234", "version": str(self.syncs), "description": ""}
            self.commands = [added | as_discord_stores(command) for command in await request.json()]
        if request.path.endswith("/commands"):
            assert request.method == "PUT" or request.query["with_localizations"] == "true"
            return as_json(self.commands)
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        app = {"bot_public": True, "bot_require_code_grant": False, "integration_types_config": self.installs}
        answers = {
            "users/@me": BOT,
            "oauth2/applications/@me": APPLICATION | app,
            "gateway/bot": {"url": f"ws://{request.host}/socket", "shards": 1, "session_start_limit": limit},
        }
        return as_json(answers[request.match_info["path"]])

    async def socket(self, request):
        connection = web.WebSocketResponse()
        await connection.prepare(request)
        await connection.send_json({"op": 10, "d": {"heartbeat_interval": 45_000}})
        async for message in connection:
            if (frame := message.json())["op"] == 2:
                self.sockets.append(connection)
                self.identities.put_nowait(frame["d"])
        return connection


@pytest.fixture(autouse=True)
def _logging_put_back(monkeypatch):
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    yield
    logging.getLogger("privmem").setLevel(logging.NOTSET)


@pytest.fixture
async def stand_in(monkeypatch):
    stand_in = StandIn()
    async with TestServer(stand_in.app, host="127.0.0.1") as stand_in.server:
        monkeypatch.setattr(Route, "BASE", f"http://127.0.0.1:{stand_in.server.port}/api")
        monkeypatch.setattr(
            DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"ws://127.0.0.1:{stand_in.server.port}/socket")
        )
        yield stand_in


async def connect_and_stop(stand_in, paths, **shards):
    running = asyncio.create_task(standalone.run(paths | {"create": True}, f" {TOKEN}\n", **shards))
    identified = asyncio.create_task(stand_in.identities.get())
    await asyncio.wait([running, identified], timeout=30, return_when=asyncio.FIRST_COMPLETED)
    if not running.done():
        os.kill(os.getpid(), signal.SIGTERM)
    await running
    return identified.result()


async def test_the_bot_syncs_only_changes_prints_its_link_and_stops_on_sigterm(stand_in, paths, capsys):
    identity = await connect_and_stop(stand_in, paths)
    assert (identity["intents"], identity["shard"]) == (discord.Intents(guilds=True, messages=True).value, [0, 1])
    assert sorted(command["name"] for command in stand_in.commands) == [
        "Remember this",
        "knowledge",
        "memory",
        "memory-admin",
    ]
    printed = capsys.readouterr()
    assert "https://discord.com/oauth2/authorize?client_id=1234" in printed.out
    assert printed.err.endswith("Stopped.\n")
    assert "WARNING" not in printed.err
    assert "No chat model is set, so this bot keeps facts and uses none" in printed.err

    assert (await connect_and_stop(stand_in, paths, shard_ids=[2], shard_count=4))["shard"] == [2, 4]
    assert stand_in.syncs == 1
    stand_in.commands[0]["options"][0]["name_localizations"]["ja"] = "older"
    await connect_and_stop(stand_in, paths)
    assert stand_in.syncs == 2
    stand_in.installs["1"] = {}
    await connect_and_stop(stand_in, paths)
    assert (stand_in.syncs, stand_in.commands[0]["integration_types"]) == (3, [0, 1])


@pytest.mark.parametrize(("token", "cause"), [("a.wrong.token", "refused the token"), (" ", "DISCORD_TOKEN")])
async def test_a_bad_start_gets_one_clear_error(stand_in, paths, token, cause):
    with pytest.raises(SetupError, match=cause) as failure:
        await standalone.run(paths | {"create": True}, token)
    assert failure.value.__context__ is None


async def test_the_bot_names_its_chat_model_at_start_up(stand_in, paths, capsys, monkeypatch):
    monkeypatch.setenv("PRIVMEM_CHAT_MODEL", "llama")
    monkeypatch.setenv("PRIVMEM_CHAT_MODEL_URL", f"http://me:hunter2@127.0.0.1:{stand_in.server.port}/v1")
    await connect_and_stop(stand_in, paths)
    assert f"Chatting with llama at 127.0.0.1:{stand_in.server.port}/v1." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"MODEL": "llama"}, "give its server as PRIVMEM_CHAT_MODEL_URL"),
        ({"MODEL_URL": "http://127.0.0.1/v1"}, "Set PRIVMEM_CHAT_MODEL"),
        ({"MODEL": "llama", "MODEL_URL": "me:hunter2@127.0.0.1/v1"}, "http or https address"),
        ({"MODEL": "openai:gpt", "MODEL_API_KEY": "hunter2"}, "PRIVMEM_CHAT_MODEL_API_KEY goes with"),
    ],
)
async def test_a_badly_set_chat_model_stops_the_start(stand_in, paths, monkeypatch, settings, cause):
    for name, value in settings.items():
        monkeypatch.setenv(f"PRIVMEM_CHAT_{name}", value)
    with pytest.raises(SetupError, match=cause) as failure:
        await standalone.run(paths | {"create": True}, TOKEN)
    assert "hunter2" not in str(failure.value)


async def test_the_health_probe_follows_the_connection_and_the_store(stand_in, memory, unused_tcp_port):
    async def becomes(status):
        async with asyncio.timeout(30), aiohttp.ClientSession() as session:
            while (await session.get(f"http://127.0.0.1:{unused_tcp_port}/healthz")).status != status:
                await asyncio.sleep(0.02)

    async with standalone.MemoryBot(memory) as bot, standalone.health_probe(unused_tcp_port, bot):
        bot._connection.guild_ready_timeout = 0.01
        connected = asyncio.create_task(bot.start(TOKEN))
        ready = {"user": BOT, "guilds": [], "session_id": "1", "shard": [0, 1], "application": {"id": "1", "flags": 0}}
        ready["resume_gateway_url"] = f"ws://127.0.0.1:{stand_in.server.port}/socket"
        await stand_in.identities.get()
        await becomes(503)
        await stand_in.sockets[0].send_json({"op": 0, "s": 1, "t": "READY", "d": ready})
        await becomes(200)
        await bot.shards[0].disconnect()
        await becomes(503)
        await bot.shards[0].connect()
        await becomes(200)
        await memory.close()
        await becomes(503)
        connected.cancel()


async def test_a_busy_health_port_gets_one_clear_error(stand_in, paths):
    with pytest.raises(SetupError, match="health probe"):
        await standalone.run(paths | {"create": True}, TOKEN, health_port=stand_in.server.port)


async def test_no_connection_gets_one_clear_error(stand_in, paths):
    await stand_in.server.close()
    with pytest.raises(SetupError, match="cannot be reached"):
        await standalone.run(paths | {"create": True}, TOKEN)


async def test_a_test_can_reach_no_host_but_the_stand_ins_address(stand_in):
    async with aiohttp.ClientSession() as session:
        with pytest.raises(pytest.fail.Exception, match="tried to reach localhost"):
            await session.get(f"http://localhost:{stand_in.server.port}/socket")


def test_the_bots_log_takes_no_text_from_other_packages(capsys):
    log_safely()
    logging.getLogger("discord.gateway").debug("Event: %s", "marker")
    logging.getLogger("discord.client").error("Ignoring exception in %s", "marker", exc_info=ValueError("marker"))
    logging.getLogger("asyncio").error("Task exception was never retrieved: marker")
    logging.getLogger("privmem.jobs").error("The %s job failed", "retention")
    lines = capsys.readouterr().err.splitlines()
    assert "marker" not in str(lines)
    assert [line.split(": ")[-1] for line in lines[::2]] == [
        "Ignoring exception in %s [ValueError]",
        "The retention job failed",
    ]


async def first_page(origin, capability):
    headers = {"X-Simcord-Capability": capability, "Origin": origin}
    async with aiohttp.ClientSession(headers=headers) as browser:
        return await (await browser.post(f"{origin}/api/pages", json={})).json()


async def test_the_demo_serves_three_rooms_ignores_the_environment_and_cleans_up(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    settings = {"TMPDIR": str(scratch), "PRIVMEM_BACKUP_DIR": str(tmp_path / "real"), "privmem_model": "no:such"}
    code = "import asyncio, privmem.bot.demo as d; asyncio.run(d.run(port=None, locale='ja', open_browser=False))"
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", code, stdout=PIPE, stderr=PIPE, env=os.environ | settings
    )
    try:
        printed = await asyncio.wait_for(process.stdout.readuntil(b"Ctrl-C"), 90)
        rooms = re.findall(r"(http://127\.0\.0\.1:\d+)/#(\S+)", printed.decode())
        tea, chess, dm = [await first_page(*room) for room in rooms]
        (alice, bob), *elsewhere = ([viewer["id"] for viewer in room["viewers"]] for room in (tea, chess, dm))
        assert elsewhere == [[alice, bob], [alice]]
        assert "デモへようこそ" in str(tea["messages"])
        assert list(scratch.rglob("root.key"))
        async with aiohttp.request("GET", f"{rooms[0][0]}/app.js") as script:
            assert (await script.text()).endswith(demo._FOLLOW_REPLIES)
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        _, complaints = await asyncio.wait_for(process.communicate(), 30)
        assert (process.returncode, complaints.decode()) == (0, "")
    assert list(scratch.iterdir()) == []
    assert not (tmp_path / "real").exists()


async def test_the_demo_refuses_a_busy_port():
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(SetupError, match="cannot be used"):
        await demo.run(port=busy.getsockname()[1], locale="en-US", open_browser=False)


def test_the_demo_shows_a_command_mention_in_an_embed_by_its_name():
    demo._show_command_mentions()
    tokens = markdown_tokens("See </memory show:7>", "embed_description", context={"commands": {"7": "memory"}})
    assert "'label': '/memory show'" in str(tokens)
