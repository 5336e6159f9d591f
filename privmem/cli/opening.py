"""Finding the settings, and opening the memory for the length of one command."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from typing import TypeVar

from typer import Context

from privmem import Memory
from privmem.maintenance import Settings

T = TypeVar("T")

NO_LOGIN = "DISCORD_TOKEN is not set; copy the bot's token from Discord's Developer Portal into the config file."


def settings_of(ctx: Context) -> Settings:
    """`ctx.obj` holds the options that come before any command, as keywords for `Memory.open`.

    This also puts the config file's keys for Discord and for models in the environment, where their libraries look.
    """
    settings = Settings.resolve(**ctx.obj)
    os.environ.update({name: text for name, text in settings.other_variables.items() if not os.environ.get(name)})
    return settings


def discord_token() -> str:
    return os.environ.get("DISCORD_TOKEN", "").strip()


def with_memory(
    ctx: Context,
    work: Callable[[Memory], Awaitable[T]],
    *,
    model: bool = False,
    local_models: bool = False,
    create: bool = False,
) -> T:
    """Run `work` as the operator. The models are slow to load, so they must be asked for."""
    settings_of(ctx)
    models: list[str] | None = None if model else []
    local = None if local_models else False

    async def opened() -> T:
        async with Memory.open(**ctx.obj, model=models, embeddings=local, reader=local, create=create) as memory:
            return await work(memory.acting_as("operator"))

    return asyncio.run(opened())
