"""The real command line on a real store. Most tests run it in this process, which is ten times quicker."""

import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest

from privmem.cli.app import execute
from tests.bot.offline import _no_real_discord  # noqa: F401


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Cli:
    def __init__(self, capsys, monkeypatch):
        self._capsys, self._monkeypatch = capsys, monkeypatch

    def __call__(self, *words, stdin=""):
        typed = stdin if isinstance(stdin, bytes) else stdin.encode()
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
        status = execute(list(map(str, words)))
        return Ran(status, *self._capsys.readouterr())

    def ok(self, *words, stdin=""):
        ran = self(*words, stdin=stdin)
        assert ran.status == 0, ran.err
        return ran.out

    def json(self, *words, stdin=""):
        return json.loads(self.ok(*words, "--json", stdin=stdin))

    def fails(self, status, *words, stdin=""):
        """The one line that it printed."""
        ran = self(*words, stdin=stdin)
        assert (ran.status, ran.out) == (status, "")
        (line,) = ran.err.splitlines()
        return line

    def texts(self, user, *options):
        return [fact["text"] for fact in self.json("show", user, *options)["facts"]]

    def start(self, *words, python=(), **streams):
        """In a process of its own."""
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        tokenless = os.environ | {"DISCORD_TOKEN": ""}  # No patch reaches that process, so it must be unable to log in.
        return subprocess.Popen([sys.executable, *python, "-m", "privmem", *words], env=tokenless, **streams)


@pytest.fixture
def bare(capsys, monkeypatch):
    """With no setting, and no store yet."""
    return Cli(capsys, monkeypatch)


@pytest.fixture
def cli(bare, paths, monkeypatch):
    for name, value in paths.items():
        monkeypatch.setenv(f"PRIVMEM_{name.upper()}", str(value))
    bare.ok("init")
    return bare
