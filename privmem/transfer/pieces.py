"""Cutting text to the length of a statement."""

from collections.abc import Iterator

MAX_CHARS = 2000

_BREAKS = (("\n",), (". ", "! ", "? ", "。", "！", "？"), ("; ", "；", ", ", "，", "、"), (" ",))


def pieces(text: str) -> Iterator[str]:
    """All of the text, cut as late as fits: at a line's end if possible, else a sentence's, a clause's or a word's."""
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
