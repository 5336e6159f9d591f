"""Members' text on Discord: it stays text, and it fits."""

import re
from datetime import datetime

import discord

from privmem.wording import one_line

# discord.py's escape_markdown leaves mentions, timestamps and links alive, and is quadratic in brackets.
_MARKUP = r"[\\*_~|`\[<]|:(?=//|\w{1,32}:)|@(?=everyone|here)|&(?=#?\w{1,32};)|^[#>+-]"

CODE_BLOCK_CHARS = 4080
"""With its fence, this fits one embed."""
PART_CHARS = 1990
"""With a fence at each end, this fits one message."""
MOST_PARTS = 5
_FENCE = "```"


def escaped(text: str) -> str:
    """One line that Discord shows as it was typed. At most twice as long."""
    return re.sub(_MARKUP, r"\\\g<0>", one_line(text))


def width(text: str) -> int:
    """The length in UTF-16 units, which is the stricter of the two ways in which Discord counts."""
    return len(text.encode("utf-16-le")) // 2


def clipped(text: str, most: int) -> str:
    """One line with a `width` of at most `most`. Clip before escaping, or the cut may split an escape."""
    return _within(one_line(text), most)


def _within(text: str, most: int) -> str:
    if width(text) <= most:
        return text
    return text.encode("utf-16-le")[: 2 * (most - 1)].decode("utf-16-le", errors="ignore").rstrip() + "…"


def message_parts(text: str) -> list[str]:
    """A long answer as several messages, cut at a line or a word. A code block that is cut is closed and reopened."""
    parts: list[str] = []
    rest, opening = re.sub(r"\s{100,}", "\n", text.strip()), ""  # Discord refuses a part that is blank.
    while rest and len(parts) < MOST_PARTS:
        part = _within(rest, PART_CHARS)
        if part != rest and len(parts) + 1 < MOST_PARTS:
            cuts = (part.rfind(gap, len(part) // 2) for gap in ("\n", "。", " "))
            part = rest[: next((cut + 1 for cut in cuts if cut > 0), len(part) - 1)]
        rest, part = rest[len(part) :], opening + part.rstrip()
        opening = f"{_FENCE}\n" if part.count(_FENCE) % 2 else ""
        parts.append(f"{part}\n{_FENCE}" if opening else part)
    return parts


def chip(label: str) -> str:
    """A short label in a box. Nothing can be escaped inside one, so backticks give way."""
    return "`" + label.replace("`", "'") + "`"


def code_block(text: str) -> str:
    unfenced = re.sub("`(?=`)", "`\u200b", text)
    return f"```\n{_within(unfenced, CODE_BLOCK_CHARS)}\n```"


def timestamp(at: datetime) -> str:
    """Discord shows it in the reader's own language and time zone."""
    return f"{discord.utils.format_dt(at, 'd')} {discord.utils.format_dt(at, 't')}"
