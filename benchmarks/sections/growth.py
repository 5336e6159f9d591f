"""How times and memory grow with the number of people."""

from benchmarks import race, report
from benchmarks.processes import Process
from benchmarks.sections.langgraph import FACTS, TITLES

MOST_GROWTH = 1.5
MOST_MEGABYTES = 100


def run(bench):
    _compare(bench, min(bench.people), bench.large, FACTS)
    if bench.million:
        _compare(bench, min(bench.people), 1_000_000, 5)


def _compare(bench, few, many, facts):
    folders = [bench.store(people, facts) for people in (few, many)]
    works = [race.Work(people, facts) for people in (few, many)]
    kinds = {"show": race.Work.show, "context": race.Work.context, "search": race.Work.search}
    kinds |= {"save": race.Work.save, "erase": race.Work.erase}
    rows = []
    with Process("sides.privmem", folder=folders[0]) as small, Process("sides.privmem", folder=folders[1]) as large:
        for name, calls in kinds.items():
            count = bench.calls // 2 if name == "erase" else bench.calls
            before, after = race.latencies(name, [(small, calls(works[0], count)), (large, calls(works[1], count))])
            growth = after.median / before.median
            times = map(report.ms, (before.median, after.median))
            rows.append(
                [TITLES[name], *times, f"{growth:.2f}x", f"{MOST_GROWTH}x", report.verdict(growth <= MOST_GROWTH)]
            )
        peaks = [side.ask("peak_megabytes") for side in (small, large)]
    met = report.verdict(max(peaks) < MOST_MEGABYTES)
    rows.append(["Peak memory of the process", *(f"{peak:.0f} MB" for peak in peaks), "", f"{MOST_MEGABYTES} MB", met])
    sizes = [sum(path.stat().st_size for path in folder.glob("store/*")) / 1e6 for folder in folders]
    rows.append(["On disk", *(f"{report.number(size)} MB" for size in sizes), "", "none", ""])
    header = ["Work", f"{few:,} people", f"{many:,} people", "Growth", "Target", "Result"]
    report.table(f"Growth, with {facts} facts each", header, rows)
