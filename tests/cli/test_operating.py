import asyncio
import os
import shutil
import stat
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from privmem import Memory
from privmem.config.settings import default_key_file
from tests.model_server import ModelServer, down


def test_init_needs_no_setting_and_is_harmless_twice(bare):
    assert "Keep a copy of the key" in bare.ok("init")
    key = default_key_file().read_text()
    bare.ok("save", 42, "I keep bees")
    assert bare.json("init")["key_is_new"] is False
    assert (default_key_file().read_text(), bare.texts(42)) == (key, ["I keep bees"])
    assert stat.S_IMODE(default_key_file().stat().st_mode) == 0o600


def test_init_makes_no_key_for_an_existing_store(cli, paths):
    paths["key_file"].unlink()
    cli.fails(4, "init")
    assert not paths["key_file"].exists()


def test_init_takes_a_key_from_the_environment_and_never_prints_it(bare, monkeypatch):
    monkeypatch.setenv("PRIVMEM_KEY", "ab" * 32)
    assert "abab" not in bare.ok("init") + bare.ok("doctor")
    assert not default_key_file().exists()


def idle_for_years(paths, people):
    async def save():
        async with Memory.open(**paths, clock=lambda: datetime.now(UTC) - timedelta(days=800)) as memory:
            await asyncio.gather(*(memory.save(user, "I keep bees", place="dm") for user in range(people)))

    asyncio.run(save())


def test_jobs_erase_the_idle_but_not_in_a_dry_run(cli, paths):
    idle_for_years(paths, 2)
    assert cli.json("jobs", "run", "--dry-run")["jobs"][0]["counts"]["erased"] == 2
    assert cli.json("stats")["people"] == 2
    assert "erased: 2" in cli.ok("jobs", "run")
    assert cli.json("stats")["people"] == 0


def test_a_halted_job_fails_cron_once_and_waits_for_force(cli, paths):
    idle_for_years(paths, 10)
    process = cli.start("jobs", "run")
    (line,) = process.communicate()[1].splitlines()
    assert (process.returncode, b"--force" in line) == (7, True)
    assert "--force" in cli("doctor").out
    cli.ok("jobs", "run", "--force")
    assert cli.json("stats")["people"] == 0


def test_stats_hold_nothing_about_a_person(cli):
    cli.ok("save", 424242, "Call me Sam")
    printed = cli.ok("stats") + cli.ok("stats", "--json")
    assert "name: 1" in printed
    assert "424242" not in printed
    assert "Sam" not in printed


def test_verify_catches_a_rolled_back_store(cli, paths, tmp_path):
    database = paths["data_dir"] / "privmem.db"
    shutil.copy(database, tmp_path / "old.db")
    cli.ok("save", 42, "I keep bees")
    cli.ok("jobs", "run")
    assert cli.json("verify")["ok"] is True
    shutil.copy(tmp_path / "old.db", database)
    ran = cli("verify", "--json")
    assert (ran.status, ran.json["ok"], "rolled back" in ran.json["problems"][0]) == (7, False, True)


def test_the_notice_follows_the_policy(cli, tmp_path):
    assert "PRIVMEM_CONTACT" in cli("policy", "notice").err
    (policy := tmp_path / "policy.toml").write_text('[notice]\ncontact = "a@example.org"\n[retention]\nlog_days = 91')
    ran = cli("--policy", policy, "policy", "notice", "--locale", "zh-TW")
    assert ("a@example.org" in ran.out, "91" in ran.out, ran.err) == (True, True, "")


@pytest.mark.both_backends
def test_restore_prints_the_ledgers_date_and_never_overwrites_unasked(cli, tmp_path):
    cli.ok("save", 42, "I keep bees")
    archive = cli.json("backup", tmp_path / "backups")["archive"]
    cli.ok("save", 42, "I play chess")
    assert "--overwrite" in cli.fails(4, "restore", archive)
    assert "would restore 1 record" in cli.ok("restore", archive, "--dry-run")
    assert len(cli.texts(42)) == 2
    assert "Ledger written" in cli.ok("restore", archive, "--overwrite")
    assert cli.texts(42) == ["I keep bees"]


def test_an_older_ledger_needs_its_flag(cli, tmp_path):
    cli.ok("save", 42, "I keep bees")
    ledger = Path(cli.json("backup", tmp_path / "backups")["ledger"])
    older = ledger.read_bytes()
    cli.ok("save", 43, "I play chess")
    restore = ("--data-dir", tmp_path / "new", "restore", cli.json("backup", tmp_path / "backups")["archive"])
    ledger.write_bytes(older)
    assert "--accept-older-ledger" in cli.fails(4, *restore)
    assert "missing" in cli.ok(*restore, "--accept-older-ledger")


def test_a_destroyed_backup_folder_can_be_forgotten(cli, tmp_path):
    cli.ok("save", 42, "I keep bees")
    cli.ok("backup", folder := tmp_path / "backups")
    shutil.rmtree(folder)
    assert cli.json("erase", 42, "--yes")["ledgers_waiting"] == [str(folder)]
    assert cli("jobs", "run").status == 7
    cli.ok("backup", folder, "--forget")
    cli.ok("jobs", "run")
    cli.fails(3, "backup", folder, "--forget")


def test_after_rotation_only_the_new_key_opens_the_store(cli):
    cli.ok("save", 42, "I keep bees")
    former = cli.json("keys", "rotate")["former_key_file"]
    assert cli.texts(42) == ["I keep bees"]
    cli.fails(4, "--key-file", former, "show", 42)


def test_rotating_a_key_from_the_environment_takes_a_new_place(bare, monkeypatch, tmp_path):
    monkeypatch.setenv("PRIVMEM_KEY", "ab" * 32)
    bare.ok("init")
    assert "--new-key-file" in bare.fails(4, "keys", "rotate")
    assert "PRIVMEM_KEY_FILE" in bare.ok("keys", "rotate", "--new-key-file", tmp_path / "new.key")
    bare.ok("--key-file", tmp_path / "new.key", "verify")


def problems(cli):
    ran = cli("doctor", "--json")
    found = {check["name"]: check["detail"] for check in ran.json["checks"] if check["level"] == "problem"}
    assert ran.status == (7 if found else 0)
    return found


@pytest.mark.both_backends
def test_doctor_passes_a_new_store(cli):
    assert problems(cli) == {}


def test_doctor_says_that_backups_are_ok_only_once_they_have_worked(cli, monkeypatch, tmp_path):
    def levels():
        return [check["level"] for check in cli("doctor", "--json").json["checks"] if check["name"] == "backups"]

    assert "backups" not in cli.ok("jobs", "run")
    monkeypatch.setenv("PRIVMEM_BACKUP_DIR", str(tmp_path / "backups"))
    assert levels() == ["note"]
    cli.ok("jobs", "run")
    assert levels() == ["ok"]
    for path in tmp_path.glob("backups/*"):
        path.write_bytes(b"damaged")
    assert cli("jobs", "run").status == 7
    assert levels() == ["problem"]
    monkeypatch.delenv("PRIVMEM_BACKUP_DIR")
    cli("jobs", "run")
    assert levels() == ["problem"], "a run with no folder set must not cover up the bot's failure"


def test_doctor_names_files_that_the_bot_cannot_use(cli, monkeypatch):
    cli.ok("jobs", "run")
    monkeypatch.setattr(os, "access", lambda path, _: path.suffix != ".head")
    assert "chown -R" in problems(cli)["store"]


@pytest.mark.parametrize("words", [("erase", 42, "--yes"), ("jobs", "run"), ("keys", "rotate"), ("init",)])
def test_root_is_turned_away_from_another_users_store_and_leaves_nothing(cli, paths, monkeypatch, tmp_path, words):
    if os.geteuid() == 0:
        os.chown(paths["data_dir"] / "privmem.db", 4321, 4321)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    before = set(tmp_path.rglob("*"))
    assert "sudo -u" in cli.fails(4, *words)
    assert set(tmp_path.rglob("*")) == before


def test_doctor_sends_a_newcomer_to_init_and_makes_nothing(bare, tmp_path):
    assert "privmem init" in problems(bare)["key"]
    assert list(tmp_path.iterdir()) == []


def test_doctor_lists_every_problem_at_once(cli, paths, monkeypatch, tmp_path):
    paths["key_file"].chmod(0o644)
    (tmp_path / "policy.toml").write_text("[limits]\nfact = 3")
    monkeypatch.setenv("PRIVMEM_POLICY", str(tmp_path / "policy.toml"))
    monkeypatch.setenv("PRIVMEM_DATADIR", "somewhere")
    monkeypatch.setenv("PRIVMEM_EMBEDDINGS", str(tmp_path / "no-model"))
    monkeypatch.setenv("PRIVMEM_BACKUP_DIR", str(tmp_path / "policy.toml"))
    monkeypatch.setenv("DISCORD_TOKEN", "zq7marker")
    found = problems(cli)
    assert set(found) == {"variables", "policy", "key", "judges", "backups", "discord"}
    assert "chmod 600" in found["key"]
    assert "PRIVMEM_DATA_DIR" in found["variables"]
    assert "zq7marker" not in found["discord"]


def test_doctor_tries_the_model_without_any_members_facts(cli, monkeypatch):
    cli.ok("save", 0, "I keep bees")
    with ModelServer() as server:
        monkeypatch.setenv("PRIVMEM_MODEL", "merger")
        monkeypatch.setenv("PRIVMEM_MODEL_URL", server.url)
        assert problems(cli) == {}
        (request,) = server.requests
        assert "bees" not in request.text
        server.behaviour = down()
        assert set(problems(cli)) == {"model"}
