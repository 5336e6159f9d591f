"""An archive with the current ledger brings back everyone but the erased, and nothing that was destroyed."""

import shutil
from datetime import timedelta

import pytest

from privmem import DamagedRecord, Memory, Server, SetupError
from privmem.backup.archive import Packed
from privmem.backup.restoring import Restoration
from privmem.maintenance import Settings, inspect_archive, restore
from privmem.vault import crypto
from privmem.vault.root_key import read_root_key
from tests.backup.looking import EVERYONE, contents, facts_at, facts_in, restorable, without
from tests.postgres import query

pytestmark = pytest.mark.both_backends


async def test_the_recovery_drill(peopled, paths, settings, folder, open_memory):
    archive = (await peopled.backup(folder)).archive
    await peopled.erase(1)
    await peopled.forget(2, (await peopled.show(2)).facts[0].id)
    await peopled.pause(3)
    await peopled.configure(3, model_consent=False)
    await peopled.jobs.run()
    await peopled.close()
    shutil.rmtree(paths["data_dir"])
    if "database_url" in paths:
        query(paths["database_url"], "DROP SCHEMA privmem_store CASCADE")

    info = inspect_archive(settings, archive)
    report = restore(settings, archive)

    assert (info.records, info.facts, info.erased, info.missing, info.warning) == (2, 3, 1, 0, None)
    assert (report.records, report.facts, report.erased, report.replaced_a_store) == (2, 3, 1, False)
    memory = await open_memory(create=False)
    assert await facts_in(memory) == {2: ["I have 3 dogs"], 3: EVERYONE[3]}
    assert b"tea" not in await memory.export(2)
    choices = await memory.settings(3)
    assert (choices.paused, choices.model_consent) == (True, False)
    assert (await memory.verify()).problems == []
    assert {report.outcome for report in await memory.jobs.run()} == {"ok"}


async def test_a_restore_carries_history_settings_log_and_departures(peopled, settings, folder, open_memory, clock):
    await peopled.save(1, "I live in Paris", place=8)
    await peopled.save(1, "I live in Berlin", place=8)
    await peopled.save(Server(8), "Game night is on Friday", place=8)
    await peopled.configure(1, default_place="dm", retention=timedelta(days=200))
    receipt = await peopled.erase(3)
    clock.advance(minutes=1)
    await peopled.left_server(7)
    await peopled.jobs.run()
    await peopled.show(1)
    archive = (await peopled.backup(folder)).archive
    exported, days = await peopled.export(1), (await peopled.stats()).days
    await peopled.close()

    restore(settings, archive, overwrite=True)

    memory = await open_memory(create=False)
    assert await memory.export(1) == exported
    assert (await memory.stats()).days == days
    assert await memory.erased_at(receipt.id) == receipt.erased_at
    assert [fact.text for fact in await memory.search(Server(8), "friday", place=8)] == ["Game night is on Friday"]
    await memory.undo(1)
    clock.advance(days=memory.policy.retention.departed_server_days + 1)
    await memory.jobs.run()
    assert await facts_in(memory) == {1: ["I live in Paris"]}


async def test_the_erased_cannot_be_decrypted_even_with_the_root_key(peopled, settings, folder):
    archive = (await peopled.backup(folder)).archive
    restoration = Restoration(archive, read_root_key(settings))
    (doomed,) = [entry for entry in restoration.ledger.entries(set()) if entry.subject == "person:1"]
    (packed,) = [item for item in restoration.archive if isinstance(item, Packed) and item.token in doomed.keys]
    assert b"2 dogs" in crypto.Key(doomed.keys[packed.token]).open(packed.sealed, packed.token)

    assert (await peopled.erase(1)).backups == "pending"
    assert await peopled.update_ledgers() == []

    restoration = Restoration(archive, read_root_key(settings))
    left = list(restoration.ledger.entries(set()))
    assert sorted(entry.subject for entry in left) == ["person:2", "person:3"]
    in_reach = b"".join([*restoration.ledger._chunks(), *restoration.archive._chunks()])
    for secret in (doomed.keys[packed.token], b"person:1", b"dogs"):
        assert secret not in in_reach
    for key in (key for entry in left for key in entry.keys.values()):
        with pytest.raises(DamagedRecord):
            crypto.Key(key).open(packed.sealed, packed.token)
    assert set(contents(folder)) == {archive.name, "privmem.ledger"}


@pytest.mark.parametrize("told_in_between", [False, True])
async def test_someone_erased_who_starts_again_gets_only_the_new_record(peopled, paths, folder, told_in_between):
    before = (await peopled.backup(folder)).archive
    await peopled.erase(1)
    if told_in_between:
        await peopled.update_ledgers()
    await peopled.save(1, "I play chess", place=7)
    after = (await peopled.backup(folder)).archive

    assert await restorable(before, paths) == without(1)
    assert await restorable(after, paths) == without(1) | {1: ["I play chess"]}


async def test_restoring_an_old_archive_and_backing_up_spoils_no_newer_one(peopled, paths, settings, folder):
    old = (await peopled.backup(folder)).archive
    for user in (4, 5):
        await peopled.save(user, "I play chess", place=7)
    new = (await peopled.backup(folder)).archive
    await peopled.close()
    restore(settings, old, overwrite=True)

    async with Memory.open(**paths) as memory:
        await memory.save(4, "I keep bees", place=7)
        assert not (await memory.erase(5)).existed  # Only the ledger knows them.
        newest = (await memory.backup(folder)).archive

    assert await restorable(new, paths) == EVERYONE | {4: ["I play chess"]}
    assert await restorable(newest, paths) == EVERYONE | {4: ["I keep bees"]}


async def test_a_pause_holds_for_someone_who_is_not_in_the_archive(peopled, elsewhere, folder):
    await peopled.pause(1)
    archive = (await peopled.backup(folder)).archive
    await peopled.resume(1)
    await peopled.pause(4)
    await peopled.update_ledgers()

    restore(Settings.resolve(**elsewhere), archive)

    async with Memory.open(**elsewhere) as memory:
        assert [(await memory.settings(user)).paused for user in (1, 4)] == [False, True]


@pytest.mark.parametrize("from_a_copy", [False, True])
async def test_a_store_that_is_replaced_tells_what_no_ledger_knew(peopled, paths, settings, folder, from_a_copy):
    archive = (await peopled.backup(folder)).archive
    await peopled.erase(1)
    await peopled.forget(2, (await peopled.show(2)).facts[0].id)
    await peopled.pause(3)
    await peopled.close()
    if from_a_copy:
        archive = folder.rename(folder.with_name("copy")) / archive.name

    assert restore(settings, archive, overwrite=True).erased == 1

    expected = {2: ["I have 3 dogs"], 3: EVERYONE[3]}
    async with Memory.open(**paths) as memory:
        assert await facts_in(memory) == expected
        assert (await memory.settings(3)).paused
        assert await memory.update_ledgers() == []
    assert await restorable(archive, paths) == expected


async def test_a_folder_that_was_away_learns_from_another_when_the_store_is_lost(peopled, paths, folder, tmp_path):
    await peopled.backup(tmp_path / "second")
    archive = (await peopled.backup(folder)).archive
    folder.rename(tmp_path / "unplugged")
    await peopled.erase(1)
    assert await peopled.update_ledgers() == [folder]
    (tmp_path / "unplugged").rename(folder)

    assert await restorable(archive, paths) == without(1)


async def test_a_store_is_never_replaced_unasked_or_while_in_use(peopled, paths, settings, folder):
    archive = (await peopled.backup(folder)).archive
    await peopled.save(4, "I play chess", place=7)
    with pytest.raises(SetupError, match="is using the store"):
        restore(settings, archive, overwrite=True)
    await peopled.close()
    with pytest.raises(SetupError, match="--overwrite"):
        restore(settings, archive)
    assert 4 in await facts_at(paths)


async def test_an_older_ledger_needs_a_flag_after_a_warning(peopled, paths, elsewhere, folder, clock):
    older = (await peopled.backup(folder)).ledger.read_bytes()
    clock.advance(days=1)
    await peopled.save(4, "I play chess", place=7)
    await peopled.pause(2)
    report = await peopled.backup(folder)
    report.ledger.write_bytes(older)
    settings = Settings.resolve(**elsewhere)

    info = inspect_archive(settings, report.archive)
    assert (info.ledger_is_older, info.missing, info.made_at - info.ledger_written_at) == (True, 1, timedelta(days=1))
    with pytest.raises(SetupError, match=r"older than the archive.*missing.*come back.*--accept-older-ledger"):
        restore(settings, report.archive)
    assert not elsewhere["data_dir"].exists()

    restore(settings, report.archive, accept_older_ledger=True)
    async with Memory.open(**elsewhere) as memory:
        assert await facts_in(memory) == EVERYONE
        assert (await memory.settings(2)).paused


async def test_a_truncated_archive_leaves_the_store_as_it_was(memory, paths, settings, folder):
    for user in range(1, 400):
        await memory.save(user, "I like tea", place=7)
    archive = (await memory.backup(folder)).archive
    await memory.save(1, "I keep bees", place=7)
    await memory.close()
    archive.write_bytes(archive.read_bytes()[:-1])

    with pytest.raises(SetupError, match="damaged or cut short"):
        restore(settings, archive, overwrite=True)

    assert not list(paths["data_dir"].glob("*staged*"))
    assert (await facts_at(paths))[1] == ["I like tea", "I keep bees"]


async def test_a_damaged_record_stops_no_backup_and_an_earlier_archive_heals_it(peopled, paths, settings, folder):
    earlier = (await peopled.backup(folder)).archive
    await peopled._core.vault.transact(lambda store: store.run("UPDATE records SET facts = state WHERE slot = 1"))

    report = await peopled.backup(folder)

    assert (report.records, report.facts, report.damaged_records) == (2, 4, 1)
    assert await restorable(report.archive, paths) == without(1)
    await peopled.close()
    restore(settings, earlier, overwrite=True)
    assert await facts_at(paths) == EVERYONE


async def test_a_backup_moves_a_store_to_the_other_back_end(peopled, paths, elsewhere, folder, request):
    there = elsewhere | ({} if "database_url" in paths else {"database_url": request.getfixturevalue("database_url")})
    archive = (await peopled.backup(folder)).archive
    exported, seen = await peopled.export(1), []

    restore(Settings.resolve(**there), archive, progress=lambda *step: seen.append(step))

    assert (seen[0], seen[-1]) == ((0, 3), (3, 3))
    async with Memory.open(**there, clock=peopled.now) as moved:
        assert moved.erasure_reaches_storage != peopled.erasure_reaches_storage
        assert await moved.export(1) == exported
        await moved.save(4, "I play chess", place=7)
        await moved.erase(1)
        await moved.update_ledgers()
    assert await facts_at(there) == without(1) | {4: ["I play chess"]}
    assert await restorable(archive, paths) == without(1)


@pytest.mark.parametrize("same_key", [True, False])
async def test_overwrite_alone_never_replaces_another_store(open_memory, paths, folder, tmp_path, same_key):
    memory = await open_memory()
    await memory.save(5, "I like chess", place=7)
    await memory.close()
    key_file = paths["key_file"] if same_key else tmp_path / "other.key"
    async with Memory.open(data_dir=tmp_path / "other", key_file=key_file, create=True) as other:
        await other.save(1, "I like tea", place=7)
        archive = (await other.backup(folder)).archive
    mistaken = paths | {"key_file": key_file}

    with pytest.raises(SetupError, match="--discard-other-store"):
        restore(Settings.resolve(**mistaken), archive, overwrite=True)
    assert await facts_at(paths) == {5: ["I like chess"]}
    restore(Settings.resolve(**mistaken), archive, overwrite=True, discard_other_store=True)
    assert await facts_at(mistaken) == {1: ["I like tea"]}
