"""From a file's bytes to text, and from text to JSON.

Errors are raised after their `except` block: the one that was caught holds the whole file.
"""

import json
import re
import sys
from contextlib import suppress

from privmem.errors import Refused
from privmem.transfer.pieces import CONTROL, without_controls

MAX_DEPTH = 32

# Text may have a stray control character. Binary data is full of them.
_SAMPLE_CHARS = 4096
_BINARY_SHARE = 0.05
# JSON may follow a title or open a code fence. `[2025-11-03]` and `[unknown]` open a line of a list, not an array.
_JSON_START = r"""\s*+(?:[^\n]{1,200}+\n\s*+){0,4}?(?=\{\s*+(?:["'}]|\Z)|\[\s*+(?:["'{\[]|\]\s*+\Z|\Z))"""
_NEXT_DOCUMENT = re.compile(r"\S|\Z")


def as_text(data: bytes | str) -> str:
    """Unicode text with plain line ends. Any other encoding is refused, since a wrong guess would store nonsense."""
    if not isinstance(data, str):
        data = _decoded(data)
    sample = data[:_SAMPLE_CHARS]
    if len(re.findall(CONTROL, sample)) > len(sample) * _BINARY_SHARE:
        raise Refused("import-not-text")
    return without_controls(data).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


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
    try:
        documents = _read_documents(text, start.end(), limit)
    except json.JSONDecodeError as error:
        refusal = Refused("import-broken-json", line=str(error.lineno))
    except RecursionError:
        refusal = Refused("import-too-deep", limit=MAX_DEPTH)
    else:
        _refuse_deep_nesting(documents)
        return documents
    raise refusal


def _read_documents(text: str, position: int, limit: int) -> list[object]:
    # Numbers longer than any id become floats: Python refuses to read an integer of thousands of digits.
    decoder = json.JSONDecoder(
        strict=False, parse_int=lambda digits: int(digits) if len(digits) < 40 else float(digits)
    )
    documents: list[object] = []
    while position < len(text) and not text.startswith("```", position):
        if len(documents) == limit:
            raise Refused("import-too-many", limit=limit)
        document, position = decoder.raw_decode(text, position)
        documents.append(document)
        position = next(_NEXT_DOCUMENT.finditer(text, position)).start()
    return documents


def _refuse_deep_nesting(level: list[object]) -> None:
    for _ in range(MAX_DEPTH):
        containers = (
            value.values() if isinstance(value, dict) else value for value in level if isinstance(value, dict | list)
        )
        level = [inner for container in containers for inner in container]
    if level:
        raise Refused("import-too-deep", limit=MAX_DEPTH)
