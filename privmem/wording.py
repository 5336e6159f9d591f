"""Looks up what members read, in the Fluent files of `locales/`.

Never pass a member's text as a variable: Fluent drops the whole message when a variable is long.
"""

from functools import cache
from typing import TYPE_CHECKING

from privmem.resources import shipped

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
