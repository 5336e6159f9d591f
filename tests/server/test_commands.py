"""`privmem serve`, `mcp` and `tokens`, as an operator runs them."""

import asyncio
import json
import re
import signal
import socket

import httpx2
import pytest

from privmem import SetupError
from privmem.cli import serving
from tests.bot.offline import _no_real_discord  # noqa: F401
from tests.bot.test_processes import TOKEN, stand_in  # noqa: F401
from tests.cli.conftest import bare, cli  # noqa: F401

# ruff: noqa: F811


@pytest.mark.both_backends
def test_the_service_shares_a_store_heeds_a_revocation_and_stops_on_sigterm(cli):
    (secret,) = cli.ok("tokens", "create", "shop").splitlines()
    with cli.start("serve", "--port", "0") as service:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", service.stderr.readline().decode())[0]
            with httpx2.Client(base_url=url, headers={"Authorization": f"Bearer {secret}"}) as http:
                assert http.post("/api/save", json={"user": "sam", "text": "I keep bees"}).is_success
                assert cli.texts("sam") == ["I keep bees"]
                assert http.delete("/v1/memories/?user_id=sam").is_success
                cli.ok("tokens", "revoke", "shop")
                assert http.post("/api/show", json={"user": "sam"}).status_code == 401
        finally:
            service.send_signal(signal.SIGTERM)
        out, err = service.communicate(timeout=30)
    assert (service.returncode, out, err.endswith(b"Stopped.\n")) == (0, b"", True)
    assert not re.search(b"sam|bees|privmem_", err)
    assert "token:shop" in cli.ok("log", "sam")
    assert "retention" in [job["name"] for job in cli.json("stats")["jobs"]]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_mcp_closes_the_store_on_a_signal_though_its_input_is_still_open(cli, stop):
    cli.ok("save", "sam", "I keep bees", "--place", "app:editor")
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    calls = [("initialize", hello), *[("tools/call", {"name": "recall"})] * 3]
    with cli.start("mcp", "--user", "sam", "--place", "app:editor") as host:
        for number, (method, params) in enumerate(calls):
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            host.stdin.write(f"{json.dumps(request)}\n".encode())
            host.stdin.flush()
            assert "result" in json.loads(host.stdout.readline())
        host.send_signal(stop)
        assert (host.wait(30), host.stderr.read()) == (0, b"")
    assert "show x3" in cli.ok("log", "sam")  # Only a clean close makes the count exact.


async def test_the_service_and_the_bot_share_one_process(memory, paths, stand_in, monkeypatch, caplog):
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    monkeypatch.setattr("gc.freeze", lambda: None)
    caplog.set_level("INFO", "privmem")
    running = asyncio.create_task(serving.run_service(paths, "127.0.0.1", 0, bot=True))
    try:
        await asyncio.wait_for(stand_in.identities.get(), 30)
        async with httpx2.AsyncClient() as http:
            assert (await http.get(re.search(r"Serving at (\S+)", caplog.text)[1] + "/healthz")).is_success
    finally:
        running.cancel()
        await asyncio.wait([running])
    assert (running.cancelled(), "memory" in [command["name"] for command in stand_in.commands]) == (True, True)

    monkeypatch.setenv("DISCORD_TOKEN", "a.wrong.token")
    with pytest.raises(SetupError, match="Discord refused the token"):
        await serving.run_service(paths, "127.0.0.1", 0, bot=True)


def test_tokens_are_listed_with_their_reach_and_never_shown_again(cli):
    secret = cli.ok("tokens", "create", "js", "--all-places", "--place", "dm", "--rights").strip()
    cli.ok("tokens", "create", "editor", "--user", "sam", "--place", "42", "--per-minute", "60")
    listed = cli.ok("tokens", "list")
    assert re.findall(r"(\S+) a minute +(.*)", listed) == [
        ("60", "42; one person"),
        ("6,000", "dm; all places; settings, export and erase"),
    ]
    assert (secret in listed, cli.json("tokens", "list")["tokens"][0]["places"]) == (False, ["42"])


def test_mistakes_get_one_sentence(cli, monkeypatch):
    monkeypatch.setattr(serving, "log_safely", lambda *_: None)
    assert "No token has that name" in cli.fails(3, "tokens", "revoke", "nobody")
    assert "A place is" in cli.fails(3, "tokens", "create", "shop", "--place", "DM")
    assert "An id is" in cli.fails(3, "tokens", "create", "shop", "--user", "")
    assert "A place is" in cli.fails(3, "mcp", "--user", "sam", "--place", "editor")
    assert "DISCORD_TOKEN" in cli.fails(4, "serve", "--bot")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in cli.fails(4, "serve", "--port", taken.getsockname()[1])
    monkeypatch.setattr(serving, "find_spec", lambda _: None)
    assert "`server` extra" in cli.fails(4, "serve")
