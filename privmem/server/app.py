"""Putting the routes together, and serving them."""

import asyncio
import logging
import socket
from array import array
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from functools import lru_cache
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from privmem import Memory, SetupError
from privmem.server import api, gate, mem0
from privmem.server.mcp import OverHttp

SECONDS_TO_FINISH = 10
PEOPLE_HEARD = 10_000


def build(memory: Memory, mcp: OverHttp) -> FastAPI:
    app = FastAPI(
        title="privmem",
        version=version("privmem"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        exception_handlers={RequestValidationError: gate.invalid, HTTPException: gate.unrouted},
        # Its spans and logs would hold what was sent.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.add_middleware(gate.Gate, memory=memory)
    app.router.routes += api.router.routes + mem0.router.routes  # `include_router` would match each request twice.
    app.state.heard = lru_cache(PEOPLE_HEARD)(lambda _: array("q"))
    app.router.add_route("/mcp", mcp, methods=["POST"])  # type: ignore[arg-type]

    @app.get(gate.HEALTH, operation_id="health", openapi_extra={"security": []})
    async def health() -> dict[str, str]:
        """Whether the store answers. It needs no token."""
        await memory.has_backups()
        return {"status": "ok"}

    document = app.openapi()
    document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{"token": []}]
    return app


@asynccontextmanager
async def serving(memory: Memory, host: str = "127.0.0.1", port: int = 0) -> AsyncIterator[str]:
    """Serve in this event loop until the block ends and the requests under way are done. Gives the URL."""
    logging.getLogger("uvicorn.access").disabled = True  # mem0's URLs hold ids.
    mcp = OverHttp()
    config = uvicorn.Config(
        build(memory, mcp),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=SECONDS_TO_FINISH,
    )
    server, listener = uvicorn.Server(config), _listen(host, port)
    # Signals are the process's to handle, which has a store to close and may have a bot.
    server.capture_signals = nullcontext  # type: ignore[method-assign, assignment]

    async def serve() -> None:  # In a task of its own, or MCP's task group would wrap the caller's errors.
        async with mcp.sessions.run():
            await server.serve([listener])

    running = asyncio.create_task(serve())
    try:
        yield f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    finally:
        server.should_exit = True
        await running


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise SetupError(
            f"The service cannot listen there ({error.strerror}). Give another --host or --port."
        ) from None
    # asyncio sets this only on sockets that it made, and without it each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
