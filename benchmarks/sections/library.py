"""Every feature, through the library."""

from contextlib import asynccontextmanager
from datetime import timedelta
from statistics import median

from benchmarks import corpus, report, tour
from benchmarks.corpus import SERVER
from benchmarks.processes import Process
from privmem import Memory


def run(bench):
    laps, columns = max(3, bench.calls // 40), {}
    for title, options in tour.stores_for(bench, laps):
        with Process("sections.library", **options) as process:
            columns[title] = process.call("laps", laps)
    tour.table("Every feature through the library", columns, lambda seconds: report.ms(median(seconds)))


@asynccontextmanager
async def opened(**options):
    async with Memory.open(**options) as memory:
        await memory.warm_up()
        yield Tourist(memory)


class Tourist:
    def __init__(self, memory):
        self._memory, self._timed = memory, tour.Stopwatch()

    async def laps(self, count):
        for lap in range(count):
            user = corpus.user_id(tour.BYSTANDERS + lap)
            for part in (self._read, self._change, self._use_rights):
                await part(user)
        return self._timed.seconds

    async def _time(self, name, call):
        with self._timed(name):
            return await call

    async def _read(self, user):
        memory, time = self._memory, self._time
        conversation = [user, *map(corpus.user_id, range(tour.BYSTANDERS))]
        assert (await time("`show`", memory.show(user))).facts
        await time("`search`", memory.search(user, tour.QUERY, place=SERVER))
        await time("`context`, 1 person", memory.context([user], place=SERVER))
        await time("`context`, 15 people", memory.context(conversation, place=SERVER))
        await time("`context`, 15 people and a query", memory.context(conversation, place=SERVER, query=tour.QUERY))

    async def _change(self, user):
        memory, time = self._memory, self._time
        (new,) = (await time("`save`, new", memory.save(user, tour.NEW, place=SERVER))).added
        assert (await time("`save`, known", memory.save(user, tour.NEW, place=SERVER))).known
        await memory.save(user, tour.CORRECTED[0], place=SERVER)
        (old,) = (await time("`save`, a correction", memory.save(user, tour.CORRECTED[1], place=SERVER))).removed
        await time("`restore`", memory.restore(user, old.id))
        (new,) = (await time("`edit`", memory.edit(user, new.id, tour.REWORDED))).added
        await time("`forget`", memory.forget(user, new.id))
        assert (await time("`import_`, 5 facts", memory.import_(user, tour.LIST, place=SERVER))).added
        await time("`undo`", memory.undo(user))

    async def _use_rights(self, user):
        memory, time = self._memory, self._time
        await time("`pause`", memory.pause(user))
        await time("`resume`", memory.resume(user))
        await time("`configure`", memory.configure(user, retention=timedelta(days=90)))
        await time("`access_log`", memory.access_log(user))
        exported = await time("`export`", memory.export(user))
        assert (await time("`erase`", memory.erase(user))).existed
        assert (await time("`import_`, that whole export", memory.import_(user, exported))).added
        await time("`forget_place`", memory.forget_place(user, SERVER))
