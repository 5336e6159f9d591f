"""A fact that was narrowed to DMs, or to a shorter time, stays so, whichever archive is restored."""

import shutil
import tempfile
from datetime import timedelta

import pytest

from privmem import Memory
from privmem.maintenance import Settings, restore
from tests.backup.looking import contents


async def in_the_server_and_in_dms(memory):
    assert (await memory.verify()).problems == []
    return [sorted(fact.text for fact in (await memory.show(1, place=place)).facts) for place in (7, "dm")]


async def restored(archive, paths, **options):
    with tempfile.TemporaryDirectory() as data_dir:
        scratch = {"data_dir": data_dir, "key_file": paths["key_file"]}
        restore(Settings.resolve(**scratch), archive)
        async with Memory.open(**scratch, **options) as memory:
            return await in_the_server_and_in_dms(memory)


@pytest.mark.parametrize("place", [7, "everywhere"])
async def test_a_narrowing_holds_for_an_earlier_archive(memory, folder, paths, place):
    await memory.save(1, "I play chess", place=7)
    await memory.save(1, "I live in Paris", place=place)
    archive = (await memory.backup(folder)).archive
    await memory.save(1, "I live in Paris", place="dm")
    await memory.update_ledgers()
    in_server, in_dms = await restored(archive, paths)
    assert (in_server, "I live in Paris" in in_dms) == (["I play chess"], True)


@pytest.mark.parametrize("place", [7, "dm"])
async def test_what_a_chat_model_was_told_to_forget_does_not_come_back(memory, folder, paths, place, clock):
    await memory.save(1, "I live in Paris", place=place)
    archive = (await memory.backup(folder)).archive
    await memory.tools(1, place=place).call("forget", {"what": "I live in Paris"})
    await memory.update_ledgers()
    assert await restored(archive, paths, clock=clock) == [[], []]


async def test_a_narrowed_part_holds_for_the_fact_that_it_was_cut_from(memory, folder, paths):
    await memory.save(1, "I like tea and chess", place=7)
    archive = (await memory.backup(folder)).archive
    await memory.save(1, "I don't like tea anymore", place=7)
    await memory.save(1, "I like chess", place="dm")
    await memory.backup(folder)
    assert "chess" not in str((await restored(archive, paths))[0])


async def test_an_archive_made_after_an_undo_keeps_the_fact_in_its_place(memory, folder, paths):
    await memory.save(1, "I live in Paris", place=7)
    await memory.save(1, "I live in Paris", place="dm")
    await memory.backup(folder)
    await memory.undo(1)
    archive = (await memory.backup(folder)).archive
    assert (await restored(archive, paths))[0] == ["I live in Paris"]
    await memory.save(1, "I live in Paris", place="dm")
    await memory.backup(folder)
    assert (await restored(archive, paths))[0] == []


async def test_a_narrowing_outlasts_restores_and_reaches_a_ledger_that_was_away(
    memory, folder, paths, settings, open_memory, tmp_path, clock
):
    await memory.save(1, "I live in Paris", place=7)
    here, there = [(await memory.backup(each)).archive for each in (folder, tmp_path / "disk")]
    await memory.save(1, "I live in Paris", place="dm")
    (tmp_path / "disk").rename(tmp_path / "unplugged")
    await memory.backup(folder)
    await memory.close()
    for _ in range(2):
        restore(settings, here, overwrite=True)
    (tmp_path / "unplugged").rename(tmp_path / "disk")

    memory = await open_memory(create=False)
    assert await in_the_server_and_in_dms(memory) == [[], ["I live in Paris"]]
    assert [fact.place for fact in await memory.search(1, "paris", place="dm")] == ["dm"]
    await memory.backup(tmp_path / "disk")
    assert (await restored(there, paths))[0] == []
    assert [fact.text for fact in (await memory.save(1, "I live in Rome", place="dm")).removed] == ["I live in Paris"]
    clock.advance(days=memory.policy.retention.retired_days + 1)
    await memory.jobs.run()
    assert (await memory.show(1)).retired == []


@pytest.mark.parametrize(("place", "said_in"), [(7, 7), ("dm", "dm"), ("everywhere", "everywhere"), (7, "dm")])
async def test_a_shortened_expiry_holds_for_an_earlier_archive(memory, folder, settings, open_memory, place, said_in):
    await memory.save(1, "I play chess", place=place)
    await memory.save(1, "I live in Paris", place=place, expires=timedelta(days=90))
    archive = (await memory.backup(folder)).archive
    (shortened,) = (await memory.save(1, "I live in Paris", place=said_in, expires=timedelta(days=2))).added
    await memory.close()
    shutil.rmtree(settings.data_dir)
    restore(settings, archive)

    facts = (await (await open_memory(create=False)).show(1)).facts
    assert [(fact.text, fact.place, fact.expires_at) for fact in facts] == [
        ("I play chess", place, None),
        ("I live in Paris", shortened.place, shortened.expires_at),
    ]


async def test_a_ledger_that_was_away_until_the_shorter_expiry_had_passed_learns_of_it(
    memory, folder, settings, open_memory, tmp_path, clock
):
    await memory.save(1, "I live in Paris", place="dm")
    archive = (await memory.backup(folder)).archive
    folder.rename(tmp_path / "unplugged")
    await memory.save(1, "I live in Paris", place="dm", expires=timedelta(days=1))
    clock.advance(days=2)
    await memory.jobs.run()
    (tmp_path / "unplugged").rename(folder)
    await memory.update_ledgers()
    await memory.close()
    shutil.rmtree(settings.data_dir)
    restore(settings, archive)
    assert (await (await open_memory(create=False)).show(1)).facts == []


async def test_an_ordinary_correction_does_not_rewrite_the_ledger(memory, folder):
    await memory.save(1, "I live in Paris", place=7)
    await memory.backup(folder)
    before = contents(folder)
    assert (await memory.save(1, "I live in Rome", place=7)).removed
    await memory.update_ledgers()
    assert contents(folder) == before
