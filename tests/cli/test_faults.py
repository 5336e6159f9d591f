import os
import signal
import subprocess
from importlib.metadata import version

import pytest
import typer

from privmem import Memory
from privmem.cli.app import build

MARKER = "zq7marker"


def commands(command=None, path=()):
    command = command or typer.main.get_command(build())
    if not isinstance(command, typer.core.TyperGroup):
        return [path]
    return [found for name, child in command.commands.items() for found in commands(child, (*path, name))]


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ((MARKER,), "no such command"),
        (("shwo", MARKER), "the nearest is `show`"),
        (("jobs",), "privmem jobs --help"),
        (("save", MARKER), "TEXT is missing; see `privmem save --help`"),
        (("save", 42, "I", "like", MARKER), "put quotes"),
        (("save", 42, f"--{MARKER}"), "no such option"),
        (("save", 42, "tea", "--place"), "lacks its value"),
        (("save", 42, "tea", "--expires", MARKER), "like 90m"),
        (("search", 42, "tea", "--limit", MARKER), "--limit has a value"),
        (("search", 42, "tea", "--kind", MARKER), "--kind has a value"),
        (("context", MARKER), "--place is missing"),
        (("import", MARKER), "--place"),
        (("erase",), "--file"),
        (("run", "--shards", "0-3"), "--shard-count"),
        (("run", "--shards", "4", "--shard-count", 4), "--shard-count"),
        (("demo", "--locale", MARKER), "--locale has a value"),
        (("run", "--shards", "3-1", "--shard-count", 4), "--shard-count"),
    ],
)
def test_a_usage_error_is_one_line_that_repeats_nothing_typed(bare, words, says):
    line = bare.fails(2, *words)
    assert says in line
    assert MARKER not in line


@pytest.mark.parametrize(
    "words",
    [
        ("save", MARKER, " "),
        ("save", MARKER, MARKER * 300),
        ("save", MARKER, f"my password is {MARKER}!9"),
        ("save", MARKER, f"{MARKER}\udcff"),
        ("save", MARKER, "tea", "--place", MARKER),
        ("save", MARKER, "tea", "--expires", "9999999w"),
        ("save", "", MARKER),
        ("forget", MARKER, MARKER),
        ("edit", MARKER, MARKER, MARKER),
        ("undo", MARKER, MARKER),
        ("settings", MARKER, "--retention", "1h"),
    ],
)
def test_a_refusal_is_one_line_without_personal_text(cli, words):
    assert MARKER not in cli.fails(3, *words)
    assert cli.json("stats")["people"] == 0


def test_piped_text_that_is_huge_or_not_text_is_refused(cli):
    cli.fails(3, "save", 42, "-", stdin=b"a" * 1_000_000)
    cli.fails(3, "save", 42, "-", stdin=b"\xff\xfe\x00")


@pytest.mark.parametrize(
    ("words", "code", "status"),
    [(("save", 42, " "), "error-empty", 3), (("save", 42), "usage", 2), (("--policy", "none", "stats"), "setup", 4)],
)
def test_a_fault_is_json_too_when_that_is_asked_for(cli, words, code, status):
    ran = cli(*words, "--json")
    assert ran.status == status
    assert ran.json == {"error": {"code": code, "status": status, "message": ran.err.removeprefix("privmem: ").strip()}}


def test_an_unexpected_error_shows_neither_its_text_nor_a_traceback(cli, monkeypatch):
    async def broken(*_, **__):
        raise ValueError(MARKER)

    monkeypatch.setattr(Memory, "show", broken)
    line = cli.fails(1, "show", 42)
    assert "ValueError" in line
    assert MARKER not in line


def test_a_missing_store_token_or_key_names_the_next_step(bare, tmp_path):
    assert "privmem init" in bare.fails(4, "show", 42)
    assert "DISCORD_TOKEN" in bare.fails(4, "run")
    bare.ok("init")
    assert "no root key" in bare.fails(4, "--key-file", tmp_path / "other.key", "show", 42)


def test_every_command_has_help_and_is_in_the_manual(bare, request):
    manual = "".join((request.config.rootpath / "docs" / page).read_text() for page in ("cli.md", "service.md"))
    for path in commands():
        assert "Usage" in bare.ok(*path, "--help")
        assert f"`{' '.join(path)}" in manual
    assert "Usage" in bare.ok()
    assert bare.ok("--version") == f"privmem {version('privmem')}\n"


def test_a_closed_pipe_is_quiet(cli):
    reader, writer = os.pipe()
    os.close(reader)
    process = cli.start("show", "42", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 141)


def test_ctrl_c_is_quiet_and_changes_nothing(cli):
    cli.ok("save", 42, "I keep bees")
    with cli.start("erase", "42", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        assert b"Type yes" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)
    assert cli.texts(42) == ["I keep bees"]


def test_a_terminal_that_lacks_a_character_still_gets_the_rest(cli, monkeypatch):
    cli.ok("save", 42, "I love 拉麵")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert b"I love \\u62c9\\u9eb5" in cli.start("show", "42").communicate()[0]


def test_show_loads_nothing_heavy_whatever_is_configured(cli, monkeypatch):
    cli.ok("save", 42, "I keep bees")
    for name, value in {"MODEL": "merger", "MODEL_URL": "http://127.0.0.1:1/v1", "EMBEDDINGS": "true"}.items():
        monkeypatch.setenv(f"PRIVMEM_{name}", value)
    out, imports = cli.start("show", "42", python=("-X", "importtime"), stdin=subprocess.DEVNULL).communicate()
    loaded = {line.rpartition("|")[2].strip() for line in imports.decode().splitlines()}
    assert b"I keep bees" in out
    assert "typer" in loaded
    assert not loaded & {"discord", "pydantic_ai", "onnxruntime", "numpy", "rich", "fluent", "apscheduler", "psycopg"}
