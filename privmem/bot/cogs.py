"""The cogs, and which handler each of their commands has. Wording is in `locales/`."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import cached_property, partial, wraps
from typing import Any, cast

import discord
from discord import app_commands
from discord.app_commands import AppCommandContext, AppInstallationType
from discord.ext import commands

from privmem import Memory
from privmem.bot.dispatcher import Choices, Dispatcher, Suggester, contained, logger
from privmem.bot.handlers import (
    admin,
    browsing,
    forgetting,
    importing,
    knowledge,
    learning,
    naming,
    rights,
    saving,
    settings,
)
from privmem.bot.localised import LocalisedGroup, LocalisedMenu
from privmem.bot.observer import Observer
from privmem.bot.reply import Reply
from privmem.bot.turn import Interaction, Where
from privmem.wording import LOCALES, say

CommandHandler = Callable[..., Awaitable[Reply]]
"""Takes a `Turn`, and then the command's options."""


def _group(
    name: str,
    handlers: Mapping[str, CommandHandler],
    suggesters: Mapping[str, Suggester],
    **reach: Any,  # noqa: ANN401
) -> LocalisedGroup:
    """`handlers` are by command, and `suggesters` by the option that they complete."""
    group = LocalisedGroup(name=name, description="…", **reach)
    for command_name, handler in handlers.items():
        command: app_commands.Command[Any, ..., None] = group.command(name=command_name)(_callback(handler))
        for option, suggester in suggesters.items():
            if command.get_parameter(option):
                command.autocomplete(option)(_autocomplete(suggester))
    return group


def _callback(handler: CommandHandler) -> Callable[..., Any]:
    @wraps(handler)  # So discord.py reads the options from the handler's signature.
    async def callback(cog: "MemoryCog", interaction: Interaction, **options: object) -> None:
        await cog.dispatcher.answer(interaction, partial(handler, **options))

    return callback


def _autocomplete(suggester: Suggester) -> Callable[..., Any]:
    async def callback(interaction: Interaction, typed: str) -> Choices:
        assert isinstance(interaction.command, app_commands.Command)
        cog = cast("MemoryCog", interaction.command.binding)
        return await cog.dispatcher.suggest(interaction, suggester, typed)

    return callback


class MemoryCog(commands.Cog):
    """What both cogs do: start the jobs, route button presses, and follow the bot's servers.

    It never syncs, and leaves the host's translator, error handler and logging alone.
    """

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
        self.dispatcher = Dispatcher(self.qualified_name, memory, chats=chats)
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
        self.dispatcher.controls.clear()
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
        await self.dispatcher.press(interaction)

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


class UserDataCog(MemoryCog):
    """Each member's own memory, in servers, in DMs and as a user-installed app."""

    personal = _group(
        "memory",
        {
            "save": saving.save,
            "show": browsing.show,
            "search": browsing.search,
            "edit": saving.edit,
            "forget": forgetting.forget,
            "erase": rights.erase,
            "export": rights.export,
            "settings": settings.panel,
            "log": rights.access_log,
            "privacy": rights.privacy,
        },
        {"fact": naming.own_facts, "place": naming.own_places},
        allowed_installs=AppInstallationType(guild=True, user=True),
        allowed_contexts=AppCommandContext(guild=True, dm_channel=True, private_channel=True),
    )
    owners = _group(
        "memory-admin",
        {"stats": admin.stats, "jobs": admin.jobs, "verify": admin.verify, "erase": admin.erase},
        {},
        # This only hides it from members. Each handler checks for the bot's owner.
        default_permissions=discord.Permissions(administrator=True),
        allowed_installs=AppInstallationType(guild=True, user=False),
        allowed_contexts=AppCommandContext(guild=True, dm_channel=True, private_channel=False),
    )

    @personal.command(name="import")
    async def _import(
        self,
        interaction: Interaction,
        file: discord.Attachment | None = None,
        text: str | None = None,
        where: Where | None = None,
    ) -> None:
        """Not in the table, since a form has to open before anything is acknowledged."""
        if file is None and text is None:
            form = importing.PasteForm(self.dispatcher, str(interaction.locale.value), where)
            await self.dispatcher.open_form(interaction, form, check=importing.unpaused_settings)
        else:
            await self.dispatcher.answer(interaction, partial(importing.preview, file=file, text=text, where=where))

    async def _remember_this(self, interaction: Interaction, message: discord.Message) -> None:
        await self.dispatcher.answer(interaction, partial(learning.remember_this, message=message))

    @commands.Cog.listener("on_message")
    async def _on_message(self, message: discord.Message) -> None:
        await self.observer.listen(message)

    @cached_property
    def observer(self) -> Observer:
        return Observer(self.bot, self.memory, self.dispatcher)

    @cached_property
    def _menu(self) -> LocalisedMenu:
        return LocalisedMenu(
            name="Remember this",
            callback=self._remember_this,
            allowed_installs=self.personal.allowed_installs,
            allowed_contexts=self.personal.allowed_contexts,
        )

    async def cog_load(self) -> None:
        await super().cog_load()
        try:
            self.bot.tree.add_command(self._menu)  # A cog cannot declare a right-click command.
        except (app_commands.CommandAlreadyRegistered, app_commands.CommandLimitReached):
            logger.warning('"Remember this" is left out: the bot has a command of that name, or no room for another.')

    async def cog_unload(self) -> None:
        if self.bot.tree.get_command(self._menu.name, type=self._menu.type) is self._menu:
            self.bot.tree.remove_command(self._menu.name, type=self._menu.type)
        await super().cog_unload()


class KnowledgeCog(MemoryCog):
    """A server's and its channels' shared memory. Anyone there may read it; changing it needs Manage Server."""

    shared = _group(
        "knowledge",
        {
            "save": knowledge.save,
            "show": knowledge.show,
            "edit": knowledge.edit,
            "forget": knowledge.forget,
            "clear": knowledge.clear,
        },
        {"fact": knowledge.suggest},
        allowed_installs=AppInstallationType(guild=True, user=False),
        allowed_contexts=AppCommandContext(guild=True, dm_channel=False, private_channel=False),
    )


def _load_locales() -> None:
    for locale in LOCALES:
        say(locale, "fact-count", count=1000)  # A number makes Fluent load the locale's number formats too.
