"""The data folder's locks hold whatever else the process does with its files."""

import asyncio
import os
import shutil
import subprocess
import sys

import pytest

from privmem.maintenance import Settings, rotate_root_key
from tests.looking import GUILD, KIM, SAM, held, run_sql

FORKING = """
import asyncio, os, sys
from privmem import Memory, SetupError

async def in_the_child(inherited):
    try:
        await inherited.show(1)
    except SetupError as error:
        print(error)
    await inherited.close()
    async with Memory.open(data_dir=sys.argv[1], key_file=sys.argv[2]) as own:
        await own.save(1, "I love tea", place="dm")

async def opened():
    return await Memory.open(data_dir=sys.argv[1], key_file=sys.argv[2], create=True)

async def in_the_parent(memory):
    async with memory:
        print((await memory.show(1)).facts[0].text)

memory = asyncio.run(opened())
if os.fork():
    os.wait()
    asyncio.run(in_the_parent(memory))
else:
    asyncio.run(in_the_child(memory))
"""


def command(paths, *words):
    where = ("--data-dir", paths["data_dir"], "--key-file", paths["key_file"])
    return subprocess.run([sys.executable, "-m", "privmem", *map(str, where + words)], capture_output=True, text=True)


async def test_a_copy_of_the_folder_lets_no_rotation_run_under_the_bot(memory, paths, tmp_path):
    shutil.copytree(paths["data_dir"], tmp_path / "copy")
    assert "is using the store" in command(paths, "keys", "rotate").stderr
    await memory.close()
    rotate_root_key(Settings.resolve(**paths))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has open file description locks.")
async def test_after_a_copy_of_the_folder_the_bot_and_a_command_still_share_one_store(open_memory, paths, tmp_path):
    memory, second = await open_memory(), await open_memory()
    await memory.save(KIM, "I love jazz", place=GUILD)
    await second.close()
    shutil.copytree(paths["data_dir"], tmp_path / "copy")
    assert command(paths, "erase", KIM, "--yes").returncode == 0
    await memory.save(SAM, "I love tea", place=GUILD)
    assert "I love tea" in command(paths, "show", SAM).stdout
    assert await held(memory, KIM) == []
    await memory.close()
    assert list(paths["data_dir"].glob("*-wal")) == []


@pytest.mark.skipif(os.name != "posix", reason="There is no fork.")
def test_a_memory_says_so_after_a_fork_and_the_child_can_open_its_own(paths):
    done = subprocess.run([sys.executable, "-c", FORKING, *paths.values()], capture_output=True, text=True, timeout=60)
    refusal, saved = done.stdout.splitlines()
    assert ("before a fork()" in refusal, saved, done.stderr) == (True, "I love tea", "")


async def test_a_sync_reaches_the_disk_on_macos_too(memory):
    assert await run_sql(memory, "PRAGMA fullfsync") == [(1,)]


async def test_a_jobs_lock_that_cannot_be_used_shows_as_failed_jobs(memory, paths):
    (paths["data_dir"] / "jobs.lock").mkdir()
    async with asyncio.timeout(20):
        reports = await memory.jobs.run()
    assert {(report.outcome, "jobs.lock" in report.problem) for report in reports} == {("failed", True)}
    assert await memory.jobs.last_reports() == reports
