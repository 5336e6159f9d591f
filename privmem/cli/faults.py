"""From any exception to one sentence and a stable exit status. Nothing that was typed is ever repeated."""

import difflib
import traceback
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path

import typer
from typer.core import TyperGroup

from privmem import DamagedRecord, PrivmemError, StoreUnavailable, WordedError


class Status(IntEnum):
    UNEXPECTED = 1
    USAGE = 2
    REFUSED = 3
    SETUP = 4
    UNAVAILABLE = 5
    DAMAGED = 6
    ATTENTION = 7
    NOBODY = 8


class Fault(Exception):
    def __init__(self, status: Status, sentence: str, *, code: str | None = None) -> None:
        super().__init__(sentence)
        self.status = status
        self.code = code or status.name.lower()


_STATUSES = {StoreUnavailable: Status.UNAVAILABLE, DamagedRecord: Status.DAMAGED}

# The members' wording of these points to slash commands and buttons.
_FOR_OPERATORS = {
    "error-paused": "This memory is paused, so nothing was changed; if the member asks, run `privmem resume` first.",
    "error-unknown-fact": "There is no such fact, or it has changed since; take its id from `privmem show`.",
    "error-sensitive-place": (
        "That fact is sensitive, and outside DMs the bot may repeat it in front of others;"
        " if the member has chosen that, add --confirm-sensitive."
    ),
}

# By how Typer's own message begins. The rest of its message quotes the command line.
_MISUSES = {
    "Got unexpected extra": "There are too many arguments, so put quotes around text that has spaces",
    "No such option": "There is no such option (text that begins with a dash goes after --)",
    "No such command": "There is no such command",
    "Missing command": "A command is missing",
    "Option ": "An option lacks its value, or has one that it does not take",
}


def explain(error: Exception, root: object, arguments: Sequence[str]) -> Fault:
    match error:
        case Fault():
            return error
        case WordedError():
            status = _STATUSES.get(type(error), Status.REFUSED)
            return Fault(status, _FOR_OPERATORS.get(error.code, str(error)), code=error.code)
        case PrivmemError():
            return Fault(Status.SETUP, " ".join(str(error).split()))
        case ImportError(name="discord"):
            return Fault(Status.SETUP, str(error))
        case typer.TyperException():
            return Fault(Status.USAGE, _misuse(error, root, arguments))
        case OSError(strerror=str(reason)):
            return Fault(Status.SETUP, f"A file or stream cannot be used ({reason}); check the disk and the paths.")
    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
    return Fault(Status.UNEXPECTED, f"Something unexpected went wrong ({where}); run `privmem doctor`, and report it.")


def _misuse(error: typer.TyperException, command: object, arguments: Sequence[str]) -> str:
    path, strays = ["privmem"], []
    for word in arguments:
        if isinstance(command, TyperGroup) and word in command.commands:
            path.append(word)
            command = command.commands[word]
        else:
            strays.append(word)
    if isinstance(error, typer.BadParameter) and error.param:
        name = error.param.opts[0] if error.param.opts[0].startswith("-") else error.param.opts[0].upper()
        cause = f"{name} has a value that it does not take" if error.message else f"{name} is missing"
    else:
        causes = (cause for start, cause in _MISUSES.items() if error.message.startswith(start))
        cause = next(causes, "That command line cannot be read")
    if isinstance(command, TyperGroup):
        meant = [name for word in strays for name in difflib.get_close_matches(word, command.commands, 1, 0.7)]
        cause += f" (the nearest is `{meant[0]}`)" if meant else ""
    return f"{cause}; see `{' '.join(path)} --help`."
