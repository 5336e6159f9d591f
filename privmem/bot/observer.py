"""Learning from messages: each is observed once, whoever asks, and its author is shown that something was kept."""

import asyncio
from collections import OrderedDict
from collections.abc import Sequence
from functools import partial

import discord

from privmem import Change, Memory
from privmem.bot.dispatcher import Dispatcher, contained
from privmem.bot.handlers import learning
from privmem.bot.messages import is_addressed, is_own_words, place_of, public_locale, reply_to, without_mention
from privmem.bot.reply import Button, stopped_view
from privmem.rate_limit import RateLimit
from privmem.wording import say

MESSAGES_NOTED = 10_000


class Observer:
    def __init__(self, bot: discord.Client, memory: Memory, dispatcher: Dispatcher) -> None:
        self._bot, self._memory, self._dispatcher = bot, memory, dispatcher
        self._limit = RateLimit(memory.policy.limits.commands_per_minute)
        self._untaken: OrderedDict[int, asyncio.Task[Change] | None] = OrderedDict()
        """By message id, with `None` once a caller has taken the change."""

    async def take(self, message: discord.Message) -> Change:
        """Only the first caller gets the change, so that it has one button."""
        observing = self._start(message)
        self._untaken[message.id] = None
        return await observing if observing else Change(id="")

    async def listen(self, message: discord.Message) -> None:
        """Takes the change last, so that a host that asks meanwhile can put the button under its own answer."""
        with contained("Showing what was learned"):
            if is_addressed(self._bot, message) and (observing := self._start(message)):
                await asyncio.wait([observing])
                view = self.button(message.author.id, message.guild, [await self.take(message)])
                if view.children:
                    await reply_to(message, None, view)

    def button(self, owner: int, guild: discord.Guild | None, changes: Sequence[Change]) -> discord.ui.View:
        if not (made := [change for change in changes if change.undoable or change.added]):
            return stopped_view()
        button = Button(say(public_locale(guild), "button-updated"), partial(learning.what_changed, changes=made))
        return stopped_view(self._dispatcher.button_for(owner, button))

    def _start(self, message: discord.Message) -> asyncio.Task[Change] | None:
        if message.id not in self._untaken:
            self._untaken[message.id] = asyncio.create_task(self._observe(message))
            if len(self._untaken) > MESSAGES_NOTED:
                self._untaken.popitem(last=False)
        return self._untaken[message.id]

    async def _observe(self, message: discord.Message) -> Change:
        with contained("Learning from a message"):
            if is_own_words(message) and not message.author.bot:
                self._limit.spend(message.author.id)
                text = without_mention(self._bot, message)
                return await self._memory.observe(message.author.id, text, place=place_of(message))
        return Change(id="")
