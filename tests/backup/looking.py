"""What a store or an archive holds, in a form that tests can compare."""

import tempfile

from privmem import Memory
from privmem.maintenance import Settings, restore

EVERYONE = {1: ["I like tea", "I have 2 dogs"], 2: ["I like tea", "I have 3 dogs"], 3: ["I like tea", "I have 4 dogs"]}


def without(*users):
    return {user: texts for user, texts in EVERYONE.items() if user not in users}


async def facts_in(memory):
    profiles = {user: await memory.show(user) for user in range(1, 6)}
    return {user: [fact.text for fact in profile.facts] for user, profile in profiles.items() if profile.facts}


async def facts_at(paths):
    async with Memory.open(**paths) as memory:
        assert (await memory.verify()).problems == []
        return await facts_in(memory)


async def restorable(archive, paths, **flags):
    """What the archive gives on a machine that has only the key."""
    with tempfile.TemporaryDirectory() as data_dir:
        scratch = {"data_dir": data_dir, "key_file": paths["key_file"]}
        restore(Settings.resolve(**scratch), archive, **flags)
        return await facts_at(scratch)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}
