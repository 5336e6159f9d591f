"""Learning from chat, the "Memory updated" button and "Remember this", in a host bot that only loads the cog."""

import asyncio
from unittest import mock

import discord
import pytest

from privmem import Memory, SetupError
from privmem.bot import observe, place_of, updated_button
from tests.bot.world import UNLIMITED, HostBot, Seat, text_of, world_around
from tests.model_server import ModelServer, fact, plan

TURN_ON = "Turn on learning from chat"
MOVED = "btw I moved to Berlin, anyway what's a good ramen place?"


@pytest.fixture
async def world(open_memory):
    async with world_around(HostBot(await open_memory(UNLIMITED), messages=True)) as world:
        yield world


async def test_nothing_is_learned_until_the_one_button_after_the_first_save(world):
    assert await world.alice.tell(MOVED) == []
    assert not await world.has_record(world.alice)
    first = await world.alice.save("I live in Paris")
    assert first.buttons == ["Undo", "Use everywhere"]
    assert await world.alice.tell(MOVED) == []
    assert not (await world.alice.save("I have a cat")).followups

    assert "Learning from chat is on" in await first.press(TURN_ON, followup=True)
    (shown,) = await world.alice.tell(MOVED)
    assert (text_of(shown), shown.mentions) == ("Memory updated", [])
    assert await world.facts(world.alice) == dict.fromkeys(("I have a cat", "I moved to Berlin"), world.tea.id)
    assert "learned from chat" in await world.alice.show()

    assert "is **off**" in await (await world.alice.run("memory settings")).press("Turn off learning")
    assert await world.alice.tell("I moved to Rome") == []


@pytest.mark.parametrize("has_record", [False, True])
async def test_one_press_stops_a_program_that_learns_from_whoever_has_not_chosen(world, has_record):
    async def learned(message):
        return (await program.observe(world.alice.id, message, place="dm", create=True)).added

    program = await world.memory.tokens.open(await world.memory.tokens.create("notes", places=["dm"]))
    if has_record:
        assert await learned("I live in Paris")
    panel = await world.alice.run("memory settings")
    assert ("**not chosen**" in panel, "**off**" in panel) == (True, False)
    panel = await panel.press("Turn off learning")
    assert ("is **off**" in panel, "Turn off learning" in panel.buttons) == (True, False)
    assert not await learned("I have a cat")
    assert not (await world.alice.save("I keep bees")).followups


async def test_a_bot_that_gets_no_messages_does_not_offer_learning(memory):
    async with world_around(HostBot(memory)) as world:
        assert not (await world.alice.save("I live in Paris")).followups


async def test_the_button_opens_the_change_for_its_owner_alone_and_undoes_it(world):
    await world.alice.save("I live in Paris")
    await world.alice.learn()
    (shown,) = await world.alice.tell(MOVED)
    assert str(world.alice.id) not in str(shown.components[0].to_dict())
    refused = await world.bob.open(shown)
    assert ("is for the member" in refused, "Berlin" in refused) == (True, False)

    opened = await world.alice.open(shown)
    assert all(words in opened for words in ("I moved to Berlin", "Replaces", "I live in Paris", "Tea House"))
    assert "Back again" in await opened.press("Undo")
    assert list(await world.facts(world.alice)) == ["I live in Paris"]
    assert "since been undone" in await world.alice.open(shown)


async def test_a_doubtful_correction_is_asked_behind_the_button(open_memory):
    with ModelServer(lambda request: plan(fact(request.statement, unsure=request.facts))) as server:
        memory = await open_memory(UNLIMITED + '[model]\nconsent = "assume"', model="merger", model_url=server.url)
        async with world_around(HostBot(memory, messages=True)) as world:
            await world.alice.save("I live in Leeds")
            await world.alice.learn()
            (shown,) = await world.alice.tell("I moved to Little Wallop")
            opened = await world.alice.open(shown)
            assert opened.buttons == ["Yes, still true", "No, not any more", "Undo"]
            await opened.press("No, not any more")
            assert list(await world.facts(world.alice)) == ["I moved to Little Wallop"]
            assert "Is this still true?" not in await world.alice.open(shown)


@pytest.mark.parametrize("how", ["the command", "another process", "forgetting"])
async def test_the_button_ends_with_the_fact(world, how):
    await world.alice.learn()
    (shown,) = await world.alice.tell(MOVED)
    if how == "the command":
        await (await world.alice.run("memory erase")).press("Erase everything")
    elif how == "another process":
        await world.memory.erase(world.alice.id)
    else:
        await world.alice.run("memory forget", fact=await world.alice.id_of("Berlin"))
    answer = await world.alice.open(shown)
    assert ("Berlin" in answer, answer.buttons) == (False, [])
    assert await world.has_record(world.alice) == (how == "forgetting")
    assert len(await world.alice.tell("I moved to Rome")) == (how == "forgetting")


async def test_an_offer_that_was_sent_before_an_erase_starts_nothing(world):
    first = await world.alice.save("I live in Paris")
    await world.memory.erase(world.alice.id)
    assert "has been erased" in await first.press(TURN_ON, followup=True)
    assert not await world.has_record(world.alice)


async def test_mentions_replies_and_dms_are_observed_each_in_its_place(world):
    await world.alice.learn()
    (shown,) = await world.alice_chess.tell("My name is Ali")
    await world.alice_chess.tell("I'm 31 years old", reply_to=shown)
    (in_dm,) = await world.alice_dm.tell("I'm a vegan")
    assert "vegan" in await world.alice_dm.open(in_dm)
    chess = world.chess.id
    assert await world.facts(world.alice) == {"My name is Ali": chess, "I'm 31 years old": chess, "I'm a vegan": "dm"}


async def test_nothing_else_is_observed_even_with_every_intent(memory):
    async with world_around(bot := HostBot(memory, messages=True, message_content=True)) as world:
        alice, channel = world.alice, world.alice.channel
        await alice.learn()
        addressed = await world.bob.write(f"{bot.user.mention} I live in Rome")
        robot = Seat(world.tea.add_member(world.env.create_user("robot", bot=True)), channel)
        with mock.patch.object(Memory, "observe") as observed:
            await alice.write("I live in Paris")
            await alice.write("@everyone I live in Paris")
            await alice.write("I live in Paris", reply_to=addressed)
            await alice.actor.forward(addressed, channel)
            await robot.tell("I live in Paris")
            await world.tea.create_webhook(channel, "relay").send(f"{bot.user.mention} I live in Paris")
        observed.assert_not_called()


async def test_nothing_is_learned_where_the_bot_could_not_show_it(world):
    await world.alice.learn()
    muted = {world.tea.default_role: discord.PermissionOverwrite(send_messages=False)}
    assert await Seat(world.alice.actor, world.tea.create_text_channel("news", overwrites=muted)).tell(MOVED) == []
    assert await world.facts(world.alice) == {}


@pytest.mark.parametrize("is_late", [False, True])
async def test_a_host_that_also_asks_causes_one_observation_and_one_button(world, is_late):
    bot, shown = world.env.bot, asyncio.Event()

    async def on_message(message):
        if message.author.bot:
            return shown.set()
        if is_late:
            await shown.wait()
        return await message.reply("Try Cocolo", view=updated_button(bot, message, await observe(bot, message)))

    bot.add_listener(on_message)
    await world.alice.learn()
    with mock.patch.object(Memory, "observe", autospec=True, side_effect=Memory.observe) as observed:
        answers = await world.alice.tell(MOVED)
    assert observed.call_count == 1
    assert list(map(text_of, answers)) == (
        ["Memory updated", "Try Cocolo"] if is_late else ["Try Cocolo\nMemory updated"]
    )
    assert "Berlin" in await world.alice.open(answers[0])


async def test_a_hosts_slash_command_shows_all_that_the_tools_changed_under_one_undo(world):
    bot = world.env.bot

    @bot.tree.command(description="The host's own")
    async def ask(interaction: discord.Interaction):
        tools = world.memory.tools(interaction.user.id, place=place_of(interaction))
        await tools.remember("I moved to Berlin")
        await tools.forget("kpop")
        await interaction.response.send_message("Done", view=updated_button(bot, interaction, *tools.changes))

    await bot.tree.sync()
    before = ["I live in Paris", "I love drawing, kpop and baking"]
    for text in before:
        await world.alice.save(text)
    opened = await world.alice.open((await world.alice.raw("ask")).response)
    assert all(words in opened for words in ("Forgotten", "kpop", "Berlin", "Paris"))
    await opened.press("Undo")
    assert sorted(await world.facts(world.alice)) == before


async def test_the_calls_say_that_they_need_the_cog(world):
    message = await world.alice.write("hello")
    await world.env.bot.remove_cog("UserDataCog")
    with pytest.raises(SetupError, match="UserDataCog"):
        updated_button(world.env.bot, message)


async def test_remember_this_saves_ones_own_message_with_no_opt_in(world):
    own = await world.alice.write(f"{world.env.bot.user.mention} I keep bees")
    assert "wrote yourself" in await world.bob.remember(own)
    assert "wrote yourself" in await world.bob.remember(await world.bob.actor.forward(own, world.bob.channel))
    assert not await world.has_record(world.bob)
    assert (await world.alice.remember(own)).buttons == ["Undo", "Use everywhere"]
    assert "hunter2" not in await world.alice.remember(await world.alice.write("My password is hunter2"))
    assert await world.facts(world.alice) == {"I keep bees": world.tea.id}
    assert not (await world.memory.settings(world.alice.id)).learning


@pytest.fixture
async def merging(open_memory, request):
    """A world with a merge model, and whether a message reaches that model."""
    rules = UNLIMITED + f'[model]\nconsent = "{getattr(request, "param", "ask")}"'
    with ModelServer() as server:
        memory = await open_memory(rules, model="merger", model_url=server.url)
        async with world_around(HostBot(memory, messages=True)) as world:

            async def is_sent(town):
                await world.alice.tell(f"I moved to {town}")
                return any(town in request.text for request in server.requests)

            yield world.alice, is_sent


@pytest.mark.parametrize("answer", ["Allow", "No thanks"])
async def test_a_yes_for_statements_is_asked_afresh_for_messages(merging, answer):
    alice, is_sent = merging
    first = await alice.save("I live in Paris")
    await first.press("Allow", followup=True)
    asked = await first.press(TURN_ON, followup=True)
    assert all(words in asked for words in ("your messages to me", "merger at 127.0.0.1"))
    assert not await is_sent("Berlin")
    assert "is **allowed**" in await asked.press(answer, followup=True)
    assert await is_sent("Rome") == (answer == "Allow")


@pytest.mark.parametrize("where", ["question", "panel"])
async def test_an_older_allow_button_that_said_nothing_of_messages_asks_again(merging, where):
    alice, is_sent = merging
    first, panel = await alice.save("I live in Paris"), await alice.run("memory settings")
    await alice.learn()
    again = await (first.press("Allow", followup=True) if where == "question" else panel.press("Allow the model"))
    assert "your messages to me" in again
    assert not await is_sent("Berlin")
    await again.press("Allow")
    assert await is_sent("Rome")


async def test_the_panel_says_that_allowing_sends_messages(merging):
    alice, is_sent = merging
    allowed = await (await alice.learn()).press("Allow sending my messages to the model")
    assert "are **sent**" in allowed
    assert await is_sent("Berlin")
    assert "**not sent**" in await allowed.press("Withdraw consent")
    assert not await is_sent("Rome")


@pytest.mark.parametrize("merging", ["assume"], indirect=True)
async def test_where_consent_is_assumed_the_member_is_told_and_can_say_no(merging):
    alice, is_sent = merging
    asked = await alice.learn()
    assert await is_sent("Berlin")
    await asked.press("No thanks", followup=True)
    assert not await is_sent("Rome")
