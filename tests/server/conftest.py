"""The real service on loopback, in the test's own event loop, and the real clients in processes of their own."""

import asyncio
import json
import os
import shutil
from asyncio.subprocess import PIPE
from pathlib import Path

import httpx2
import pytest

from privmem.server.app import serving

CLIENTS = Path(__file__).with_name("clients")


class Caller:
    """A program with one token."""

    def __init__(self, http, secret):
        self.http, self.secret = http, secret

    async def send(self, method, path, body=None, **keywords):
        headers = {"Authorization": f"Bearer {self.secret}", "Accept": "application/json, text/event-stream"}
        return await self.http.request(
            method, path, json=body, headers=headers | keywords.pop("headers", {}), **keywords
        )

    async def ok(self, call, **body):
        response = await self.send("POST", call if call.startswith("/") else f"/api/{call}", body)
        assert response.status_code == 200, response.text
        return response.json()

    async def refused(self, call, **body):
        response = await self.send("POST", call if call.startswith("/") else f"/api/{call}", body)
        return response.status_code, response.json()["code"]

    async def texts(self, user, **body):
        return [fact["text"] for fact in (await self.ok("show", user=user, **body))["facts"]]


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch, tmp_path):
    # The npm client takes no other spelling of false.
    for name, value in {"MEM0_TELEMETRY": "false", "MEM0_DIR": tmp_path / "mem0", "no_proxy": "127.0.0.1"}.items():
        monkeypatch.setenv(name, str(value))


@pytest.fixture
async def url(memory):
    async with serving(memory) as at:
        yield at


@pytest.fixture
async def http(url):
    async with httpx2.AsyncClient(base_url=url, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def caller(memory, http):
    async def made(name="shop", **reach):
        return Caller(http, await memory.tokens.create(name, **reach))

    return made


@pytest.fixture
async def shop(caller):
    return await caller()


@pytest.fixture
def run_client(url):
    """Runs a script of `clients/`, and gives the JSON that it prints."""

    async def run(script, secret, *arguments):
        is_python = script.endswith(".py")
        program = CLIENTS / ".venv/bin/python" if is_python else shutil.which("node")
        if not (program and (program if is_python else CLIENTS / "node_modules").exists()):
            (pytest.fail if os.environ.get("CI") else pytest.skip)("Run tests/server/clients/install first.")
        environment = os.environ | {"URL": url, "TOKEN": secret, "MEMORY_URL": url, "MEMORY_TOKEN": secret}
        child = await asyncio.create_subprocess_exec(
            program, CLIENTS / script, *arguments, env=environment, stdout=PIPE, stderr=PIPE
        )
        out, err = await child.communicate()
        assert child.returncode == 0, err.decode()
        return json.loads(out)

    return run
