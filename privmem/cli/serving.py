"""`privmem serve` and `privmem mcp`."""

import asyncio
import gc
import logging
from contextlib import AsyncExitStack
from importlib.util import find_spec
from typing import Annotated, Any

import typer

from privmem import Memory
from privmem.cli.arguments import checked_id
from privmem.cli.faults import Fault, Status
from privmem.cli.opening import location, with_memory
from privmem.cli.starting import NO_LOGIN, discord_token
from privmem.process import log_safely, until_stopped

logger = logging.getLogger("privmem.server")


def serve(
    ctx: typer.Context,
    host: Annotated[str, typer.Option(help="It speaks plain HTTP, so put TLS in front of any other.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8484,
    bot: Annotated[bool, typer.Option("--bot", help="Also be the bot of `privmem run`, in this process.")] = False,
) -> None:
    """Serve privmem's API, mem0's routes and MCP to programs that have a token, and run the jobs."""
    _require_extra()
    options = dict(location(ctx))
    if bot and not discord_token():
        raise Fault(Status.SETUP, NO_LOGIN)
    log_safely()
    asyncio.run(until_stopped(run_service(options, host, port, bot=bot)))
    logger.info("Stopped.")


async def run_service(options: dict[str, Any], host: str, port: int, *, bot: bool) -> None:
    """Until it is cancelled, or the bot fails."""
    from privmem.server.app import serving

    async with Memory.open(**options) as memory, AsyncExitStack() as stack:
        await memory.warm_up()
        memory.jobs.start()
        url = await stack.enter_async_context(serving(memory, host, port))
        gc.freeze()  # Otherwise each full collection holds the event loop to walk all that start-up has loaded.
        logger.info("Merging by: %s. Serving at %s", ", ".join(memory.judges), url)
        if bot:
            from privmem.bot import standalone

            await standalone.serve(memory, options, discord_token())
        else:
            await asyncio.Event().wait()


def mcp(
    ctx: typer.Context,
    user: Annotated[str, typer.Option(callback=checked_id, help="Whose memory it is.")],
    place: Annotated[str, typer.Option(help="A name such as app:editor, a server's id, or dm for all their facts.")],
) -> None:
    """Give an MCP host the tools remember, recall and forget, over standard input and output."""
    _require_extra()
    from privmem.server.mcp import serve_stdio

    async def run(memory: Memory) -> None:
        memory.tools(user, place=place)  # A mistyped place is refused now, and not at the host's first call.
        memory.jobs.start()
        await until_stopped(serve_stdio(memory, user, place))

    log_safely(logging.WARNING)
    with_memory(ctx, run, model=True, local_models=True)


def _require_extra() -> None:
    if not all(map(find_spec, ("fastapi", "mcp", "uvicorn"))):
        raise Fault(Status.SETUP, "This needs privmem's `server` extra; install privmem again with it.")
