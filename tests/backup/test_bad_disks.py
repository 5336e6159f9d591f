"""A restore gets past a ruined store, and a disk that fills up costs the old store nothing."""

import pytest

from privmem import StoreUnavailable
from privmem.maintenance import restore, rotate_root_key
from privmem.store.sqlcipher_location import FolderLocation
from tests.backup.looking import EVERYONE, facts_at, without


@pytest.mark.parametrize("first_bad_byte", [0, 5000, 20_000])
async def test_a_ruined_store_can_be_replaced(peopled, paths, settings, folder, first_bad_byte):
    archive = (await peopled.backup(folder)).archive
    await peopled.erase(1)
    await peopled.update_ledgers()
    await peopled.close()
    database = paths["data_dir"] / "privmem.db"
    content = database.read_bytes()
    database.write_bytes(content[:first_bad_byte].ljust(len(content), b"x"))

    restore(settings, archive, overwrite=True, discard_other_store=first_bad_byte == 0)

    assert await facts_at(paths) == without(1)


@pytest.mark.parametrize("work", ["restore", "rotate"])
async def test_a_full_disk_leaves_the_store_and_its_key_as_they_were(
    peopled, paths, settings, folder, monkeypatch, work
):
    for user in range(10, 40):
        await peopled.save(user, "I like tea", place=7)
    archive = (await peopled.backup(folder)).archive
    await peopled.close()
    key, stage = paths["key_file"].read_text(), FolderLocation.stage

    def with_no_room(*arguments):
        staged = stage(*arguments)
        staged.run("PRAGMA max_page_count = 1")
        return staged

    monkeypatch.setattr(FolderLocation, "stage", with_no_room)
    with pytest.raises(StoreUnavailable, match="disk is full"):
        restore(settings, archive, overwrite=True) if work == "restore" else rotate_root_key(settings)

    assert not list(paths["data_dir"].glob("*staged*"))
    assert (paths["key_file"].read_text(), await facts_at(paths)) == (key, EVERYONE)
