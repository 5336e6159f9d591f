"""One file describes a store, and the library, the bot and every command find it."""

import asyncio
import os
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from privmem import Memory
from privmem.bot import standalone
from privmem.cli import terminal
from privmem.config import file
from privmem.maintenance import Settings
from tests.model_server import ModelServer


@pytest.fixture(autouse=True)
def config(monkeypatch, tmp_path):
    """The user's file. The machine's is `file.SYSTEM_FILE`."""
    monkeypatch.setattr(os, "environ", os.environ.copy())  # Commands put the file's token there.
    del os.environ["PRIVMEM_CONFIG"]
    monkeypatch.setattr(file, "SYSTEM_FILE", tmp_path / "etc/privmem.env")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "xdg-config/privmem/privmem.env"


def add(config, *lines):
    config.write_text("\n".join([config.read_text(), *lines]))


@pytest.mark.both_backends
def test_after_init_no_command_or_program_needs_a_setting(bare, paths, config, tmp_path):
    os.environ |= (variables := {f"PRIVMEM_{name.upper()}": str(value) for name, value in paths.items()})
    bare.ok("init", "--policy", "strict", "--contact", "it's@example.org", "--backup-dir", "backups")
    bare.ok("save", 42, "I keep bees")
    for name in variables:
        del os.environ[name]
    os.chdir("/")

    async def as_a_host_bot():
        async with Memory.open() as memory:
            return memory.policy.screen.sensitive, memory.policy.notice.contact, len((await memory.show(42)).facts)

    assert asyncio.run(as_a_host_bot()) == ("refuse", "it's@example.org", 1)
    archive = bare.json("backup")["archive"]
    assert archive.startswith(str(tmp_path / "backups"))
    bare.ok("erase", 42, "--yes")
    assert bare.json("restore", archive, "--dry-run")["erased"] == 1
    assert stat.S_IMODE(config.stat().st_mode) == 0o600


def test_init_asks_a_person_and_the_bot_gets_the_answers(bare, monkeypatch, tmp_path):
    started = []

    async def in_place_of_discord(options, token, **_):
        started.append(token)

    monkeypatch.setattr(terminal, "is_attended", lambda: True)
    monkeypatch.setattr("getpass.getpass", lambda _: " a.b.c ")
    monkeypatch.setattr(standalone, "run", in_place_of_discord)
    ran = bare("init", stdin="perhaps\nStrict\n\nbackups\n")
    assert ("Developer Policy" in ran.err, "a.b.c" in ran.out + ran.err) == (True, False)
    settings = Settings.resolve()
    assert (settings.policy, settings.contact, settings.backup_dir) == ("strict", None, tmp_path / "backups")
    del os.environ["DISCORD_TOKEN"]
    assert "DISCORD_TOKEN" in bare.fails(4, "--data-dir", "other", "run")
    bare.ok("run")
    assert started == ["a.b.c"]


def test_a_store_moves_to_postgresql_by_one_line(bare, config, database_url):
    bare.ok("init", "--backup-dir", "backups")
    bare.ok("save", 42, "I keep bees")
    archive = bare.json("backup")["archive"]
    add(config, f"PRIVMEM_DATABASE_URL={database_url}")
    bare.ok("restore", archive)
    assert bare.json("erase", 42, "--yes")["scrub"] == "beyond-reach"
    assert bare.json("restore", archive, "--dry-run")["erased"] == 1


def test_variables_and_keywords_win_over_the_file(bare, config, tmp_path):
    bare.ok("init", "--policy", "strict")
    os.environ |= {"PRIVMEM_POLICY": "default", "PRIVMEM_KEY": Settings.resolve().key_file.read_text()}
    assert (Settings.resolve().policy, Settings.resolve(policy="own.toml").policy) == ("default", "own.toml")
    bare.ok("stats")


@pytest.mark.parametrize("other", [{"data_dir": "other"}, {"database_url": "postgresql://127.0.0.1/other"}])
def test_another_store_gets_nothing_from_the_file(bare, other):
    ours = bare.json("init", "--policy", "strict", "--backup-dir", "backups")["data_dir"]
    assert Settings.resolve(data_dir=ours).policy == "strict"
    assert Settings.resolve(**other) == Settings.without_file(**other)
    os.environ |= {f"PRIVMEM_{name.upper()}": value for name, value in other.items()}
    assert Settings.resolve() == Settings.without_file()


def test_the_machines_file_comes_before_the_users_and_its_paths_start_beside_it(bare):
    bare.ok("init")
    file.SYSTEM_FILE.parent.mkdir()
    file.SYSTEM_FILE.write_text("\ufeffPRIVMEM_DATA_DIR = store # Ours.\r\nexport PRIVMEM_POLICY=own.toml\r\n")
    settings, beside = Settings.resolve(), file.SYSTEM_FILE.parent
    assert (settings.data_dir, settings.policy) == (beside / "store", beside / "own.toml")
    assert "chmod 600" in bare("doctor").out


def test_a_file_that_cannot_be_read_never_leaves_a_command_with_another_store(bare):
    ours = bare.json("init")["data_dir"]
    file.SYSTEM_FILE.mkdir(parents=True)
    assert "cannot be read" in bare.fails(4, "erase", 42, "--yes")
    bare.ok("--data-dir", ours, "stats")
    os.environ["PRIVMEM_CONFIG"] = "misspelt.env"
    assert "misspelt.env" in bare.fails(4, "--data-dir", ours, "stats")


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("hunter2", "Line 3 "),
        ("DISCORD_TOKEN='hunter2", "Line 3 "),
        ("PRIVMEM_BACKUPDIR=hunter2", "The nearest is PRIVMEM_BACKUP_DIR"),
        ("PRIVMEM_CHAT_MODEL_URL=hunter2", "http or https"),
        ("PRIVMEM_CHAT_MODEL_URL=http://me:hunter2℀@host/", "http or https"),
        ("A=hunter2\0", "UTF-8"),
        pytest.param("A=hunter2\n" * 20_000, "short", id="long"),
    ],
)
def test_a_bad_line_is_named_and_not_quoted(bare, config, line, problem):
    config.parent.mkdir(parents=True)
    config.write_text(f"# Ours.\n\n{line}\n")
    sentence = bare.fails(4, "stats")
    assert (problem in sentence, "hunter2" in sentence) == (True, False)


@pytest.mark.parametrize("variable", ["CONFIG", "DATA_DIR", "KEY_FILE", "BACKUP_DIR", "POLICY"])
@pytest.mark.parametrize("command", ["init", "stats"])
def test_a_tilde_that_names_nobody_is_a_setting_to_mend(bare, variable, command):
    os.environ[f"PRIVMEM_{variable}"] = "~privmem-store/file"
    assert "Write the path in full" in bare.fails(4, command)


def test_init_changes_no_file_hides_no_store_and_writes_no_key(bare, config):
    os.environ["PRIVMEM_KEY"] = "ab" * 32
    bare.ok("init")
    written = config.read_text()
    assert "edit it" in bare.fails(3, "init", "--policy", "strict")
    assert bare.json("--data-dir", "other", "init")["config_file"] is None
    assert (config.read_text(), "abab" in written) == (written, False)
    config.unlink()
    bare.ok("--data-dir", "other", "init")
    assert not config.exists()


def test_a_failed_init_leaves_no_config_file(bare, config):
    bare.fails(4, "--policy", "missing.toml", "init")
    assert not config.exists()


def test_init_goes_on_without_the_file_unless_a_choice_would_be_lost(bare, config, tmp_path):
    (tmp_path / "xdg-config").touch()
    assert "cannot be written" in bare.fails(4, "--key-file", "root.key", "init", "--policy", "strict")
    assert bare.json("--key-file", "root.key", "init")["config_file"] is None


def test_the_doctor_tries_the_model_that_the_file_names(bare, config):
    bare.ok("init")
    with ModelServer() as server:
        add(config, "PRIVMEM_MODEL=merger", f"PRIVMEM_MODEL_URL={server.url}")
        assert "merged a made-up statement" in bare.ok("doctor")


@given(
    value=st.text(
        st.characters(codec="utf-8", exclude_characters="\0\r\ufffd") | st.sampled_from("\\'\"$#{}\n"), min_size=1
    )
)
def test_any_value_is_read_back_as_it_was_written(tmp_path, value):
    (path := tmp_path / "written.env").write_text(file.config_text({"A": value, "B": "b"}), encoding="utf-8")
    assert file.read_config(path) == {"A": value, "B": "b"}
