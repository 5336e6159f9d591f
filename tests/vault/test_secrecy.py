import pytest

from privmem import DamagedRecord, Server, StoreUnavailable
from tests.looking import GUILD, KIM, SAM, held, run_sql
from tests.vault.forensics import decrypted_files

FIELDS = ("state", "facts", "history", "search")


async def two_people(memory):
    await memory.save(SAM, "I love tea", place=GUILD)
    await memory.save(KIM, "I love jazz", place=GUILD)


async def test_neither_the_files_nor_the_database_key_give_an_id_name_place_or_fact(memory, paths):
    person = memory.acting_as("person", place=GUILD, display_name="Quillon")
    await person.save(SAM, "I live in Zanzibar", place=GUILD)
    await person.save(SAM, "I moved to Reykjavik", place=GUILD)
    await memory.save(Server(GUILD), "Wombats are welcome", place=GUILD)
    await memory.context([SAM], place=GUILD, query="Reykjavik")
    await memory.left_server(GUILD)
    await memory.jobs.run()

    pages = decrypted_files(paths)
    assert b"CREATE TABLE records" in pages
    files = b"".join(path.read_bytes() for path in paths["data_dir"].iterdir())
    assert b"CREATE TABLE" not in files
    ids = [form for number in (SAM, GUILD) for form in (str(number).encode(), number.to_bytes(8))]
    assert not any(marker in pages + files for marker in ids)
    assert not any(word in (pages + files).lower() for word in (b"quillon", b"zanzib", b"reykjav", b"wombat"))


@pytest.mark.both_backends
@pytest.mark.parametrize(
    "move",
    [
        *(f"UPDATE records SET {f} = (SELECT {f} FROM records WHERE slot = 2) WHERE slot = 1" for f in FIELDS),
        "UPDATE records SET facts = history WHERE slot = 1",
        "UPDATE records SET history = search WHERE slot = 1",
        "UPDATE slots SET wrapped_key = (SELECT wrapped_key FROM slots WHERE slot = 2) WHERE slot = 1",
        "DELETE FROM slots WHERE slot = 1",
    ],
)
async def test_a_ciphertext_moved_to_another_person_or_field_does_not_open(memory, move):
    await two_people(memory)
    await run_sql(memory, move)
    with pytest.raises(DamagedRecord):
        await memory.save(SAM, "I love chess", place=GUILD)


@pytest.mark.both_backends
async def test_a_whole_record_moved_to_another_person_does_not_open(memory):
    await two_people(memory)
    ((lookup,),) = await run_sql(memory, "DELETE FROM records WHERE slot = 1 RETURNING lookup")
    await run_sql(memory, "UPDATE records SET lookup = ?", lookup)
    with pytest.raises(DamagedRecord):
        await memory.show(SAM)


@pytest.mark.both_backends
async def test_a_damaged_record_stops_only_its_owner_who_can_still_erase_it(memory, tmp_path):
    await two_people(memory)
    await run_sql(memory, "UPDATE records SET facts = ?, due_day = 1 WHERE slot = 1", b"rubbish")
    with pytest.raises(DamagedRecord, match="erase it"):
        await memory.show(SAM)
    assert "jazz" in await memory.context([SAM, KIM], place=GUILD)
    assert {report.outcome for report in await memory.jobs.run()} == {"ok"}
    assert (await memory.stats()).damaged_records == 1
    assert "Damaged records: 1" in (await memory.verify()).problems[0]

    assert (await memory.erase(SAM)).existed
    assert (await memory.verify()).ok
    assert await held(memory, KIM) == ["I love jazz"]


@pytest.mark.both_backends
async def test_if_the_log_cannot_be_written_no_data_is_released_and_nothing_changes(memory):
    await two_people(memory)
    await run_sql(memory, "ALTER TABLE log_inbox RENAME TO away")
    for call in (
        memory.show(SAM),
        memory.search(SAM, "tea", place=GUILD),
        memory.context([SAM], place=GUILD),
        memory.export(SAM),
        memory.save(SAM, "I hate tea", place=GUILD),
    ):
        with pytest.raises(StoreUnavailable):
            await call
    await run_sql(memory, "ALTER TABLE away RENAME TO log_inbox")
    assert await held(memory) == ["I love tea"]
