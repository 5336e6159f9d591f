"""Figures as Markdown."""

import math
import os
import platform
import subprocess
import sys
from pathlib import Path


def p99(seconds):
    return sorted(seconds)[math.ceil(0.99 * len(seconds)) - 1]


def number(value):
    """Three significant digits, and never an exponent."""
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value))) if value > 0 else 0}f}"


def ms(seconds):
    return f"{number(seconds * 1000)} ms"


def verdict(met):
    return "met" if met else "**missed**"


def table(title, header, rows, note=""):
    lines = [f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows)]
    print(f"### {title}\n", *lines, *(["", note] if note else []), "", sep="\n", flush=True)


def progress(doing):
    print(f"... {doing}", file=sys.stderr, flush=True)


def machine():
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{_processor()}, {os.cpu_count()} cores, {memory:.0f} GiB; {platform.system()} {platform.machine()};"
        f" Python {platform.python_version()}; load average {os.getloadavg()[0]:.1f} at the start."
    )


def _processor():
    if sys.platform == "darwin":
        return subprocess.check_output(["sysctl", "-n", "machdep.cpu.brand_string"], text=True).strip()
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next(
        (line.partition(":")[2].strip() for line in lines if line.startswith("model name")), "Unnamed processor"
    )
