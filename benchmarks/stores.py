"""Filling privmem's stores quickly."""

import asyncio
from datetime import timedelta
from functools import partial
from pathlib import Path

from msgspec import structs

from benchmarks import corpus
from privmem import Memory
from privmem.records.subjects import subject_of
from privmem.transfer.statements import Batch, Statement

IDLE_EVERY = 100
IDLE_FOR = timedelta(days=700)

_COPIES_A_COMMIT = 1000


def paths(folder):
    return {"data_dir": Path(folder) / "store", "key_file": Path(folder) / "root.key"}


def roomy_policy(folder):
    """The default policy, but that a full record can still be added to and that nobody is rate-limited."""
    path = Path(folder) / "policy.toml"
    path.write_text("[limits]\nfacts = 1200\ncommands_per_minute = 1000000\n")
    return path


def is_idle(person):
    """These were last active long ago, though not for long enough to be erased."""
    return person % IDLE_EVERY == IDLE_EVERY - 1


def batch_of(texts, said_at=None):
    return Batch([Statement(text, said_at, whole=True) for text in texts])


async def fill(folder, people, facts, database_url=None):
    """The distinct profiles are imported. Everyone gets a copy of one, sealed under a key of their own."""
    async with Memory.open(**paths(folder), database_url=database_url, create=True) as memory:
        originals = range(min(people, corpus.distinct_profiles(facts)))
        await asyncio.gather(*(_import(memory, person, facts) for person in originals))
        vault = memory._core.vault
        lookups = [_lookup(vault, person) for person in originals]
        templates = await vault.run(lambda session: list(map(session.open, lookups)), lookups, synced=False)
        for start in range(0, people, _COPIES_A_COMMIT):
            group = range(start, min(people, start + _COPIES_A_COMMIT))
            await vault.run(partial(_copy, templates, group), [_lookup(vault, p) for p in group], synced=False)


async def _import(memory, person, facts):
    batch = batch_of(corpus.facts_of(person, facts), memory.now())
    await memory.import_(corpus.user_id(person), batch, place=corpus.SERVER)


def _lookup(vault, person):
    return vault.keyring.lookup(subject_of(corpus.user_id(person)))


def _copy(templates, group, session):
    for person in group:
        template = templates[person % len(templates)]
        record = template if person < len(templates) else _like(template, person, session)
        day = session.today - (IDLE_FOR.days if is_idle(person) else 0)
        record.state = structs.replace(record.state, active_on=day, active_in={corpus.SERVER: day})
        session.put(record)


def _like(template, person, session):
    record = session.start(subject_of(corpus.user_id(person)))
    record.held, record.facts = template.held, template.facts
    record.history, record.index = template.history, template.index
    session.log(record, "import", "operator", corpus.SERVER)
    return record
