"""Markdown and plain text as lines: each one's bullet, date and words, and whether it is a heading."""

import re
from datetime import datetime
from itertools import islice

from msgspec import Struct

from privmem.errors import Refused
from privmem.records.opaque import Opaque
from privmem.transfer.pieces import MAX_CHARS
from privmem.transfer.times import read_time

MAX_LINES = 20_000

SENTENCE_ENDS = (".", "!", "?", "。", "！", "？")
_SECTION_WORD = r"""
    (?:instructions|identity|career|projects|preferences|interests|hobbies|goals|background|education|work|notes|facts
      |relationships|other|general|(?:work|personal|model[ ]set)[ ]context|top[ ]of[ ]mind|brief[ ]history
      |(?:personal|basic)[ ](?:details|info|information)|基本[資资情][料報]|[個个]人(?:[資资][料訊]|信息)|偏好|[興兴]趣)
"""
SECTION_NAME = re.compile(rf"{_SECTION_WORD}(?:[ ](?:and|&)[ ]{_SECTION_WORD})?", re.IGNORECASE | re.VERBOSE)
SPEAKS_OF_SOMEONE = re.compile(r"(?:I|We|(?:The )?[Uu]ser)\b|[私僕俺]は|我(?!的[記记])|.*\b(?:is|are|has|have)\b")

_TELLS_A_FACT = re.compile(
    r"(?i)(?:i'?m|i|(?:dis)?likes|loves|hates|enjoys|prefers|lives|works|plays|speaks|uses|has) "
)

_BULLET = r"""
    (?: [-*+–—]\s | [•◦▪‣·・●○■□◆▼] | [一二三四五六七八九十]{1,2}、
      | \(?\d{1,4}(?:[.)]\s|[、）]|[.．](?=[^\x00-\x7f\d]|\[)) ) \s*+ (?:\[[ xX]\]\s)?
"""
_DATE = r"""
    \d{4}(?:[-/.年][\d\-/.年月日T:+Z ]{1,30})? | \d\d?[-/.]\d\d?[-/.]\d{2,4}
    | (?:\d\d?[a-z]{0,2}[ -])?[A-Z][a-z]{2,8}\.?[ -](?:\d\d?[a-z]{0,2},?[ ])?\d{4}
    | (?i:(?:date[ ])?unknown(?:[ ]date)?|no[ ]date|undated|n/a) | (?:日期|日付)?(?:未知|不明|不詳)
"""
_OPENING = re.compile(
    rf"""
    (?P<indent>\s*+) (?:>[ ]?)*+ (?P<bullet>{_BULLET})?
    (?P<tag>
        (?: \**+ [\[(【] [ ]? (?P<date>{_DATE}) [ ]? [\])】] (?:\*\*)?
          | (?P<bare_date>\d{{4}}[-/]\d\d?[-/]\d\d?) (?=[ ]?[:：]|[ ][-–—]|\t) )
        \s*+ [-–—.:：]?
    )?
    """,
    re.VERBOSE,
)
_KEY_BLOCK = re.compile(
    r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----)"
    r"(?:\s*+(?:[\w+/=]{16,}+|[\w+/=]++(?=\s*+(?:=\S{4}\s*+)?-----END)|(?:Proc-Type|DEK-Info|Version|Comment): .*))*+"
    r"(?:\s*+-----END [A-Z ]{1,50}-----)?",
    re.ASCII,
)
_HEADING = re.compile(r"#{1,6}\s.*|(\*\*|__|\*)[^*_.!?。]{1,80}\1[:：]?|【[^】]{1,40}】|[^.!?。]{1,80}[:：](?:\*\*)?")
# A heading when a list of another kind follows it, and otherwise an entry.
_OUTLINE_MARK = re.compile(r"\s*+(?:[■◆▼●]|[一二三四五六七八九十]{1,2}、)\s*+")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_TABLE_RULE = re.compile(r"\|[ :|-]++")
_BOLD = re.compile(r"\*\*(?=\S)([^*]{1,200})\*\*")
_WORDLESS = re.compile(r"[\s\-=*_#>|~`•.:]*+|(?:```|~~~)[\w+-]*+")
_WRAPPED_WIDTH = 55


class Line(Opaque, Struct):
    text: str
    indent: int
    listed: bool
    """It has a bullet, a number or a date."""
    said_at: datetime | None
    heading: bool
    outlined: bool

    def could_be_title(self) -> bool:
        if self.listed or len(self.text) > 80 or self.text.endswith(SENTENCE_ENDS):
            return False
        return not (SPEAKS_OF_SOMEONE.match(self.text) or _TELLS_A_FACT.match(self.text))


def read_lines(text: str) -> list[Line]:
    """Every line that has words, with those that an editor wrapped joined up again."""
    # Screening knows a private key by its header, and would pass the key's other lines one by one.
    text = _KEY_BLOCK.sub(r"\1", text)
    rows = list(islice(re.finditer(r"(?m)^[^\S\n]*+\S.*", text), MAX_LINES + 1))
    if len(rows) > MAX_LINES:
        raise Refused("import-too-many", limit=MAX_LINES)
    lines: list[Line] = []
    previous_end = 0
    for row in rows:
        directly_above = lines[-1] if lines and row.start() == previous_end + 1 else None
        if line := _read_row(row[0], directly_above):
            lines.append(line)
        previous_end = row.end()
    return lines


def _read_row(row: str, above: Line | None) -> Line | None:
    """`None` for a row that has no words, or that only adds to the line above."""
    bare = row.strip()
    if _WORDLESS.fullmatch(bare):
        if above and (_TABLE_RULE.fullmatch(bare) or (_UNDERLINE.fullmatch(bare) and above.could_be_title())):
            above.heading, above.listed = True, False
        return None
    line = _parsed(row)
    if above and above.outlined and line.listed and not line.outlined and not above.text.endswith(SENTENCE_ENDS):
        above.heading, above.listed = True, False
    if above and _continues(above, line):
        above.text += f" {line.text}"
        return None
    return line if line.text else None


def _parsed(row: str) -> Line:
    opening = _OPENING.match(row)
    assert opening is not None
    body = " ".join(row[opening.end() :].split()).removeprefix("```").removesuffix("```").strip()
    listed = bool(opening["bullet"] or opening["tag"])
    if listed:
        heading = body.endswith((":", "：", ":**"))
    else:
        heading = bool(_HEADING.fullmatch(body) or SECTION_NAME.fullmatch(body))
    if body.startswith("| ") and body.endswith(" |"):
        return _parsed("- " + body[2:-2].strip("| ").replace(" | ", ": ", 1).replace(" | ", ", "))
    text = _BOLD.sub(r"\1", body)
    said_at = read_time(opening["date"] or opening["bare_date"])
    text = text.strip("#*_【】 ") if heading else text
    return Line(text, len(opening["indent"]), listed, said_at, heading, outlined=bool(_OUTLINE_MARK.match(row)))


def _continues(above: Line, line: Line) -> bool:
    if line.listed or line.heading or above.heading or len(above.text) > MAX_CHARS:
        return False
    if (above.listed and line.indent > above.indent) or above.text.endswith((" is", "是", "は")):
        return True
    unfinished = len(above.text) >= _WRAPPED_WIDTH and not above.text.endswith(SENTENCE_ENDS)
    return unfinished and line.text[:1].islower() and not above.text[0].islower()
