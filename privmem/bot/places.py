"""Which of privmem's places something on Discord happened in."""

from typing import Any

import discord
from discord.ext import commands

from privmem import DM, Place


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


def _is_alone_with_the_bot(message: discord.Message) -> bool:
    channel = message.channel
    if not isinstance(channel, discord.DMChannel):
        return False
    return message.author == channel.me or all(user in (message.author, channel.me) for user in channel.recipients)
