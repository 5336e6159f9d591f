"""`privmem init`, `run` and `demo`."""

import asyncio
import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from privmem import Memory, SetupError
from privmem.cli import terminal
from privmem.cli.arguments import AsJson, Locale
from privmem.cli.faults import Fault, Status
from privmem.cli.opening import location, settings_of, with_memory
from privmem.maintenance import Settings, fetch_reader, key_file_of

NO_LOGIN = "DISCORD_TOKEN is not set; copy the bot's token from Discord's Developer Portal into that variable."


def init(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Make the root key and the encrypted store. Whatever exists already is left as it is."""
    settings = settings_of(ctx)
    key_file = location(ctx)["key_file"] = key_file_of(settings)
    key_is_new = key_file is not None and not key_file.exists()
    with_memory(ctx, Memory.has_backups, create=True)
    _fetch_if_installed(settings)
    store = "PostgreSQL, at PRIVMEM_DATABASE_URL" if settings.database_url else str(settings.data_dir)
    key = f"{key_file} ({'new' if key_is_new else 'already there'})" if key_file else "from the environment"
    lines = [
        *terminal.columns([("Store", store), ("Root key", key)]),
        "Keep a copy of the key somewhere safe, apart from the store and its backups. Without it nothing can be read.",
        "The store is ready: set DISCORD_TOKEN, and start the bot with `privmem run`.",
    ]
    document = {"data_dir": str(settings.data_dir), "key_file": key_file and str(key_file), "key_is_new": key_is_new}
    terminal.report(document, lines, as_json=as_json)


def fetch(as_json: AsJson = False) -> None:
    """Download the reader and prepare it. It is used from then on, and needs no network again."""
    folder = _fetch()
    terminal.report({"folder": str(folder)}, [f"The reader is ready, in {folder}."], as_json=as_json)


def _fetch() -> Path:
    with terminal.progress_bar("Fetching the reader") as advance:
        return fetch_reader(lambda _, done, total: advance(done, total))


def _fetch_if_installed(settings: Settings) -> None:
    if settings.reader in (None, True) and find_spec("onnxruntime") and find_spec("sentencepiece"):
        try:
            _fetch()
        except SetupError as error:
            terminal.note(f"Going on without the reader. {error}")


def discord_token() -> str:
    return os.environ.get("DISCORD_TOKEN", "").strip()


def run(
    ctx: typer.Context,
    shards: Annotated[str | None, typer.Option(help="This process's shards, such as 0-3.")] = None,
    shard_count: Annotated[int | None, typer.Option(min=1, help="How many shards there are in all.")] = None,
) -> None:
    """Run the stand-alone bot, with the token in DISCORD_TOKEN. It chats if PRIVMEM_CHAT_MODEL is set."""
    shard_ids = None if shards is None else _shard_range(shards, shard_count)
    if not (token := discord_token()):
        raise Fault(Status.SETUP, NO_LOGIN)
    from privmem.bot import standalone

    asyncio.run(standalone.run(dict(location(ctx)), token, shard_ids=shard_ids, shard_count=shard_count))


def _shard_range(shards: str, shard_count: int | None) -> list[int]:
    found = re.fullmatch(r"([0-9]{1,5})(?:-([0-9]{1,5}))?", shards)
    ids = list(range(int(found[1]), int(found[2] or found[1]) + 1)) if found else []
    if not ids or shard_count is None or ids[-1] >= shard_count:
        raise Fault(Status.USAGE, "Shards count from 0 and need their total; write --shards 0-3 --shard-count 8.")
    return ids


def demo(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="On loopback; by default a free one.")] = None,
    locale: Locale = "en-US",
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Try the real bot on a Discord-like page. It needs no token or key, and keeps nothing."""
    from privmem.bot import demo

    _fetch_if_installed(Settings.resolve())
    asyncio.run(demo.run(port=port, locale=locale, open_browser=browser))
