"""Puts back the line breaks of a list that went through a one-line text box, such as a slash command's option."""

import re

from privmem.transfer.labels import is_topic
from privmem.transfer.remarks import REMARK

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
    if "\n" not in text.strip() and re.search(_IS_A_LIST, text[:1000]):
        text = re.sub(_LIKELY_START, "\n", text)
        text = re.sub(r"(?m)^(#{1,6} \w+) (?=[A-Z])", lambda found: found[1] + " \n"[is_topic(found[1])], text)
        # Where a heading ends cannot be told, so one that ran into a sentence is kept with it.
        text = re.sub(r"(?m)^#{1,6} (?=.*[.。]$)", "", text)
        text = re.sub(rf"(?ix)(?<=[.!?。！])[ ](?={REMARK})", "\n", text)
    return re.sub(_SURE_START, "\n", text)
