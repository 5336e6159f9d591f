"""Short ways to ask what a memory holds."""

import pytest

from privmem import Refused

SAM, KIM = 810000000000000001, 810000000000000002
GUILD, OTHER_GUILD = 920000000000000001, 920000000000000002


def texts(facts):
    return [fact.text for fact in facts]


async def held(memory, user=SAM, place=None):
    return texts((await memory.show(user, place=place)).facts)


async def save_one(memory, text, place=GUILD, user=SAM, **keywords):
    return (await memory.save(user, text, place=place, **keywords)).added[0]


async def refusal(call):
    with pytest.raises(Refused) as caught:
        await call
    assert str(caught.value).endswith(".")
    return caught.value.code


async def run_sql(memory, sql, *values):
    """What someone who can write to the database could do behind privmem's back."""
    return await memory._core.vault.transact(lambda store: store.run(sql, values))


async def stored(memory, user=SAM):
    """The record itself, with whatever reads would leave out."""
    return await memory._core.on_record(f"person:{user}", lambda _, record: record, synced=False)


async def stored_texts(memory, user=SAM):
    record = await stored(memory, user)
    return record and texts(record.live_and_retired())
