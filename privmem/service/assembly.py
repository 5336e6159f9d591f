"""Building an open memory's parts from its settings."""

import asyncio
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from privmem.config.policy import Policy
from privmem.config.retention import Schedule
from privmem.config.settings import Settings, reveal
from privmem.errors import SetupError
from privmem.reader import Reader, load
from privmem.service.core import Core
from privmem.vault.opening import open_store
from privmem.vault.vault import Clock, Vault

if TYPE_CHECKING:
    from privmem.merge.judges.llm import Merger
    from privmem.recall.embeddings import Embedder


async def assemble(settings: Settings, clock: Clock | None, *, create: bool) -> Core:
    building = asyncio.ensure_future(asyncio.to_thread(_build, settings, clock, create=create))
    try:
        return await asyncio.shield(building)
    except asyncio.CancelledError:
        # The thread cannot be stopped, and the store that it opens would stay locked for good.
        for built in await asyncio.gather(building, return_exceptions=True):
            if isinstance(built, Core):
                await built.vault.close()
        raise


def _build(settings: Settings, clock: Clock | None, *, create: bool) -> Core:
    # The store comes last, so that a mistake elsewhere makes no key and no files.
    policy = settings.load_policy()
    merger, (reader, embedder) = _merger(settings, policy), local_models(settings)
    schedule = Schedule(policy.retention)
    store, keyring = open_store(settings, create=create)
    vault = Vault(store, keyring, settings.data_dir, clock or partial(datetime.now, UTC), schedule)
    return Core(settings, policy, schedule, vault, merger, reader, embedder)


def _merger(settings: Settings, policy: Policy) -> "Merger | None":
    if not settings.model:
        if settings.model_url and settings.model is None:
            raise SetupError("A model URL is set, but no model. Set PRIVMEM_MODEL to a name that the server knows.")
        return None
    from privmem.merge.judges.llm import Merger

    return Merger(
        settings.model,
        url=reveal(settings.model_url),
        api_key=reveal(settings.model_api_key),
        deadline_seconds=policy.model.deadline_seconds,
        output=policy.model.output,
        failures_before_pause=policy.model.failures_before_pause,
        pause_seconds=policy.model.pause_seconds,
    )


def local_models(settings: Settings) -> tuple[Reader | None, "Embedder | None"]:
    """The reader needs an embedder to find the facts that it is to judge, even if search is to go by words."""
    reader = load(Path(settings.reader) if isinstance(settings.reader, str) else settings.reader)
    if not (settings.embeddings or reader):
        return None, None
    from privmem.recall.embeddings import Embedder

    is_named = isinstance(settings.embeddings, str | Path)
    return reader, Embedder(reader.embedding_model if reader and not is_named else settings.embeddings or True)
