"""A bot that does nothing but remember: what `privmem run` starts."""

import gc
import logging
from typing import Any

import aiohttp
import discord
from discord.ext import commands
from discord.http import Route

from privmem import Memory, SetupError
from privmem.bot import KnowledgeCog, UserDataCog
from privmem.bot.process import log_safely, until_stopped

logger = logging.getLogger("privmem.bot")

_COMPARED = (
    "type", "name", "name_localizations", "description", "description_localizations", "options", "choices", "value",
    "required", "autocomplete", "default_member_permissions", "contexts", "integration_types",
)  # fmt: skip


class MemoryBot(commands.AutoShardedBot):
    """Needs no privileged intent, and reads no messages."""

    def __init__(self, memory: Memory, *, shard_ids: list[int] | None = None, shard_count: int | None = None) -> None:
        shards: dict[str, Any] = {"shard_ids": shard_ids, "shard_count": shard_count}
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            **shards,
        )
        self.memory = memory

    async def setup_hook(self) -> None:
        await self.add_cog(UserDataCog(self, self.memory))
        await self.add_cog(KnowledgeCog(self, self.memory))
        if await self._commands_changed():
            await self.tree.sync()
            logger.info("The commands were sent to Discord.")

    async def on_ready(self) -> None:
        logger.info("Connected to Discord.")

    @property
    def invite_link(self) -> str:
        assert self.application_id
        return discord.utils.oauth_url(self.application_id, permissions=discord.Permissions.none())

    async def _commands_changed(self) -> bool:
        # `tree.fetch_commands` does not ask for the translations, which would then always look changed.
        route = Route("GET", "/applications/{application_id}/commands", application_id=self.application_id)
        theirs = await self.http.request(route, params={"with_localizations": "true"})
        ours = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        return {c["name"]: _essence(c) for c in theirs} != {c["name"]: _essence(c) for c in ours}


def _essence(command: dict[str, Any]) -> dict[str, object]:
    """Without what Discord changes: it adds ids, leaves out defaults, and turns numbers into strings."""

    def compared(key: str) -> object:
        value = command[key]
        if key in ("options", "choices"):
            return list(map(_essence, value))
        return sorted(value) if isinstance(value, list) else value if isinstance(value, dict) else str(value)

    return {key: compared(key) for key in _COMPARED if command.get(key)}


async def run(
    memory_options: dict[str, Any], token: str, *, shard_ids: list[int] | None = None, shard_count: int | None = None
) -> None:
    """Serve until SIGTERM or Ctrl-C. `memory_options` are keywords for `Memory.open`."""
    token = _checked(token)
    _check_shards(shard_ids, shard_count)
    log_safely()
    async with (
        Memory.open(**memory_options) as memory,
        MemoryBot(memory, shard_ids=shard_ids, shard_count=shard_count) as bot,
    ):
        await until_stopped(_serve(bot, token))
    logger.info("Stopped.")


def _checked(token: str) -> str:
    token = token.strip()
    if not token or not token.isascii() or not token.isprintable():
        raise SetupError("There is no usable bot token. Set DISCORD_TOKEN to the one on your Discord app's Bot page.")
    return token


def _check_shards(shard_ids: list[int] | None, shard_count: int | None) -> None:
    if shard_count is not None and shard_count < 1:
        raise SetupError("The shard count must be 1 or more. Leave it out to have Discord choose.")
    if shard_ids is not None and not (shard_ids and all(0 <= shard < (shard_count or 0) for shard in shard_ids)):
        raise SetupError(
            "Shards are numbered from 0 to one below the shard count. Give the count, and shards below it."
        )


async def _serve(bot: MemoryBot, token: str) -> None:
    try:
        await bot.login(token)
        gc.freeze()  # Otherwise each full collection holds the event loop to walk all that start-up has loaded.
        print(f"Add the bot to a server: {bot.invite_link}", flush=True)  # noqa: T201
        await bot.connect()
    except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
        problem = _explain(error)
    else:
        return
    raise SetupError(problem)  # Out here, so that it is not chained to an error that may quote the token.


def _explain(error: Exception) -> str:
    match error:
        case discord.LoginFailure():
            return "Discord refused the token. Reset it on your app's Bot page, and set DISCORD_TOKEN to the new one."
        case discord.app_commands.CommandSyncFailure():
            return "Discord refused the commands. On your app's Installation page, enable Guild Install."
        case discord.HTTPException(status=status, code=code):
            return f"Discord answered with status {status} and code {code}. Try again in a few minutes."
        case discord.ConnectionClosed(code=code):
            return f"Discord closed the connection with code {code}. Check the token and the shard settings."
    return f"Discord cannot be reached ({type(error).__name__}). Check this machine's connection, and try again."
