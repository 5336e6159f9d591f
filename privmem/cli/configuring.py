"""The config file that `privmem init` writes, and the questions that go into it."""

import getpass
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from privmem.cli import terminal
from privmem.cli.faults import Fault, Status
from privmem.maintenance import Settings, write_whole

POLICIES = (
    "Discord's Developer Policy forbids using an app to obtain health, financial or other sensitive data,",
    "and members may tell a bot such things. privmem detects them as well as it can. The policies are:",
    "  default  Keeps them for the member's own DMs. Erases members who are idle for two years.",
    "  strict   Refuses them, which is the cautious reading. Erases members who are idle for 180 days.",
)
_QUESTIONS = {
    "contact": "How can members reach you about their data? An email address, say:",
    "backup_dir": "Which folder is to hold the daily backups? Another disk is best:",
}


def ask(settings: Settings) -> dict[str, str]:
    """Keywords for what `settings` leave open. Nothing is asked of a script."""
    if not is_attended():
        return {}
    terminal.note("Press Enter to skip a question. The answers go in a file that you can edit later.", "")
    answers = {} if settings.policy else {"policy": _policy()}
    answers |= {name: _answer(question) for name, question in _QUESTIONS.items() if not getattr(settings, name)}
    return {name: answer for name, answer in answers.items() if answer}


def ask_token() -> str:
    return getpass.getpass("The bot's token, from Discord (it is not shown): ").strip() if is_attended() else ""


def is_attended() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _policy() -> str:
    terminal.note(*POLICIES)
    while (answer := _answer("Type default or strict:").lower()) not in ("", "default", "strict"):
        pass
    return answer or "default"


def _answer(question: str) -> str:
    terminal.note(question)
    return sys.stdin.readline().strip()


@contextmanager
def new_config(path: Path, text: str, *, is_needed: bool) -> Iterator[None]:
    """Written first, since the store is opened by it, and taken back if no store comes of it."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(path, text.encode(), overwrite=False)
    except OSError as error:
        problem = f"The config file {path} cannot be written ({error.strerror})."
        if is_needed:
            raise Fault(Status.SETUP, f"{problem} Point PRIVMEM_CONFIG at a place where it can be.") from None
        terminal.note(problem)
        yield
        return
    try:
        yield
    except BaseException:
        path.unlink()
        raise
