import re
import signal
import subprocess
import sys
import urllib.request

import pytest

from privmem.bot import standalone

INTERRUPTED_IMPORT = """
import runpy, signal, sys

class Field:
    def __set_name__(self, *_):  # Python 3.11 turns a KeyboardInterrupt in here into a RuntimeError.
        signal.raise_signal(signal.SIGINT)

def interrupt(event, arguments):
    if event == "import" and arguments[0] == module:
        type("Model", (), {"field": Field()})

signal.signal(signal.SIGINT, signal.default_int_handler)
module = sys.argv.pop()
sys.addaudithook(interrupt)
runpy.run_module("privmem", run_name="__main__")
"""


@pytest.mark.parametrize("module", ["asyncio", "msgspec", "pydantic", "typer"])
def test_ctrl_c_during_start_up_is_quiet(module):
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_IMPORT, module], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


def test_run_hands_the_bot_its_token_store_and_shards(bare, monkeypatch, tmp_path):
    started = []

    async def in_place_of_discord(options, token, *, shard_ids, shard_count, health_port):
        started.append((options["data_dir"], token, shard_ids, shard_count, health_port))

    monkeypatch.setattr(standalone, "run", in_place_of_discord)
    monkeypatch.setenv("DISCORD_TOKEN", " a.b.c\n")
    bare.ok("run")
    bare.ok("--data-dir", tmp_path, "run", "--shards", "2-4", "--shard-count", 8, "--health-port", 81)
    assert started == [(None, "a.b.c", None, None, None), (tmp_path, "a.b.c", [2, 3, 4], 8, 81)]


@pytest.mark.parametrize("absent", ["discord", "discord.app_commands"], ids=["alone", "beside-py-cord"])
def test_without_discord_py_the_bot_gives_a_hint_and_the_rest_works(cli, absent):
    def without(code, *words):
        blocked = f"import sys, types; sys.modules['discord'] = types.ModuleType('d'); sys.modules[{absent!r}] = None"
        done = subprocess.run([sys.executable, "-c", f"{blocked}; {code}", *words], capture_output=True, text=True)
        return done.returncode, done.stderr.splitlines()

    main = "from privmem.cli import main; main()"
    for command in ("run", "demo"):
        status, (line,) = without(main, command)
        assert (status, "`bot` extra" in line) == (4, True)
    assert "`bot` extra" in without("from privmem.bot import UserDataCog")[1][-1]
    assert without(main, "save", "42", "I keep bees") == (0, [])


def test_without_its_extra_the_demo_says_so_before_it_fetches_the_reader(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "simcord", None)
    monkeypatch.setattr("privmem.cli.serving.fetch_if_installed", lambda _: pytest.fail("It fetched the reader."))
    assert "`demo` extra" in cli.fails(4, "demo")


def test_the_demo_serves_its_page_with_no_set_up_and_stops_cleanly(bare):
    with bare.start("demo", "--no-browser") as process:
        try:
            url = next(found[0] for line in process.stdout if (found := re.search(rb"http://127\.0\.0\.1\S+", line)))
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url.decode()) as page:
                assert b"<html" in page.read()
        finally:
            process.send_signal(signal.SIGTERM)
        assert (process.communicate()[1], process.returncode) == (b"", 0)


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"PRIVMEM_CHAT_MODEL": "anthropic:claude"}, "claude at anthropic"),
        ({"PRIVMEM_CHAT_MODEL": "openai:gpt", "OPENAI_BASE_URL": "http://127.0.0.1:9/v1"}, "gpt at 127.0.0.1:9/v1"),
        (
            {"PRIVMEM_CHAT_MODEL": "big:cloud", "PRIVMEM_CHAT_MODEL_URL": "http://a:b@127.0.0.1:9"},
            "by way of 127.0.0.1:9",
        ),
    ],
)
def test_the_notice_names_the_chat_model_without_its_library_or_key(bare, monkeypatch, variables, named):
    bare.ok("init")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert f"{named}." in bare.ok("policy", "notice")


def test_the_doctor_checks_the_chat_models_settings(cli, monkeypatch):
    monkeypatch.setenv("PRIVMEM_CHAT_MODEL", "llama")
    assert "PRIVMEM_CHAT_MODEL_URL" in cli("doctor").out
    monkeypatch.setenv("PRIVMEM_CHAT_MODEL_URL", "http://127.0.0.1:9/v1")
    assert "llama at 127.0.0.1:9/v1; it was not asked" in cli.ok("doctor")
