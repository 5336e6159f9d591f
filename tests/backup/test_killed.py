"""Killed at any step, a backup, restore or rotation leaves a whole store and backups that restore."""

import json
import os
import signal
import subprocess
import sys
import time
from itertools import count

import pytest

from privmem import Memory
from tests.backup.looking import EVERYONE, facts_at, restorable, without
from tests.postgres import query

pytestmark = [pytest.mark.both_backends, pytest.mark.skipif(os.name != "posix", reason="needs fork and SIGKILL")]


@pytest.fixture
def killed_at_each_step(paths, request):
    """Yields after each kill, and after the run that gets through."""

    def runs(work, argument):
        for step in count():
            print(json.dumps([work, step, paths, argument], default=str), file=child.stdin, flush=True)
            status = int(child.stdout.readline())
            assert status in (0, -signal.SIGKILL)
            while "database_url" in paths and query(paths["database_url"], others):
                time.sleep(0.005)
            yield step
            if status == 0:
                assert step >= 4
                return

    others = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'privmem'"
    command, pipe = [sys.executable, "-m", "tests.backup.dying"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=request.config.rootpath) as child:
        yield runs


def staged(paths):
    if "database_url" in paths:
        return query(paths["database_url"], "SELECT 1 FROM pg_namespace WHERE nspname = 'privmem_staged'")
    return list(paths["data_dir"].glob("*staged*"))


async def test_a_killed_rotation(peopled, paths, folder, killed_at_each_step):
    archive = (await peopled.backup(folder)).archive
    await peopled.jobs.run()
    await peopled.erase(1)
    await peopled.close()

    for _ in killed_at_each_step("rotate", None):
        assert await facts_at(paths) == without(1)
        assert not staged(paths)
        async with Memory.open(**paths) as memory:
            assert await memory.update_ledgers() == []
        assert await restorable(archive, paths) == without(1)
        # Each run starts afresh, so that its steps have the same numbers.
        paths["key_file"].with_name("root.key.next").unlink(missing_ok=True)


async def test_a_killed_restore(peopled, paths, folder, killed_at_each_step):
    archive = (await peopled.backup(folder)).archive
    await peopled.save(4, "I play chess", place=7)
    await peopled.erase(1)
    await peopled.close()

    for _ in killed_at_each_step("restore", archive):
        found = await facts_at(paths)
        assert found in (without(1), without(1) | {4: ["I play chess"]})
        assert not staged(paths)
    assert found == without(1)


async def test_a_killed_backup(peopled, paths, folder, killed_at_each_step):
    await peopled.close()

    for _ in killed_at_each_step("backup", folder):
        for archive in folder.glob("*.archive"):
            assert await restorable(archive, paths) == EVERYONE
    assert not list(folder.glob(".*"))
