"""What the bot's own process adds to `privmem.process`: a quiet discord.py, and a health probe."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import discord
from aiohttp import web

from privmem import SetupError, process
from privmem.process import until_stopped

__all__ = ["health_probe", "log_safely", "until_stopped"]


def log_safely(level: int = logging.INFO) -> None:
    process.log_safely(level)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # privmem has no use for voice.


@asynccontextmanager
async def health_probe(port: int, is_healthy: Callable[[], Awaitable[bool]]) -> AsyncIterator[None]:
    """`GET /healthz` on loopback, answered with 200 or 503."""

    async def answer(_: web.Request) -> web.Response:
        return web.Response(status=200 if await is_healthy() else 503)

    app = web.Application()
    app.router.add_get("/healthz", answer)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port).start()
    except OSError:
        await runner.cleanup()
        raise SetupError(f"Port {port} cannot be used for the health probe. Choose another.") from None
    try:
        yield
    finally:
        await runner.cleanup()
