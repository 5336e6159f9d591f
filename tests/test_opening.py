import asyncio
import os
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from privmem import Memory, SetupError, StoreUnavailable
from privmem.config.settings import Settings
from tests.looking import GUILD, SAM, held, run_sql

OTHER_KEY = "ab" * 32


@pytest.fixture
async def closed_store(memory):
    await memory.save(SAM, "I love tea", place=GUILD)
    await memory.close()


def snapshot(paths):
    return (paths["data_dir"] / "privmem.db").read_bytes()


async def test_the_key_and_the_files_are_private(memory, paths):
    await memory.save(SAM, "I love tea", place=GUILD)
    files = [paths["key_file"], paths["data_dir"], *paths["data_dir"].glob("privmem.db*")]
    assert [path for path in files if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


async def test_opening_makes_nothing_unless_asked(paths, tmp_path):
    with pytest.raises(SetupError, match="privmem init"):
        await Memory.open(**paths)
    with pytest.raises(SetupError, match="key's location"):
        await Memory.open(data_dir=paths["data_dir"], create=True)
    with pytest.raises(SetupError, match="inside the data folder"):
        await Memory.open(data_dir=paths["data_dir"], key_file=paths["data_dir"] / "root.key", create=True)
    assert list(tmp_path.iterdir()) == []


async def test_simultaneous_first_openings_share_one_key_and_store(open_memory):
    first, second = await asyncio.gather(open_memory(), open_memory())
    await first.save(SAM, "I love tea", place=GUILD)
    assert await held(second) == ["I love tea"]


async def test_open_can_be_a_task(closed_store, paths):
    async with await asyncio.create_task(Memory.open(**paths)) as memory:
        assert await held(memory) == ["I love tea"]


async def test_no_key_is_made_for_an_existing_store(closed_store, paths):
    paths["key_file"].unlink()
    with pytest.raises(SetupError, match="no root key"):
        await Memory.open(**paths, create=True)
    assert not paths["key_file"].exists()


@pytest.mark.parametrize(("content", "message"), [(OTHER_KEY, "does not open"), ("hunter2", "64 hexadecimal")])
async def test_a_wrong_key_is_refused_quietly_and_nothing_changes(closed_store, paths, capfd, content, message):
    before = snapshot(paths)
    paths["key_file"].write_text(content)
    with pytest.raises(SetupError, match=message) as caught:
        await Memory.open(**paths, create=True)
    assert content not in str(caught.value)
    assert (snapshot(paths), capfd.readouterr().err) == (before, "")


async def test_a_key_file_that_others_can_read_is_refused(closed_store, paths):
    paths["key_file"].chmod(0o644)
    with pytest.raises(SetupError, match="chmod 600"):
        await Memory.open(**paths)


@pytest.mark.parametrize("mounted", ["the file", "its folder", "something further up"])
async def test_a_read_only_file_system_excuses_only_a_mounted_secret(closed_store, paths, monkeypatch, mounted):
    key_file = paths["key_file"]
    key_file.chmod(0o644)
    mount = {"the file": key_file, "its folder": key_file.parent}.get(mounted, key_file.parent.parent)
    monkeypatch.setattr(os, "statvfs", lambda _: SimpleNamespace(f_flag=os.ST_RDONLY))
    monkeypatch.setattr(os.path, "ismount", lambda path: path == mount)
    if mounted == "something further up":
        with pytest.raises(SetupError, match="chmod 600"):
            await Memory.open(**paths)
    else:
        async with Memory.open(**paths) as memory:
            assert await held(memory) == ["I love tea"]


async def test_a_plaintext_database_is_refused(paths):
    paths["data_dir"].mkdir()
    with closing(sqlite3.connect(paths["data_dir"] / "privmem.db")) as plain:
        plain.execute("CREATE TABLE notes (text)")
    paths["key_file"].touch(0o600)
    paths["key_file"].write_text(OTHER_KEY)
    with pytest.raises(SetupError, match="plaintext"):
        await Memory.open(**paths, create=True)


async def test_a_newer_store_is_refused_untouched(memory, paths):
    await run_sql(memory, "UPDATE meta SET value = ? WHERE name = 'format'", b"2")
    await memory.close()
    before = snapshot(paths)
    with pytest.raises(SetupError, match="newer privmem"):
        await Memory.open(**paths)
    assert snapshot(paths) == before


@pytest.mark.parametrize("variable", ["PRIVMEM_KEY", "PRIVMEM_KEY_COMMAND", "PRIVMEM_KEY_FILE"])
async def test_the_environment_can_name_the_store_and_give_the_key(closed_store, paths, monkeypatch, variable):
    key_file = paths["key_file"]
    values = {"KEY": key_file.read_text(), "KEY_COMMAND": f"cat '{key_file}'", "KEY_FILE": str(key_file)}
    monkeypatch.setenv(variable, values[variable.removeprefix("PRIVMEM_")])
    monkeypatch.setenv("PRIVMEM_DATA_DIR", str(paths["data_dir"]))
    async with Memory.open() as memory:
        assert await held(memory) == ["I love tea"]


async def test_a_keyword_silences_the_variables_that_compete_with_it(closed_store, paths, monkeypatch):
    monkeypatch.setenv("PRIVMEM_DATABASE_URL", "not a database")
    monkeypatch.setenv("PRIVMEM_KEY", OTHER_KEY)
    monkeypatch.setenv("PRIVMEM_EMBEDDINGS", "true")
    async with Memory.open(**paths, embeddings=False) as memory:
        assert await held(memory) == ["I love tea"]
    assert Settings.resolve().embeddings is True
    assert OTHER_KEY not in repr(Settings.resolve())


async def test_two_keys_in_the_environment_are_refused(closed_store, paths, monkeypatch):
    monkeypatch.setenv("PRIVMEM_KEY", OTHER_KEY)
    monkeypatch.setenv("PRIVMEM_KEY_FILE", str(paths["key_file"]))
    with pytest.raises(SetupError, match="Keep one"):
        await Memory.open(data_dir=paths["data_dir"])


async def test_a_closed_memory_says_so(closed_store, memory):
    with pytest.raises(StoreUnavailable, match="closed"):
        await memory.show(SAM)


def test_importing_privmem_loads_no_heavy_library():
    heavy = "{'discord', 'pydantic_ai', 'numpy', 'psycopg', 'apscheduler', 'fluent'}"
    code = f"import sys, privmem; print(*{heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
