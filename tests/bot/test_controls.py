from copy import copy
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest
from simcord.enums import InteractionType

from tests.bot.test_browsing import distinct, fill
from tests.bot.world import HostBot, controls_of, text_of, world_around
from tests.model_server import ModelServer


async def every_kind_of_control(seat):
    """Replies whose controls, between them, do everything that a control can do but erase."""
    replies = [await seat.save("I live in Paris"), await seat.save("I moved to Berlin")]
    replies += [await (await seat.save("I have diabetes")).press("Use everywhere")]
    replies += [await seat.run("memory edit", fact=await seat.id_of("diabetes"), where="everywhere")]
    replies += [await seat.show(), await (await seat.show()).press("Recently replaced (1)")]
    replies += [await seat.run("memory settings"), await seat.run("memory import", text="I have a cat")]
    replies += [await seat.run("memory forget", topic="Berlin"), await seat.run("memory forget", place="here")]
    return [message for reply in replies for message in (reply.message, *reply.followups)]


async def use(actor, channel, message, control):
    """Straight to the gateway, since Discord's client would not let another member see the message."""
    data = {"custom_id": control["custom_id"], "component_type": control["type"]}
    data["values"] = [option["value"] for option in control.get("options", ())[1:2] or control.get("options", ())]
    return await actor._dispatch_interaction(
        InteractionType.MESSAGE_COMPONENT, channel, data, source_message_id=message.id
    )


@pytest.fixture
async def modelled(open_memory):
    with ModelServer() as server:
        memory = await open_memory("[limits]\ncommands_per_minute = 999", model="merger", model_url=server.url)
        async with world_around(HostBot(memory)) as world:
            yield world


@pytest.mark.parametrize("eraser", ["the member", "another process"])
async def test_no_stale_control_brings_an_erased_record_back(modelled, eraser):
    alice = modelled.alice
    stale = [(message, control) for message in await every_kind_of_control(alice) for control in controls_of(message)]
    assert {"Allow", "Pause", "Import", "Undo"} <= {control.get("label") for _, control in stale}
    if eraser == "the member":
        await (await alice.run("memory erase")).press("Erase everything")
    else:
        await modelled.memory.erase(alice.id)
    for message, control in stale:
        assert (await use(alice.actor, alice.channel, message, control)).acknowledged
        assert not await modelled.has_record(alice), control


@pytest.mark.parametrize("beginning", ["save", "settings"])
async def test_controls_from_before_a_record_began_do_not_outlive_its_erasure_elsewhere(world, beginning):
    alice = world.alice
    preview, panel = await alice.run("memory import", text="I have a cat"), await alice.run("memory settings")
    if beginning == "save":
        await alice.save("I love hiking")
    else:
        await (await alice.run("memory settings")).choose("default place", "Everywhere")
    await world.memory.erase(alice.id)
    assert "was erased" in await preview.press("Import")
    assert "expired" in await panel.press("Pause")
    assert not await world.has_record(alice)


@pytest.mark.parametrize(
    ("command", "options", "label", "outcome"),
    [
        ("memory import", {"text": "I have a cat"}, "Import", "Imported 1 fact"),
        ("memory save", {"preference": "I have a cat"}, "Undo", "Undone"),
        ("memory erase", {}, "Erase everything", "What is gone"),
    ],
)
async def test_a_double_click_counts_once(world, monkeypatch, command, options, label, outcome):
    await world.alice.save("I love hiking")
    asked = await world.alice.run(command, **options)
    dispatch, defers = world.env.bot.dispatch, []

    def twice(event, *arguments):
        dispatch(event, *arguments)
        if event == "interaction":  # simcord runs one action at a time, so the second click is a copy of the first.
            second = copy(arguments[0])
            second._cs_response = SimpleNamespace(defer=AsyncMock())
            defers.append(second.response.defer)
            dispatch(event, second)

    monkeypatch.setattr(world.env.bot._connection, "dispatch", twice)
    answer = await asked.press(label)
    assert outcome in answer
    assert answer.followups == []
    assert [defer.await_count for defer in defers] == [1]


async def test_a_control_does_nothing_for_anyone_but_its_member(modelled):
    alice, bob = modelled.alice, modelled.bob
    messages = [*await every_kind_of_control(alice), (await alice.run("memory erase")).message]
    before = await modelled.facts(alice), await modelled.memory.settings(alice.id)
    for message in messages:
        for control in controls_of(message):
            (refusal,) = (await use(bob.actor, bob.channel, message, control)).followups
            assert refusal.ephemeral
            assert "expired" in text_of(refusal)
    assert (await modelled.facts(alice), await modelled.memory.settings(alice.id)) == before
    assert not await modelled.has_record(bob)


async def test_a_button_says_that_it_has_expired_after_a_while_or_a_restart(world):
    early = await world.alice.save("I have a cat")
    await world.env.advance_time(10 * 60)
    late = await world.alice.save("I love hiking")
    await world.env.advance_time(7 * 60)
    assert "expired" in await early.press("Undo")
    assert "Undone" in await late.press("Undo")

    await world.env.advance_time(90)
    after_a_lull = await world.alice.show()
    await world.env.advance_time(17 * 60)
    assert "expired" in await after_a_lull.press("What the bot sees here")

    last = await world.alice.save("I play chess")
    await world.env.restart_bot(HostBot(world.memory))
    assert "expired" in await last.press("Undo")
    assert list(await world.facts(world.alice)) == ["I have a cat", "I play chess"]


async def test_only_the_latest_import_preview_is_held(world):
    first = await world.alice.run("memory import", text="I have a cat")
    second = await world.alice.run("memory import", text="I have a dog")
    assert "expired" in await first.press("Import")
    await second.press("Import")
    assert list(await world.facts(world.alice)) == ["I have a dog"]


async def test_the_rate_limit_is_for_each_member_spares_paging_and_ends(open_memory):
    async with world_around(HostBot(await open_memory("[limits]\ncommands_per_minute = 2"))) as world:
        await fill(world, distinct(60))
        saved, shown = await world.alice.save("I have a cat"), await world.alice.show()
        assert "try again in" in await world.alice.save("I love hiking")
        assert "try again in" in await saved.press("Undo")
        assert len(await shown.pages()) == 5
        assert "Saved" in await world.bob.save("I love hiking")
        offers = [bool(await world.alice.suggestions("memory forget", "fact")) for _ in range(21)]
        assert offers == [True] * 20 + [False]

        await world.env.advance_time(61)
        assert "Saved" in await world.alice.save("I love hiking")
