"""`python -m benchmarks [SECTION ...]`: Markdown on standard output, progress on standard error."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from benchmarks import processes, report
from benchmarks.bench import Bench

SECTIONS = ("langgraph", "mem0", "search", "growth", "rules", "reader", "operations", "library", "slash", "cli", "http")
FEWEST_CALLS = 40


def _arguments():
    parser = argparse.ArgumentParser("python -m benchmarks", description="Measure privmem, alone and beside its peers.")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; by default all")
    parser.add_argument("--people", type=int, nargs="+", default=[1000, 10_000], help="sizes for the peer comparison")
    parser.add_argument("--large", type=int, default=100_000, help="the size for growth, retention and backups")
    parser.add_argument("--million", action="store_true", help="also measure growth to 1,000,000 people")
    parser.add_argument("--calls", type=int, default=1000, help="how often the quickest operations are timed")
    parser.add_argument("--scratch", type=Path, help="a folder on the disk to measure; by default the temporary one")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)}; choose from {', '.join(SECTIONS)}")
    if arguments.calls < FEWEST_CALLS or min(arguments.large, *arguments.people) < 100:
        parser.error(f"medians need at least {FEWEST_CALLS} calls and 100 people")
    return arguments


def main():
    arguments, clean = _arguments(), processes.environment()
    os.environ.clear()
    os.environ.update(clean)
    subprocess.run([sys.executable, "-m", "privmem", "--help"], capture_output=True, check=True)  # Writes its bytecode.
    print(f"Measured on: {report.machine()}\n", flush=True)
    with tempfile.TemporaryDirectory(prefix="privmem-benchmarks-", dir=arguments.scratch) as scratch:
        bench = Bench(Path(scratch).absolute(), arguments.people, arguments.large, arguments.calls, arguments.million)
        for section in arguments.sections or SECTIONS:
            start = time.perf_counter()
            import_module(f"benchmarks.sections.{section}").run(bench)
            report.progress(f"{section} took {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main()
