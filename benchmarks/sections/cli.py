"""Every feature through the command line, from the start of the process to its end."""

import json
import subprocess
import sys
from statistics import median

from benchmarks import corpus, processes, report, tour
from benchmarks.corpus import SERVER

LAPS = 3
SHOW_LIMIT_SECONDS = 0.5

_UNUSED_BY_SHOW = {"PRIVMEM_MODEL": "openai:any", "PRIVMEM_EMBEDDINGS": "true"}


def run(bench):
    columns = {title: _laps(options, bench.folder()) for title, options in tour.stores_for(bench, LAPS)}
    slowest = max(median(seconds) for column in columns.values() for name, seconds in column.items() if "show" in name)
    note = f"`privmem show` within {SHOW_LIMIT_SECONDS} s: {report.verdict(slowest < SHOW_LIMIT_SECONDS)}."
    tour.table("Every feature through the command line", columns, lambda seconds: report.ms(median(seconds)), note)


def _laps(options, backups):
    timed = tour.Stopwatch()
    settings = processes.environment() | {f"PRIVMEM_{name.upper()}": str(value) for name, value in options.items()}

    def privmem(name, *words, stdin="", variables=None):
        command, environment = [sys.executable, "-m", "privmem", *map(str, words)], settings | (variables or {})
        with timed(name):
            done = subprocess.run(command, input=stdin, env=environment, check=True, stdout=subprocess.PIPE, text=True)
        return done.stdout

    for lap in range(LAPS):
        _as_a_member(privmem, corpus.user_id(tour.BYSTANDERS + lap))
    for words in ("stats", "verify", "doctor", "policy notice", "jobs run"):
        privmem(f"`{words}`", *words.split())
    archive = json.loads(privmem("`backup`", "backup", backups, "--json"))["archive"]
    privmem("`restore`", "restore", archive, "--overwrite")
    privmem("`keys rotate`", "keys", "rotate")
    return timed.seconds


def _as_a_member(privmem, user):
    privmem("`show`", "show", user)
    privmem("`show`, with a model and embeddings set", "show", user, variables=_UNUSED_BY_SHOW)
    privmem("`search`", "search", user, tour.QUERY)
    privmem("`context`", "context", user, "--place", SERVER)
    (fact,) = json.loads(privmem("`save`", "save", user, tour.NEW, "--json"))["added"]
    (fact,) = json.loads(privmem("`edit`", "edit", user, fact["id"], tour.REWORDED, "--json"))["added"]
    privmem("`forget`", "forget", user, fact["id"])
    privmem("`import --user`", "import", "-", "--user", user, stdin=tour.LIST)
    for command in ("undo", "pause", "resume", "settings", "log", "export"):
        privmem(f"`{command}`", command, user)
    privmem("`erase`", "erase", user, "--yes")
