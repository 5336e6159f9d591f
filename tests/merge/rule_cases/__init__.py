"""Sentences for the rules' tests: one file a language, in sections, with a row's columns parted by " | "."""

from pathlib import Path


def cases(section):
    rows, current = [], None
    for path in sorted(Path(__file__).parent.glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                current = line.strip("[]")
            elif current == section and line and not line.startswith("#"):
                rows.append(tuple(line.split(" | ")))
    return rows
