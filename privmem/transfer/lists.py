"""Lists and Markdown prose, as chat assistants write them and people paste them."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from privmem.records.facts import Kind
from privmem.transfer.lines import SECTION_NAME, SENTENCE_ENDS, SPEAKS_OF_SOMEONE, Line, read_lines
from privmem.transfer.pieces import pieces
from privmem.transfer.remarks import is_remark, without_page_parts
from privmem.transfer.statements import Batch, Statement

_FENCED = re.compile(
    r"^[ \t]*+(?:```|~~~)[`~]*+[\w+-]*+[ \t]*+\n(.*?)(?:(?:```|~~~)[ \t]*+$|\Z)", re.MULTILINE | re.DOTALL
)
_TITLE = re.compile(
    r"\bmemor(?:y|ies)(?: (?:export|list|dump|backup|from|of)\b|\W*(?:\d|$))|^export|\bexport\W*(?:\d|$)"
    r"|\babout (?:me|you)\W*$|(?:記憶|记忆|メモリー?)(?:清單|列表|一覧|匯出|导出)?\W*$",
    re.IGNORECASE,
)
# Without one of these above it, an item means little, or the opposite, or no longer looks like the secret that it is.
_TELLING_HEADING = re.compile(
    r"\b(?:(?:dis)?like|hate|love|allerg\w+|avoid|favou?rite|never|not|don't|former|past|previous|wish\w*"
    r"|password|pin|token|ssn|passport)s?\b"
    r"|喜[欢歡]|[讨討][厌厭]|[过過]敏|密[码碼]|好き|嫌い|苦手|アレルギー|パスワード|暗証番号",
    re.IGNORECASE,
)


def read_list(text: str) -> Batch:
    """A pasted list. Its title, and whatever the assistant said around it, are left out."""
    skipped: Counter[str] = Counter()
    text = without_page_parts(text)
    lines = read_lines(text)
    fenced = read_lines("\n\n".join(_FENCED.findall(text)))
    # A code block that merely illustrates a list is not the list.
    if fenced and sum(line.listed for line in lines) - sum(line.listed for line in fenced) < len(fenced):
        skipped["skip-remark"] = sum(not line.heading for line in read_lines(_FENCED.sub("", text)))
        lines = fenced
    lines = lines[_named_title(lines) :]
    kept = [
        line for line in lines[_apparent_title(lines) :] if line.heading or not is_remark(line.text, listed=line.listed)
    ]
    skipped["skip-remark"] += len(lines) - len(kept)
    return Batch(list(_statements(kept)), +skipped)


def read_prose(text: str, said_at: datetime | None, kind: Kind | None = None) -> list[Statement]:
    """Markdown that a program stored: every paragraph and list item counts."""
    return list(_statements(read_lines(text), said_at, kind))


def _named_title(lines: list[Line]) -> int:
    """How many lines (one or none) are a title by their words."""
    return int(len(lines) > 1 and lines[0].could_be_title() and bool(_TITLE.search(lines[0].text)))


def _apparent_title(lines: list[Line]) -> int:
    """How many of the first lines are a title by being unlike every entry below them."""
    count = next((index for index, line in enumerate(lines[:4]) if line.heading or not line.could_be_title()), 0)
    entries = [line for line in lines[count:] if not line.heading]
    # One word by itself is more often a fact ("Vegetarian", "she/her") than a title.
    if any(line.text.isascii() and " " not in line.text for line in lines[:count]):
        return 0
    sentences = len(entries) > 1 and all(line.text.endswith(SENTENCE_ENDS) for line in entries)
    return count if sentences or (entries and entries[0].listed) else 0


def _statements(lines: list[Line], said_at: datetime | None = None, kind: Kind | None = None) -> Iterator[Statement]:
    heading: Line | None = None
    for above, line, below in zip([None, *lines], lines, [*lines[1:], None], strict=False):
        list_ended = above and above.listed and not above.heading and not line.listed
        if list_ended or (heading and heading.listed and line.listed and line.indent <= heading.indent):
            heading = None
        if line.heading and (not line.listed or (below and below.indent > line.indent)):
            heading = line
            continue
        text = f"{heading.text.rstrip(':：')}: {line.text}" if heading and _belongs_with(heading, line) else line.text
        time = line.said_at or (heading.said_at if heading else None) or said_at
        yield from (Statement(piece, time, kind=kind) for piece in pieces(text))


def _belongs_with(heading: Line, line: Line) -> bool:
    """Whether the two are one fact, as "Dislikes" over "coriander" is, or "My password is:" over its value."""
    if len(heading.text) > 80 or _TITLE.search(heading.text) or SECTION_NAME.fullmatch(heading.text.rstrip(":：")):
        return False
    fragment = line.text.count(" ") < 3 and len(line.text.encode(errors="replace")) < 80
    introduces = heading.text.endswith((":", "：")) and fragment and not line.text.endswith(SENTENCE_ENDS)
    return (
        heading.listed
        or introduces
        or bool(_TELLING_HEADING.search(heading.text) and not SPEAKS_OF_SOMEONE.match(line.text))
    )
