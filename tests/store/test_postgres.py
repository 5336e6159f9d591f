"""What is particular to PostgreSQL: a server that can go away, and that others can read."""

import asyncio
import re
import traceback

import psycopg
import pytest

from privmem import Memory, SetupError, StoreUnavailable
from privmem.maintenance import Settings, rotate_root_key
from privmem.store import postgres
from tests.postgres import PASSWORD, Cluster, query

USER, SERVER = 123456789012345678, 876543210987654321
CUT_OFF = (
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
    " WHERE datname = current_database() AND application_name = 'privmem'"
)


@pytest.fixture
def backend():
    return "postgres"


async def texts(memory, user=USER):
    return [fact.text for fact in (await memory.show(user)).facts]


async def test_a_crash_of_the_server_costs_clear_errors_and_no_acknowledged_write(open_memory, cluster, database_url):
    query(database_url, f"ALTER DATABASE {database_url.rpartition('/')[2]} SET synchronous_commit = off")
    memory, acknowledged, codes = await open_memory(), [], set()

    async def keep_saving():
        for user in range(100_000):
            try:
                await memory.save(user, "I like tea", place=7)
                acknowledged.append(user)
            except StoreUnavailable as error:
                codes.add(error.code)
                if crashed.is_set():
                    return

    crashed, saving = asyncio.Event(), asyncio.create_task(keep_saving())
    while len(acknowledged) < 20 and not saving.done():
        await asyncio.sleep(0.01)
    try:
        await asyncio.to_thread(cluster.crash)
        crashed.set()
        await saving
    finally:
        cluster.start()

    assert codes - {"error-commit-unknown"} == {"error-store-unreachable"}
    for user in acknowledged:
        assert await texts(memory, user) == ["I like tea"]
    assert (await memory.verify()).ok


async def test_a_connection_that_died_while_idle_costs_nothing(memory, database_url, caplog):
    query(database_url, CUT_OFF)
    await memory.save(USER, "I like tea", place=7)
    assert await texts(memory) == ["I like tea"]
    caplog.clear()
    await memory.close()
    assert caplog.messages == []


@pytest.mark.parametrize("committed", [False, True])
async def test_a_commit_with_no_answer_is_called_unknown(memory, database_url, monkeypatch, committed):
    execute = postgres._execute

    def cut_off_at_commit(connection, statements):
        if statements[-1][0] == "COMMIT":
            if committed:
                execute(connection, statements)
            query(database_url, CUT_OFF)
        return execute(connection, statements)

    with monkeypatch.context() as network:
        network.setattr(postgres, "_execute", cut_off_at_commit)
        with pytest.raises(StoreUnavailable, match="may or may not"):
            await memory.save(USER, "I like tea", place=7)
    assert await texts(memory) == ["I like tea"] * committed


async def test_a_job_ends_when_its_lock_is_lost(memory, database_url):
    vault = memory._core.vault
    async with vault.jobs_lock(wait=True):
        query(database_url, CUT_OFF)
        await memory.save(USER, "I like tea", place=7)
        with pytest.raises(StoreUnavailable):
            await vault.transact(lambda store: store.set_meta("note", b""))
    assert {report.outcome for report in await memory.jobs.run()} == {"ok"}


async def test_a_bot_that_was_cut_off_during_a_rotation_writes_nothing_under_the_old_key(memory, paths):
    query(paths["database_url"], CUT_OFF)
    rotate_root_key(Settings.resolve(**paths))
    with pytest.raises(StoreUnavailable, match="restart the bot"):
        await memory.save(USER, "I like tea", place=7)


async def test_a_rotation_that_lost_its_lock_swaps_nothing(memory, paths):
    await memory.close()
    key = paths["key_file"].read_text()
    holder = "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory'"
    with pytest.raises(SetupError, match="cannot be used"):
        rotate_root_key(Settings.resolve(**paths), progress=lambda *_: query(paths["database_url"], holder))
    await (await Memory.open(**paths)).close()
    assert paths["key_file"].read_text() == key


async def test_a_lock_that_is_held_too_long_is_a_clear_error(open_memory, database_url, monkeypatch):
    monkeypatch.setattr(postgres, "_SESSION", postgres._SESSION + "; SET lock_timeout = '50ms'")
    memory = await open_memory()
    with psycopg.connect(database_url) as host:
        host.execute("LOCK privmem_store.records")
        with pytest.raises(StoreUnavailable, match="locked by another program"):
            await memory.save(USER, "I like tea", place=7)
    await memory.save(USER, "I like tea", place=7)


async def test_a_save_or_a_read_takes_two_round_trips(memory, monkeypatch):
    execute, trips = postgres._execute, []
    monkeypatch.setattr(postgres, "_execute", lambda *arguments: trips.append(1) or execute(*arguments))
    await memory.save(USER, "I like tea", place=7)
    await memory.context([USER, 1, 2], place=7)
    assert len(trips) == 4


async def test_the_server_sees_no_id_name_place_or_text(memory, database_url, tmp_path):
    await memory.acting_as("person", display_name="Marmalade").save(USER, "I live in Reykjavik", place=SERVER)
    await memory.left_server(SERVER)
    await memory.backup(tmp_path / "nightly")
    await memory.jobs.run()
    await memory.context([USER], place=SERVER)

    tables = query(database_url, "SELECT tablename FROM pg_tables WHERE schemaname = 'privmem_store'")
    cells = [cell for (name,) in tables for row in query(database_url, f"TABLE privmem_store.{name}") for cell in row]
    seen = b"".join(cell if isinstance(cell, bytes) else str(cell).encode() for cell in cells).lower()
    assert len(seen) > 1000
    ids = [form for number in (USER, SERVER) for form in (str(number).encode(), number.to_bytes(8).lower())]
    assert [secret for secret in (*ids, b"reykjav", b"marmalade", b"person", b"nightly") if secret in seen] == []


async def test_a_hosts_own_tables_are_left_alone(open_memory, paths, database_url):
    query(database_url, "CREATE TABLE records AS SELECT 'theirs'::text AS note")
    memory = await open_memory()
    await memory.save(USER, "I like tea", place=7)
    await memory.close()
    query(database_url, "CREATE TABLE later AS SELECT 'theirs'::text AS note")
    rotate_root_key(Settings.resolve(**paths))
    query(database_url, "CREATE TABLE privmem_store.stray AS SELECT 'theirs'::text AS note")

    with pytest.raises(SetupError, match="other objects depend on it"):
        rotate_root_key(Settings.resolve(**paths))

    for table in ("records", "later", "privmem_store.stray"):
        assert query(database_url, f"TABLE {table}") == [("theirs",)]
    assert await texts(await open_memory()) == ["I like tea"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (PASSWORD, "hunter2", "password authentication failed"),
        ("/test_", "/absent_", "does not exist"),
        (PASSWORD, "hunter2@hunter2", "not valid"),
        (PASSWORD, "hunter2/hunter2", "not valid"),
        (PASSWORD, "hunter2%zz", "not valid"),
        ("postgresql://", "postgresql+psycopg://", "not valid"),
    ],
)
async def test_a_bad_url_names_the_cause_and_never_the_password(open_memory, paths, caplog, old, new, cause):
    caplog.set_level("DEBUG")
    with pytest.raises(SetupError, match=cause) as refusal:
        await open_memory(database_url=paths["database_url"].replace(old, new))

    error, shown = refusal.value, caplog.text
    while error:
        shown += "".join(traceback.format_exception_only(error))
        error = error.__context__
    assert "hunter2" not in shown
    assert PASSWORD not in shown
    assert not paths["key_file"].exists()


@pytest.mark.parametrize("round_robin", [0, 1])
async def test_a_pooler_in_transaction_mode_is_refused(memory, open_memory, cluster, database_url, round_robin):
    with cluster.pooled(database_url, pool_mode="transaction", server_round_robin=round_robin) as url:
        await asyncio.gather(*(asyncio.to_thread(query, url, "SELECT pg_sleep(0.1)") for _ in range(4)))
        for create in (True, False):
            with pytest.raises(SetupError, match="transaction mode"):
                await open_memory(database_url=url, create=create)


async def test_a_pooler_in_session_mode_works(open_memory, cluster, database_url):
    with cluster.pooled(database_url, pool_mode="session") as url:
        async with await open_memory(database_url=url) as memory:
            await memory.save(USER, "I like tea", place=7)
            assert await texts(memory) == ["I like tea"]


async def test_the_documented_url_connects(tmp_path, request):
    manual = (request.config.rootpath / "docs/postgresql.md").read_text(encoding="utf-8")
    (options,) = re.findall(r"PRIVMEM_DATABASE_URL='[^?']*(\?.*sslrootcert=)", manual)
    with Cluster() as cluster:
        url = f"{cluster.url()}{options}{cluster.certificate()}"
        async with Memory.open(
            data_dir=tmp_path / "d", key_file=tmp_path / "k", database_url=url, create=True
        ) as memory:
            assert (await memory.save(USER, "I like tea", place=7)).added
