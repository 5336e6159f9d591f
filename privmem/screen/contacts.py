"""Finds contact details. It errs towards finding too much, since what is masked is put back afterwards."""

import ipaddress
import re
from collections.abc import Iterator
from typing import NamedTuple

from privmem.screen.patterns import DATE, is_phone_number, lazy
from privmem.screen.plain import plain_with_offsets
from privmem.text.scripts import HAN

_LETTER = r"A-Za-z\u00c0-\u024f"
_WORD = rf"[{_LETTER}][{_LETTER}'.-]{{0,24}}+"
_NAME_PART = rf"""
    (?!(?i:the|a|an|to|on|in|at|of|my|and|down|up|from|per|by|for|years?|miles?|km|minutes?|hours?|days?|[gt]b)\b)
    (?:{_WORD}|\d{{1,3}}(?:st|nd|rd|th))
"""
_HOUSE = r"\d{1,6}[A-Za-z]?(?:[-/]\d{1,4})?\b"
_UNIT = r"(?i:apt|apartment|suite|unit|flat)\b\.?[ ]?\#?\d{1,5}[A-Za-z]?\b"
_COUNT = r"[ ]?[\d一二三四五六七八九十百]{1,6}[ ]?"
# A street's name stops at the city or district, which the model needs in order to see a move, and at the verb.
_HAN_NAME = rf"(?:(?![在住是址于於到为為省市区區县縣])[{HAN}ヶ]){{1,8}}"

_STREET_TYPE = r"""(?i:
    street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|court|ct|place|pl|way|terrace|close|square|sq|crescent
    |highway|hwy|parkway|pkwy|circle|trail|gardens|grove|row|mews|alley|plaza|loop
)"""
_STREET_ENDING = r"(?i:stra(?:ß|ss)e|str\.|weg|platz|gasse|allee|straat|laan|gracht|vägen|gatan|vej|veien|gade|katu)"
_STREET_OPENING = r"(?:[Rr]ue|Via|Viale|Piazza|[Cc]alle|[Aa]venida|[Rr]ua|ul\.|Jalan|Jl\.)"
_HAN_UNIT = rf"(?:{_COUNT}(?:号楼|号室|[楼樓室栋棟幢]|单元))"
_ADDRESSES = (
    rf"\b{_HOUSE},?[ ](?:{_NAME_PART}[ ]){{1,4}}{_STREET_TYPE}\b(?:[ ][NS][EW]\b)?",
    rf"\b{_UNIT} | \b(?i:p\.?[ ]?o\.?[ ]box)[ ]\d{{1,6}}",
    rf"(?<![{_LETTER}])[{_LETTER}-]{{0,30}}{_STREET_ENDING}[ ]{_HOUSE}",
    rf"\b(?:{_HOUSE},?[ ])?{_STREET_OPENING}(?:[ ]{_WORD}){{1,4}},?[ ]{_HOUSE}",
    rf"\b{_HOUSE},?[ ](?i:rue|avenue|boulevard|chemin)(?:[ ](?:de|du|des|la)){{0,2}}[ ]{_WORD}",
    # Postcodes of the United Kingdom, Canada, the United States and Japan; then coordinates.
    r"\b[A-Z]{1,2}\d[A-Z\d]?[ ]\d[A-Z]{2}\b | \b[A-Z]\d[A-Z][ ]\d[A-Z]\d\b",
    r"(?<=,[ ][A-Z]{2}[ ])\d{5}\b | 〒[ ]?\d{3}-?\d{4}",
    r"""(?i:\b(?:zip(?:[ ]?code)?|post(?:al)?[ ]?code)|[邮郵](?:[编編]|政[编編][码碼]|[递遞][区區][号號]))
        [ ]?(?:is[ ]|[:是][ ]?)?
        (?P<only_postcode>\d{3,6}\b|(?i:[a-z]{1,2}\d[a-z\d]?[ ]?\d[a-z][a-z\d])\b)""",
    r"(?<![\d.])-?\d{1,2}\.\d{3,15},[ ]?-?\d{1,3}\.\d{3,15}",
    rf"""{_HAN_NAME}(?:路|街|道|巷|弄|胡同|村|里)(?:{_COUNT}[段巷弄鄰]){{0,4}}{_COUNT}(?:[之-]\d{{1,3}})?[号號]
        (?:[{HAN}]{{0,8}}?{_HAN_UNIT}){{0,3}}(?:之\d{{1,3}})?""",
    rf"(?:{_HAN_NAME}(?:小区|社區))?{_HAN_UNIT}{{2,4}} | \d{{1,4}}号室",
    rf"{_HAN_NAME}{_COUNT}(?:丁目|番地)(?:[ ]?\d{{1,4}}(?:番地?|号|[-ーの](?=\d))?){{0,3}}",
    rf"(?<=[区市町村郡]){_HAN_NAME}[ ]?\d{{1,4}}(?:[-ー]\d{{1,4}}){{1,3}}",
    rf"""(?i:\baddress(?:[ ]is|:)|\b(?:live|lives|living|located|reside|resides)[ ]at)[ ]
        (?P<only>{_HOUSE}(?:[ ]{_NAME_PART}){{1,4}}|(?:{_NAME_PART}[ ]){{1,4}}{_HOUSE})""",
)

_SERVICE = r"""(?i:
    \b(?: insta(?:gram)?|ig|snap(?:chat)?|discord|twitter|tiktok|telegram|tg|line|wechat|[vw]x|qq|kakao|signal|skype|psn
        | xbox|steam|reddit|twitch|github|facebook|fb|e-?mail|gmail )(?![a-z])
    | 微信 | 微博 | [赖賴] | インスタ | ツイッター | ライン
)"""
_IS = r"[ ]?(?:is[ ]|[:是は][ ]?)"

# Where a shape has a group named `only...`, the rest of it is a label, which stays visible.
_SHAPES = {
    "EMAIL": lazy(rf"""
        (?<![\w.+%'-])[\w.+%'\u00c0-\u024f-]{{1,64}}+
        (?:@|[ ]@[ ]|[ ]?[\[(]at[\])][ ]?
          |[ ]at[ ](?=[\w-]{{1,63}}[ ]dot[ ]|(?:gmail|outlook|hotmail|yahoo|icloud|proton)\.))
        [\w{_LETTER}-]{{1,63}}+ (?:(?:\.|[ ]?[\[(]dot[\])][ ]?|[ ]dot[ ])[A-Za-z][\w-]{{0,62}}+){{1,6}}
    """),
    "LINK": lazy(r"""
        (?: \b(?i:https?://|www\.)[\w\[] | (?<![\w.@-])(?:[\w-]{1,63}+\.){1,4}
            (?:[a-z]{2,12}/|(?:com|net|org|io|dev|me|gg|tv|co|app|xyz|blog|social|page|site|tw|cn|jp|uk|de)\b) )
        (?:[!#-;=?-~]*[\w/=])?
    """),
    "USER": lazy(r"""
        <(?:@[!&]?|\#)\d{1,20}> | (?<![\w@])@(?!everyone\b|here\b)\w(?:[\w.]{0,30}\w)? | (?<![\w.])[\w.]{2,32}+\#\d{4}\b
    """),
    # After a service's bare name, only what looks like a handle counts: "my instagram is private" is none.
    "HANDLE": lazy(rf"""
        (?: (?:{_SERVICE}[ ]?[の的]?(?i:id|handle|username|name|tag|[号號]|[帐账帳][号號])|(?i:gamertag)|微信){_IS}
          | {_SERVICE}(?:{_IS}|[ ])(?=[A-Za-z]{{0,30}}+(?:[\d_]|\.\w)|[a-z]{{1,30}}+[A-Z])(?!\d{{1,4}}\b) )
        (?P<only>\w[\w.-]{{2,30}}\w)
    """),
    "IP": lazy(r"""
        (?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?::\d{2,5})?\b
        | (?<![\w:])(?P<v6>(?:[\dA-Fa-f]{0,4}:){2,7}[\dA-Fa-f]{1,4})\b
    """),
    "ADDRESS": lazy("|".join(_ADDRESSES)),
    "NUMBER": lazy(r"(?:\+[ ]?)?\(?(?<!\d)\d(?:[ ().ー-]{0,3}\d){6,}+(?:[ ]?(?:x|ext\.?)[ ]?\d{1,6})?"),
}
# Telling a phone number from another takes a tenth of a millisecond. Those after these are masked as numbers.
_MOST_PHONES = 5


class Contact(NamedTuple):
    start: int
    end: int
    kind: str


def find_contacts(text: str) -> Iterator[Contact]:
    """Where `text` holds contact details, in no order. They may overlap."""
    seen, offsets = plain_with_offsets(text)
    for shape_name, shape in _SHAPES.items():
        for earlier, found in enumerate(shape().finditer(seen)):
            if kind := _kind(shape_name, found, earlier):
                start, end = found.span(group if (group := found.lastgroup or "").startswith("only") else 0)
                yield Contact(offsets[start], offsets[end - 1] + 1, kind)


def _kind(shape_name: str, found: re.Match[str], earlier: int) -> str | None:
    if shape_name == "NUMBER":
        if DATE().fullmatch(found[0].lstrip("(")):
            return None
        return "PHONE" if earlier < _MOST_PHONES and is_phone_number(found[0]) else "NUMBER"
    if shape_name == "HANDLE":
        return "USER"
    return None if found.lastgroup == "v6" and not _is_ipv6(found[0]) else shape_name


def _is_ipv6(candidate: str) -> bool:
    try:
        ipaddress.IPv6Address(candidate)
    except ValueError:
        return False
    return True
