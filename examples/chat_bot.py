"""A chat bot that answers when it is mentioned, and remembers the people it talks to.

Run `privmem init` once, set DISCORD_TOKEN and CHAT_MODEL (any pydantic-ai model name), and start this file.
Name that model in your policy's `notice.chat_model`: recalled facts go there.
"""

import asyncio
import os

import discord
from discord.ext import commands
from pydantic_ai import Agent
from pydantic_ai.models import Model

from privmem import Memory
from privmem.bot import KnowledgeCog, UserDataCog, place_of

PERSONA = "You are a friendly Discord bot. Keep your replies short. Remember lasting facts that the user tells you."


class ChatBot(commands.Bot):
    def __init__(self, memory: Memory, model: Model | str) -> None:
        # Discord gives a bot the text of DMs and of messages that mention it, with no privileged intent.
        intents = discord.Intents(guilds=True, messages=True)
        super().__init__(commands.when_mentioned, intents=intents, allowed_mentions=discord.AllowedMentions.none())
        self.memory = memory
        self.model = model

    async def setup_hook(self) -> None:
        await self.add_cog(UserDataCog(self, self.memory))
        await self.add_cog(KnowledgeCog(self, self.memory))
        await self.tree.sync()

    async def on_message(self, message: discord.Message) -> None:
        if message.author.bot or (message.guild and self.user not in message.mentions):
            return
        author, place, text = message.author, place_of(message), message.clean_content
        known = await self.memory.context(
            {author.id: author.display_name}, place=place, channel=message.channel.id, query=text
        )
        # The tools reach only this person's facts, in this place, and only once they have used /memory save.
        tools = self.memory.tools(author.id, place=place)
        agent = Agent(self.model, instructions=f"{PERSONA}\n\n{known}", tools=tools)
        async with message.channel.typing():
            answer = await agent.run(text)
        await message.reply(answer.output[:2000], suppress_embeds=True)


async def main() -> None:
    async with Memory.open() as memory, ChatBot(memory, os.environ["CHAT_MODEL"]) as bot:
        await bot.start(os.environ["DISCORD_TOKEN"])


if __name__ == "__main__":
    asyncio.run(main())
