from datetime import timedelta

import pytest

from privmem import Refused
from tests import model_server
from tests.bot.world import HostBot, world_around
from tests.model_server import ModelServer

FORMAL, CASUAL = "I prefer formal conversations", "I like casual chats with friends"
ASSUMED = '[model]\nconsent = "assume"\n'


@pytest.mark.parametrize(
    "behaviour",
    [None, model_server.sensible, model_server.down(), model_server.slow(0.3), model_server.nonsense],
    ids=["no model", "model", "down", "slow", "nonsense"],
)
async def test_a_correction_replaces_lasts_and_stays_private(open_memory, behaviour):
    with ModelServer(behaviour) as server:
        options = {"model": "merger", "model_url": server.url} if behaviour else {}
        memory = await open_memory(ASSUMED, **options)
        async with world_around(HostBot(memory)) as world:
            await world.alice.save(FORMAL)
            assert f"**Replaces**\n• {FORMAL}" in await world.alice.save(CASUAL)

            await memory.close()
            await world.env.restart_bot(HostBot(await open_memory(ASSUMED, **options)))
            shown = await world.alice.show()
            assert CASUAL in shown
            assert FORMAL not in shown
            assert "casual" not in await world.bob.show()
            assert len(world.bob.channel.history(viewer=world.bob.actor)) == 1  # Only the reply to his own command.
        assert bool(server.requests) == bool(behaviour)


async def test_the_reply_says_what_changed_where_and_what_is_known(world):
    first = await world.alice.save("I have a cat")
    assert "I'll use this in **Tea House**" in first
    assert "/memory privacy" in first
    assert "/memory erase" in first
    assert first.buttons == ["Undo", "Use everywhere"]

    second = await world.alice.save("I live in Paris")
    assert "**What I know about you here**\n• I live in Paris\n• I have a cat" in second
    assert "/memory privacy" not in second

    again = await world.alice.save("I live in Paris")
    assert "I already knew that" in again
    assert again.buttons == []


async def test_undo_brings_back_what_was_replaced(world):
    await world.alice.save("I live in Paris")
    undone = await (await world.alice.save("I moved to Berlin")).press("Undo")
    assert "**Back again**\n• I live in Paris" in undone
    assert undone.buttons == []
    assert list(await world.facts(world.alice)) == ["I live in Paris"]


async def test_use_everywhere_widens_what_was_just_said_and_nothing_older(world):
    await world.alice.save("I like tea and coffee")
    await (await world.alice.save("I hate coffee")).press("Use everywhere")
    assert await world.facts(world.alice) == {"I like tea": world.tea.id, "I hate coffee": "everywhere"}


async def test_a_sensitive_fact_leaves_dms_only_after_a_warning(world):
    saved = await world.alice.save("I have diabetes")
    assert "DMs only" in saved
    warning = await saved.press("Use everywhere")
    assert "in front of other people" in warning
    assert await world.facts(world.alice) == {"I have diabetes": "dm"}
    assert (await warning.press("Cancel")).buttons == ["Undo", "Use everywhere"]

    warning = await world.alice.run("memory edit", fact=await world.alice.id_of("diabetes"), where="here")
    assert await world.facts(world.alice) == {"I have diabetes": "dm"}
    await warning.press("Yes, use it there")
    assert await world.facts(world.alice) == {"I have diabetes": world.tea.id}


async def test_where_beats_the_default_place_which_beats_here(world):
    await world.memory.configure(world.alice.id, default_place="everywhere")
    assert (await world.alice.save("I have a cat")).buttons == ["Undo"]
    await world.alice.save("I play chess", where="here")
    await world.alice.save("I love hiking", where="dm")
    places = {"I have a cat": "everywhere", "I play chess": world.tea.id, "I love hiking": "dm"}
    assert await world.facts(world.alice) == places


async def test_a_fact_with_an_expiry_says_so_and_goes(world, clock):
    ends = int((clock.now + timedelta(weeks=1)).timestamp())
    assert f"until <t:{ends}:d> <t:{ends}:t>" in await world.alice.save("I am learning to juggle", expires="week")
    clock.advance(days=8)
    assert "juggle" not in await world.alice.show()


async def test_edit_rewords_and_moves(world):
    await world.alice.save("I have a cta")
    fact = await world.alice.id_of("cta", "memory edit")
    edited = await world.alice.run("memory edit", fact=fact, text="I have a cat", where="everywhere")
    assert "I have a cat `Everywhere`" in edited
    assert "cta" not in edited
    assert await world.facts(world.alice) == {"I have a cat": "everywhere"}


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("memory save", {"preference": " \u200b"}, "nothing to remember"),
        ("memory save", {"preference": "a " * 1500}, "longer than 2,000"),
        ("memory save", {"preference": "My password is hunter2!"}, "looks like a password"),
        ("memory edit", {"fact": "never offered", "text": "I like tea"}, "no such fact"),
        ("memory edit", {"fact": "never offered"}, "Nothing was given"),
        ("memory forget", {"fact": "never offered"}, "no such fact"),
        ("memory forget", {}, "what to forget"),
        ("memory forget", {"fact": "one", "topic": "two"}, "what to forget"),
        ("memory forget", {"place": "Narnia"}, "such a place"),
        ("memory search", {"query": "cat", "place": "Narnia"}, "such a place"),
        ("memory import", {"file": ("a.txt", b"I like tea"), "text": "I like jam"}, "not both"),
        ("memory import", {"file": ("a.json", b'{"facts": [')}, "JSON is broken"),
    ],
)
async def test_bad_input_gets_one_sentence_and_changes_nothing(world, command, options, cause):
    await world.alice.save("I have a cat")
    answer = await world.alice.run(command, **options)
    assert cause in answer.message.content
    assert "\n" not in answer.text
    assert list(await world.facts(world.alice)) == ["I have a cat"]


async def test_consent_is_asked_once_and_nothing_is_sent_before_it_or_after_withdrawal(open_memory):
    with ModelServer() as server:
        async with world_around(HostBot(await open_memory(model="merger", model_url=server.url))) as world:
            first = await world.alice.save("I live in Paris")
            assert "merger" in first
            assert "tidying only" in first
            assert (await world.alice.save("I have a cat")).followups == []
            assert server.requests == []

            await first.press("Allow", followup=True)
            await world.alice.save("I moved to Berlin")
            assert len(server.requests) == 1
            assert "was sent facts to tidy" in await world.alice.run("memory log")

            await (await world.alice.run("memory settings")).press("Withdraw consent")
            await world.alice.save("I moved to Rome")
            await (await world.bob.save("I live in Oslo")).press("No thanks", followup=True)
            await world.bob.save("I moved to Lima")
            assert len(server.requests) == 1


async def test_a_save_can_still_be_undone_after_cancelling_use_everywhere(world):
    warning = await (await world.alice.save("I have diabetes")).press("Use everywhere")
    assert "Undone" in await (await warning.press("Cancel")).press("Undo")
    assert await world.facts(world.alice) == {}


async def test_use_everywhere_widens_all_of_a_save_or_none(world):
    saved = await world.alice.save("I have a cat. I love hiking. I play chess.")
    await world.memory.forget(world.alice.id, await world.alice.id_of("chess"))
    assert "no such fact" in await saved.press("Use everywhere")
    assert list((await world.facts(world.alice)).values()) == [world.tea.id] * 2

    widened = await (await world.bob.save("I have a cat. I love hiking. I play chess.")).press("Use everywhere")
    assert (widened.text.count("`Everywhere`"), "Replaces" in widened) == (3, False)
    assert list((await world.facts(world.bob)).values()) == ["everywhere"] * 3


async def test_a_move_that_is_refused_for_its_last_fact_moves_none(world):
    ids = [(await world.memory.save(1, text, place="dm")).added[0].id for text in ("I have a cat", "I have diabetes")]
    with pytest.raises(Refused, match="sensitive"):
        await world.memory.move(1, *ids, place="everywhere")
    assert [(fact.id, fact.place) for fact in (await world.memory.show(1)).facts] == [(each, "dm") for each in ids]
