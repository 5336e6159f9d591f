"""What both cogs do besides their commands: start up, route button presses, and follow the bot's servers."""

import asyncio

import discord
from discord.ext import commands

from privmem import Memory
from privmem.bot.dispatcher import Dispatcher, contained, logger
from privmem.bot.localised import LocalisedGroup
from privmem.bot.turn import Interaction
from privmem.wording import LOCALES, say


class MemoryCog(commands.Cog):
    """Never syncs, and leaves the host's translator, error handler and logging alone."""

    def __init__(
        self,
        bot: commands.Bot | commands.AutoShardedBot,
        memory: Memory,
        *,
        close_memory: bool = False,
        chats: bool = True,
    ) -> None:
        """With `close_memory`, unloading the cog closes `memory`. Without `chats`, no reply promises to use a fact."""
        self.bot = bot
        self.memory = memory
        self._dispatcher = Dispatcher(self.qualified_name, memory, chats=chats)
        self._close_memory = close_memory
        self._started_jobs = False

    async def cog_load(self) -> None:
        await self.memory.warm_up()
        if not self.memory.jobs.started:  # Once for each memory.
            logger.info("Merging by: %s.", ", ".join(self.memory.judges))
        await asyncio.to_thread(_load_locales)
        for group in self.get_app_commands():
            if isinstance(group, LocalisedGroup):
                group.describe()
        # A cog that is loaded late has missed these servers' arrival, and their facts may be counting down.
        for guild in self.bot.guilds:
            await self._on_server_present(guild)
        self._started_jobs = not self.memory.jobs.started
        self.memory.jobs.start()

    async def cog_unload(self) -> None:
        self._dispatcher.controls.clear()
        if self._started_jobs:
            await self._hand_over_jobs()
        if self._close_memory:
            await self.memory.close()

    async def _hand_over_jobs(self) -> None:
        """Retention must go on for as long as any cog uses the memory."""
        for cog in self.bot.cogs.values():
            if isinstance(cog, MemoryCog) and cog is not self and cog.memory.jobs is self.memory.jobs:
                cog._started_jobs = True
                return
        await self.memory.jobs.stop()

    @commands.Cog.listener("on_interaction")
    async def _on_interaction(self, interaction: Interaction) -> None:
        await self._dispatcher.press(interaction)

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_available")
    async def _on_server_present(self, guild: discord.Guild) -> None:
        with contained("Noting a server's return"):
            await self.memory.joined_server(guild.id)

    @commands.Cog.listener("on_guild_remove")
    async def _on_server_removed(self, guild: discord.Guild) -> None:
        """An outage is `on_guild_unavailable`, and starts no countdown."""
        with contained("Noting a server's removal"):
            await self.memory.left_server(guild.id)


def _load_locales() -> None:
    for locale in LOCALES:
        say(locale, "fact-count", count=1000)  # A number makes Fluent load the locale's number formats too.
