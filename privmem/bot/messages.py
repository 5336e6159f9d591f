"""Reading Discord's events: where one happened, and whether a message is to the bot. Also, answering in public."""

import re
from typing import Any

import discord
from discord.ext import commands

from privmem import DM, Place
from privmem.wording import ENGLISH

_WRITTEN = (discord.MessageType.default, discord.MessageType.reply)


def place_of(event: discord.Message | discord.Interaction[Any] | commands.Context[Any]) -> Place:
    """The server's id, `"dm"` for the one-to-one chat with the bot, and the channel's id for any other private chat.

    In a command or a context menu pass the interaction: only it can tell the bot's DM from one between two friends.
    """
    if isinstance(event, commands.Context):
        return place_of(event.interaction or event.message)
    if isinstance(event, discord.Interaction):
        if event.guild_id is None and event.context.dm_channel:
            return DM
        return event.guild_id or event.channel_id or event.id  # With no channel, a place that holds nothing.
    if event.guild:
        return event.guild.id
    return DM if _is_alone_with_the_bot(event) else event.channel.id


def is_addressed(bot: discord.Client, message: discord.Message) -> bool:
    """Whether a person wrote this to the bot, as a mention, a reply or a DM, where the bot is able to answer.

    Discord gives a bot the text of these with no privileged intent, except for a reply whose ping is turned off.
    """
    if message.author.bot or not is_own_words(message):
        return False
    if message.guild is None:
        return isinstance(message.channel, discord.DMChannel)
    parent = message.reference.resolved if message.reference else None
    answers_bot = isinstance(parent, discord.Message) and parent.author == bot.user
    return (answers_bot or bot.user in message.mentions) and _can_answer(message, message.guild)


def is_own_words(message: discord.Message) -> bool:
    """A webhook may relay anyone from anywhere. Forwarded text is never part of `content`."""
    return bool(message.content) and message.type in _WRITTEN and message.webhook_id is None


def without_mention(bot: discord.Client, message: discord.Message) -> str:
    assert bot.user
    return re.sub(rf"<@!?{bot.user.id}>[,:，：、]? ?", "", message.content).strip()


def public_locale(guild: discord.Guild | None) -> str:
    """A message does not tell its author's language."""
    return str(guild.preferred_locale.value) if guild else ENGLISH


async def reply_to(message: discord.Message, text: str | None, view: discord.ui.View) -> discord.Message:
    """Pings nobody. Discord fetches a link to preview it, which would let a model's link carry facts away."""
    return await message.channel.send(
        text,
        view=view,
        reference=message.to_reference(fail_if_not_exists=False),
        allowed_mentions=discord.AllowedMentions.none(),
        suppress_embeds=True,
    )


def _is_alone_with_the_bot(message: discord.Message) -> bool:
    channel = message.channel
    if not isinstance(channel, discord.DMChannel):
        return False
    return message.author == channel.me or all(user in (message.author, channel.me) for user in channel.recipients)


def _can_answer(message: discord.Message, guild: discord.Guild) -> bool:
    allowed = message.channel.permissions_for(guild.me)
    in_thread = isinstance(message.channel, discord.Thread)
    return allowed.read_message_history and (allowed.send_messages_in_threads if in_thread else allowed.send_messages)
