"""The arguments that several commands share, and how their values are read."""

import re
import sys
from contextlib import nullcontext
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from privmem import DM, EVERYWHERE, Channel, Place, Refused, Server, User, as_place, subject_of
from privmem.cli.faults import Fault, Status

STREAM = "-"
MAX_PIPED_TEXT_BYTES = 64_000
PLACES = "a server's id, a name such as app:shop, dm or everywhere"


def is_more_than_an_id(given: str) -> bool:
    return bool(re.search(r"[0-9]{15}", given) and re.search(r"[\s,;<>@]", given.strip()))


def checked_id(given: str | None) -> str | None:
    """Any text is a valid id, so a pasted mention would otherwise name a stranger, and seem to work."""
    if given is not None:
        subject_of(given)
        if is_more_than_an_id(given):
            raise Fault(Status.REFUSED, "That is a mention or several ids, so nothing was done; give one id's digits.")
    return given


UserId = Annotated[str, Argument(metavar="USER", callback=checked_id, help="The member's id.")]
FactId = Annotated[str, Argument(metavar="FACT", help="A fact's id, from `privmem show`.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask for confirmation.")]
DryRun = Annotated[bool, Option("--dry-run", help="Say what would happen, and change nothing.")]
InScope = Annotated[
    Literal["person", "server", "channel"], Option(help="Whose id USER is: server and channel reach shared memory.")
]
Locale = Annotated[Literal["en-US", "zh-TW", "zh-CN", "ja"], Option(help="The language that members read.")]

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def owner(scope: str, given: str) -> User:
    return Server(given) if scope == "server" else Channel(given) if scope == "channel" else given


def place_for(whose: User, asked: Place | None) -> Place:
    """Shared memory has one place. A person's facts go to the narrowest, unless another is asked for."""
    if isinstance(whose, Server):
        return as_place(whose.id)
    if isinstance(whose, Channel):
        return EVERYWHERE
    return DM if asked is None else asked


def duration(given: str, option: str) -> timedelta:
    if found := re.fullmatch(r"([0-9]{1,7}) ?([mhdw])", given.strip()):
        return timedelta(**{_UNITS[found[2]]: int(found[1])})
    raise Fault(Status.USAGE, f"{option} takes a length of time; write it like 90m, 12h, 7d or 4w.")


def text_of(given: str) -> str:
    """`-` reads standard input, which keeps the text out of the shell's history and the list of processes."""
    if given != STREAM:
        return given
    try:
        return read_input(Path(STREAM), MAX_PIPED_TEXT_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refused("error-not-text") from None


def read_input(path: Path, limit_bytes: int) -> bytes:
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == STREAM else path.open("rb") as file:
            content = file.read(limit_bytes + 1)
    except OSError as error:
        raise Fault(Status.SETUP, f"The file cannot be read ({error.strerror}); check its path.") from None
    if len(content) > limit_bytes:
        raise Fault(Status.REFUSED, f"The input is over {limit_bytes:,} bytes; give it in smaller parts.")
    return content
