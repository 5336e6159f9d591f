"""The shapes of `/memory`, `/memory-admin` and "Remember this". Wording is in `locales/`, and work in `handlers/`."""

from functools import cached_property, partial

import discord
from discord import app_commands
from discord.ext import commands

from privmem import Kind
from privmem.bot.base_cog import MemoryCog
from privmem.bot.dispatcher import Choices, logger
from privmem.bot.handlers import (
    admin,
    browsing,
    exporting,
    forgetting,
    importing,
    learning,
    rights,
    saving,
    settings,
    suggesting,
)
from privmem.bot.localised import LocalisedGroup, LocalisedMenu
from privmem.bot.messages import public_locale
from privmem.bot.observer import Observer
from privmem.bot.turn import Interaction, Where
from privmem.wording import say

_LEARN = "learn"


class UserDataCog(MemoryCog):
    """Each member's own memory, in servers, in DMs and as a user-installed app."""

    personal = LocalisedGroup(
        name="memory",
        description="…",
        allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=True),
    )
    # The permission only hides it from members. Each handler checks for the bot's owner.
    owners = LocalisedGroup(
        name="memory-admin",
        description="…",
        default_permissions=discord.Permissions(administrator=True),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=False),
    )

    @cached_property
    def observer(self) -> Observer:
        return Observer(self.bot, self.memory, self._dispatcher)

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
        self._dispatcher.for_anyone[_LEARN] = settings.start_learning
        try:
            self.bot.tree.add_command(self._menu)  # A cog cannot declare a right-click command.
        except (app_commands.CommandAlreadyRegistered, app_commands.CommandLimitReached):
            logger.warning('"Remember this" is left out: the bot has a command of that name, or no room for another.')

    async def cog_unload(self) -> None:
        if self.bot.tree.get_command(self._menu.name, type=self._menu.type) is self._menu:
            self.bot.tree.remove_command(self._menu.name, type=self._menu.type)
        await super().cog_unload()

    def learning_button(self, locale: str) -> discord.ui.Button[discord.ui.View]:
        """For a public message. It turns learning on for whoever presses it."""
        return self._dispatcher.public_button(_LEARN, say(locale, "button-learning-on"))

    def linked(self, wording: str, guild: discord.Guild | None) -> str:
        """For a public message: with mentions for the commands that it names."""
        return self._dispatcher.mentions.linked(wording, public_locale(guild), guild.id if guild else None)

    @commands.Cog.listener("on_message")
    async def _on_message(self, message: discord.Message) -> None:
        await self.observer.listen(message)

    async def _remember_this(self, interaction: Interaction, message: discord.Message) -> None:
        await self._dispatcher.answer(interaction, partial(learning.remember_this, message=message))

    async def _suggest_facts(self, interaction: Interaction, typed: str) -> Choices:
        return await self._dispatcher.suggest(interaction, suggesting.own_facts, typed)

    async def _suggest_places(self, interaction: Interaction, typed: str) -> Choices:
        return await self._dispatcher.suggest(interaction, suggesting.own_places, typed)

    @personal.command()
    async def save(
        self,
        interaction: Interaction,
        preference: str,
        where: Where | None = None,
        expires: saving.Expiry | None = None,
    ) -> None:
        await self._dispatcher.answer(interaction, partial(saving.save, text=preference, where=where, expires=expires))

    @personal.command()
    async def show(self, interaction: Interaction) -> None:
        await self._dispatcher.answer(interaction, browsing.show)

    @personal.command()
    @app_commands.autocomplete(place=_suggest_places)
    async def search(
        self, interaction: Interaction, query: str, kind: Kind | None = None, place: str | None = None
    ) -> None:
        await self._dispatcher.answer(interaction, partial(browsing.search, query=query, kind=kind, place=place))

    @personal.command()
    @app_commands.autocomplete(fact=_suggest_facts)
    async def edit(
        self, interaction: Interaction, fact: str, text: str | None = None, where: Where | None = None
    ) -> None:
        await self._dispatcher.answer(interaction, partial(saving.edit, fact=fact, text=text, where=where))

    @personal.command()
    @app_commands.autocomplete(fact=_suggest_facts, place=_suggest_places)
    async def forget(
        self, interaction: Interaction, fact: str | None = None, topic: str | None = None, place: str | None = None
    ) -> None:
        await self._dispatcher.answer(interaction, partial(forgetting.forget, fact=fact, topic=topic, place=place))

    @personal.command()
    async def erase(self, interaction: Interaction) -> None:
        await self._dispatcher.answer(interaction, rights.ask_to_erase)

    @personal.command()
    async def export(self, interaction: Interaction) -> None:
        await self._dispatcher.answer(interaction, exporting.export)

    @personal.command(name="import")
    async def import_(
        self,
        interaction: Interaction,
        file: discord.Attachment | None = None,
        text: str | None = None,
        where: Where | None = None,
    ) -> None:
        if file is None and text is None:
            await importing.ask_for_paste(self._dispatcher, interaction, where)
        else:
            await self._dispatcher.answer(interaction, partial(importing.preview, file=file, text=text, where=where))

    @personal.command()
    async def settings(self, interaction: Interaction) -> None:
        await self._dispatcher.answer(interaction, settings.panel)

    @personal.command()
    async def log(self, interaction: Interaction) -> None:
        await self._dispatcher.answer(interaction, rights.access_log)

    @personal.command()
    async def privacy(self, interaction: Interaction) -> None:
        await self._dispatcher.answer(interaction, rights.privacy)

    @owners.command()
    async def stats(self, interaction: Interaction) -> None:
        await self._dispatcher.answer(interaction, admin.stats)

    @owners.command()
    async def jobs(self, interaction: Interaction) -> None:
        await self._dispatcher.answer(interaction, admin.jobs)

    @owners.command()
    async def verify(self, interaction: Interaction) -> None:
        await self._dispatcher.answer(interaction, admin.verify)

    @owners.command(name="erase")
    async def erase_member(self, interaction: Interaction, user: discord.User) -> None:
        await self._dispatcher.answer(interaction, partial(admin.ask_to_erase, user=user))
