"""Making text fit to be a statement: short enough, and free of control characters."""

import re
from collections.abc import Iterator

MAX_CHARS = 2000
CONTROL = r"[\x00-\x08\x0e-\x1f]"

_COLOUR_CODE = r"\x1b\[[0-9;]{0,20}m"
_BREAKS = (("\n",), (". ", "! ", "? ", "。", "！", "？"), ("; ", "；", ", ", "，", "、"), (" ",))


def without_controls(text: str) -> str:
    """Text copied from a terminal, or padded by another program, reads as it looked."""
    return re.sub(f"{_COLOUR_CODE}|{CONTROL}", "", text)


def pieces(text: str) -> Iterator[str]:
    """All of the text, cut as late as fits: at a line's end if possible, else a sentence's, a clause's or a word's."""
    text = without_controls(text)
    start = 0
    while start < len(text):
        end = _cut(text, start)
        if piece := text[start:end].strip():
            yield piece
        start = end


def _cut(text: str, start: int) -> int:
    limit = start + MAX_CHARS
    if limit >= len(text):
        return len(text)
    for marks in _BREAKS:
        last = max(text.rfind(mark, start, limit) for mark in marks)
        if last > start:
            return last + 1
    return limit
