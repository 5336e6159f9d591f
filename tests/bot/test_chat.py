"""The stand-alone bot's answers, with a scripted model on loopback and with none."""

import json
import logging
import re
from contextlib import AsyncExitStack, asynccontextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from privmem.bot import standalone
from privmem.bot.text import MOST_PARTS, message_parts
from privmem.maintenance import Settings
from privmem.wording import LOCALES, say
from tests.bot.scripted import calling, saying
from tests.bot.world import UNLIMITED, Seat, text_of, width, world_around
from tests.model_server import ModelServer, down

TURN_ON = "Turn on learning from chat"


@pytest.fixture
def model(monkeypatch):
    with ModelServer(saying("Hello")) as server:
        monkeypatch.setenv("PRIVMEM_CHAT_MODEL", "llama")
        monkeypatch.setenv("PRIVMEM_CHAT_MODEL_URL", server.url)
        yield server


@pytest.fixture
def running(open_memory):
    @asynccontextmanager
    async def run(rules=UNLIMITED + "chats_per_minute = 1000"):
        async with AsyncExitStack() as stack:
            model = standalone.chat_model(Settings.resolve(), stack)
            bot = standalone.MemoryBot(await open_memory(rules), model, shard_count=1)
            yield await stack.enter_async_context(world_around(bot))

    return run


@pytest.fixture
async def world(model, running):
    async with running() as world:
        yield world


def turns(request):
    return [(turn["role"], turn["content"]) for turn in request.body["messages"] if turn["role"] != "system"]


async def test_it_answers_with_the_memory_for_that_place_and_what_it_has_just_learned(world, model):
    assert "I'll use this in **Tea House**" in await world.alice.save("I live in Paris")
    await world.alice.run("knowledge save", text="Game night is on Friday")
    await world.alice.learn()
    (answer,) = await world.alice.tell("btw I moved to Berlin, what's a good ramen place?")
    assert text_of(answer) == "Hello\nMemory updated"
    (request,) = model.requests
    assert ("Berlin" in request.body["messages"][0]["content"], "Friday" in request.text) == (True, True)
    assert ("Paris" in request.text, str(world.alice.id) in request.text) == (False, False)
    assert turns(request) == [("user", "Alice: btw I moved to Berlin, what's a good ramen place?")]
    assert "Paris" in await world.alice.open(answer)
    await world.bob.write("Hello everyone")
    assert len(model.requests) == 1


async def test_the_persona_and_the_key_are_sent_and_no_ambient_key(model, running, monkeypatch):
    monkeypatch.setenv("PRIVMEM_CHAT_PERSONA", "You are a pirate.")
    monkeypatch.setenv("PRIVMEM_CHAT_MODEL_API_KEY", "own-key")
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    async with running() as world:
        await world.alice_dm.tell("hi")
    assert model.requests[0].body["messages"][0]["content"].startswith("You are a pirate.")
    assert model.requests[0].headers["authorization"] == "Bearer own-key"


async def test_the_reply_chain_is_the_history(world, model):
    (answer,) = await world.alice.tell("one")
    await world.alice.tell("aside")
    (answer,) = await world.bob.tell("two", reply_to=answer)
    (answer,) = await world.alice.tell("three", reply_to=answer)
    said = ["Alice: one", "Hello", "Bob: two", "Hello", "Alice: three"]
    assert turns(model.requests[-1]) == list(zip(["user", "assistant"] * 3, said, strict=False))
    for _ in range(5):
        (answer,) = await world.alice.tell("more", reply_to=answer)
    assert len(turns(model.requests[-1])) == 11


async def test_a_deleted_message_ends_the_history(world, model):
    (answer,) = await world.alice.tell("regretted")
    await world.alice.actor.delete(world.alice.channel.history()[0])
    await world.alice.tell("and now?", reply_to=answer)
    assert [text for _, text in turns(model.requests[-1])] == ["Hello", "Alice: and now?"]


async def test_nothing_from_a_dm_or_another_server_reaches_a_channels_prompt(world, model):
    alice, mention, backend = world.alice, world.env.bot.user.mention, world.env.backend
    await alice.learn()
    await world.alice_chess.save("I collect marker stamps")
    await world.alice_chess.run("knowledge save", text="The marker is blue")
    await world.bob.save("I sell marker pens")
    model.behaviour = saying("A marker answer")
    elsewhere = [*await world.alice_dm.tell("My name is Marker"), *await world.alice_chess.tell("a marker question")]
    model.requests.clear()
    model.behaviour = calling("recall")
    await alice.tell("What do you know about me?")
    for source in elsewhere:
        await alice.tell(f"{mention} and this?", reply_to=await alice.actor.forward(source, alice.channel))
        crossing = await alice.write(f"{mention} first")
        reference = {"channel_id": str(source.channel.id), "message_id": str(source.id)}
        stored = backend.get_message(alice.channel.id, crossing.id)
        stored.reference, stored.type = reference, type(stored.type)(19)  # A reply that leaves its channel.
        await alice.tell(f"{mention} second", reply_to=crossing)
        await alice.tell(f"see {source.jump_url} in <#{source.channel.id}>")
    relayed = await world.tea.create_webhook(alice.channel, "relay").send(f"{mention} a relayed marker")
    await alice.tell(f"{mention} and that?", reply_to=relayed)
    assert len(model.requests) == 20
    assert not [request for request in model.requests if "marker" in request.text.lower()]
    await world.alice_dm.tell("What do you know about me?")
    assert all(words in model.requests[-1].text for words in ("marker stamps", "Marker"))


async def test_what_do_you_know_and_forget_that(world, model):
    await world.alice.save("I keep bees")
    await world.alice.learn()
    await world.alice.tell("I'm a vegan")
    model.behaviour = calling("recall")
    (answer,) = await world.alice.tell("What do you know about me?")
    assert ("bees" in answer.content, "vegan" in answer.content, answer.components) == (True, True, [])
    model.behaviour = calling("forget")
    (answer,) = await world.alice.tell("forget that")
    assert list(await world.facts(world.alice)) == ["I keep bees"]
    await (await world.alice.open(answer)).press("Undo")
    assert list(await world.facts(world.alice)) == ["I keep bees", "I'm a vegan"]
    model.behaviour = calling("forget", what="vegan")
    await world.alice.tell("please forget that I'm a vegan")
    assert list(await world.facts(world.alice)) == ["I keep bees"]


async def test_the_model_saves_only_with_learning_on_and_only_what_was_said(world, model):
    await world.alice.save("I keep bees")
    model.behaviour = calling("remember", statement="I play chess")
    await world.alice.tell("can you remember that I play chess?")
    await world.alice.learn()
    await world.alice.tell("what's a good opening?")
    assert list(await world.facts(world.alice)) == ["I keep bees"]
    (answer,) = await world.alice.tell("can you remember that I play chess?")
    assert "I play chess" in await world.alice.open(answer)


@pytest.mark.parametrize("is_mid_answer", [False, True])
async def test_after_an_erase_chat_starts_nothing(world, model, is_mid_answer, monkeypatch):
    await world.alice.learn()
    context = world.memory.context

    async def erasing(*arguments, **keywords):
        await world.memory.erase(world.alice.id)
        return await context(*arguments, **keywords)

    if is_mid_answer:
        monkeypatch.setattr(world.memory, "context", erasing)
    else:
        await (await world.alice.run("memory erase")).press("Erase everything")
    for behaviour in (calling("remember", statement="I live in Paris"), calling("recall"), calling("forget")):
        model.behaviour = behaviour
        assert await world.alice.tell("I live in Paris")
        assert await world.alice_dm.tell("I live in Paris")
    assert (await world.memory.stats()).people == 0


async def test_learning_is_offered_under_the_first_two_answers_with_one_button(world):
    answers = [(await world.alice.tell("hi"))[0] for _ in range(3)]
    assert [TURN_ON in text_of(answer) for answer in answers] == [True, True, False]
    assert not await world.has_record(world.alice)
    assert "Learning from chat is on" in await world.bob.open(answers[0], TURN_ON)
    assert [(await world.memory.settings(seat.id)).learning for seat in (world.alice, world.bob)] == [False, True]
    assert text_of(*await world.bob.tell("hi")) == "Hello"


async def test_a_long_answer_is_split_and_pings_nobody(world, model):
    await world.alice.learn()
    words = f"@everyone <@{world.bob.id}> https://example.org " + "🍜 noodles " * 400
    model.behaviour = saying(words)
    parts = await world.alice.tell("I'm a vegan")
    assert " ".join(part.content for part in parts).split() == words.split()
    assert [bool(part.components) for part in parts] == [False, False, True]
    for part in parts:
        stored = world.env.backend.get_message(part.channel.id, part.id)
        assert (stored.ping_user_ids, part.mention_everyone, part.flags.suppress_embeds) == ([], False, True)
    await world.alice.tell("thanks", reply_to=parts[-1])
    assert model.requests[-1].text.count("noodles") == 400


@given(st.lists(st.tuples(st.sampled_from(["a", "🍜", " ", "\n", "。", "word "]), st.integers(1, 1500)), max_size=6))
def test_parts_fit_and_lose_nothing_below_the_limit(runs):
    text = "".join(piece * count for piece, count in runs)
    parts = message_parts(text)
    assert len(parts) <= MOST_PARTS
    assert all(part.strip() and width(part) <= 2000 for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split()) or len(parts) == MOST_PARTS


def test_a_code_block_that_is_cut_stays_a_code_block():
    first, second = message_parts("```py\n" + "print(1)\n" * 300 + "```\nDone")
    assert (first[-12:], second[:12], second[-8:]) == ("print(1)\n```", "```\nprint(1)", "```\nDone")


async def test_each_member_has_a_rate_limit_and_is_told_once(model, running):
    async with running("[limits]\nchats_per_minute = 2") as world:
        answers = [[each.content[:17] for each in await world.alice.tell("hi")] for _ in range(4)]
        assert answers == [["Hello"], ["Hello"], ["That is more than"], []]
        assert await world.bob.tell("hi")
        await world.alice.learn()
        assert text_of(*await world.alice.tell("I'm a vegan")) == "Memory updated"
    assert len(model.requests) == 3


async def test_a_failing_model_costs_no_fact_and_logs_no_text(world, model, caplog):
    caplog.set_level(logging.DEBUG, "privmem")
    await world.alice.learn()
    model.behaviour = down()
    (answer,) = await world.alice.tell("I moved to Berlin")
    assert text_of(answer) == "My chat model did not answer; try again in a moment.\nMemory updated"
    assert ("HTTP 500" in caplog.text, "Berlin" in caplog.text, len(model.requests)) == (True, False, 1)


async def test_it_answers_in_a_thread(world):
    thread = await world.env.bot.get_channel(world.alice.channel.id).create_thread(
        name="side", message=await world.alice.write("x")
    )
    handle = type(world.alice.channel)(world.env, world.tea, world.env.backend.get_channel(thread.id))
    assert [answer.content for answer in await Seat(world.alice.actor, handle).tell("hi")] == ["Hello"]


async def test_the_notice_and_the_export_name_the_model(world, model):
    name = f"llama at 127.0.0.1:{model.server_port}/v1"
    assert name in await world.alice.run("memory privacy")
    files = await (await world.alice.run("memory export")).files()
    assert [name in file.decode() for file in files.values()] == [True, True]
    assert json.loads(await world.memory.export(1))["recipients"]["chat_model"] == name


async def test_with_no_model_it_learns_and_says_what_uses_the_facts(running):
    async with running() as world:
        (answer,) = await world.alice.tell("hi")
        assert "used only by other programs" in answer.content
        replies = [await world.alice.open(answer, TURN_ON), await world.alice.run("memory privacy")]
        replies += [await world.alice.save(text) for text in ("I live in Paris", "I have asthma")]
        replies += [await world.alice.save("I knit", where=where) for where in ("dm", "everywhere")]
        replies += [await world.alice.run("knowledge save", text="No spoilers", scope=s) for s in ("server", "channel")]
        assert all("used only by other programs" in reply for reply in replies)
        replies += [await replies[2].press("Use everywhere"), await world.alice.bot_sees()]
        assert not [reply for reply in replies if "I'll use" in reply or "talks with you" in reply]
        assert text_of(*await world.alice.tell("I moved to Berlin")) == "Memory updated"


@pytest.mark.parametrize("locale", LOCALES)
async def test_the_messages_that_the_demo_suggests_correct_a_fact(running, locale):
    async with running() as world:
        await world.alice.learn()
        for text in re.findall('@privmem ([^"」”]+)', say(locale, "demo-welcome-1")):
            (shown,) = await world.alice.tell(text)
        assert "Replaces" in await world.alice.open(shown)
        assert len(await world.facts(world.alice)) == 1
