"""Opening the memory for the length of one command."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypedDict, TypeVar

import typer

from privmem import Memory
from privmem.maintenance import Settings

T = TypeVar("T")


class Location(TypedDict):
    """The options that come before any command."""

    data_dir: Path | None
    key_file: Path | None
    policy: str | None


def location(ctx: typer.Context) -> Location:
    """Keywords for `Memory.open`. By now the environment holds the config file's keys for Discord and for models."""
    settings_of(ctx)
    given: Location = ctx.obj
    return given


def settings_of(ctx: typer.Context) -> Settings:
    settings = Settings.resolve(**ctx.obj)
    os.environ.update({name: text for name, text in settings.other_variables.items() if not os.environ.get(name)})
    return settings


def with_memory(
    ctx: typer.Context,
    work: Callable[[Memory], Awaitable[T]],
    *,
    model: bool = False,
    local_models: bool = False,
    create: bool = False,
) -> T:
    """Run `work` as the operator. The models are slow to load, so they must be asked for."""

    async def opened() -> T:
        async with Memory.open(
            **location(ctx),
            model=None if model else [],
            embeddings=None if local_models else False,
            reader=None if local_models else False,
            create=create,
        ) as memory:
            return await work(memory.acting_as("operator"))

    return asyncio.run(opened())
