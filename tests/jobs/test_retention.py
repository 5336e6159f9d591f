import asyncio
from datetime import timedelta

import pytest

from privmem import Channel, Server, maintenance
from tests.looking import GUILD, KIM, OTHER_GUILD, SAM, held, stored_texts

pytestmark = pytest.mark.both_backends


async def retention(memory, **keywords):
    return next(report for report in await memory.jobs.run(**keywords) if report.name == "retention")


async def crowd(memory, people):
    await asyncio.gather(*(memory.save(user, "I love tea", place=GUILD) for user in people))


async def test_expired_and_long_retired_facts_are_destroyed_and_logged(memory, clock):
    await memory.save(SAM, "I live in Paris", place=GUILD)
    await memory.save(SAM, "I moved to Berlin", place=GUILD)
    await memory.save(SAM, "I love tea", place=GUILD, expires=timedelta(hours=1))
    assert (await retention(memory)).counts["facts"] == 0
    clock.advance(hours=1)
    assert (await retention(memory)).counts["facts"] == 1
    assert await stored_texts(memory) == ["I moved to Berlin", "I live in Paris"]
    clock.advance(days=7)
    await retention(memory)
    assert await stored_texts(memory) == ["I moved to Berlin"]
    assert (await retention(memory)).counts["facts"] == 0
    assert [(entry.action, entry.role) for entry in await memory.access_log(SAM)][:2] == [("expire", "job")] * 2


async def test_a_person_is_erased_after_730_days_unless_the_bot_recalls_them(memory, clock):
    await crowd(memory, (SAM, KIM))
    clock.advance(days=730)
    await memory.context([KIM], place=GUILD)
    await memory.acting_as("operator").show(SAM)
    assert (await retention(memory)).counts["erased"] == 0
    clock.advance(days=1)
    assert (await retention(memory, dry_run=True)).counts["erased"] == 1
    assert await stored_texts(memory) == ["I love tea"]
    await retention(memory)
    assert (await stored_texts(memory), await stored_texts(memory, KIM)) == (None, ["I love tea"])


async def test_each_place_lapses_by_itself(memory, clock):
    for text, place in (("I love tea", GUILD), ("I love jazz", OTHER_GUILD), ("I love chess", "everywhere")):
        await memory.save(SAM, text, place=place)
    clock.advance(days=400)
    await memory.context([SAM], place=GUILD)
    clock.advance(days=400)
    await retention(memory)
    assert await stored_texts(memory) == ["I love tea", "I love chess"]


async def test_a_persons_own_retention_holds_on_read_and_the_bot_cannot_revive_it(memory, clock):
    await crowd(memory, [SAM])
    await memory.configure(SAM, retention=timedelta(days=30))
    clock.advance(days=31)
    assert await memory.context([SAM], place=GUILD) == ""
    assert await memory.search(SAM, "tea", place=GUILD) == await held(memory) == []
    await retention(memory)
    assert await stored_texts(memory) is None


async def test_a_shorter_policy_reaches_records_that_were_saved_under_a_longer_one(open_memory, clock):
    memory = await open_memory()
    await crowd(memory, [SAM])
    await retention(memory)
    clock.advance(days=50)
    shorter = await open_memory("[retention]\ninactive_days = 60")
    assert (await retention(shorter)).counts["erased"] == 0
    clock.advance(days=11)
    assert (await retention(shorter)).counts["erased"] == 1


async def test_a_servers_facts_go_30_days_after_removal_unless_the_bot_returns(memory, clock):
    for place in (GUILD, OTHER_GUILD):
        await memory.save(SAM, f"I love room{place % 10}", place=place)
        await memory.save(Server(place), "No spoilers", place=place)
        await memory.save(Channel(place), "Art only", place=place)
        await memory.left_server(place)
    clock.advance(days=29)
    await memory.joined_server(OTHER_GUILD)
    await memory.save(SAM, "I love tea", place=GUILD)
    assert (await retention(memory)).counts["facts"] == 0
    clock.advance(days=1)
    await retention(memory)
    assert await stored_texts(memory) == ["I love room2", "I love tea"]
    assert await held(memory, Server(GUILD)) == await held(memory, Channel(GUILD)) == []
    assert await held(memory, Server(OTHER_GUILD)) == ["No spoilers"]


async def test_an_unusual_run_destroys_nothing_until_the_operator_forces_it(memory, clock):
    await crowd(memory, range(120))
    await memory.jobs.run()
    clock.advance(days=5000)
    report = await retention(memory)
    assert (report.outcome, report.counts["erased"]) == ("halted", 120)
    assert "--force" in report.problem
    assert (await memory.stats()).people == (await memory.verify()).log_entries == 120

    assert (await retention(memory, force=True)).counts["erased"] == 120
    assert (await memory.stats()).people == 0
    assert (await memory.verify()).ok


async def test_started_jobs_catch_up_at_once_and_stop_cleanly(memory, clock, caplog):
    await crowd(memory, [SAM])
    clock.advance(days=731)
    memory.jobs.start()
    async with asyncio.timeout(10):
        while await stored_texts(memory):
            await asyncio.sleep(0.005)
    await memory.jobs.stop()
    assert {report.outcome for report in await memory.jobs.run()} == {"ok"}
    assert [record for record in caplog.records if record.levelname in ("WARNING", "ERROR")] == []


async def test_one_process_runs_the_jobs_at_a_time(open_memory):
    first, second = await open_memory(), await open_memory()
    async with first._core.vault.jobs_lock(wait=False):
        assert {report.outcome for report in await second.jobs.run()} == {"busy"}
    assert {report.outcome for report in await second.jobs.run()} == {"ok"}


async def test_a_save_while_the_clock_is_behind_makes_nobody_idle(memory, clock):
    await crowd(memory, [SAM])
    clock.advance(days=-3000)
    await memory.save(SAM, "I love jazz", place=GUILD)
    await memory.import_(SAM, "- I love chess", place=GUILD)
    clock.advance(days=3000)
    await retention(memory)
    assert len(await held(memory)) == 3


async def test_a_save_while_the_clock_was_ahead_does_not_outlive_its_server(memory, clock):
    clock.advance(days=300)
    await crowd(memory, [SAM])
    clock.advance(days=-300)
    await memory.left_server(GUILD)
    clock.advance(days=30)
    await retention(memory)
    assert await stored_texts(memory) == []


async def test_peoples_own_retention_never_halts_the_job(memory, clock):
    await crowd(memory, range(20))
    await asyncio.gather(*(memory.configure(user, retention=timedelta(days=7)) for user in range(10)))
    clock.advance(days=8)
    report = await retention(memory)
    assert (report.outcome, report.counts["erased"]) == ("ok", 10)


async def test_restoring_an_old_archive_makes_nobody_idle(open_memory, paths, clock, tmp_path):
    memory = await open_memory()
    await crowd(memory, [SAM])
    await memory.configure(SAM, retention=timedelta(days=7))
    old = await memory.backup(tmp_path / "backups")
    for _ in range(2):
        clock.advance(days=5)
        await memory.context([SAM], place=GUILD)
    await memory.backup(tmp_path / "backups")
    await memory.close()
    maintenance.restore(maintenance.Settings.resolve(**paths), old.archive, overwrite=True)
    memory = await open_memory()
    await retention(memory)
    assert await held(memory) == ["I love tea"]
