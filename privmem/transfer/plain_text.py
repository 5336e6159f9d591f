"""Text as people paste it, made into Markdown with one entry on each row."""

import re
from itertools import islice

from privmem.errors import Refused
from privmem.transfer import labels
from privmem.transfer.labels import COLONS, SENTENCE_ENDS
from privmem.transfer.remarks import REMARK
from privmem.transfer.statements import MAX_CHARS, MAX_ENTRIES, check_entries

_LONGEST_LINE = 200_000
_WRAPPED_WIDTH = 55

_DATE = r"""
    \d{4}(?:[-/.年][\d\-/.年月日T:+Z ]{1,30})? | \d\d?[-/.]\d\d?[-/.]\d{2,4}
    | (?:\d\d?[a-z]{0,2}[ -])?[A-Z][a-z]{2,8}\.?[ -](?:\d\d?[a-z]{0,2},?[ ])?\d{4}
    | (?i:(?:date[ ])?unknown(?:[ ]date)?|no[ ]date|undated|n/a) | (?:日期|日付)?(?:未知|不明|不詳)
"""
DATE_TAG = re.compile(
    rf"""(?: [\[(【] [ ]? (?P<date>{_DATE}) [ ]? [\])】]
           | (?P<bare_date>\d{{4}}[-/]\d\d?[-/]\d\d?) (?=[ ]?[:：]|[ ][-–—]|\t) ) \s*+ [-–—.:：]? \s*+""",
    re.VERBOSE,
)
_MARK = re.compile(
    r"""(?P<indent>\s*+) (?:>[ ]?)*+ (?P<inner>[ ]*+) (?P<mark>
        (?P<outline>[■◆▼●]|[一二三四五六七八九十]{1,2}、) | [-*+–—](?:\s|$) | [•◦▪‣·・○□]
        | (?P<number>\(?\d{1,4}(?:[.)]\s|[、）]|[.．](?=[^\x00-\x7f\d]|\[))) )? \s*+
        (?:(?:[-*+]|\d{1,9}[.)])\s++)*+ (?:\[[ xX]\]\s)?""",
    re.VERBOSE,
)
_KEY_BLOCK = re.compile(
    r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----)"
    r"(?:\s*+(?:[\w+/=]{16,}+|[\w+/=]++(?=\s*+(?:=\S{4}\s*+)?-----END)|(?:Proc-Type|DEK-Info|Version|Comment): .*))*+"
    r"(?:\s*+-----END [A-Z ]{1,50}-----)?",
    re.ASCII,
)
_FRONT_MATTER = re.compile(r"\A\s*+---[ \t]*+\n(?=\s*+[\w-]{1,30}:)(?:(?!---).*+\n){1,100}+---[ \t]*+$", re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:[^<-]++|(?!-->|<!--).)*+-->")
_FENCE = re.compile(r"(?:```|~~~)[`~]*+[\w+-]*+")
_RULE = re.compile(r"(?:[-=*_][ ]?){3,}+")
WORDLESS = re.compile(r"[\s\-=*_#>|~`•.:§]*+")
_UNFINISHED = re.compile(
    r"(?:\b(?:a|an|the|my|your|his|their|and|or|but|of|to|at|from|than|because|if|is|are|am|was|has|have|not|never|no"
    r"|longer|cannot|I|really)|n['’]t|[,，、是はがを不没沒])$"
)
_DATED = r"\[(?:\d{4}-\d\d-\d\d|unknown)\](?:[ ]-|\.)[ ]"
# These begin an entry wherever they stand.
_SURE_START = rf"(?x) (?<=\S)(?<!\d\.)(?<![-*>]) [ ]++ (?=(?:\d++\.[ ])?{_DATED}|•[ ])"
# These might be prose, so they count only in text that shows itself to be a list.
_IS_A_LIST = r"""(?x)
    (?:^|[:：]\**+[ ]++|\*\*[ ]++)[-*][ ].*?[ ][-*][ ] | (?:^|[ ])1[.、][ ]?\D.{0,500}?[ ]2[.、]
      | [ ]・[^・]++(?<=[ ])・
    | (?:^|[ ])(?:```|\#{2,6}[ ])
"""
_LIKELY_START = r"""(?x)
    (?<=\S)(?<!\d\.) (?:
        [ ]{2,}+ | (?<!\])[ ](?=[-*][ ]) | [ ](?=\d{1,3}(?:\.[ ]|、)|[・■]|\#{1,6}[ ]|[一二三四五六七八九十]、|---|```)
        | (?<=```)[ ] | (?<=---)[ ] | (?<=```json)[ ] | (?<=```text)[ ] | [ ](?=\*\*[^*]{1,40}\*\*[ ]++[-*][ ])
    )
"""


def with_line_breaks(text: str) -> str:
    """Puts back those of a list that went through a one-line text box, such as a slash command's option."""
    if "\n" not in text.strip() and re.search(_IS_A_LIST, text[:1000]):
        text = re.sub(_LIKELY_START, "\n", text)
        text = re.sub(r"(?m)^(#{1,6} \w+) (?=[A-Z])", lambda found: found[1] + " \n"[labels.is_topic(found[1])], text)
        # Where a heading ends cannot be told, so one that ran into a sentence is kept with it.
        text = re.sub(r"(?m)^#{1,6} (?=.*[.。]$)", "", text)
        text = re.sub(rf"(?ix)(?<=[.!?。！])[ ](?={REMARK})", "\n", text)
    return re.sub(_SURE_START, "\n", text)


def as_markdown(text: str) -> tuple[list[str], set[int]]:
    """Plain text has other bullets, and an entry on each line. Also gives the rows that followed a blank line."""
    # Screening knows a private key by its header, and would pass the key's other lines one by one.
    text = _KEY_BLOCK.sub(r"\1", _COMMENT.sub("", _FRONT_MATTER.sub("", text)))
    found = list(islice(re.finditer(r"(?m)^[^\S\n]*+\S.*", text), MAX_ENTRIES + 1))
    check_entries(len(found))
    if any(len(line[0]) > _LONGEST_LINE for line in found):
        raise Refused("import-unknown-shape")
    rows: list[str] = []
    gaps: set[int] = set()
    end, in_fence, above = 0, False, ""
    for line in found:
        row, after_gap, end = line[0].rstrip(), line.start() > end + 1, line.end()
        is_fence = bool(_FENCE.fullmatch(row.lstrip()))
        if in_fence or is_fence:
            in_fence, above = in_fence != is_fence, ""
            rows += [""] * after_gap + [row]
            continue
        row, above = _with_markdown_bullet(row), "" if after_gap else above
        if above and _RULE.fullmatch(row) and labels.could_be_title(above) and not above.startswith(("#", "- ")):
            rows[-1], above = f"{'#' if '=' in row else '##'} {above}", ""
        elif above and _continues(above, row):
            above = rows[-1] = f"{above}{' ' * (above[-1] < '⺀')}{row.lstrip()}"
        else:
            # The parser would fill in a short row of a table, at a cost that the file does not bound.
            in_table = rows and row.startswith("|") and 0 < rows[-1].count("|") <= row.count("|")
            rows += [row] if in_table else ["", row]
            above = "" if WORDLESS.fullmatch(row) else row
            if after_gap:
                gaps.add(len(rows) - 1)
    return rows, gaps


def _with_markdown_bullet(row: str) -> str:
    """Each kind of list gets a mark of its own, so that the parser tells one from the next."""
    row = re.sub(r"[^\S\t]", " ", row)  # The parser sees no heading in a "##" before a no-break or a wide space.
    if _RULE.fullmatch(row.strip()):
        return row.strip()
    found = _MARK.match(row)
    assert found is not None
    body = row[found.end() :].removeprefix("```").removesuffix("```")
    is_item = found["mark"] or DATE_TAG.match(body.lstrip("*"))
    mark = "* " if found["outline"] else "+ " if found["number"] else "- " if is_item else ""
    return " " * len((found["indent"] + found["inner"])[:80].expandtabs(4)) + mark + body


def _continues(above: str, row: str) -> bool:
    """Whether an editor wrapped one sentence over the two."""
    first, rest = above.lstrip(), row.lstrip()
    if len(above) > MAX_CHARS or WORDLESS.fullmatch(row) or rest.startswith(("- ", "+ ", "* ", "#", "|", "**")):
        return False
    if first.startswith(("#", "|")) or above.endswith((*SENTENCE_ENDS, *COLONS, "**")):
        return False
    if _UNFINISHED.search(above[-12:]):
        return True
    if labels.FIELD.match(rest):
        return False
    if first.startswith(("- ", "+ ", "* ")) and len(row) - len(rest) > len(above) - len(first):
        return True
    is_prose = bool(re.search(r"[.!?](?: |$)|[。！？]", rest))
    is_long = len(above.encode(errors="replace")) >= _WRAPPED_WIDTH
    if rest[0].islower():
        return not first[0].islower() and (is_long or is_prose)
    return is_long and is_prose and (above.endswith((" in", " on", " with", " for")) or not labels.is_sentence(rest))
