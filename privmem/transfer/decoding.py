"""From a file's bytes to text, and from text to JSON and times.

Errors are raised after their `except` block: the one that was caught holds the whole file.
"""

import json
import re
import sys
from contextlib import suppress
from datetime import UTC, datetime

from privmem.errors import Refused

MAX_DEPTH = 32

_CONTROL = r"[\x00-\x08\x0e-\x1f]"
# Text may have a stray control character. Binary data is full of them.
_SAMPLE_CHARS = 4096
_BINARY_SHARE = 0.05
# JSON may follow a title or open a code fence. `[2025-11-03]` and `[unknown]` open a line of a list, not an array.
_JSON_START = r"""\s*+(?:[^\n]{1,200}+\n\s*+){0,4}?(?=\{\s*+(?:["'}]|\Z)|\[\s*+(?:["'{\[]|\]\s*+\Z|\Z))"""
_NEXT_DOCUMENT = re.compile(r"\S|\Z")
_YEAR_FIRST = r"(\d{4})(?:\s?[-/.年]\s?(\d\d?)(?:\s?[-/.月]\s?(\d\d?)日?|月)?|年)?"
_IN_WORDS = r"(?:(\d\d?)(?:st|nd|rd|th)?[ -])?([a-z]{3})[a-z]{0,6}\.?[ -](?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{4})"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_EPOCH = r"\d{9,13}(?:\.\d+)?"
_FIRST_MILLISECONDS = 10**11  # As seconds this would be the year 5138.


def as_text(data: bytes | str) -> str:
    """Unicode text with plain line ends. Any other encoding is refused, since a wrong guess would store nonsense."""
    if not isinstance(data, str):
        data = _decoded(data)
    sample = data[:_SAMPLE_CHARS]
    if len(re.findall(_CONTROL, sample)) > len(sample) * _BINARY_SHARE:
        raise Refused("import-not-text")
    return without_controls(data).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def without_controls(text: str) -> str:
    """Text copied from a terminal, or padded by another program, reads as it looked."""
    return re.sub(rf"\x1b\[[0-9;]{{0,20}}m|{_CONTROL}", "", text)


def _decoded(data: bytes) -> str:
    if data.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        raise Refused("import-archive")
    with suppress(UnicodeDecodeError):
        return data.decode(json.detect_encoding(data))
    raise Refused("import-not-text" if b"\x00" in data else "import-encoding")


def json_documents(text: str, limit: int = sys.maxsize) -> list[object] | None:
    """The JSON values in `text`, one after another as in JSON Lines, or `None` if it is not meant as JSON."""
    start = re.match(_JSON_START, text)
    if start is None:
        return None
    # Numbers longer than any id become floats: Python refuses to read an integer of thousands of digits.
    decoder = json.JSONDecoder(strict=False, parse_int=lambda text: int(text) if len(text) < 40 else float(text))
    documents, position = list[object](), start.end()
    refusal = Refused("import-too-deep", limit=MAX_DEPTH)
    try:
        while position < len(text) and not text.startswith("```", position):
            if len(documents) == limit:
                raise Refused("import-too-many", limit=limit)
            document, position = decoder.raw_decode(text, position)
            documents.append(document)
            position = next(_NEXT_DOCUMENT.finditer(text, position)).start()
        if not _is_too_deep(documents):
            return documents
    except json.JSONDecodeError as error:
        refusal = Refused("import-broken-json", line=str(error.lineno))
    except RecursionError:
        pass
    raise refusal


def _is_too_deep(level: list[object]) -> bool:
    for _ in range(MAX_DEPTH):
        containers = (value for value in level if isinstance(value, dict | list))
        level = [inner for value in containers for inner in (value.values() if isinstance(value, dict) else value)]
    return bool(level)


def read_time(value: object) -> datetime | None:
    """In UTC, which is also the zone of a time that names none. `None` if it is absent, impossible or ambiguous."""
    text = str(value).strip() if isinstance(value, str | int | float) else ""
    with suppress(ValueError, OverflowError, OSError):
        if re.fullmatch(_EPOCH, text):
            number = float(text)
            return datetime.fromtimestamp(number / 1000 if number >= _FIRST_MILLISECONDS else number, UTC)
        if found := re.fullmatch(_YEAR_FIRST, text):
            return datetime(int(found[1]), int(found[2] or 1), int(found[3] or 1), tzinfo=UTC)
        if found := re.fullmatch(_IN_WORDS, text.lower()):
            return datetime(int(found[4]), _MONTHS.index(found[2]) + 1, int(found[1] or found[3] or 1), tzinfo=UTC)
        return in_utc(datetime.fromisoformat(text))
    return None


def in_utc(time: datetime) -> datetime:
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
