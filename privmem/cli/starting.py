"""`privmem init`, `run` and `demo`."""

import asyncio
import os
import re
from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

import typer

from privmem import Memory, SetupError
from privmem.cli import configuring, terminal
from privmem.cli.arguments import AsJson, Locale
from privmem.cli.faults import Fault, Status
from privmem.cli.opening import location, settings_of, with_memory
from privmem.maintenance import Settings, fetch_reader, key_file_of

NO_LOGIN = "DISCORD_TOKEN is not set; copy the bot's token from Discord's Developer Portal into the config file."


def init(
    ctx: typer.Context,
    policy: Annotated[Literal["default", "strict"] | None, typer.Option(help=" ".join(configuring.POLICIES))] = None,
    contact: Annotated[str | None, typer.Option(help="How members reach you, for the privacy notice.")] = None,
    backup_dir: Annotated[Path | None, typer.Option(help="The folder for the daily backups.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Ask no questions.")] = False,
    as_json: AsJson = False,
) -> None:
    """Make the config file, the root key and the encrypted store. Whatever exists already is left as it is."""
    options = {"policy": policy, "contact": contact, "backup_dir": backup_dir}
    with _configured(ctx, {name: str(value) for name, value in options.items() if value}, asks=not (yes or as_json)):
        settings = settings_of(ctx)
        key_file = location(ctx)["key_file"] = key_file_of(settings)
        key_is_new = key_file is not None and not key_file.exists()
        with_memory(ctx, Memory.has_backups, create=True)
    _fetch_if_installed(settings)
    key = f"{key_file} ({'new' if key_is_new else 'already there'})" if key_file else "from the environment"
    rows = [
        ("Config file", str(settings.config_file or "none for this store: give every command the same settings")),
        ("Store", "PostgreSQL, at PRIVMEM_DATABASE_URL" if settings.database_url else str(settings.data_dir)),
        ("Root key", key),
        ("Policy", str(settings.policy or "default; `privmem init --help` tells why you may want strict")),
        ("Backups", str(settings.backup_dir or "none are scheduled")),
    ]
    lines = [
        *terminal.columns(rows),
        "Keep a copy of the key somewhere safe, apart from the store and its backups. Without it nothing can be read.",
        f"The store is ready: {'' if discord_token() else 'set DISCORD_TOKEN, and '}start the bot with `privmem run`.",
    ]
    document = {"config_file": settings.config_file, "data_dir": settings.data_dir, "key_file": key_file}
    terminal.report(document | {"key_is_new": key_is_new}, lines, as_json=as_json)


def _configured(ctx: typer.Context, chosen: dict[str, str], *, asks: bool) -> AbstractContextManager[None]:
    path, settings = Settings.config_path(), Settings.without_file(**ctx.obj | chosen)
    is_there = os.path.lexists(path)
    if not (is_there or settings.would_hide_default_store):
        chosen |= configuring.ask(settings) if asks else {}
        token = configuring.ask_token() if asks and not discord_token() else ""
        settings = Settings.without_file(**ctx.obj | chosen)
        settings.key_file = key_file_of(settings)
        is_needed = bool(chosen or token or os.environ.get("PRIVMEM_CONFIG"))
        return configuring.new_config(path, settings.as_config(token), is_needed=is_needed)
    if chosen and is_there:
        raise Fault(Status.REFUSED, f"{path} exists, so nothing was changed; edit it, or leave out init's options.")
    if chosen:
        raise Fault(Status.REFUSED, "You have a store already; point PRIVMEM_CONFIG at a new file for this other one.")
    return nullcontext()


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
    health_port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Answer GET /healthz on this port, on loopback.")
    ] = None,
) -> None:
    """Run the stand-alone bot, with the token in DISCORD_TOKEN. It chats if PRIVMEM_CHAT_MODEL is set."""
    shard_ids = None if shards is None else _shard_range(shards, shard_count)
    options = dict(location(ctx))
    from privmem.bot import standalone

    if not (token := discord_token()):
        raise Fault(Status.SETUP, NO_LOGIN)
    asyncio.run(standalone.run(options, token, shard_ids=shard_ids, shard_count=shard_count, health_port=health_port))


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

    _fetch_if_installed(Settings.without_file())
    asyncio.run(demo.run(port=port, locale=locale, open_browser=browser))
