import re

import discord
import pytest

from privmem import Channel, Server
from privmem.jobs.runner import JOBS
from privmem.wording import say
from tests.bot.world import HostBot, Seat, world_around


@pytest.mark.parametrize("command", ["stats", "jobs", "verify", "erase"])
async def test_a_servers_administrator_is_not_the_bots_owner(world, command):
    options = {"user": world.bob.actor} if command == "erase" else {}
    answer = await world.alice.run(f"memory-admin {command}", **options)
    assert "Only the bot's owner" in answer
    assert answer.buttons == []


async def test_the_owner_gets_totals_job_health_and_a_check(world):
    await world.alice.save("Call me Ali")
    await world.bob.save("I love hiking")
    stats = await world.owner.run("memory-admin stats")
    assert "People: **2**" in stats
    assert "Names: **1** · Preferences: **0** · Background: **1**" in stats
    assert "saves: 2" in stats
    jobs = await world.owner.run("memory-admin jobs")
    assert "**Deleting expired data** · OK" in jobs
    assert "**Making backups** · not set up" in jobs
    assert "**Looking after the access log** · OK" in await jobs.press("Run now")
    assert "All is intact\nRecords checked: **2**" in await world.owner.run("memory-admin verify")


async def test_the_owner_erases_one_member_after_confirming(world):
    await world.alice.save("I have a cat")
    await world.bob.save("I love hiking")
    asked = await world.owner.run("memory-admin erase", user=world.bob_dm.actor)
    assert f"**bob** (`{world.bob.id}`)" in asked
    assert await world.has_record(world.bob)
    receipt = await asked.press("Erase everything")
    assert ("Erased: **bob**" in receipt, "What is gone" in receipt) == (True, True)
    assert [await world.has_record(seat) for seat in (world.alice, world.bob, world.owner)] == [True, False, False]


async def test_the_owner_gets_no_receipt_for_someone_who_has_no_record(world):
    answer = await (await world.owner.run("memory-admin erase", user=world.bob_dm.actor)).press("Erase everything")
    assert ("Nobody was erased" in answer, "Receipt" in answer) == (True, False)


async def test_a_former_owners_button_is_refused(world):
    await world.bob.save("I love hiking")
    asked = await world.owner.run("memory-admin erase", user=world.bob_dm.actor)
    world.env.bot.owner_id = world.alice.id
    assert "Only the bot's owner" in await asked.press("Erase everything")
    assert await world.has_record(world.bob)


async def test_shared_memory_stays_in_its_server_and_channel(world):
    elsewhere = Seat(world.bob.actor, world.tea.create_text_channel("other"))
    await world.alice.run("knowledge save", text="Game night is on Friday")
    await world.alice.run("knowledge save", text="No spoilers", scope="channel")
    assert "**This server**\n• Game night is on Friday\n\n**This channel**\n• No spoilers" in await world.bob.run(
        "knowledge show"
    )
    assert "Friday" not in await world.bob.run("knowledge show", scope="channel")
    in_other_channel = await elsewhere.run("knowledge show")
    assert ("Friday" in in_other_channel, "spoilers" in in_other_channel) == (True, False)
    assert "Nothing yet" in await world.bob_chess.run("knowledge show")

    fact = await world.alice.id_of("Friday", "knowledge forget")
    assert "no such fact" in await world.alice_chess.run("knowledge forget", fact=fact)
    assert (await world.memory.show(Server(world.tea.id))).display_name is None
    assert not await world.has_record(world.alice)


async def test_shared_memory_is_screened_and_can_be_undone_forgotten_and_cleared(world):
    assert "password" in await world.alice.run("knowledge save", text="The password is hunter2!")
    await (await world.alice.run("knowledge save", text="Be kind")).press("Undo")
    await world.alice.run("knowledge save", text="Game night is on Friday")
    await world.alice.run("knowledge save", text="No spoilers", scope="channel")
    await world.memory.save(Channel(world.alice.channel.id), "Imported lore", place="everywhere")
    assert len(await world.alice.suggestions("knowledge forget", "fact", scope="channel")) == 2

    await world.alice.run("knowledge forget", fact=await world.alice.id_of("spoilers", "knowledge forget"))
    await (await world.alice.run("knowledge clear")).press("Clear")
    assert (await world.bob.run("knowledge show")).text == "Shared memory\n**This channel**\n• Imported lore"
    await (await world.alice.run("knowledge clear", scope="channel")).press("Clear")
    assert "Nothing yet" in await world.bob.run("knowledge show")


async def test_changing_shared_memory_needs_manage_server_at_that_moment(world):
    await world.alice.run("knowledge save", text="Game night is on Friday")
    fact = await world.alice.id_of("Friday", "knowledge forget")
    for command, options in [("save", {"text": "Bob rules"}), ("forget", {"fact": fact}), ("clear", {})]:
        assert "Manage Server" in await world.bob.run(f"knowledge {command}", **options)
    assert await world.bob.suggestions("knowledge forget", "fact") == {}

    role = world.tea.create_role("mods", permissions=discord.Permissions(manage_guild=True))
    user = world.env.create_user("mod")
    moderator = Seat(world.tea.add_member(user, roles=[role]), world.alice.channel)
    asked, saved = await moderator.run("knowledge clear"), await moderator.run("knowledge save", text="No spoilers")
    world.tea.remove_member(user)
    world.tea.add_member(user)
    assert "Manage Server" in await asked.press("Clear")
    assert "Manage Server" in await saved.press("Undo")
    assert "Friday" in await world.bob.run("knowledge show")


async def test_a_shared_fact_is_reworded_and_forgotten_by_its_text_and_the_reply_says_what_went(world):
    await world.alice.run("knowledge save", text="Game night is on Firday")
    await world.alice.run("knowledge save", text="No spoilers", scope="channel")
    fact = await world.alice.id_of("Firday", "knowledge edit")
    assert "Manage Server" in await world.bob.run("knowledge edit", fact=fact, text="Bob rules")
    assert "no such fact" in await world.alice_chess.run("knowledge edit", fact=fact, text="Chess rules")
    assert "password" in await world.alice.run("knowledge edit", fact=fact, text="The password is hunter2!")
    edited = await world.alice.run("knowledge edit", fact=fact, text="Game night is on Friday")
    assert edited.text.endswith("in this server.\n\n**Now**\n• Game night is on Friday")

    await world.alice.run("knowledge edit", fact="no spoilers", text="No film spoilers")
    gone = await world.alice.run("knowledge forget", fact="Game night is on Friday")
    assert gone.text == "Forgotten\n**This server**\n• Game night is on Friday"
    assert (await world.bob.run("knowledge show")).text == "Shared memory\n**This channel**\n• No film spoilers"


async def test_every_job_and_count_is_worded_in_the_owners_language(open_memory, tmp_path):
    memory = await open_memory(backup_dir=tmp_path / "backups")
    async with world_around(HostBot(memory)) as world:
        await memory.jobs.stop()
        await world.alice.save("I have a cat")
        reports = await memory.jobs.run()
        assert [report.name for report in reports if report.counts] == list(JOBS)
        for report in reports:
            assert all("7" in say("ja", f"job-{report.name}-{name}", count=7) for name in report.counts)
        jobs = await world.owner.with_payload(locale="ja").run("memory-admin jobs")
        assert "**バックアップの作成** · 正常" in jobs
        assert not re.search("[a-z]{2}", jobs.text)
