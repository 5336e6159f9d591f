"""privmem beside mem0, at the smallest size only: mem0 takes minutes to load a larger one."""

from benchmarks import race, report
from benchmarks.processes import Process, peers_python
from benchmarks.sections.langgraph import FACTS, HEADER, TITLES, facts_note, row


def run(bench):
    people = min(bench.people)
    work, few = race.Work(people, FACTS), max(race.TURNS, bench.calls // 25)
    calls = {
        "show": work.show(few),
        "search": work.search(few),
        "save": work.save(bench.calls // 2),
        "erase": work.erase(few),
    }
    with (
        Process("sides.privmem", folder=bench.store(people, FACTS)) as ours,
        Process("sides.mem0", peers_python(), folder=bench.folder()) as theirs,
    ):
        report.progress(f"filling mem0 with {people:,} people")
        theirs.call("fill", people, FACTS)
        timed = {name: race.latencies(name, [(ours, each), (theirs, each)]) for name, each in calls.items()}
    rows = [row(TITLES[name], *both, 2) for name, both in timed.items()]
    report.table(f"Beside mem0: {people:,} people, {FACTS} facts each", HEADER, rows, facts_note(*timed["show"]))
