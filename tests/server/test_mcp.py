"""MCP over stdio and Streamable HTTP, with the Python and npm SDKs."""

import json
import os
import sys
from contextlib import AsyncExitStack

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.looking import held, save_one

CALLS = [
    ("remember", {"statement": "I keep bees"}),
    ("remember", {"statement": "I play chess"}),
    ("forget", {"what": "chess"}),
    ("recall", {}),
    ("recall", {"query": "", "user": "kim", "place": "dm"}),
    ("remember", {"statement": "My password is hunter2!"}),
]


async def with_python(url, secret, command):
    async with AsyncExitStack() as stack:
        if command:
            server = StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ))
        else:
            http = await stack.enter_async_context(httpx2.AsyncClient(headers={"Authorization": f"Bearer {secret}"}))
            server = streamable_http_client(f"{url}/mcp", http_client=http)
        client = await stack.enter_async_context(Client(server))
        tools = [[tool.name, list(tool.input_schema["properties"])] for tool in (await client.list_tools()).tools]
        results = [await client.call_tool(*call) for call in CALLS]
    return {"tools": tools, "answers": [(result.content[0].text, result.is_error) for result in results]}


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize("sdk", ["python", "npm"])
async def test_a_host_remembers_and_recalls_for_one_person_and_place(sdk, transport, memory, paths, url, run_client):
    await save_one(memory, "I collect stamps", user="sam", place="dm")
    await save_one(memory, "I collect coins", user="kim", place="app:editor")
    secret, command = await memory.tokens.create("editor", user="sam"), []
    if transport == "stdio":
        store = ["--data-dir", str(paths["data_dir"]), "--key-file", str(paths["key_file"])]
        command = [sys.executable, "-m", "privmem", *store, "mcp", "--user", "sam", "--place", "app:editor"]
    if sdk == "python":
        got = await with_python(url, secret, command)
    else:
        got = await run_client("with_mcp.mjs", secret, json.dumps(CALLS), *command)

    assert got["tools"] == [["remember", ["statement"]], ["recall", ["query"]], ["forget", ["what"]]]
    answers, errors = zip(*got["answers"], strict=True)
    assert errors == (False, False, False, False, True, True)
    assert ("bees" in answers[3], "chess" in answers[3], "collect" in "".join(answers)) == (True, False, False)
    assert await held(memory, "sam", "app:editor") == ["I keep bees"]


async def test_a_host_is_told_that_forget_needs_the_fact(caller):
    listed = await (await caller(user="sam")).ok("/mcp", jsonrpc="2.0", id=1, method="tools/list")
    assert [tool["inputSchema"]["required"] for tool in listed["result"]["tools"]] == [["statement"], [], ["what"]]


async def test_a_token_for_many_people_or_places_is_told_so(shop, caller):
    assert await shop.refused("/mcp") == (422, "error-which-user")
    assert await (await caller("wide", user="sam", all_places=True)).refused("/mcp") == (422, "error-which-place")
