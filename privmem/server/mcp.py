"""The three tools over MCP. The person and the place come from the launch or the token, never from a tool's call."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from importlib.metadata import version
from threading import Thread
from typing import Any, cast

from fastapi import Request
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from privmem import Memory, Place, Tools
from privmem.server.gate import bound_of

Context = ServerRequestContext[Any, Any]

_INSTRUCTIONS = (
    "This is the user's memory. Call recall with no query at the start of a conversation, and remember when they"
    " state a lasting fact about themselves."
)


def _server(tools_for: Callable[[Context], Tools]) -> Server[Any]:
    async def list_tools(context: Context, _: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_tool(**schema["function"]) for schema in tools_for(context).schemas()])

    async def call_tool(context: Context, call: types.CallToolRequestParams) -> types.CallToolResult:
        tools = tools_for(context)
        answer = await tools.call(call.name, call.arguments or {})
        return types.CallToolResult(content=[types.TextContent(text=answer)], is_error=bool(tools.refusals))

    server = Server(
        "privmem",
        version=version("privmem"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    server.middleware.clear()  # Its tracing would record what a client sends.
    return server


def _tool(name: str, description: str, parameters: dict[str, Any]) -> types.Tool:
    if name == "forget":  # A token may not ask for the latest fact.
        what = {"type": "string", "description": "A few words of the fact, or its id from `recall`."}
        parameters |= {"properties": {"what": what}, "required": ["what"]}
    hints = types.ToolAnnotations(read_only_hint=name == "recall", open_world_hint=False)
    return types.Tool(name=name, description=description, input_schema=parameters, annotations=hints)


async def serve_stdio(memory: Memory, user: str, place: Place) -> None:
    """Until the host closes standard input."""
    server = _server(lambda _: memory.tools(user, place=place, create=True))
    async with stdio_server(cast(Any, _input_lines())) as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


async def _input_lines() -> AsyncIterator[str]:
    """The SDK waits for input in a thread that neither a cancellation nor the exit can leave, so Ctrl-C would hang."""
    stdin = open(0, encoding="utf-8", errors="replace", closefd=False)  # noqa: ASYNC230, SIM115

    def read(line: Future[str]) -> None:
        if line.set_running_or_notify_cancel():
            try:
                line.set_result(stdin.readline())
            except OSError:  # Its terminal is gone.
                line.set_result("")

    while True:
        Thread(target=read, args=[line := Future[str]()], daemon=True).start()
        if not (text := await asyncio.wrap_future(line)):
            return
        yield text


class OverHttp:
    """It keeps no sessions, so that each call is checked against its own token."""

    def __init__(self) -> None:
        server = _server(lambda context: bound_of(cast(Request, context.request)).tools(create=True))
        self.sessions = StreamableHTTPSessionManager(server, json_response=True, stateless=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        bound_of(Request(scope)).tools()  # A token that is not for one person and place is told so as it connects.
        await self.sessions.handle_request(scope, receive, send)
