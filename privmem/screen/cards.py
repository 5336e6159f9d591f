"""Payment card numbers. One number in ten passes their checksum by chance, so each needs more evidence than that."""

import re
from collections.abc import Iterator

from privmem.screen.patterns import is_phone_number, lazy

_DIGIT_GROUPS = lazy(r"(?<![\d+])\d++(?:[\s.,_/·・ー-]{1,3}\d++)*+")
_DIGITS = lazy(r"\d+")
_ISSUED = lazy(r"""
    4\d{12}(?:\d{3}){0,2} | (?:5[0-8]|2[2-7])\d{14} | 3[47]\d{13} | 3(?:0[0-59]|[689]\d)\d{11}(?:\d\d)?
    | 35\d{14} | (?:1800|2131)\d{11} | 6\d{15,18}
""")
_LAYOUTS = {(4, 4, 4, 4), (4, 6, 5), (4, 6, 4), (4, 4, 4, 1), (4, 4, 4, 2), (4, 4, 4, 3), (4, 4, 4, 4, 3), (8, 8)}
_LABEL = lazy(
    r"""
    (?P<card> \b(?:cards?|cc|credit|debit|visa|master[ ]?card|amex|american[ ]express|maestro|jcb|unionpay|diners)\b
              | 卡 | [银銀][联聯] | カード | クレカ )
    | \b(?: (?:library|loyalty|membership|graphics|sim|trading|game|student|rewards)[ ]cards?(?:[ ](?:number|no))?
          | ids?|uid|(?:friend|trainer|bar)[ ]?code|fc|sw|discord|steam|server|channel|guild|user|role|message
          | phone|mobile|tel|whatsapp|isbn|ean|imei|order|tracking|serial|seed|score )\b
    | 好友 | [电電][话話] | 手[机機] | [订訂][单單] | フレンド | フレコ | 電話 | 注文
""",
    re.IGNORECASE,
)
_REACH = 48
_SHORTEST, _LONGEST = 12, 19


def holds_card(text: str) -> bool:
    """Whether plain text, with its links and mentions taken out, holds a card number."""
    for run in _DIGIT_GROUPS().finditer(text):
        if len(run[0]) >= _SHORTEST:
            labelled = _is_labelled_as_card(run)
            if any(_is_card(groups, labelled) for groups in _candidates(_DIGITS().findall(run[0]), labelled)):
                return True
    return False


def _is_labelled_as_card(run: re.Match[str]) -> bool | None:
    """What the nearest label calls the number: a card, something else, or (`None`) nothing."""
    before = list(_LABEL().finditer(run.string, max(0, run.start() - _REACH), run.start()))
    label = before[-1] if before else _LABEL().search(run.string, run.end(), run.end() + _REACH // 2)
    return None if label is None else bool(label["card"])


def _candidates(groups: list[str], labelled: bool | None) -> Iterator[list[str]]:
    """Neighbouring groups that could be one card: an expiry date may follow it, and anything may go before."""
    sizes = tuple(map(len, groups))
    if labelled or set(sizes) <= {1, 2}:
        yield groups
    for start, size in enumerate(sizes):
        if size >= _SHORTEST:
            yield [groups[start]]
        elif size in (4, 8):
            ends = range(start + 2, min(start + 5, len(sizes)) + 1)
            yield from (groups[start:end] for end in ends if sizes[start:end] in _LAYOUTS)


def _is_card(groups: list[str], labelled: bool | None) -> bool:
    from stdnum import luhn

    number = "".join(groups)
    if not _SHORTEST <= len(number) <= _LONGEST:
        return False
    if labelled:
        # A mistyped card number still gives nearly all of it away. No card starts as today's Discord ids do.
        mistyped = len(number) in (15, 16) and len(groups) <= 4
        return mistyped or (luhn.is_valid(number) and not (len(number) > 16 and number[0] == "1"))
    if not (_ISSUED().fullmatch(number) and luhn.is_valid(number)):
        return False
    if len(number) < 15:
        return labelled is None and not is_phone_number(f"+{number}")
    return len(number) <= 16 or len(groups) == 5
