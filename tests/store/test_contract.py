"""What every back end promises to the layers above it."""

import pytest

pytestmark = pytest.mark.both_backends


async def test_a_store_keeps_what_was_saved_and_not_what_was_erased(open_memory):
    memory = await open_memory()
    await memory.save(1, "I like tea", place=7)
    gone = await memory.save(1, "I have a dog", place=7)
    await memory.save(2, "I like chess", place=7)
    await memory.forget(1, gone.added[0].id)
    await memory.erase(2)
    assert [report.outcome for report in await memory.jobs.run()] == ["ok"] * len((await memory.stats()).jobs)
    await memory.close()

    memory = await open_memory(create=False)
    assert [fact.text for fact in (await memory.show(1)).facts] == ["I like tea"]
    assert [entry.action for entry in await memory.access_log(1)] == ["show", "forget", "save", "save"]
    assert (await memory.stats()).people == 1
    assert (await memory.verify()).ok
