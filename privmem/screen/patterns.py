"""What the screens share: patterns that are compiled at first use, and telling dates and phone numbers from secrets.

To keep time linear, every repeat in a pattern is bounded, or possessive and unable to start in the middle of a run.
"""

import re
from collections.abc import Callable
from functools import cache, partial

Lazy = Callable[[], re.Pattern[str]]

_declared: list[Lazy] = []


def lazy(source: str, flags: int = 0) -> Lazy:
    """A verbose pattern whose `\\b` and `\\w` know only ASCII: Chinese and Japanese put no space before a word."""
    compiled: Lazy = cache(partial(re.compile, source, flags | re.VERBOSE | re.ASCII))
    _declared.append(compiled)
    return compiled


def compile_all() -> None:
    for compiled in _declared:
        compiled()


# Digits that are a date or a span of years, and so neither an id number nor a phone number.
DATE = lazy(r"""
    (?:19|20)\d\d([./-])[01]?\d(?:\1[0-3]?\d(?:[ ]\d\d?)?)? | [0-3]?\d([./-])[0-3]?\d\2(?:19|20)\d\d
    | [0-3]?\d/(?:[0-3]?\d/)?(?:19|20)?\d\d | (?:19|20)\d\d[ -]{1,3}(?:19|20)\d\d
""")
_PHONE_REGIONS = ("US", "GB", "TW", "CN", "JP")


def is_phone_number(number: str) -> bool:
    """Whether it can be dialled: from anywhere if it starts with `+`, else within a country that privmem speaks for."""
    import phonenumbers

    try:
        regions = (None,) if number.startswith("+") else _PHONE_REGIONS
        return any(phonenumbers.is_valid_number(phonenumbers.parse(number, region)) for region in regions)
    except phonenumbers.NumberParseException:
        return False
