"""Reducing text to a form in which different spellings of the same words are equal."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

import Stemmer

_QUOTES = {"‘": "'", "’": "'", "‛": "'", "ʼ": "'", "“": '"', "”": '"', "„": '"', "‟": '"'}
_CURLY_QUOTE = re.compile(f"[{''.join(_QUOTES)}]")
_HAN_RUN = re.compile("[\u3400-\u9fff\U00020000-\U0003134f]+")


def fold(text: str) -> str:
    """Fold width, case, curly quotes, and Traditional Chinese to Simplified. For comparing, never for showing."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", text).casefold()
    text = _CURLY_QUOTE.sub(lambda quote: _QUOTES[quote[0]], text)
    return _HAN_RUN.sub(lambda run: _simplifier()(run[0]), text)


def stem(words: list[str]) -> list[str]:
    """The stems of folded English words."""
    # A stemmer is cheap to make, and one that is not shared needs no lock and keeps no one's words.
    stems: list[str] = Stemmer.Stemmer("english", 0).stemWords(words)
    return stems


@cache
def _simplifier() -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert
