"""All reading from and writing to the terminal. A member's text is shown, and never obeyed."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TextIO

import typer
from msgspec import to_builtins

from privmem.cli.faults import Fault, Status
from privmem.wording import printable

CLOSED_PIPE = 141

Advance = Callable[[int, int], None]
"""Takes how many are done, and their total."""


def show(lines: Iterable[str], *, encoding: str | None = None) -> None:
    try:
        _write(sys.stdout, lines, encoding)
    except BrokenPipeError:
        raise typer.Exit(CLOSED_PIPE) from None


def show_json(document: object) -> None:
    show(
        json.dumps(to_builtins(document, enc_hook=os.fspath), ensure_ascii=False, indent=2).split("\n"),
        encoding="utf-8",
    )


def show_last_json(document: object) -> None:
    """For a fault's own report, which has nowhere to go if it fails."""
    with suppress(OSError, typer.Exit):
        show_json(document)


def report(document: object, lines: Iterable[str], *, as_json: bool) -> None:
    if as_json:
        show_json(document)
    else:
        show(lines)


def note(*lines: str) -> None:
    """Say something beside the result, on standard error."""
    with suppress(OSError):
        _write(sys.stderr, lines, None)


def confirm(question: str, *, yes: bool) -> None:
    if not yes:
        note(f"{question} Type yes to go on.")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise Fault(Status.REFUSED, "Nothing was changed; answer yes, or pass --yes.", code="not-confirmed")


@contextmanager
def progress_bar(doing: str) -> Iterator[Advance]:
    """On standard error, and drawn only when that is a terminal."""
    from rich.console import Console  # Slow to import, and quick commands draw nothing.
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Aligned rows. Free text goes in the last column, whose width then does not matter."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)][:-1]
    return ["  ".join([*map(str.ljust, row, widths), row[-1]]).rstrip() for row in rows]


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def _write(stream: TextIO, lines: Iterable[str], encoding: str | None) -> None:
    text = "".join(f"{printable(line)}\n" for line in lines)
    try:
        stream.buffer.write(text.encode(encoding or stream.encoding, "backslashreplace"))
        stream.buffer.flush()
    except OSError:
        # Python would try the flush again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise
