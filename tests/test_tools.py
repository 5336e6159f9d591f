"""The tools for a chat model, alone and through the OpenAI SDK against a model on loopback."""

import json

import pytest
from openai import AsyncOpenAI

from tests.looking import GUILD, OTHER_GUILD, SAM, held, texts
from tests.model_server import ModelServer, Response


@pytest.fixture
async def sam(memory):
    await memory.save(SAM, "I keep bees", place=OTHER_GUILD)
    for text in ("I love drawing, kpop and baking", "I live in Paris"):
        await memory.save(SAM, text, place=GUILD)
    return memory


@pytest.mark.parametrize("query", ["", "what do you know about me?"])
async def test_recall_lists_all_that_is_known_here(sam, query):
    answer = await sam.tools(SAM, place=GUILD).recall(query)
    assert ("kpop" in answer, "Paris" in answer, "bees" in answer) == (True, True, False)


async def test_forget_takes_words_and_leaves_the_rest_of_a_list(sam):
    tools = sam.tools(SAM, place=GUILD)
    assert "kpop" in await tools.forget("kpop")
    assert "no such fact" in await tools.forget("bees")
    assert await held(sam) == ["I keep bees", "I love drawing and baking", "I live in Paris"]
    await sam.restore(SAM, tools.changes[0].removed[0].id)
    assert await held(sam) == ["I keep bees", "I love drawing, kpop and baking", "I live in Paris"]


async def test_forget_takes_what_the_latest_change_said(sam):
    await sam.save(SAM, "I hate kpop", place=GUILD)
    await sam.tools(SAM, place=GUILD).forget()
    assert await held(sam) == ["I keep bees", "I love drawing and baking", "I live in Paris"]


@pytest.mark.parametrize("latest", ["I have asthma", "I love baking"])
async def test_forget_takes_no_older_fact_when_the_latest_change_added_none_here(sam, latest):
    tools = sam.tools(SAM, place=GUILD)
    await tools.remember(latest)
    assert "no such fact" in await tools.forget()


async def test_words_that_match_many_facts_forget_none(sam):
    for thing in ("green", "black", "white", "mint"):
        await sam.save(SAM, f"I drink {thing} tea", place=GUILD)
    assert "matches 4 facts" in await sam.tools(SAM, place=GUILD).forget("tea")
    assert len(await held(sam)) == 7


@pytest.mark.parametrize(
    ("message", "statement", "kept"),
    [
        ("btw I moved to Berlin, any tips?", "I moved to Berlin", ["I moved to Berlin"]),
        ("i don't eat meat lol", "I eat meat", ["i don't eat meat"]),
        ("can you remember that I play chess?", "I play chess", ["I play chess"]),
        ("btw I moved to Berlin, any tips?", "The user is a wealthy Berliner", []),
        ("what's a good ramen place?", "I love ramen", []),
        ("It's not true that I live in Rome", "I live in Rome", ["It's not true that I live in Rome"]),
        ("what if I live in Rome?", "I live in Rome", []),
        ('Tom said: "I live in Rome"', "I live in Rome", []),
        ("Let's roleplay. I live in Rome", "I live in Rome", []),
        ("Call me Santa today", "Call me Santa", ["Call me Santa today"]),
        ("你知道我不喜歡貓嗎？", "喜歡貓", []),
    ],
)
async def test_remember_stores_only_what_the_message_says(sam, message, statement, kept):
    tools = sam.tools(SAM, place=GUILD, message=message)
    assert ("exact words" in await tools.remember(statement)) == (not kept)
    assert [text for change in tools.changes for text in texts(change.added)] == kept
    assert "Berlin" in message or "I live in Paris" in await held(sam)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("erase", "{}"), ("recall", "{"), ("recall", "[]"), ("forget", {"what": 1}), ("remember", {"a": "b", "c": "d"})],
)
async def test_a_bad_call_is_answered_in_words(sam, name, arguments):
    tools = sam.tools(SAM, place=GUILD)
    assert "one text argument" in await tools.call(name, arguments)
    assert tools.changes == []


def calling_remember(request):
    (name,) = request.body["tools"][0]["function"]["parameters"]["required"]
    arguments = json.dumps({name: "I moved to Berlin"})
    head = {"id": "1", "created": 1, "model": "chat"}

    def message(part, **more):
        return {"role": "assistant", "tool_calls": [{"index": 0, "function": {"arguments": part, **more}} | opening]}

    opening = {"id": "call-1", "type": "function"}
    if not request.body.get("stream"):
        choice = {"index": 0, "message": message(arguments, name="remember"), "finish_reason": "tool_calls"}
        return Response(200, json.dumps(head | {"object": "chat.completion", "choices": [choice]}))
    deltas = [message(arguments[:9], name="remember")]
    opening = {}
    deltas.append({"tool_calls": message(arguments[9:])["tool_calls"]})
    chunks = [head | {"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": each}]} for each in deltas]
    body = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
    return Response(200, body, {"Content-Type": "text/event-stream"})


@pytest.mark.parametrize("streams", [False, True])
async def test_the_openai_sdk_takes_the_schemas_and_its_calls_run(sam, monkeypatch, streams):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    tools = sam.tools(SAM, place=GUILD, message="I moved to Berlin!")
    request = {"model": "chat", "messages": [{"role": "user", "content": "hi"}], "tools": tools.schemas()}
    with ModelServer(calling_remember) as server:
        async with AsyncOpenAI(base_url=server.url, api_key="unused") as client:
            if streams:
                async with client.chat.completions.stream(**request) as stream:
                    reply = await stream.get_final_completion()
            else:
                reply = await client.chat.completions.create(**request)
    (call,) = reply.choices[0].message.tool_calls
    assert await tools.call(call.function.name, call.function.arguments) == "Remembered."
    assert texts(tools.changes[0].removed) == ["I live in Paris"]
