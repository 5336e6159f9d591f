"""After a rotation the old root key opens nothing in the store, and earlier archives still restore."""

import shutil

import pytest
from msgspec import Raw, msgpack

from privmem import Memory, SetupError
from privmem.backup.stream import Stream
from privmem.maintenance import Settings, restore, rotate_root_key
from privmem.vault.keyring import Keyring
from privmem.vault.opening import open_store
from privmem.vault.root_key import read_key_file
from tests.backup.looking import EVERYONE, facts_at, restorable, without

both_backends = pytest.mark.both_backends


@both_backends
async def test_a_rotation_keeps_everything_and_shuts_out_the_old_key(peopled, paths, settings, folder, open_memory):
    archive = (await peopled.backup(folder)).archive
    await peopled.jobs.run()
    await peopled.erase(3)
    entries = await peopled.access_log(1)
    await peopled.close()
    old_key = read_key_file(paths["key_file"])

    report = rotate_root_key(settings)

    assert (report.records, report.facts, report.log_intact, report.ledgers_waiting) == (2, 4, True, [])
    assert read_key_file(report.key_file) != old_key == read_key_file(report.former_key_file)
    former = paths | {"key_file": report.former_key_file}
    with pytest.raises(SetupError, match="root key"):
        await Memory.open(**former)
    with pytest.raises(SetupError, match="does not open the ledger"):
        await restorable(archive, former)
    assert await restorable(archive, paths) == without(3)

    memory = await open_memory(create=False)
    assert (await memory.access_log(1))[1:] == entries
    await memory.erase(2)
    later = Stream((await memory.backup(folder)).archive, "archive", msgpack.Decoder())
    assert not later.unlock([Keyring(old_key, later.store_id).archive_secret])
    assert await restorable(archive, paths) == await facts_at(paths) == without(2, 3)


@both_backends
async def test_a_rotation_and_a_bot_keep_each_other_out(peopled, paths, settings):
    with pytest.raises(SetupError, match="is using the store"):
        rotate_root_key(settings)
    assert list(paths["key_file"].parent.glob("root.key*")) == [paths["key_file"]]
    await peopled.close()

    refusals = []

    def start_a_bot(*_):
        with pytest.raises(SetupError, match="being rotated") as refusal:
            open_store(settings, create=True)
        refusals.append(refusal)

    rotate_root_key(settings, progress=start_a_bot)

    assert refusals
    assert await facts_at(paths) == EVERYONE


async def test_a_key_from_the_environment_needs_a_place_for_the_new_one(peopled, paths, tmp_path, monkeypatch):
    await peopled.close()
    monkeypatch.setenv("PRIVMEM_KEY", paths["key_file"].read_text())
    settings = Settings.resolve(data_dir=paths["data_dir"])
    with pytest.raises(SetupError, match="--new-key-file"):
        rotate_root_key(settings)
    with pytest.raises(SetupError, match="inside the data folder"):
        rotate_root_key(settings, new_key_file=paths["data_dir"] / "new.key")
    with pytest.raises(SetupError, match="holds the current root key"):
        rotate_root_key(settings, new_key_file=paths["key_file"])

    report = rotate_root_key(settings, new_key_file=tmp_path / "new.key")

    assert (report.key_file, report.former_key_file) == (tmp_path / "new.key", None)
    assert await facts_at(paths | {"key_file": report.key_file}) == EVERYONE


@both_backends
async def test_a_folder_that_is_away_through_two_rotations_misses_nothing(peopled, paths, settings, folder, tmp_path):
    archive = (await peopled.backup(folder)).archive
    folder.rename(tmp_path / "unplugged")
    await peopled.erase(1)
    await peopled.close()
    old_key = read_key_file(paths["key_file"])
    assert rotate_root_key(settings).ledgers_waiting == [folder]
    async with Memory.open(**paths) as memory:
        assert old_key not in bytes(await memory._core.vault.read_meta("backups", Raw))
        await memory.erase(2)
        await memory.forget(3, (await memory.show(3)).facts[1].id)
    assert rotate_root_key(settings).ledgers_waiting == [folder]
    (tmp_path / "unplugged").rename(folder)

    async with Memory.open(**paths) as memory:
        assert await memory.update_ledgers() == []

    assert await restorable(archive, paths) == {3: ["I like tea"]}


async def test_the_former_key_restores_a_copy_that_the_rotation_never_reached(peopled, paths, settings, folder):
    archive = (await peopled.backup(folder)).archive
    offsite = shutil.copytree(folder, folder.with_name("offsite"))
    await peopled.close()
    former = rotate_root_key(settings).former_key_file
    shutil.rmtree(paths["data_dir"])

    restore(Settings.resolve(**paths | {"key_file": former}), offsite / archive.name)

    assert await facts_at(paths | {"key_file": former}) == EVERYONE


@pytest.mark.parametrize(
    "tampering", ["UPDATE log_chain SET day = day + 1 WHERE id = 2", "DELETE FROM log_chain WHERE id = 6"]
)
async def test_a_rotation_does_not_pass_off_a_tampered_log_as_sound(peopled, settings, tampering):
    await peopled.jobs.run()
    await peopled._core.vault.transact(lambda store: store.run(tampering))
    await peopled.close()

    report = rotate_root_key(settings)

    assert (report.log_intact, report.log_entries) == (False, 5)
