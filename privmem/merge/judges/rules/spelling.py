"""Taking the accidents of typing out of a text, in any language: case, punctuation, Markdown, emoji at its ends."""

import re
from functools import cache

from privmem.text.scripts import HAN, INVISIBLE, KANA, PICTURES
from privmem.text.words import fold

_PUNCTUATION = r"""!"'()*./:;?\[\\\]_`{|}~¡«·»¿؟।\-""" + "\u2010-\u2027\u3002\u3003\u3008-\u3011\u3014-\u301f\u30fb"


class _SpellingPatterns:
    def __init__(self) -> None:
        cjk = f"[{HAN}{KANA}]"
        self.simple = re.compile(r"[a-z0-9]++(?: [a-z0-9]++|'(?<=[a-z]')[a-z][a-z0-9]*+)*+[.!]?")
        self.silent = re.compile(f"[{INVISIBLE}]|'(?<=[^\\W\\d]')(?=[^\\W\\d])")
        self.emoji = re.compile(rf"[{PICTURES}]|<a?:\w+:\d+>|:[a-z_]{{2,32}}:|(?<!\S)(?:[:;]-?[()dp3]|<3)(?!\S)")
        self.word = re.compile(r"\w")
        # These marks mean something: a link's, an address's, wren.k, 1.5, 3/4, 8:30, 6'2, -5, UTC-8, A-, .NET, /s.
        self.mark = re.compile(
            r"(https?://[!-~]*\w|(?<![\w.+-])[\w.+-]++@[\w.-]*\w|(?<=[a-z\d]{2})[._](?=[a-z\d])|(?<=[a-z\d])[._](?=[a-z\d]{2})"
            rf"|(?<=\d)[.,:/'-](?=\d)|(?<![^ ])[-.](?=\d)|(?<=utc|gmt)-|(?<=\b[abo])-(?!\w)|(?<![^ ])\.(?=net\b)"
            r"|(?<= )/(?=[sj]\W*$))"
            rf"|([,、،])|[{_PUNCTUATION}]"
        )
        self.picture = re.compile(f"[{PICTURES}]+")
        self.needless_space = re.compile(f" (?:(?={cjk})|(?<={cjk} ))")


_patterns = cache(_SpellingPatterns)


def tidy(text: str) -> tuple[str, str]:
    """The folded words of a text with single spaces and commas between them, and the emoji at its ends."""
    patterns, text = _patterns(), fold(text)
    if patterns.simple.fullmatch(text):
        return text.rstrip(".!").replace("'", ""), ""
    text, emoji = _without_end_emoji(patterns.silent.sub("", text))
    text = patterns.mark.sub(lambda mark: mark[1] or (", " if mark[2] else " "), text)
    if not text.isascii():
        text = patterns.picture.sub(r" \g<0> ", text)
    return " ".join(text.split()).replace(" ,", ",").strip(", "), emoji


def unspaced(tidied: str) -> str:
    """Chinese and Japanese mean the same with or without spaces."""
    return tidied if tidied.isascii() or " " not in tidied else _patterns().needless_space.sub("", tidied)


def plain(tidied: str) -> str:
    """The form that exact repeats share."""
    words = tidied.replace(", ", " ")
    return words if words.isascii() else unspaced(words)


def _without_end_emoji(text: str) -> tuple[str, str]:
    patterns = _patterns()
    if not patterns.emoji.search(text):
        return text, ""
    masked = patterns.emoji.sub(lambda emoji: " " * len(emoji[0]), text)
    first, last = patterns.word.search(masked), patterns.word.search(masked[::-1])
    start, end = (first.start(), len(text) - last.start()) if first and last else (0, 0)
    before, after = text[:start], text[end:]
    emoji = "".join(dict.fromkeys(patterns.emoji.findall(f"{before} {after}")))
    return patterns.emoji.sub(" ", before) + text[start:end] + patterns.emoji.sub(" ", after), emoji
