"""One command, button press or keystroke: who made it, where, and in which language."""

from typing import Literal

import discord
from discord.ext import commands

from privmem import Memory, Place, Role
from privmem.bot.controls import LiveControls
from privmem.bot.localised import CommandMentions
from privmem.bot.places import place_of
from privmem.bot.text import clipped
from privmem.wording import say

Interaction = discord.Interaction[commands.Bot]
Where = Literal["here", "dm", "everywhere"]

PLACE_NAME_CHARS = 32


class Turn:
    """Identity comes from the interaction alone, never from an option or a component's id."""

    def __init__(
        self,
        interaction: Interaction,
        memory: Memory,
        controls: LiveControls,
        mentions: CommandMentions,
        *,
        chats: bool,
    ) -> None:
        self.chats = chats
        self.interaction = interaction
        self.controls = controls
        self._mentions = mentions
        self.user = interaction.user.id
        self.place = place_of(interaction)
        self.locale = str(interaction.locale.value)
        # `display_name` would be the server nickname, which must not follow them to other places.
        name = interaction.user.global_name or interaction.user.name
        self.memory = memory.acting_as("person", place=self.place, display_name=name)

    def nameless(self, role: Role) -> Memory:
        """The memory for work on a record that is not the member's own, and so must not take their name."""
        return self.memory.acting_as(role, place=self.place)

    @property
    def chosen(self) -> list[str]:
        """The values that were picked in a menu."""
        data: dict[str, object] = dict(self.interaction.data or {})
        values = data.get("values")
        return values if isinstance(values, list) else []

    def say(self, message_id: str, /, **variables: str | int) -> str:
        return self.linked(say(self.locale, message_id, **variables))

    def linked(self, wording: str) -> str:
        """With mentions for the commands that it names. Not for a member's text."""
        return self._mentions.linked(wording, self.locale, self.interaction.guild_id)

    def promise(self, message_id: str, /, **variables: str | int) -> str:
        """A message on how facts are used, which has another wording for a bot that does not chat."""
        return self.say(message_id if self.chats else f"{message_id}-no-chat", **variables)

    @property
    def no_chat_note(self) -> list[str]:
        return [] if self.chats else ["", self.say("chat-none-note")]

    def resolve(self, where: str) -> Place:
        return self.place if where == "here" else where

    def server_name(self, place: Place) -> str | None:
        guild = self.interaction.client.get_guild(place) if isinstance(place, int) else None
        return guild.name if guild else None

    def place_name(self, place: Place) -> str:
        """Not escaped: a server's name is its owner's text."""
        if isinstance(place, str):
            return place if ":" in place else self.say(f"place-{place}")
        if name := self.server_name(place):
            return clipped(name, PLACE_NAME_CHARS)
        if place == self.place:
            return self.say("place-this-server" if self.interaction.guild_id else "place-this-chat")
        return self.say("place-other", digits=str(place)[-4:])
