"""The stand-alone bot's answers to mentions, replies and DMs."""

from collections import OrderedDict
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import discord
from discord.ext import commands

from privmem import Change, PersonSettings, Refused
from privmem.bot.cogs import UserDataCog
from privmem.bot.dispatcher import contained, explain_failure
from privmem.bot.messages import is_addressed, is_own_words, place_of, public_locale, reply_to
from privmem.bot.reply import stopped_view
from privmem.bot.text import message_parts
from privmem.rate_limit import RateLimit
from privmem.wording import one_line, say

if TYPE_CHECKING:
    from privmem.bot.chat_model import ChatModel

HISTORY_MESSAGES = 10
HISTORY_CHARS = 8000
OFFERS = 2
"""How many of a member's answers offer learning, while the process runs."""
MEMBERS_NOTED = 10_000


class ChatCog(commands.Cog):
    def __init__(self, personal: UserDataCog, model: "ChatModel | None") -> None:
        self._bot, self._memory, self._model = personal.bot, personal.memory, model
        self._dispatcher, self._observer = personal.dispatcher, personal.observer
        self._answers = RateLimit(self._memory.policy.limits.chats_per_minute)
        self._refusals = RateLimit(1)
        self._offers: OrderedDict[int, int] = OrderedDict()

    @commands.Cog.listener("on_message")
    async def _on_message(self, message: discord.Message) -> None:
        with contained("An answer"):
            if not is_addressed(self._bot, message):
                return
            try:
                self._answers.spend(message.author.id)
            except Refused as refusal:
                self._refusals.spend(message.author.id)
                await reply_to(message, refusal.message(public_locale(message.guild)), stopped_view())
            else:
                await self._answer(message)

    async def _answer(self, message: discord.Message) -> None:
        author, locale = message.author.id, public_locale(message.guild)
        changes, offer = [await self._observer.take(message)], False
        try:
            settings = await self._memory.settings(author)
            if self._model:
                text = await self._ask(self._model, message, settings, changes)
            else:
                server = message.guild.id if message.guild else None
                text = self._dispatcher.mentions.linked(say(locale, "chat-none"), locale, server)
            offer = self._is_time_to_offer(author, settings)
        except Exception as error:  # noqa: BLE001 - The model boundary. What was kept must still be shown.
            text = explain_failure("An answer", error, locale)
        view = self._observer.button(author, message.guild, changes)
        if view.children and not self._model:
            await reply_to(message, None, view)
            return
        if offer:
            view.add_item(self._dispatcher.learning_button(locale))
        *first, last = message_parts(text) or [say(locale, "chat-empty")]
        for part in first:  # Each answers the one before, so that a reply to the last has them all as history.
            message = await reply_to(message, part, stopped_view())
        await reply_to(message, last, view)

    async def _ask(
        self, model: "ChatModel", message: discord.Message, settings: PersonSettings, changes: list[Change]
    ) -> str:
        """Adds what the tools change to `changes`, even if the model fails afterwards."""
        author, place, text = message.author, place_of(message), self._readable(message)
        tools = self._memory.tools(author.id, place=place, message=text)
        try:
            async with message.channel.typing():
                history = list(self._turns(await _chain_above(message)))[::-1]
                known = await self._memory.context(
                    {author.id: _name(author)}, place=place, channel=message.channel.id, query=text
                )
                # Nothing is kept from chat until the member has turned learning on, by a model no more than by the cog.
                usable = list(tools) if settings.learning else [tools.recall, tools.forget]
                return await model.answer(self._spoken(message), history, known, usable, may_save=settings.learning)
        finally:
            changes += tools.changes

    def _turns(self, chain: list[discord.Message]) -> Iterator[tuple[bool, str]]:
        room = HISTORY_CHARS
        for message in filter(is_own_words, chain):
            is_own = message.author == self._bot.user
            text = message.clean_content if is_own else self._spoken(message)
            if (room := room - len(text)) < 0:
                return
            yield is_own, text

    def _spoken(self, message: discord.Message) -> str:
        return f"{_name(message.author)}: {self._readable(message)}"

    def _readable(self, message: discord.Message) -> str:
        """With names for ids, and without the mention that opens it."""
        me = message.guild.me if message.guild else self._bot.user
        assert me
        return message.clean_content.removeprefix(f"@{me.display_name}").lstrip(" ,:")

    def _is_time_to_offer(self, member: int, settings: PersonSettings) -> bool:
        has_chosen = settings.learning_chosen or settings.paused
        count = self._offers[member] = OFFERS + 1 if has_chosen else self._offers.pop(member, 0) + 1
        if len(self._offers) > MEMBERS_NOTED:
            self._offers.popitem(last=False)
        return count <= OFFERS


def _name(author: discord.abc.User) -> str:
    """A fetched message lacks its author's nickname, who would then go by two names in one prompt."""
    return one_line(author.global_name or author.name)


async def _chain_above(message: discord.Message) -> list[discord.Message]:
    """The messages that this one answers, nearest first. It ends at a forward, and at the edge of the channel."""
    channel, chain = message.channel, list[discord.Message]()
    with suppress(discord.NotFound):
        while len(chain) < HISTORY_MESSAGES and message.type is discord.MessageType.reply:
            above = message.reference
            if not (above and above.message_id and above.channel_id == channel.id):
                break
            parent = above.resolved
            message = parent if isinstance(parent, discord.Message) else await channel.fetch_message(above.message_id)
            if message.flags.ephemeral:
                break
            chain.append(message)
    return chain
