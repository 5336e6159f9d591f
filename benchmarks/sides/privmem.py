"""privmem with its defaults: encryption, screening, the rules, the access log and synced writes."""

from contextlib import asynccontextmanager

from benchmarks.corpus import SERVER
from benchmarks.stores import paths
from privmem import Memory


@asynccontextmanager
async def opened(folder, reader=False):
    async with Memory.open(**paths(folder), reader=reader) as memory:
        await memory.warm_up()
        yield Side(memory)


class Side:
    def __init__(self, memory):
        self._memory = memory

    async def save(self, user, text):
        await self._memory.save(user, text, place=SERVER)

    async def show(self, user):
        return len((await self._memory.show(user)).facts)

    async def context(self, users):
        return len(await self._memory.context(users, place=SERVER))

    async def ranked_context(self, users, query):
        return len(await self._memory.context(users, place=SERVER, query=query))

    async def search(self, user, query):
        return [fact.text for fact in await self._memory.search(user, query, place=SERVER, limit=5)]

    async def erase(self, user):
        receipt = await self._memory.erase(user)
        assert (receipt.existed, receipt.scrub) == (True, "done")
