"""Runs a backup, restore or rotation in a child that is killed just before its nth step that changes anything."""

import asyncio
import json
import os
import signal
import sys
from pathlib import Path

from privmem import Memory
from privmem.maintenance import Settings, restore, rotate_root_key
from privmem.store.postgres import DatabaseLocation, PostgresStore
from privmem.store.sqlcipher import SqlCipherStore

FILE_EVENTS = {"os.rename", "os.link", "os.remove"}


async def _back_up(paths, folder):
    async with Memory.open(**paths) as memory:
        await memory.backup(folder)


WORK = {
    "backup": lambda paths, folder: asyncio.run(_back_up(paths, folder)),
    "restore": lambda paths, archive: restore(Settings.resolve(**paths), archive, overwrite=True),
    "rotate": lambda paths, _: rotate_root_key(Settings.resolve(**paths)),
}


def _die_at(step):
    def count():
        nonlocal step
        if (step := step - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)

    def counting(method):
        return lambda self: (count(), method(self))

    for owner, name in ((SqlCipherStore, "commit"), (PostgresStore, "commit"), (DatabaseLocation, "swap")):
        setattr(owner, name, counting(getattr(owner, name)))
    sys.addaudithook(lambda event, arguments: event in FILE_EVENTS and Path(arguments[0]).exists() and count())


if __name__ == "__main__":
    # One fork for each request, so that the imports are paid for once.
    for line in sys.stdin:
        work, step, *arguments = json.loads(line)
        if os.fork() == 0:
            _die_at(step)
            WORK[work](*arguments)
            os._exit(0)
        print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
