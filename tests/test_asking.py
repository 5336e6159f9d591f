"""Doubtful facts: both are kept until the member says whether the older is still true."""

from datetime import timedelta

import pytest

from tests.looking import GUILD, KIM, OTHER_GUILD, SAM, held, refusal, save_one, texts

pytestmark = pytest.mark.both_backends
OLD, NEW = "I live in Leeds", "I moved to Little Wallop"


async def doubted(memory):
    old = await save_one(memory, OLD)
    change = await memory.save(SAM, NEW, place=GUILD)
    assert (change.doubtful, change.removed) == ([old], [])
    return old, change


async def doubtful(memory):
    return texts((await memory.show(SAM)).doubtful)


async def test_a_doubt_lasts_until_it_is_settled(open_memory):
    memory = await open_memory()
    await doubted(memory)
    await memory.close()
    memory = await open_memory()
    assert (await doubtful(memory), await held(memory, place=GUILD)) == ([OLD], [OLD, NEW])


async def test_a_yes_keeps_both_and_is_not_asked_again(memory):
    old, _ = await doubted(memory)
    await memory.settle(SAM, old.id, still_true=True)
    assert (await memory.save(SAM, NEW, place=GUILD)).doubtful == []
    assert (await doubtful(memory), await held(memory)) == ([], [OLD, NEW])
    assert await refusal(memory.settle(SAM, old.id, still_true=False)) == "error-settled"


async def test_a_no_retires_the_fact_and_it_can_be_restored(memory):
    old, _ = await doubted(memory)
    assert (await memory.settle(SAM, old.id, still_true=False)).removed == [old]
    assert await held(memory) == [NEW]
    await memory.restore(SAM, old.id)
    assert OLD in await held(memory)
    assert await doubtful(memory) == []


@pytest.mark.parametrize("answered", [False, True])
async def test_undoing_the_save_takes_back_the_doubt_and_the_answer(memory, answered):
    old, change = await doubted(memory)
    if answered:
        await memory.settle(SAM, old.id, still_true=False)
    await memory.undo(SAM, change.id)
    assert (await doubtful(memory), await held(memory)) == ([], [OLD])


async def test_forgetting_the_cause_ends_the_doubt_and_widening_it_does_not(memory):
    _, change = await doubted(memory)
    (wide,) = (await memory.edit(SAM, change.added[0].id, place="everywhere")).added
    assert await doubtful(memory) == [OLD]
    await memory.forget(SAM, wide.id)
    assert await doubtful(memory) == []


async def test_saying_the_fact_again_ends_the_doubt(memory):
    await memory.save(SAM, "I use Windows", place=GUILD)
    await memory.save(SAM, "I use Linux", place=GUILD)
    await memory.save(SAM, "I use Windows", place=GUILD)
    assert await doubtful(memory) == []


async def test_nobody_is_asked_about_another_servers_fact_or_over_a_passing_one(memory):
    await memory.save(SAM, OLD, place=GUILD)
    assert (await memory.save(SAM, NEW, place=OTHER_GUILD)).doubtful == []
    assert (await memory.save(SAM, NEW, place=GUILD, expires=timedelta(days=1))).doubtful == []


async def test_only_the_owner_answers_and_only_with_yes_or_no(memory):
    old, _ = await doubted(memory)
    assert await refusal(memory.settle(KIM, old.id, still_true=False)) == "error-unknown-fact"
    assert await refusal(memory.settle(SAM, old.id, still_true="no")) == "error-bad-answer"
    assert await doubtful(memory) == [OLD]
