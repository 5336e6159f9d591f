"""privmem beside LangGraph's AsyncSqliteStore."""

from statistics import mean

from benchmarks import race, report
from benchmarks.processes import Process, peers_python

FACTS = 20

TITLES = {
    "show": "Show a profile",
    "context": "Context for 15 people",
    "ranked_context": "Context for 15 people, ranked by a query",
    "search": "Search",
    "save": "Save",
    "erase": "Erase a person",
}
HEADER = ["Work", "privmem", "p99", "Peer", "p99", "privmem is", "Target", "Result"]


def row(title, ours, theirs, at_least):
    ratio = theirs.median / ours.median
    times = [report.ms(seconds) for timed in (ours, theirs) for seconds in (timed.median, report.p99(timed.seconds))]
    target = [f"{at_least}x", report.verdict(ratio >= at_least)] if at_least else ["none", ""]
    return [title, *times, f"{report.number(ratio)}x as fast", *target]


def facts_note(ours, theirs):
    return (
        f"Facts in a profile, on average: {mean(ours.results):.1f} in privmem, {mean(theirs.results):.1f} in the peer."
    )


def run(bench):
    for people in bench.people:
        with (
            Process("sides.privmem", folder=bench.store(people, FACTS)) as ours,
            Process("sides.langgraph", peers_python(), folder=bench.folder()) as theirs,
        ):
            report.progress(f"filling AsyncSqliteStore with {people:,} people")
            theirs.call("fill", people, FACTS)
            _compare(bench, people, (ours, theirs))


def _compare(bench, people, sides):
    work = race.Work(people, FACTS)

    def timed(name, calls):
        return race.latencies(name, [(side, calls) for side in sides])

    shown = timed("show", work.show(bench.calls))
    rows = [
        row(TITLES["show"], *shown, 2),
        row(TITLES["context"], *timed("context", work.context(bench.calls // 2)), 2),
        row(TITLES["ranked_context"], *timed("ranked_context", work.ranked_context(bench.calls // 4)), None),
        row(TITLES["save"], *timed("save", work.save(bench.calls)), 2),
    ]
    saves = work.save(5 * bench.calls)
    ours, theirs = race.rates("save", [(side, saves) for side in sides])
    rates = [report.number(ours), "", report.number(theirs), "", f"{report.number(ours / theirs)}x as fast"]
    rows.append([f"Saves a second, {race.CALLERS} callers", *rates, "2x", report.verdict(ours >= 2 * theirs)])
    rows.append(row(TITLES["erase"], *timed("erase", work.erase(bench.calls // 2)), 1))
    report.table(f"Beside AsyncSqliteStore: {people:,} people, {FACTS} facts each", HEADER, rows, facts_note(*shown))
