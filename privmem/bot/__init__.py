"""privmem's slash commands, for any discord.py bot: `await bot.load_extension("privmem.bot")`.

A command is listed in `cogs`, and `dispatcher` gives it to one of the `handlers` as a `Turn`. The handler calls the
memory and returns a `Reply`, whose buttons hold further handlers. A chat message goes to `observer`.
"""

from typing import Any, cast

try:
    import discord.app_commands  # py-cord is `discord` too, and lacks this.
except ModuleNotFoundError as missing:
    if not str(missing.name).startswith("discord"):
        raise
    raise ModuleNotFoundError(
        "This needs discord.py: install privmem with its `bot` extra, but not beside py-cord, which it overwrites.",
        name="discord",
    ) from None

from discord.ext import commands

from privmem import Change, Memory, SetupError
from privmem.bot.cogs import KnowledgeCog, UserDataCog
from privmem.bot.messages import is_addressed, place_of

__all__ = ["KnowledgeCog", "UserDataCog", "is_addressed", "observe", "place_of", "setup", "updated_button"]


async def setup(bot: commands.Bot) -> None:
    """Open the memory that the config file and variables name, and add `/memory`. Unloading closes it again."""
    memory = await Memory.open()
    try:
        await bot.add_cog(UserDataCog(bot, memory, close_memory=True))
    except BaseException:
        await memory.close()
        raise


async def observe(bot: commands.Bot | commands.AutoShardedBot, message: discord.Message) -> Change:
    """Learn from a message that a member addressed to the bot. Await it first, and the context has what was learned.

    The cog learns from each message once. The change goes to the first caller, who shows it with `updated_button`;
    it is empty if the cog has shown it already.
    """
    return await _cog_of(bot).observer.take(message)


def updated_button(
    bot: commands.Bot | commands.AutoShardedBot, event: discord.Message | discord.Interaction[Any], *changes: Change
) -> discord.ui.View:
    """The `view` for a public answer to `event`: "Memory updated", or no button if nothing changed.

    It shows nothing personal, and opens the changes, with Undo, for the event's author alone.
    """
    owner = event.author if isinstance(event, discord.Message) else event.user
    return _cog_of(bot).observer.button(owner.id, event.guild, changes)


def _cog_of(bot: commands.Bot | commands.AutoShardedBot) -> UserDataCog:
    for name, cog in bot.cogs.items():
        if name == UserDataCog.__name__ or isinstance(cog, UserDataCog):  # Reloading the extension makes a new class.
            return cast("UserDataCog", cog)
    raise SetupError('The bot has no UserDataCog. Add it first, or load the extension "privmem.bot".')
