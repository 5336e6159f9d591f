"""Making text fit to be a statement: short enough, and free of control characters."""

import re
from collections.abc import Iterator

MAX_CHARS = 2000
SENTENCE_ENDS = (".", "!", "?", "。", "！", "？")
CONTROL = r"[\x00-\x08\x0e-\x1f]"

_COLOUR_CODE = r"\x1b\[[0-9;]{0,20}m"
_BETWEEN_SENTENCES = r"""(?x)
    (?<=[.!]) (?<!\b[A-Za-z\d]\.) (?<!\b(?:Mr|Ms|Dr|St|Mt|Jr|Sr|vs|No)\.) (?<!\bMrs\.) (?<!\bProf\.) [ ] (?=[A-Z])
    (?!(?:S?[Hh]e|They|It|Its|His|Her|Their|Th[ae][ts]e?|This|Those|Both|But|However|Not|Actually|Otherwise|Then)\b
      | Never[ ](?:just|only)\b)
    | (?<=[。！]) [ ]?+ (?=[\w「『“(（]) (?![他她它但这這那彼そ]|不[过過]|でも)
"""
_BREAKS = (("\n",), (". ", "! ", "? ", "。", "！", "？"), ("; ", "；", ", ", "，", "、"), (" ",))


def without_controls(text: str) -> str:
    """Text copied from a terminal, or padded by another program, reads as it looked."""
    return re.sub(f"{_COLOUR_CODE}|{CONTROL}", "", text)


def sentences(text: str) -> list[str]:
    """One that leans on the sentence before it ("She is six.", "But not now.", an answer) stays with that."""
    return [sentence for sentence in re.split(_BETWEEN_SENTENCES, text) if sentence]


def pieces(text: str, longest: int = MAX_CHARS) -> Iterator[str]:
    """All of the text, cut as late as fits: at a line's end if possible, else a sentence's, a clause's or a word's."""
    text = without_controls(text)
    start = 0
    while start < len(text):
        end = _cut(text, start, start + longest)
        if piece := text[start:end].strip():
            yield piece
        start = end


def _cut(text: str, start: int, limit: int) -> int:
    if limit >= len(text):
        return len(text)
    for marks in _BREAKS:
        last = max(text.rfind(mark, start, limit) for mark in marks)
        if last > start:
            return last + 1
    return limit
