"""The real cogs on a throwaway store, behind simcord's Discord-like page. Needs no token, key or LLM."""

import asyncio
import logging
import os
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import discord
from aiohttp import web

from privmem import Memory, SetupError
from privmem.bot import UserDataCog
from privmem.bot.reply import stopped_view
from privmem.bot.standalone import MemoryBot
from privmem.process import log_safely, until_stopped
from privmem.wording import ENGLISH, say

if TYPE_CHECKING:
    import simcord

SERVERS = ("Tea House", "Chess Club")
ROOMS = (*SERVERS, "DM")

# simcord's clock stands still, so a minute's allowance of commands would never come back.
_POLICY = "[limits]\ncommands_per_minute = 1000000\nchats_per_minute = 1000000\n"

# Once the channel fills the window, simcord's page leaves a command's reply out of sight below it.
_FOLLOW_REPLIES = """
{
  const timeline = document.getElementById("channel-timeline");
  let newest = 0n;
  new MutationObserver(() => {
    const last = BigInt([...timeline.querySelectorAll("[data-message-id]")].at(-1)?.dataset.messageId ?? 0);
    if (last > newest) {
      newest = last;
      requestAnimationFrame(() => timeline.scrollTo(0, timeline.scrollHeight));
    }
  }).observe(document.getElementById("channel-message-list"), { childList: true });
}
"""


@dataclass
class _Demo:
    """simcord serves one channel for each event loop, so each room has a thread, and all share one memory."""

    memory: Memory
    locale: str
    ports: dict[str, int | None]
    starting: threading.Lock = field(default_factory=threading.Lock)
    """The jobs belong to the loop that starts them, so one room starts and stops them at a time."""
    urls: dict[str, Future[str]] = field(default_factory=lambda: {room: Future() for room in ROOMS})
    ready: dict[str, Future[None]] = field(default_factory=lambda: {room: Future() for room in ROOMS})
    over: Future[None] = field(default_factory=Future)


class _DemoBot(MemoryBot):
    def __init__(self, memory: Memory, locale: str) -> None:
        super().__init__(memory, shard_count=1)
        self._locale = discord.Locale(locale)

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:  # noqa: ANN401
        if event == "interaction":  # simcord's members all speak English. No handler has started yet.
            args[0].locale = self._locale
        elif event == "message" and args[0].guild:
            args[0].guild.preferred_locale = self._locale
        super().dispatch(event, *args, **kwargs)


async def run(*, port: int | None = None, locale: str = ENGLISH, open_browser: bool = True) -> None:
    """Serve until Ctrl-C or SIGTERM, then delete the store. `port` is the first server's; the others take free ones."""
    _check_port(port)
    import_module("simcord")  # Before logging is set up, since its self-check draws a warning from discord.py.
    log_safely(logging.WARNING)
    with tempfile.TemporaryDirectory(prefix="privmem-demo-") as folder, _without_settings():
        await until_stopped(_serve(Path(folder), locale, port, open_browser=open_browser))


def _check_port(port: int | None) -> None:
    try:
        socket.create_server(("127.0.0.1", port or 0)).close()
    except (OSError, OverflowError):
        raise SetupError(f"Port {port} cannot be used. Choose another, or leave it out.") from None


@contextmanager
def _without_settings() -> Iterator[None]:
    """The demo must not touch a real store, model or backup folder that the environment names."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.upper().startswith("PRIVMEM_")}
    try:
        yield
    finally:
        os.environ.update(hidden)


async def _serve(folder: Path, locale: str, port: int | None, *, open_browser: bool) -> None:
    (policy := folder / "policy.toml").write_text(_POLICY, encoding="utf-8")
    async with Memory.open(
        data_dir=folder / "data", key_file=folder / "root.key", policy=policy, create=True
    ) as memory:
        await memory.warm_up()
        demo = _Demo(memory, locale, {ROOMS[0]: port})
        rooms = [asyncio.create_task(asyncio.to_thread(asyncio.run, _room(demo, room))) for room in ROOMS]
        announcing = asyncio.create_task(_announce(demo, open_browser=open_browser))
        try:
            await asyncio.wait(rooms, return_when=asyncio.FIRST_COMPLETED)
        finally:
            announcing.cancel()
            demo.over.set_result(None)
            await asyncio.gather(*rooms)


async def _announce(demo: _Demo, *, open_browser: bool) -> None:
    for ready in demo.ready.values():
        await _result(ready)
    links = [f"  {room:<11} {url.result()}" for room, url in demo.urls.items()]
    print(say(demo.locale, "demo-running"), *links, say(demo.locale, "demo-stop"), sep="\n", flush=True)  # noqa: T201
    if open_browser:
        await asyncio.to_thread(webbrowser.open, demo.urls[ROOMS[0]].result())


async def _room(demo: _Demo, room: str) -> None:
    import simcord

    async with AsyncExitStack() as stack:
        bot = _DemoBot(demo.memory, demo.locale)
        env = simcord.Env(bot, settle_timeout=60)
        channel, viewers = _build_world(env, bot, room)
        _read_typed_mentions(env)
        _show_command_mentions()
        with demo.starting:
            await env.start()
            stack.push_async_callback(env.shutdown)
            await demo.memory.jobs.stop()  # They have run once, and simcord would make clicks wait for their timers.
        page = env.preview(channel, viewers=viewers, layout="channel", locale=demo.locale, port=demo.ports.get(room))
        _add_script(page, _FOLLOW_REPLIES)
        await stack.enter_async_context(page)
        demo.urls[room].set_result(page.url)
        welcoming = asyncio.create_task(_welcome(demo, room, bot, channel.id, page))
        over = asyncio.create_task(_result(demo.over))
        done, _ = await asyncio.wait([welcoming, over], return_when=asyncio.FIRST_COMPLETED)
        welcoming.cancel()
        await done.pop()


def _add_script(page: "simcord.Preview", script: str) -> None:
    """simcord has no hook for this, and its version is pinned."""
    serve = page._server._static

    async def serve_with_script(request: web.Request) -> web.Response:
        response: web.Response = await serve(request)
        if request.path == "/app.js":
            response.text = f"{response.text}{script}"
        return response

    page._server._static = serve_with_script  # type: ignore[method-assign]


def _read_typed_mentions(env: "simcord.Env") -> None:
    """Discord's client turns a typed name into a mention, and simcord's page does not."""
    create, bot = env.backend.create_message, env.backend.bot_user

    def create_message(channel_id: int, author_id: int, content: str | None = "", **rest: Any) -> Any:  # noqa: ANN401
        return create(channel_id, author_id, (content or "").replace(f"@{bot.name}", f"<@{bot.id}>"), **rest)

    env.backend.create_message = create_message  # type: ignore[method-assign]


def _show_command_mentions() -> None:
    """Discord's client shows them in an embed too, where simcord's page would print their ids."""
    from simcord.preview._markdown import _FIELD_POLICIES

    _FIELD_POLICIES["embed_description"]["commands"] = True


def _build_world(env: "simcord.Env", bot: _DemoBot, room: str) -> tuple["simcord.ChannelHandle", list[Any]]:
    """Ids come from simcord's clock, so every room builds the same world before that clock can have moved."""
    env.backend.bot_user.name = "privmem"
    alice, bob = env.create_user("alice", global_name="Alice"), env.create_user("bob", global_name="Bob")
    bot.owner_id = alice.id
    rooms: dict[str, tuple[simcord.ChannelHandle, list[Any]]] = {}
    for name in SERVERS:
        server = env.create_guild(name, owner=alice)
        channel = server.create_text_channel(name.lower().replace(" ", "-"))
        rooms[name] = channel, [server.add_member(alice), server.add_member(bob)]
    env.backend.clock.advance((datetime.now(UTC) - env.now()).total_seconds())
    return rooms.get(room) or (alice.dm_channel, [alice])


async def _welcome(demo: _Demo, room: str, bot: _DemoBot, channel_id: int, page: "simcord.Preview") -> None:
    urls = {other: await _result(url) for other, url in demo.urls.items()}
    buttons = stopped_view()
    personal = bot.get_cog(UserDataCog.__name__)
    if room == ROOMS[0] and isinstance(personal, UserDataCog):
        buttons.add_item(personal.dispatcher.learning_button(demo.locale))
    for other in ROOMS:
        if other != room:
            buttons.add_item(discord.ui.Button(label=say(demo.locale, "demo-go", room=other), url=urls[other]))
    welcome = say(demo.locale, f"demo-welcome-{ROOMS.index(room) + 1}")
    await bot.get_partial_messageable(channel_id).send(welcome, view=buttons)
    await page.refresh()
    demo.ready[room].set_result(None)
    await page.wait_closed()


async def _result(future: Future[Any]) -> Any:  # noqa: ANN401
    """Shielded, since other threads wait for the same future."""
    return await asyncio.shield(asyncio.wrap_future(future))
