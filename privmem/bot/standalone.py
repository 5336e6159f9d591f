"""A bot that remembers, and chats if it has a model: what `privmem run` starts."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING, Any

import aiohttp
import discord
from aiohttp import web
from discord.ext import commands
from discord.http import Route

from privmem import Memory, PrivmemError, SetupError
from privmem.bot import KnowledgeCog, UserDataCog
from privmem.bot.chat_cog import ChatCog
from privmem.bot.dispatcher import logger
from privmem.maintenance import Settings, connect_chat_model
from privmem.process import log_safely, settle_garbage, until_stopped

if TYPE_CHECKING:
    from privmem.bot.chat_model import ChatModel

_COMPARED = (
    "type", "name", "name_localizations", "description", "description_localizations", "options", "choices", "value",
    "required", "autocomplete", "default_member_permissions", "contexts", "integration_types",
)  # fmt: skip


class MemoryBot(commands.AutoShardedBot):
    """Needs no privileged intent, so Discord gives it the text only of DMs and of messages that mention it."""

    def __init__(self, memory: Memory, model: "ChatModel | None" = None, **shards: Any) -> None:  # noqa: ANN401
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # It has no use for voice.
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True, messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            **shards,
        )
        self.memory, self._model = memory, model

    async def setup_hook(self) -> None:
        chats = self._model is not None
        personal = UserDataCog(self, self.memory, chats=chats)
        for cog in (personal, KnowledgeCog(self, self.memory, chats=chats), ChatCog(personal, self._model)):
            await self.add_cog(cog)
        if await self._commands_changed():
            await self.tree.sync()
            logger.info("The commands were sent to Discord.")

    async def on_message(self, message: discord.Message, /) -> None:
        """It has no text commands, and discord.py would log each mention as an unknown one."""

    async def on_ready(self) -> None:
        logger.info("Connected to Discord.")

    async def is_healthy(self) -> bool:
        """Whether every shard is connected, and the store answers."""
        try:
            await self.memory.jobs.last_reports()
        except PrivmemError:
            return False
        return self.is_ready() and not any(shard.is_closed() for shard in self.shards.values())

    @property
    def invite_link(self) -> str:
        assert self.application_id
        to_answer = discord.Permissions(
            view_channel=True, send_messages=True, send_messages_in_threads=True, read_message_history=True
        )
        return discord.utils.oauth_url(self.application_id, permissions=to_answer)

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


async def run(memory_options: dict[str, Any], token: str, **options: Any) -> None:  # noqa: ANN401
    """Open the memory, and `serve` until SIGTERM or Ctrl-C."""
    log_safely()
    async with Memory.open(**memory_options) as memory:
        await until_stopped(serve(memory, memory_options, token, **options))
    logger.info("Stopped.")


async def serve(
    memory: Memory,
    memory_options: dict[str, Any],
    token: str,
    *,
    health_port: int | None = None,
    **shards: Any,  # noqa: ANN401
) -> None:
    """Log in, and stay connected. `memory_options` are the keywords that `memory` was opened with."""
    token = token.strip()
    if not token or not token.isascii() or not token.isprintable():
        raise SetupError("There is no usable bot token. Set DISCORD_TOKEN to the one on your Discord app's Bot page.")
    async with AsyncExitStack() as stack:
        settings = Settings.resolve(**{name: memory_options.get(name) for name in ("data_dir", "database_url")})
        model = await asyncio.to_thread(chat_model, settings, stack)
        bot = await stack.enter_async_context(MemoryBot(memory, model, **shards))
        if health_port:
            await stack.enter_async_context(health_probe(health_port, bot))
        try:
            await bot.login(token)
            settle_garbage()
            print(f"Add the bot to a server: {bot.invite_link}", flush=True)  # noqa: T201
            return await bot.connect()
        except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
            problem = _explain(error)
    raise SetupError(problem)  # Out here, so that it is not chained to an error that may quote the token.


def chat_model(settings: Settings, owned: AsyncExitStack) -> "ChatModel | None":
    """Blocks, and makes no request. `owned` gets the connection."""
    if not (endpoint := connect_chat_model(settings, owned)):
        logger.info(
            "No chat model is set, so this bot keeps facts and uses none: only programs that you connect to its store"
            " do. To have it chat, set PRIVMEM_CHAT_MODEL."
        )
        return None
    from privmem.bot.chat_model import ChatModel

    logger.info("Chatting with %s.", endpoint.label)
    return ChatModel(endpoint, settings.chat_persona)


@asynccontextmanager
async def health_probe(port: int, bot: MemoryBot) -> AsyncIterator[None]:
    """`GET /healthz` on loopback, answered with 200 or 503."""

    async def answer(_: web.Request) -> web.Response:
        return web.Response(status=200 if await bot.is_healthy() else 503)

    app = web.Application()
    app.router.add_get("/healthz", answer)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, "127.0.0.1", port).start()
        except OSError:
            raise SetupError(f"Port {port} cannot be used for the health probe. Choose another.") from None
        yield
    finally:
        await runner.cleanup()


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
