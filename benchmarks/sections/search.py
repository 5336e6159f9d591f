"""Search with the same sentence model on both sides, and in one person's 1,000 facts."""

from operator import sub
from statistics import mean

from benchmarks import corpus, race, report
from benchmarks.processes import Process, peers_python, python_that_loads_extensions
from benchmarks.sections.langgraph import FACTS, HEADER, TITLES, row
from privmem.reader import fetch

PEOPLE = 200
MANY_FACTS = 1000
LIMIT_SECONDS = 0.010


def run(bench):
    _beside_the_peer(bench, fetch())
    _in_many_facts(bench)


def _beside_the_peer(bench, model):
    work, python = race.Work(PEOPLE, FACTS), peers_python(python_that_loads_extensions())
    calls, answers = work.questions(bench.calls // 2)
    with (
        Process("sides.privmem", folder=bench.store(PEOPLE, FACTS), reader=True) as ours,
        Process("sides.privmem", folder=bench.store(PEOPLE, FACTS)) as by_words,
        Process("sides.langgraph", python, folder=bench.folder(), model=model) as theirs,
    ):
        report.progress("embedding everyone's facts on both sides")
        theirs.call("fill", PEOPLE, FACTS)
        ours.ask("each", "search", [[corpus.user_id(person), "hello"] for person in range(PEOPLE)])
        searched = race.latencies("search", [(side, calls) for side in (ours, theirs, by_words)])
        crowds = work.ranked_context(bench.calls // 8)
        ranked = race.latencies("ranked_context", [(side, crowds) for side in (ours, theirs)])
    rows = [row(TITLES["search"], *searched[:2], 1), row(TITLES["ranked_context"], *ranked, 1)]
    report.table(f"Beside AsyncSqliteStore, with the reader's vectors: {PEOPLE} people", HEADER, rows)
    hits = [[_hits(each.results, answers, rank) for rank in (1, 5)] for each in searched]
    names = ("privmem", "AsyncSqliteStore", "privmem, by words alone")
    rows = [[name, *(f"{share:.1%}" for share in shares)] for name, shares in zip(names, hits, strict=True)]
    note = f"Ranked at least as well: {report.verdict(min(map(sub, hits[0], hits[1])) >= 0)}."
    report.table("Their ranking", ["Search", "Answer is first", "Answer is in the first 5"], rows, note)


def _hits(results, answers, rank):
    return mean(answer in found[:rank] for found, answer in zip(results, answers, strict=True))


def _in_many_facts(bench):
    calls = race.Work(1, MANY_FACTS).search(bench.calls // 4)
    with (
        Process("sides.privmem", folder=bench.store(1, MANY_FACTS)) as by_words,
        Process("sides.privmem", folder=bench.store(1, MANY_FACTS), reader=True) as by_meaning,
    ):
        timed = race.latencies("search", [(by_words, calls), (by_meaning, calls)])
    rows = [
        [name, report.ms(t.median), report.ms(report.p99(t.seconds)), "10 ms", report.verdict(t.median < LIMIT_SECONDS)]
        for name, t in zip(("By words", "With the reader"), timed, strict=True)
    ]
    report.table(f"Search in {MANY_FACTS:,} facts", ["Search", "Median", "p99", "Target", "Result"], rows)
