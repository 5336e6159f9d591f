"""`/knowledge`: the commands' shapes. Their wording is in `locales/`, their work in `handlers/`."""

from functools import partial

from discord import app_commands

from privmem.bot.base_cog import MemoryCog
from privmem.bot.dispatcher import Choices
from privmem.bot.handlers import knowledge
from privmem.bot.handlers.knowledge import Scope
from privmem.bot.localised import LocalisedGroup
from privmem.bot.turn import Interaction


class KnowledgeCog(MemoryCog):
    """A server's and its channels' shared memory. Anyone there may read it; changing it needs Manage Server."""

    shared = LocalisedGroup(
        name="knowledge",
        description="…",
        allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False),
    )

    async def _suggest_facts(self, interaction: Interaction, typed: str) -> Choices:
        return await self._dispatcher.suggest(interaction, knowledge.suggest, typed)

    @shared.command()
    async def save(self, interaction: Interaction, text: str, scope: Scope = "server") -> None:
        await self._dispatcher.answer(interaction, partial(knowledge.save, text=text, scope=scope))

    @shared.command()
    async def show(self, interaction: Interaction, scope: Scope | None = None) -> None:
        await self._dispatcher.answer(interaction, partial(knowledge.show, scope=scope))

    @shared.command()
    @app_commands.autocomplete(fact=_suggest_facts)
    async def edit(self, interaction: Interaction, fact: str, text: str, scope: Scope | None = None) -> None:
        await self._dispatcher.answer(interaction, partial(knowledge.edit, fact=fact, text=text, scope=scope))

    @shared.command()
    @app_commands.autocomplete(fact=_suggest_facts)
    async def forget(self, interaction: Interaction, fact: str, scope: Scope | None = None) -> None:
        await self._dispatcher.answer(interaction, partial(knowledge.forget, fact=fact, scope=scope))

    @shared.command()
    async def clear(self, interaction: Interaction, scope: Scope = "server") -> None:
        await self._dispatcher.answer(interaction, partial(knowledge.ask_to_clear, scope=scope))
