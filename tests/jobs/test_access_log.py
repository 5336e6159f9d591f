import asyncio
import shutil

import pytest

from privmem.vault import chain
from tests.looking import GUILD, KIM, SAM, run_sql


async def sealed_log(memory, saves=6):
    for n in range(saves):
        await memory.save((SAM, KIM)[n % 2], f"I love hobby{n}", place=GUILD)
    await memory.jobs.run()
    assert (await memory.verify()).ok


async def summary(memory):
    return sorted((entry.action, str(entry.place), entry.count) for entry in await memory.access_log(SAM))


@pytest.mark.both_backends
async def test_repeated_reads_become_one_count_a_day(memory, clock, monkeypatch):
    monkeypatch.setattr(chain, "BATCH", 3)
    await memory.save(SAM, "I love tea", place=GUILD)
    await memory.save(KIM, "I love tea", place=GUILD)
    for _ in range(2):
        await asyncio.gather(*(memory.context([SAM, KIM], place=GUILD) for _ in range(5)))
        await memory.context([SAM], place="dm")
        await memory.jobs.run()
    clock.advance(days=1)
    await memory.context([SAM], place=GUILD)
    await memory.jobs.run()
    here = str(GUILD)
    assert await summary(memory) == [("recall", here, 1), ("recall", here, 10), ("recall", "dm", 2), ("save", here, 1)]
    assert [day.reads for day in (await memory.stats()).days] == [22, 2]
    assert (await memory.verify()).ok


@pytest.mark.both_backends
@pytest.mark.parametrize(
    "tampering",
    [
        ["UPDATE log_chain SET day = day - 1 WHERE id = 3"],
        ["UPDATE log_chain SET body = (SELECT body FROM log_chain WHERE id = 2) WHERE id = 3"],
        ["DELETE FROM log_chain WHERE id = 1"],
        ["DELETE FROM log_chain WHERE id = 3"],
        ["DELETE FROM log_chain WHERE id > 4"],
        ["UPDATE log_chain SET id = 100 + id WHERE id IN (2, 3)", "UPDATE log_chain SET id = 105 - id WHERE id > 100"],
        ["INSERT INTO log_chain SELECT 7, day, token, body, link FROM log_chain WHERE id = 6"],
        ["DELETE FROM log_chain", "DELETE FROM meta WHERE name = 'chain'"],
        ["UPDATE meta SET value = (SELECT value FROM meta WHERE name = 'totals') WHERE name = 'chain'"],
        ["INSERT INTO log_inbox (day, token, body) SELECT day, link, body FROM log_chain WHERE id = 1"],
    ],
)
async def test_verify_catches_a_tampered_log_and_no_job_covers_it_up(memory, clock, tampering):
    await sealed_log(memory)
    for statement in tampering:
        await run_sql(memory, statement)
    assert not (await memory.verify()).ok
    await memory.save(SAM, "I love jazz", place=GUILD)
    clock.advance(days=1)
    await memory.jobs.run()
    assert not (await memory.verify()).ok


async def test_verify_catches_a_rolled_back_database_even_once_it_has_grown_again(open_memory, paths, tmp_path):
    database = paths["data_dir"] / "privmem.db"
    async with await open_memory() as memory:
        await sealed_log(memory)
    shutil.copy(database, tmp_path / "old.db")
    async with await open_memory() as memory:
        await memory.erase(SAM)
        await memory.jobs.run()
    shutil.copy(tmp_path / "old.db", database)

    memory = await open_memory()
    assert "rolled back" in (await memory.verify()).problems[0]
    for n in range(3):
        await memory.save(KIM, f"I love sport{n}", place=GUILD)
    assert "failed" in [report.outcome for report in await memory.jobs.run()]
    assert "rolled back" in (await memory.verify()).problems[0]


@pytest.mark.both_backends
async def test_the_log_verifies_after_erasure_and_pruning(memory, clock):
    await sealed_log(memory)
    await memory.erase(KIM)
    clock.advance(days=300)
    await sealed_log(memory, saves=1)
    clock.advance(days=66)
    assert len(await summary(memory)) == 1, "entries past their retention are left out even before the job has run"
    report = next(report for report in await memory.jobs.run() if report.name == "access-log")
    assert report.counts["pruned"] == 7
    verification = await memory.verify()
    assert (verification.ok, verification.log_entries) == (True, 2)


async def test_an_entry_from_a_clock_that_was_ahead_holds_up_no_pruning(memory, clock):
    clock.advance(days=3000)
    await memory.save(KIM, "I love tea", place=GUILD)
    clock.advance(days=-3000)
    await memory.jobs.run()
    await sealed_log(memory, saves=1)
    clock.advance(days=366)
    assert [report.counts["pruned"] for report in await memory.jobs.run() if report.name == "access-log"] == [1]
