"""The lines that add `/memory` and learning from chat to a bot that you have. Run `privmem init` once first."""

import os

import discord
from discord.ext import commands


class MyBot(commands.Bot):
    def __init__(self) -> None:
        super().__init__(commands.when_mentioned, intents=discord.Intents.default())

    async def setup_hook(self) -> None:
        await self.load_extension("privmem.bot")  # The memory is now self.get_cog("UserDataCog").memory.
        await self.tree.sync()  # privmem never syncs your commands for you.


if __name__ == "__main__":
    MyBot().run(os.environ["DISCORD_TOKEN"])
