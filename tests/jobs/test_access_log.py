import asyncio
import random
import shutil
from collections import Counter

import pytest

from privmem import Refused, StoreUnavailable
from privmem.vault import audit, chain, events
from tests.looking import GUILD, KIM, SAM, run_sql

RARE_RUNS = "[retention]\nlongest_gap_days = 400"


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


async def rows_in_the_log(memory):
    return sum([(await run_sql(memory, f"SELECT count(*) FROM log_{t}"))[0][0] for t in ("inbox", "open", "chain")])


@pytest.mark.both_backends
async def test_the_log_grows_with_people_and_days_and_a_clean_close_makes_its_counts_exact(open_memory, clock):
    memory, other = await open_memory(), await open_memory()
    for user in (SAM, KIM):
        await memory.save(user, "I love tea", place=GUILD)
    await memory.context([SAM, KIM], place=GUILD)
    assert await rows_in_the_log(other) == 4, "the day's first read is committed before it is released"
    for _ in range(3):
        clock.advance(days=1)
        for _ in range(3):
            await asyncio.gather(*(memory.context([SAM, KIM], place=GUILD) for _ in range(50)))
    assert await rows_in_the_log(other) == 4 + 2 * 3 + 2 * 2, "an earlier day's counts need no job"
    assert [day.reads for day in (await memory.stats()).days] == [2, 300, 300, 300]
    await memory.close()
    assert await rows_in_the_log(other) == 4 + 2 * 3 * 2
    assert [entry.count for entry in await other.access_log(SAM)] == [150, 150, 150, 1, 1]


@pytest.mark.parametrize("seed", range(3))
async def test_counts_are_exact_whatever_happens_between_the_reads(open_memory, clock, monkeypatch, seed):
    monkeypatch.setattr(events, "MOST_READS_REMEMBERED", 3)
    chance, made = random.Random(seed), Counter()
    memories = [await open_memory(), await open_memory()]
    for user in range(3):
        await memories[0].save(user, "I love tea", place="everywhere")
    for _ in range(60):
        reads = [(chance.randrange(3), chance.choice((GUILD, "dm"))) for _ in range(chance.randrange(8))]
        await asyncio.gather(*(chance.choice(memories).context([user], place=place) for user, place in reads))
        made.update((clock.now.date(), *read) for read in reads)
        clock.advance(hours=chance.choice((0, 0, 9)))
        if chance.random() < 0.2:
            await chance.choice(memories).jobs.run()
    await memories[1].close()
    logs = [(user, entry) for user in range(3) for entry in await memories[0].access_log(user)]
    assert {(e.at.date(), user, e.place): e.count for user, e in logs if e.action == "recall"} == made


async def test_a_read_whose_entry_was_not_committed_is_no_first_read(memory):
    await memory.save(SAM, "I love tea", place=GUILD)
    await run_sql(memory, "ALTER TABLE log_inbox RENAME TO away")
    for _ in range(2):
        with pytest.raises(StoreUnavailable):
            await memory.show(SAM)
    await run_sql(memory, "ALTER TABLE away RENAME TO log_inbox")

    def fail(session, record):
        session.log(record, "show", "bot", None)
        raise Refused("error-empty")

    failing = memory._core.on_record(f"person:{SAM}", fail, synced=False)
    await asyncio.gather(failing, memory.show(SAM), return_exceptions=True)
    assert await rows_in_the_log(memory) == 2
    assert ("show", "None", 1) in await summary(memory)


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
async def test_verify_catches_a_tampered_log_and_no_job_covers_it_up(memory, clock, monkeypatch, tampering):
    monkeypatch.setattr(audit, "ENTRIES_A_READ", 2)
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
async def test_the_log_verifies_after_erasure_and_pruning(open_memory, clock):
    memory = await open_memory(RARE_RUNS)
    await sealed_log(memory)
    (first,) = await run_sql(memory, "SELECT * FROM log_chain WHERE id = 1")
    await memory.erase(KIM)
    clock.advance(days=300)
    await sealed_log(memory, saves=1)
    clock.advance(days=66)
    assert len(await summary(memory)) == 1, "entries past their retention are left out even before the job has run"
    report = next(report for report in await memory.jobs.run() if report.name == "access-log")
    assert report.counts["pruned"] == 7
    verification = await memory.verify()
    assert (verification.ok, verification.log_entries) == (True, 2)
    await run_sql(memory, "INSERT INTO log_chain VALUES (?, ?, ?, ?, ?)", *first)
    assert "chain breaks" in (await memory.verify()).problems[0], "a pruned entry that is put back"


async def test_an_entry_from_a_clock_that_was_ahead_holds_up_no_pruning(open_memory, clock):
    memory = await open_memory(RARE_RUNS)
    clock.advance(days=3000)
    await memory.save(KIM, "I love tea", place=GUILD)
    clock.advance(days=-3000)
    await memory.jobs.run()
    await sealed_log(memory, saves=1)
    clock.advance(days=366)
    assert [report.counts["pruned"] for report in await memory.jobs.run() if report.name == "access-log"] == [1]
