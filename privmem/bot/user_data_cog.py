"""`/memory` and `/memory-admin`: the commands' shapes. Their wording is in `locales/`, their work in `handlers/`."""

from functools import partial

import discord
from discord import app_commands

from privmem import Kind
from privmem.bot.base_cog import MemoryCog
from privmem.bot.dispatcher import Choices
from privmem.bot.handlers import admin, browsing, forgetting, rights, saving, settings, suggesting, transfer
from privmem.bot.localised import LocalisedGroup
from privmem.bot.turn import Interaction, Where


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
        await self._dispatcher.answer(interaction, partial(saving.edit, fact_id=fact, text=text, where=where))

    @personal.command()
    @app_commands.autocomplete(fact=_suggest_facts, place=_suggest_places)
    async def forget(
        self, interaction: Interaction, fact: str | None = None, topic: str | None = None, place: str | None = None
    ) -> None:
        await self._dispatcher.answer(interaction, partial(forgetting.forget, fact_id=fact, topic=topic, place=place))

    @personal.command()
    async def erase(self, interaction: Interaction) -> None:
        await self._dispatcher.answer(interaction, rights.ask_to_erase)

    @personal.command()
    async def export(self, interaction: Interaction) -> None:
        await self._dispatcher.answer(interaction, transfer.export)

    @personal.command(name="import")
    async def import_(
        self,
        interaction: Interaction,
        file: discord.Attachment | None = None,
        text: str | None = None,
        where: Where | None = None,
    ) -> None:
        if file is None and text is None:
            await transfer.ask_for_paste(self._dispatcher, interaction, where)
        else:
            await self._dispatcher.answer(interaction, partial(transfer.preview, file=file, text=text, where=where))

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
