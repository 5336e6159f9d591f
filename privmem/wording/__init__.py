"""What people read: the messages in the Fluent files of `locales/`, times, and others' text made safe to show.

Never pass a member's text as a variable: Fluent drops the whole message when a variable is long.
"""

import re
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING

from privmem.resources import shipped
from privmem.text.scripts import CONTROLS

if TYPE_CHECKING:
    from fluent.runtime import FluentBundle

ENGLISH = "en-US"
LOCALES = (ENGLISH, "zh-TW", "zh-CN", "ja")


@cache
def bundle(locale: str) -> "FluentBundle":
    """All of one locale's messages, read at first use."""
    from fluent.runtime import FluentBundle, FluentResource  # Slow to import, and most calls word nothing.

    # Isolation marks are invisible, and would spoil command names.
    messages = FluentBundle([locale], use_isolating=False)
    for path in sorted((shipped("locales") / locale).glob("*.ftl")):
        messages.add_resource(FluentResource(path.read_text(encoding="utf-8")))
    return messages


def say(locale: str, message_id: str, /, **variables: str | int) -> str:
    """The message in `locale`, or in English if privmem does not speak it."""
    messages = bundle(locale if locale in LOCALES else ENGLISH)
    pattern = messages.get_message(message_id).value
    assert pattern is not None
    text, problems = messages.format_pattern(pattern, variables)
    if problems:
        raise LookupError(f"The message {message_id} lacks a variable or a reference in {locale}.")
    return str(text)


def role_name(locale: str, logged: str) -> str:
    """Who an access log's entry says acted."""
    role, _, name = logged.partition(":")
    return say(locale, f"role-{role}", name=name)


def moment(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def one_line(text: str) -> str:
    """Someone's text with nothing in it that starts a new line or affects its surroundings."""
    return text if text.isprintable() else " ".join(re.sub(f"[{CONTROLS}]", " ", text).split())


def printable(line: str) -> str:
    """One line that cannot move the cursor or pose as another. The escapes are JSON's, so JSON keeps its meaning."""
    unsafe = rf"[{CONTROLS}\t-\r\x1c-\x1f\x85\u2028\u2029]"
    return line if line.isprintable() else re.sub(unsafe, lambda found: f"\\u{ord(found[0]):04x}", line)
