"""Every command and message, on real discord.py over simcord, and how long each holds the event loop."""

import asyncio
import gc
import time
from collections import defaultdict
from contextlib import asynccontextmanager, contextmanager
from itertools import cycle
from statistics import median
from unittest import mock

from benchmarks import corpus, report, stores, tour
from benchmarks.processes import Process
from privmem import Memory, Server
from privmem.wording import ENGLISH, say

HOLD_LIMIT_SECONDS = 0.010
WITH_A_FACT = "btw I moved to Oslo last week, anyway what's a good ramen place?"
WITHOUT_A_FACT = "ugh that took me forever lol, anyway what's a good ramen place?"


def run(bench):
    laps, columns = max(2, bench.calls // 200), {}
    for (title, options), facts in zip(tour.stores_for(bench, 0), cycle(tour.SIZES)):
        with Process("sections.slash", **options) as process:
            columns[title] = process.call("laps", laps, facts)
    hold, feature, title = max(
        (hold, feature, title) for title, column in columns.items() for feature in column for _, hold in column[feature]
    )
    note = (
        "Each cell is the median time, and in brackets the longest hold of the event loop in any lap."
        f" The longest of all is {report.ms(hold)}, in {feature} ({title})."
        f" No hold over 10 ms: {report.verdict(hold <= HOLD_LIMIT_SECONDS)}."
    )
    tour.table("Every feature through Discord", columns, _cell, note)


def _cell(samples):
    seconds, holds = zip(*samples, strict=True)
    return f"{report.ms(median(seconds))} ({report.ms(max(holds))})"


class Monitor:
    """Times the cogs' handlers, and every turn of the event loop that overlaps one."""

    def __init__(self):
        self.samples = defaultdict(list)
        self._handlers, self._turns = [], []

    @contextmanager
    def installed(self):
        from privmem.bot.dispatcher import Dispatcher
        from privmem.bot.observer import Observer

        handlers = {name: self._timing(vars(Dispatcher)[name]) for name in ("answer", "press", "suggest")}
        run_turn = asyncio.Handle._run

        def timed_turn(handle):
            start = time.perf_counter()
            run_turn(handle)
            self._turns.append((start, time.perf_counter()))

        with (
            mock.patch.multiple(Dispatcher, **handlers),
            mock.patch.object(Observer, "listen", self._timing(Observer.listen)),
            mock.patch.object(asyncio.Handle, "_run", timed_turn),
        ):
            yield self

    def _timing(self, handler):
        async def timed(*arguments):
            start = time.perf_counter()
            result = await handler(*arguments)
            self._handlers.append((start, time.perf_counter()))
            return result

        return timed

    async def __call__(self, name, action):
        self._handlers.clear()
        self._turns.clear()
        result = await action
        start, end = max(self._handlers, key=lambda span: span[1] - span[0])
        hold = max(left - entered for entered, left in self._turns if left > start and entered < end)
        self.samples[name].append((end - start, hold))
        return result


@asynccontextmanager
async def opened(**options):
    async with Memory.open(**options) as memory:
        yield Tourist(memory)


class Tourist:
    def __init__(self, memory):
        self._memory, self._timed = memory, Monitor()

    async def laps(self, count, facts):
        import discord
        import simcord

        from privmem.bot.standalone import MemoryBot

        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        bot = MemoryBot(self._memory, shard_count=1)
        with self._timed.installed():
            async with simcord.run(bot, settle_timeout=60) as env:
                await self._memory.jobs.stop()
                await bot.remove_cog("ChatCog")  # As in a host that only loads the cog.
                self._mention = bot.user.mention
                gc.freeze()  # As `privmem run` does once it has logged in.
                for lap in range(count):
                    user = env.create_user(f"member{lap}")
                    server, bot.owner_id = env.create_guild(f"Server {lap}", owner=user), user.id
                    self._channel, self._member = server.create_text_channel("general"), server.add_member(user)
                    for owner in (user.id, Server(server.id)):
                        await self._memory.import_(owner, stores.batch_of(corpus.facts_of(1, facts)), place=server.id)
                    for part in (self._read, self._change, self._chat, self._share, self._oversee, self._leave):
                        await part()
        return self._timed.samples

    async def _slash(self, command, detail="", **options):
        name = f"`/{command}`{detail}"
        reply = (await self._timed(name, self._member.slash(self._channel, command, **options))).response
        assert reply.embeds, f"{name} was refused: {reply.content}"
        return reply

    async def _press(self, name, reply, label):
        result = await self._timed(name, self._member.click(reply, label=say(ENGLISH, label)))
        assert not result.followups or result.followups[0].embeds, f"{name} was refused"

    async def _choose(self, command, typed):
        asking = self._member.autocomplete(self._channel, command, "fact", typed)
        return (await self._timed(f"`/{command}`, autocomplete", asking))[0]["value"]

    async def _read(self):
        await self._press("`/memory show`, what the bot sees", await self._slash("memory show"), "button-context")
        await self._slash("memory search", query=tour.QUERY)
        for command in ("export", "settings", "log", "privacy"):
            await self._slash(f"memory {command}")

    async def _change(self):
        await self._press("Undo", await self._slash("memory save", preference=tour.CORRECTED[0]), "button-undo")
        await self._press("Use everywhere", await self._slash("memory save", preference=tour.NEW), "button-everywhere")
        await self._slash("memory edit", fact=await self._choose("memory edit", "harbour"), text=tour.REWORDED)
        await self._slash("memory forget", fact=await self._choose("memory forget", "aquarium"))
        preview = await self._slash("memory import", text=tour.LIST)
        await self._press("`/memory import`, confirmed", preview, "button-import")
        offer = await self._slash("memory forget", ", by topic", topic="kayak")
        await self._press("`/memory forget`, confirmed", offer, "button-forget")

    async def _chat(self):
        await self._tell("A mention, with learning off", WITH_A_FACT)
        await self._memory.configure(self._member.id, learning=True)
        await self._tell("A mention with nothing to keep", WITHOUT_A_FACT)
        await self._tell("A mention with a fact", WITH_A_FACT)
        await self._press("Memory updated", self._channel.last_message, "button-updated")

    async def _tell(self, name, text):
        await self._timed(name, self._member.send(self._channel, f"{self._mention} {text}"))

    async def _share(self):
        await self._slash("knowledge save", text=tour.NEW)
        await self._slash("knowledge show")
        await self._slash("knowledge edit", fact=await self._choose("knowledge edit", "harbour"), text=tour.REWORDED)
        await self._slash("knowledge forget", fact=await self._choose("knowledge forget", "aquarium"))
        await self._press("`/knowledge clear`, confirmed", await self._slash("knowledge clear"), "button-clear")

    async def _oversee(self):
        for command in ("stats", "jobs", "verify"):
            await self._slash(f"memory-admin {command}")

    async def _leave(self):
        export = await self._memory.export(self._member.id)
        await self._press("`/memory erase`, confirmed", await self._slash("memory erase"), "button-erase")
        preview = await self._slash("memory import", ", a whole export", file=("export.json", export))
        await self._press("`/memory import`, a whole export, confirmed", preview, "button-import")
        question = await self._slash("memory-admin erase", user=self._member)
        await self._press("`/memory-admin erase`, confirmed", question, "button-erase")
