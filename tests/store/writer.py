"""One of several processes that save to the same people at once."""

import asyncio
import json
import random
import sys

from privmem import Memory

PEOPLE, ROUNDS = 6, 8


async def write(number, paths):
    users, chance = list(range(PEOPLE)), random.Random(number)
    async with Memory.open(**paths, create=True) as memory:
        await memory.warm_up()
        print("ready", flush=True)
        sys.stdin.readline()
        for turn in range(ROUNDS):
            chance.shuffle(users)
            # A place of its own for each, so that no save merges with another.
            saves = [memory.save(user, "I like tea", place=100 * number + turn) for user in users]
            await asyncio.gather(*saves, memory.context(users, place=0), memory.jobs.run())


if __name__ == "__main__":
    asyncio.run(write(int(sys.argv[1]), json.loads(sys.argv[2])))
