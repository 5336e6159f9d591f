"""privmem's slash commands, for any discord.py bot: `await bot.load_extension("privmem.bot")`."""

from discord.ext import commands

from privmem import Memory
from privmem.bot.knowledge_cog import KnowledgeCog
from privmem.bot.places import place_of
from privmem.bot.user_data_cog import UserDataCog

__all__ = ["KnowledgeCog", "UserDataCog", "place_of", "setup"]


async def setup(bot: commands.Bot) -> None:
    """Open the memory that the `PRIVMEM_` variables name, and add `/memory`. Unloading closes it again."""
    memory = await Memory.open()
    try:
        await bot.add_cog(UserDataCog(bot, memory, close_memory=True))
    except BaseException:
        await memory.close()
        raise
