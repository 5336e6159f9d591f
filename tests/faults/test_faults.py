import asyncio
import shutil
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel

from privmem import Memory, StoreUnavailable, maintenance
from privmem.store import sqlcipher
from privmem.vault.keyring import database_key
from privmem.vault.root_key import read_key_file
from tests.faults.killing import kill_repeatedly
from tests.looking import GUILD, SAM, held, run_sql

SAVE_25 = """
import asyncio, sys
from privmem import Memory

async def main(data_dir, key_file, name):
    async with Memory.open(data_dir=data_dir, key_file=key_file) as memory:
        print(flush=True)
        sys.stdin.readline()
        async def save(n):
            await asyncio.sleep(n / 2000)
            await memory.save(810000000000000001, f"I love {name}{n}", place="dm")
        await asyncio.gather(*map(save, range(25)))

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.mark.both_backends
async def test_a_killed_process_loses_no_acknowledged_change(paths):
    assert (await kill_repeatedly(paths, kills=6)).total() == 6


async def test_simultaneous_saves_from_two_processes_all_survive(memory, paths):
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    savers = [
        await asyncio.create_subprocess_exec(sys.executable, "-c", SAVE_25, *paths.values(), name, **pipes)
        for name in ("left", "right")
    ]
    for saver in savers:
        await saver.stdout.readline()
    await asyncio.gather(*(saver.communicate(b"go\n") for saver in savers))
    assert set(await held(memory)) == {f"I love {name}{n}" for name in ("left", "right") for n in range(25)}


async def test_a_full_disk_gives_a_clear_error_and_loses_nothing(memory):
    await memory.save(SAM, "I love tea", place=GUILD)
    await run_sql(memory, "PRAGMA max_page_count = 1")
    with pytest.raises(StoreUnavailable, match="disk is full") as caught:
        await memory.save(SAM, "I love " + "长" * 1900, place=GUILD)
    assert caught.value.__context__ is None
    await run_sql(memory, "PRAGMA max_page_count = 100000")
    assert await held(memory) == ["I love tea"]
    assert (await memory.verify()).ok


@pytest.mark.parametrize(("free", "code"), [(0, "error-disk-full"), (10**9, "error-disk-failed")])
async def test_a_failed_write_is_called_a_full_disk_only_if_it_is_one(memory, monkeypatch, free, code):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    error = sqlcipher.dbapi2.OperationalError()
    error.sqlite_errorcode = 4874  # SQLITE_IOERR_SHMSIZE
    assert memory._core.vault.store.explain(error).code == code


async def test_a_locked_database_gives_a_clear_error_and_then_works_again(memory, paths, monkeypatch):
    monkeypatch.setattr(sqlcipher, "LOCK_WAIT_SECONDS", 0.05)
    database = paths["data_dir"] / "privmem.db", database_key(read_key_file(paths["key_file"]))
    with closing(sqlcipher.connect(*database)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreUnavailable, match="locked"):
            await memory.save(SAM, "I love tea", place=GUILD)
    await memory.save(SAM, "I love jazz", place=GUILD)
    assert await held(memory) == ["I love jazz"]


async def test_a_damaged_page_gives_a_clear_error_and_verify_reports_it(open_memory, paths):
    async with await open_memory() as memory:
        await asyncio.gather(*(memory.save(user, "I love tea", place=GUILD) for user in range(100)))
        ((page,),) = await run_sql(memory, "SELECT rootpage FROM sqlite_master WHERE name = 'records'")
    with (paths["data_dir"] / "privmem.db").open("r+b") as file:
        file.seek((page - 1) * 4096 + 100)
        file.write(b"rubbish")
    memory = await open_memory()
    with pytest.raises(StoreUnavailable, match="damaged"):
        await memory.show(1)
    assert "damaged pages" in (await memory.verify()).problems[0]


@pytest.mark.both_backends
async def test_a_cancelled_save_happens_wholly_or_not_at_all_and_harms_no_other(memory):
    saves = [asyncio.create_task(memory.save(SAM, f"I love hobby{n}", place=GUILD)) for n in range(200)]
    await asyncio.sleep(0)
    for save in saves[::2]:
        save.cancel()
    await asyncio.gather(*saves, return_exceptions=True)
    facts = await held(memory)
    assert set(facts) >= {f"I love hobby{n}" for n in range(1, 200, 2)}
    assert sum(entry.action == "save" for entry in await memory.access_log(SAM)) == len(facts)


@pytest.mark.both_backends
async def test_closing_finishes_the_work_that_is_queued(open_memory):
    memory = await open_memory()
    saves = [asyncio.create_task(memory.save(SAM, f"I love hobby{n}", place=GUILD)) for n in range(200)]
    await asyncio.sleep(0)
    await memory.close()
    await asyncio.gather(*saves)
    assert len(await held(await open_memory())) == 200


async def test_closing_waits_for_a_save_that_is_consulting_a_model(open_memory):
    asked = asyncio.Event()

    async def slow_nonsense(*_):
        asked.set()
        await asyncio.sleep(0.05)
        return ModelResponse([TextPart("nonsense")])

    memory = await open_memory('[model]\nconsent = "assume"', model=FunctionModel(slow_nonsense))
    save = asyncio.create_task(memory.save(SAM, "I love tea", place=GUILD))
    await asked.wait()
    await memory.close()
    await save
    assert await held(await open_memory()) == ["I love tea"]


async def test_neither_a_cancelled_opening_nor_closing_during_a_job_leaves_a_lock(open_memory, paths):
    memory = await open_memory()
    assert await memory._core.vault.call(lambda store: store.try_lock_jobs())
    await memory.close()
    opening = asyncio.create_task(Memory.open(**paths))
    await asyncio.sleep(0)
    opening.cancel()
    await asyncio.gather(opening, return_exceptions=True)
    maintenance.rotate_root_key(maintenance.Settings.resolve(**paths))
    assert {report.outcome for report in await (await open_memory()).jobs.run()} == {"ok"}
