import asyncio
import random
from contextlib import closing
from datetime import timedelta

import pytest

from privmem.store import sqlcipher
from privmem.vault import worker
from privmem.vault.keyring import database_key
from privmem.vault.root_key import read_key_file
from tests.looking import GUILD, KIM, SAM, held, run_sql, save_one
from tests.vault.forensics import decrypted_files


async def wrapped_key(memory, user):
    lookup = memory._core.vault.keyring.lookup(f"person:{user}")
    sql = "SELECT wrapped_key FROM slots JOIN records USING (slot) WHERE lookup = ?"
    return (await run_sql(memory, sql, lookup))[0][0]


async def wrapped_keys(memory):
    return {key for (key,) in await run_sql(memory, "SELECT wrapped_key FROM slots") if any(key)}


async def churn(memory, rounds=12, people=400):
    """Saves of all sizes, forgets and erasures in random order. Returns every wrapped key that was ever stored."""
    chance, ever = random.Random(1), set()

    async def act(user):
        if chance.random() < 0.2:
            await memory.erase(user)
            return
        change = await memory.save(user, f"Note {chance.randrange(999)}{' la' * chance.randrange(300)}", place=GUILD)
        if chance.random() < 0.3:
            await memory.forget(user, *(fact.id for fact in change.added + change.known))

    for _ in range(rounds):
        await asyncio.gather(*map(act, chance.sample(range(people), people // 2)))
        ever |= await wrapped_keys(memory)
    return ever


async def by_erasing(memory, clock, fact):
    await memory.erase(SAM)


async def by_forgetting(memory, clock, fact):
    await memory.forget(SAM, fact.id)


async def by_editing(memory, clock, fact):
    await memory.edit(SAM, fact.id, "I love jazz")


async def by_undoing(memory, clock, fact):
    await memory.undo(SAM)


async def by_expiry(memory, clock, fact):
    clock.advance(days=2)
    await memory.jobs.run()


@pytest.mark.parametrize("scrubbing", [True, False])
@pytest.mark.parametrize("destroy", [by_erasing, by_forgetting, by_editing, by_undoing, by_expiry])
async def test_a_destroyed_key_is_in_no_page_or_frame(memory, paths, clock, monkeypatch, destroy, scrubbing):
    fact = await save_one(memory, "I love tea", expires=timedelta(days=1))
    await churn(memory, rounds=3, people=100)
    key = await wrapped_key(memory, SAM)
    assert key in decrypted_files(paths)
    if not scrubbing:
        monkeypatch.setattr(sqlcipher.SqlCipherStore, "scrub", lambda _: True)
    await destroy(memory, clock, fact)
    assert (key not in decrypted_files(paths)) == scrubbing


async def test_after_heavy_churn_only_live_keys_can_be_found(memory, paths):
    ever = await churn(memory)
    live, files = await wrapped_keys(memory), decrypted_files(paths)
    assert len(ever - live) > 500
    assert {key for key in ever if key in files} == live


async def test_a_freed_slot_is_used_again(memory):
    await memory.save(SAM, "I love tea", place=GUILD)
    await memory.erase(SAM)
    await memory.save(KIM, "I love jazz", place=GUILD)
    assert await run_sql(memory, "SELECT count(*) FROM slots") == [(1,)]


async def test_erasing_and_saving_in_one_commit_leaves_nothing_of_the_old_record(memory, paths):
    await memory.save(SAM, "I love tea", place=GUILD)
    key = await wrapped_key(memory, SAM)
    await asyncio.gather(memory.erase(SAM), memory.save(SAM, "I love jazz", place=GUILD))
    assert await held(memory) == ["I love jazz"]
    assert key not in decrypted_files(paths)


@pytest.mark.parametrize("finished_by", ["a retry", "waiting", "the next start"])
async def test_a_blocked_scrub_is_reported_and_finished_later(open_memory, paths, monkeypatch, finished_by):
    monkeypatch.setattr(worker, "SCRUB_RETRY_SECONDS", 0.01 if finished_by == "waiting" else 60)
    memory = await open_memory()
    await memory.save(SAM, "I love tea", place=GUILD)
    key = await wrapped_key(memory, SAM)
    database = paths["data_dir"] / "privmem.db", database_key(read_key_file(paths["key_file"]))
    with closing(sqlcipher.connect(*database)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM slots").fetchall()
        assert (await memory.erase(SAM)).scrub == "pending"
        reader.execute("COMMIT")
        if finished_by == "a retry":
            assert (await memory.erase(SAM)).scrub == "done"
        elif finished_by == "the next start":
            await open_memory()
        else:
            async with asyncio.timeout(10):
                while memory._core.vault.scrub_pending:
                    await memory.show(KIM)  # A busy store is never idle for long.
        assert key not in decrypted_files(paths)
