"""Commands that bring their own translations, since a bot has one translator and it belongs to the host."""

import re
from collections.abc import Sequence
from typing import Any

import discord
from discord import app_commands

from privmem.wording import ENGLISH, LOCALES, say

Payload = dict[str, Any]

GUILD_INSTALL, OTHER_PRIVATE_CHANNELS = 0, 2

_COMMAND = re.compile(
    r"`/((?:memory|knowledge)(?: (?:save|show|edit|forget|erase|export|import|settings|log|privacy))?)`"
)


class LocalisedGroup(app_commands.Group):
    """Takes its wording from `locales/`: `name-save`, `about-memory-save`, `about-memory-save-where`, `choice-here`."""

    def describe(self) -> None:
        """Fill in the descriptions that a host's help command would read."""
        for command in (self, *self.commands):
            command.description = say(ENGLISH, "-".join(("about", *command.qualified_name.split())))

    def to_dict(self, tree: app_commands.CommandTree[Any]) -> Payload:
        return _installable(_worded(super().to_dict(tree), ()), tree)

    async def get_translated_payload(
        self, tree: app_commands.CommandTree[Any], translator: app_commands.Translator
    ) -> Payload:
        return self.to_dict(tree)


class LocalisedMenu(app_commands.ContextMenu):
    """A right-click command. Its name is the English of a message, such as `command-remember-this`."""

    def to_dict(self, tree: app_commands.CommandTree[Any]) -> Payload:
        message_id = "-".join(("command", *self.name.lower().split()))
        return _installable(super().to_dict(tree) | _field("name", message_id), tree)

    async def get_translated_payload(
        self, tree: app_commands.CommandTree[Any], translator: app_commands.Translator
    ) -> Payload:
        return self.to_dict(tree)


class CommandMentions:
    """Turns a message's `/memory show` into a mention, which opens that command whatever it is called for the member.

    A mention needs the command's id. The host does the syncing, so ids are taken from the commands as they are used.
    """

    def __init__(self) -> None:
        self._ids: dict[tuple[str, int | None], str] = {}
        """By name, and by server for a command that was synced to one."""

    def note(self, interaction: discord.Interaction[Any]) -> None:
        data: Payload = dict(interaction.data or {})
        if interaction.type is discord.InteractionType.application_command:
            self._ids[data["name"], interaction.guild_id if data.get("guild_id") else None] = data["id"]

    def linked(self, text: str, locale: str, server: int | None) -> str:
        """A command that cannot be mentioned gets the name that it has in `locale`."""

        def mention(found: re.Match[str]) -> str:
            names = found[1].split()
            command_id = self._ids.get((names[0], server)) or self._ids.get((names[0], None))
            if command_id and names[1:]:
                return f"</{found[1]}:{command_id}>"
            return f"`/{' '.join(say(locale, f'name-{name}') for name in names)}`"

        return _COMMAND.sub(mention, text)


def _installable(payload: Payload, tree: app_commands.CommandTree[Any]) -> Payload:
    """Discord refuses a whole sync, the host's commands too, over one install type that the app has not enabled."""
    application = tree.client.application
    if not (application and application.user_integration_config):
        payload["integration_types"] = [GUILD_INSTALL]
        payload["contexts"] = [context for context in payload["contexts"] if context != OTHER_PRIVATE_CHANNELS]
    return payload


def _worded(node: Payload, parents: Sequence[str]) -> Payload:
    path = (*parents, node["name"])
    worded = node | _field("description", "-".join(("about", *path)))
    worded["name_localizations"] = _translations(f"name-{node['name']}")
    if "options" in node:
        worded["options"] = [_worded(option, path) for option in node["options"]]
    if "choices" in node:
        worded["choices"] = [choice | _field("name", f"choice-{choice['value']}") for choice in node["choices"]]
    return worded


def _field(field: str, message_id: str) -> Payload:
    return {field: say(ENGLISH, message_id), f"{field}_localizations": _translations(message_id)}


def _translations(message_id: str) -> dict[str, str]:
    return {locale: say(locale, message_id) for locale in LOCALES if locale != ENGLISH}
