"""One command, button press or keystroke: who made it, where, and in which language."""

from copy import copy
from typing import TYPE_CHECKING, Literal

import discord
from discord.ext import commands

from privmem import Channel, Place, Refused, Server, User
from privmem.bot.messages import place_of
from privmem.bot.reply import PLAIN, Button, Handler
from privmem.bot.text import clipped
from privmem.wording import say

if TYPE_CHECKING:
    from privmem.bot.dispatcher import Dispatcher

Interaction = discord.Interaction[commands.Bot]
Where = Literal["here", "dm", "everywhere"]
SharedScope = Literal["server", "channel"]

PLACE_NAME_CHARS = 32


class Turn:
    """Identity comes from the interaction alone, never from an option or a component's id."""

    def __init__(self, interaction: Interaction, dispatcher: "Dispatcher") -> None:
        self.interaction = interaction
        self.controls, self._mentions, self._chats = dispatcher.controls, dispatcher.mentions, dispatcher.chats
        self.user = interaction.user.id
        self.subject: User = self.user
        """Whose record the handlers work on: the member's own, unless `scope` names a shared one."""
        self.scope: SharedScope | None = None
        self.page = 0
        self.place = place_of(interaction)
        self.locale = str(interaction.locale.value)
        # `display_name` would be the server nickname, which must not follow them to other places.
        name = interaction.user.global_name or interaction.user.name
        self.memory = dispatcher.memory.acting_as("person", place=self.place, display_name=name)

    def reading(self, scope: SharedScope) -> "Turn":
        """This turn, on the shared memory of its server or channel, which must not take the member's name."""
        server, channel = self.interaction.guild_id, self.interaction.channel_id
        if server is None or channel is None:
            raise Refused("refusal-not-in-server")
        shared = copy(self)
        shared.scope, shared.subject = scope, Server(server) if scope == "server" else Channel(channel)
        shared.memory = self.memory.acting_as("person", place=self.place)
        return shared

    def managing(self, scope: SharedScope) -> "Turn":
        """As `reading`, for a member who may change it."""
        if not self.interaction.permissions.manage_guild:
            raise Refused("refusal-not-manager")
        return self.reading(scope)

    def button(self, label_id: str, handler: Handler, style: discord.ButtonStyle = PLAIN, **variables: int) -> Button:
        """Its handler works on this turn's record. For a shared one, each press checks the permission again."""
        label, scope = self.say(label_id, **variables), self.scope
        return Button(label, (lambda turn: handler(turn.managing(scope))) if scope else handler, style)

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
        return self.say(message_id if self._chats else f"{message_id}-no-chat", **variables)

    @property
    def no_chat_note(self) -> list[str]:
        return [] if self._chats else ["", self.say("chat-none-note")]

    def resolve(self, where: str) -> Place:
        return self.place if where == "here" else where

    def server_name(self, place: Place) -> str | None:
        guild = self.interaction.client.get_guild(place) if isinstance(place, int) else None
        return guild.name if guild else None

    def place_name(self, place: Place) -> str:
        """Not escaped: a server's name is its owner's text."""
        if isinstance(place, str):
            return clipped(place, PLACE_NAME_CHARS) if ":" in place else self.say(f"place-{place}")
        if name := self.server_name(place):
            return clipped(name, PLACE_NAME_CHARS)
        if place == self.place:
            return self.say("place-this-server" if self.interaction.guild_id else "place-this-chat")
        return self.say("place-other", digits=str(place)[-4:])
