"""Kills a process at random moments of saves, forgets, erasures and jobs, and checks what it had acknowledged.

The long run: python -m tests.faults.killing 1000
"""

import asyncio
import itertools
import multiprocessing
import random
import sys
import tempfile
from collections import Counter
from datetime import timedelta
from pathlib import Path

from privmem import Memory

PEOPLE = range(8)
PLACE = "dm"


def work_until_killed(paths, seed, pipe):
    async def run_jobs(memory):
        while True:
            await memory.save("passing", "I love today", place=PLACE, expires=timedelta(milliseconds=1))
            await memory.jobs.run()

    async def work():
        chance = random.Random(seed)
        memory = await Memory.open(**paths)
        await memory.show(0)
        await memory.save("passing", "I love today", place=PLACE)
        await memory.erase("passing")
        jobs = asyncio.create_task(run_jobs(memory))
        for n in itertools.count():
            assert not jobs.done()
            user, roll = chance.choice(PEOPLE), chance.random()
            facts = (await memory.show(user)).facts
            if roll < 0.15:
                step, call = ("erase", user, None), memory.erase(user)
            elif roll < 0.35 and facts:
                step, call = ("forget", user, facts[0].text), memory.forget(user, facts[0].id)
            else:
                text = f"I love thing{seed}x{n}"
                step, call = ("save", user, text), memory.save(user, text, place=PLACE)
            pipe.send(step)
            await call
            pipe.send(None)

    asyncio.run(work())


def after(held, step):
    action, user, text = step
    return held | {user: {"save": held[user] | {text}, "forget": held[user] - {text}, "erase": set()}[action]}


def drain(pipe):
    try:
        while True:
            yield pipe.recv()
    except EOFError:
        return


async def kill_repeatedly(paths, kills, seed=0):
    """Returns how many kills interrupted each kind of step."""
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["privmem", "pytest"])
    chance, held, interrupted = random.Random(seed), {user: set() for user in PEOPLE}, Counter()
    await (await Memory.open(**paths, create=True)).close()
    for round_ in range(kills):
        ours, theirs = processes.Pipe(duplex=False)
        victim = processes.Process(target=work_until_killed, args=(paths, round_, theirs))
        victim.start()
        theirs.close()
        pending = ours.recv()
        await asyncio.sleep(chance.uniform(0, 0.06))
        assert victim.is_alive()
        victim.kill()
        victim.join()
        for message in drain(ours):
            held, pending = (held, message) if message else (after(held, pending), None)
        interrupted[pending[0] if pending else "between steps"] += 1

        async with Memory.open(**paths) as memory:
            found = {user: {fact.text for fact in (await memory.show(user)).facts} for user in PEOPLE}
            assert found == held or (pending and found == after(held, pending))
            assert (await memory.verify()).problems == []
        held = found
    return interrupted


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        store = {"data_dir": Path(folder, "data"), "key_file": Path(folder, "root.key")}
        print("Nothing lost. Kills during:", dict(asyncio.run(kill_repeatedly(store, int(sys.argv[1])))))
