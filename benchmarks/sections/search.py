"""Search with the same sentence model on both sides, and in one person's 1,000 facts."""

from operator import sub
from statistics import mean

from benchmarks import race, report
from benchmarks.processes import Process, peers_python, python_that_loads_extensions
from benchmarks.sections.langgraph import FACTS
from privmem.recall.embeddings import DEFAULT_MODEL

MANY_FACTS = 1000
LIMIT_SECONDS = 0.010


def run(bench):
    from privmem.reader.exported import locate

    files = locate(DEFAULT_MODEL)
    _beside_the_peer(bench, max(bench.people), {"weights": files.weights, "tokenizer": files.tokenizer})
    _in_many_facts(bench)


def _beside_the_peer(bench, people, model):
    calls, answers = race.Work(people, FACTS).questions(bench.calls // 2)
    python = peers_python(python_that_loads_extensions())
    with (
        Process("sides.privmem", folder=bench.store(people, FACTS), embeddings=True) as ours,
        Process("sides.privmem", folder=bench.store(people, FACTS)) as by_words,
        Process("sides.langgraph", python, folder=bench.folder(), model=model) as theirs,
    ):
        report.progress(f"filling AsyncSqliteStore's vector index with {people:,} people")
        theirs.call("fill", people, FACTS)
        # The peer embeds a fact when it is stored, and privmem when it is first searched.
        first = race.Timed(*ours.ask("each", "search", list({user: [user, "hello"] for user, _ in calls}.values())))
        timed = race.latencies("search", [(side, calls) for side in (ours, theirs, by_words)])
    hits = [[_hits(each.results, answers, rank) for rank in (1, 5)] for each in timed]
    names = ("privmem, with embeddings", "AsyncSqliteStore, with embeddings", "privmem, by words alone")
    rows = [
        [name, report.ms(each.median), report.ms(report.p99(each.seconds)), *(f"{share:.1%}" for share in shares)]
        for name, each, shares in zip(names, timed, hits, strict=True)
    ]
    ratio, better = timed[1].median / timed[0].median, hits[0] != hits[1] and min(map(sub, hits[0], hits[1])) >= 0
    note = (
        f"privmem is {report.number(ratio)}x as fast. No slower: {report.verdict(ratio >= 1)}."
        f" Better ranked: {report.verdict(better)}."
        f" A person's first search, which embeds their facts, takes {report.ms(first.median)}."
    )
    header = ["Search", "Median", "p99", "Answer is first", "Answer is in the first 5"]
    report.table(f"Search with {DEFAULT_MODEL}: {people:,} people, {FACTS} facts each", header, rows, note)


def _hits(results, answers, rank):
    return mean(answer in found[:rank] for found, answer in zip(results, answers, strict=True))


def _in_many_facts(bench):
    calls = race.Work(1, MANY_FACTS).search(bench.calls // 4)
    with (
        Process("sides.privmem", folder=bench.store(1, MANY_FACTS)) as by_words,
        Process("sides.privmem", folder=bench.store(1, MANY_FACTS), embeddings=True) as by_meaning,
    ):
        timed = race.latencies("search", [(by_words, calls), (by_meaning, calls)])
    rows = [
        [name, report.ms(t.median), report.ms(report.p99(t.seconds)), "10 ms", report.verdict(t.median < LIMIT_SECONDS)]
        for name, t in zip(("By words", "With embeddings"), timed, strict=True)
    ]
    report.table(f"Search in {MANY_FACTS:,} facts", ["Search", "Median", "p99", "Target", "Result"], rows)
