"""What every back end promises to the layers above it."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing

import pytest

from privmem import Memory, SetupError
from privmem.config.settings import Settings
from privmem.store.base import LARGE_RECORD_BYTES
from privmem.transfer.statements import Batch, Statement
from privmem.vault.opening import open_store
from tests.store import writer

pytestmark = pytest.mark.both_backends


async def test_a_store_keeps_what_was_saved_and_not_what_was_erased(open_memory):
    memory = await open_memory()
    await memory.save(1, "I like tea", place=7)
    gone = await memory.save(1, "I have a dog", place=7)
    await memory.save(2, "I like chess", place=7)
    await memory.forget(1, gone.added[0].id)
    await memory.erase(2)
    assert {report.outcome for report in await memory.jobs.run()} == {"ok"}
    await memory.close()

    memory = await open_memory(create=False)
    assert [fact.text for fact in (await memory.show(1)).facts] == ["I like tea"]
    assert [entry.action for entry in await memory.access_log(1)] == ["show", "forget", "save", "save"]
    assert (await memory.stats()).people == 1
    assert (await memory.verify()).ok


async def test_a_large_record_is_loaded_only_to_be_opened(memory, monkeypatch):
    facts = [f"Thing {number} is " + "very " * 300 + "odd" for number in range(180)]
    await memory.import_(1, Batch([Statement(text, None, whole=True) for text in facts]), place=7)
    await memory.save(2, "I like tea", place=7)
    store, loaded = memory._core.vault.store, []

    def load(lookups, **options):
        rows = type(store).load(store, lookups, **options)
        loaded.extend(len(row.facts) for row in rows.values() if len(row.facts) > LARGE_RECORD_BYTES)
        return rows

    monkeypatch.setattr(store, "load", load)
    block = await memory.context([1, 2], place=7)
    assert (block.count("Thing"), block.count("tea"), len(loaded)) == (2, 1, 1)
    await memory.save(1, "I like chess", place=7)
    assert [fact.text for fact in (await memory.show(1)).facts] == [*facts, "I like chess"]
    loaded.clear()
    assert (await memory.erase(1)).existed
    assert (loaded, (await memory.show(1)).facts) == ([], [])


async def test_four_processes_that_make_one_store_and_write_to_the_same_people_lose_nothing(paths, request):
    def start(number):
        command = [sys.executable, "-m", "tests.store.writer", str(number), json.dumps(paths, default=str)]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=request.config.rootpath)

    with ExitStack() as stack:
        writers = [stack.enter_context(start(number)) for number in range(4)]
        assert [process.stdout.readline().strip() for process in writers] == [b"ready"] * 4
        for process in writers:
            process.stdin.close()
    assert [process.returncode for process in writers] == [0] * 4

    places = sorted(100 * number + turn for number in range(4) for turn in range(writer.ROUNDS))
    async with Memory.open(**paths) as memory:
        for user in range(writer.PEOPLE):
            assert sorted(fact.place for fact in (await memory.show(user)).facts) == places
            assert [entry.action for entry in await memory.access_log(user)].count("save") == len(places)
        assert (await memory.verify()).problems == []


@pytest.mark.parametrize(("first", "second"), [([b"absent"], [b"absent", b"other"]), (None, []), ([], None)])
def test_a_writer_waits_for_one_that_it_overlaps_and_then_sees_its_work(paths, first, second):
    def follow():
        other.begin(second, synced=False)
        seen = other.meta("note")
        other.commit()
        return seen

    one, other = (open_store(Settings.resolve(**paths), create=True)[0] for _ in range(2))
    with closing(one), closing(other), ThreadPoolExecutor() as threads:
        one.begin(first, synced=False)
        one.set_meta("note", b"written")
        assert one.meta("note") == b"written"
        following = threads.submit(follow)
        assert wait([following], timeout=0.1).not_done
        one.commit()
        assert following.result() == b"written"


async def test_only_one_process_runs_the_jobs_at_a_time(open_memory):
    one, other = await open_memory(), await open_memory()
    async with one._core.vault.jobs_lock(wait=True):
        assert {report.outcome for report in await other.jobs.run()} == {"busy"}
    assert {report.outcome for report in await other.jobs.run()} == {"ok"}


async def test_no_key_is_made_for_an_existing_store(memory, open_memory, tmp_path):
    with pytest.raises(SetupError, match="no root key"):
        await open_memory(key_file=tmp_path / "another.key")
    assert not (tmp_path / "another.key").exists()


async def test_a_missing_store_is_not_made_unasked(open_memory):
    with pytest.raises(SetupError, match="There is no store"):
        await open_memory(create=False)


async def test_a_newer_format_is_refused(memory, open_memory):
    await memory._core.vault.transact(lambda store: store.set_meta("format", b"2"))
    with pytest.raises(SetupError, match="newer privmem"):
        await open_memory()
