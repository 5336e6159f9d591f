"""The operator's long tasks on a large store: retention, backup, restore, rotation and an import."""

import asyncio
import io
import json
import math
import random
import shutil
import sqlite3
import time
from contextlib import asynccontextmanager, closing, redirect_stdout
from datetime import UTC, datetime, timedelta
from statistics import median

from benchmarks import corpus, report, stores
from benchmarks.processes import Process
from benchmarks.sections.langgraph import FACTS
from privmem import Memory

READ_EVERY_SECONDS = 0.002
MOST_MEGABYTES = 300


def run(bench):
    folder = bench.store(bench.large, FACTS)
    rows = [*_copies(bench, folder), _import(bench, bench.large // 10)]
    header = ["Command", "Time", "Peak memory", "Target", "Result"]
    report.table(f"Long tasks: {bench.large:,} people, {FACTS} facts each", header, rows)
    shutil.rmtree(folder)
    _retention(bench)


def _copies(bench, folder):
    made, row = _command("`backup`", folder, ["backup", folder / "backups"], 60, MOST_MEGABYTES)
    yield row
    shutil.rmtree(stores.paths(folder)["data_dir"])
    for words in (["restore", made["archive"]], ["keys", "rotate"]):
        done, row = _command(
            f"`{'restore' if 'restore' in words else 'keys rotate'}`", folder, words, 60, MOST_MEGABYTES
        )
        assert done["records"] == bench.large
        yield row
    for name in ("verify", "stats"):
        yield _command(f"`{name}`", folder, [name])[1]


def _import(bench, people):
    folder = bench.folder()
    _write_pigpig(folder / "procedural.db", people)
    _command("", folder, ["init"])
    words = ["import", folder / "procedural.db", "--place", corpus.SERVER]
    done, row = _command(f"`import` of {people:,} PigPig profiles", folder, words, 30)
    assert done["people"] == people
    row[0] += f" ({done['added']:,} facts)"
    return row


def _write_pigpig(path, people):
    """Each profile is two nicknames and eight sentences of prose."""

    def profile(person):
        sentences = [f"{text}." for text in corpus.facts_of(person, 8)]
        names = json.dumps([f"player{person}", f"Guest {person}"])
        return corpus.user_id(person), names, " ".join(sentences[:3]), " ".join(sentences[3:]), "2026-01-05T12:34:56"

    with closing(sqlite3.connect(path)) as database, database:
        database.execute(
            "CREATE TABLE users (discord_id, display_names, procedural_memory, user_background, created_at)"
        )
        database.executemany("INSERT INTO users VALUES (?, ?, ?, ?, ?)", map(profile, range(people)))


def _command(title, folder, words, most_seconds=None, most_megabytes=None):
    """What the command reported, and its row."""
    report.progress(f"privmem {words[0]}")
    with Process("sections.operations", folder=folder) as process:
        (seconds,), (result,) = process.ask("each", "command", [[words]])
        peak = process.ask("peak_megabytes")
    target = ", ".join(f"{most} {unit}" for most, unit in ((most_seconds, "s"), (most_megabytes, "MB")) if most)
    met = report.verdict(seconds < most_seconds and peak < (most_megabytes or math.inf)) if target else ""
    return result, [title, f"{report.number(seconds)} s", f"{peak:.0f} MB", target or "none", met]


def _retention(bench):
    report.progress("retention")
    with Process("sections.operations", folder=bench.store(bench.large, FACTS)) as process:
        first, due = process.call("retention", bench.large)
    assert due["erased"] == bench.large // stores.IDLE_EVERY
    rows = [
        [title, f"{run['erased']:,}", *(f"{report.number(run[key])} s" for key in ("retention", "all"))]
        + [report.ms(figure(run["reads"])) for figure in (median, report.p99, max)]
        for title, run in (("First under a policy, which reads everyone", first), ("With 1% due", due))
    ]
    header = ["Run", "Erased", "Retention", "All jobs", "Live read", "p99", "Slowest"]
    note = (
        f"With 1% due, retention under 5 s: {report.verdict(due['retention'] < 5)}."
        f" Live reads under 50 ms at p99: {report.verdict(report.p99(due['reads']) < 0.05)}."
    )
    report.table(f"Retention beside live reads: {bench.large:,} people", header, rows, note)


@asynccontextmanager
async def opened(folder):
    yield Operator(stores.paths(folder))


class Operator:
    def __init__(self, paths):
        self._paths = paths
        self._ahead = timedelta()

    async def command(self, words):
        from privmem.cli.app import execute

        store = ["--data-dir", str(self._paths["data_dir"]), "--key-file", str(self._paths["key_file"])]
        with redirect_stdout(io.TextIOWrapper(io.BytesIO())) as printed:
            status = await asyncio.to_thread(execute, [*store, *map(str, words), "--json"])
        assert status == 0
        return json.loads(printed.buffer.getvalue())

    async def retention(self, people):
        async with Memory.open(**self._paths, clock=lambda: datetime.now(UTC) + self._ahead) as memory:
            first = await _jobs_beside_reads(memory, people)
            self._ahead = timedelta(days=memory.policy.retention.inactive_days + 2) - stores.IDLE_FOR
            return first, await _jobs_beside_reads(memory, people)


async def _jobs_beside_reads(memory, people):
    """A read is timed from when it was due, so that a stall counts against every read that it delays."""
    rng, reads, began = random.Random(1), [], memory.now()

    async def read(user, due):
        assert (await memory.show(user, place=corpus.SERVER)).facts
        reads.append(time.perf_counter() - due)

    async with asyncio.TaskGroup() as group:
        jobs, due = group.create_task(memory.jobs.run()), time.perf_counter()
        while not jobs.done():
            if not stores.is_idle(person := rng.randrange(people)):
                group.create_task(read(corpus.user_id(person), due))
                due += READ_EVERY_SECONDS
                await asyncio.sleep(due - time.perf_counter())
    reports = {report.name: report for report in jobs.result()}
    assert {report.outcome for report in reports.values()} == {"ok"}
    took = {name: (report.finished_at - began).total_seconds() for name, report in reports.items()}
    erased = reports["retention"].counts["erased"]
    return {"erased": erased, "retention": took["retention"], "all": max(took.values()), "reads": reads}
