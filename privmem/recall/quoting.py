"""Members' text made safe to stand in the prompt block: one visible line, with nothing that reads as a tag."""

import re
from functools import cache
from typing import Final

_MAX_LABEL_CHARS: Final = 40

# Unicode's controls, format characters and default-ignorable code points, less those in _JOINERS and _SELECTORS.
_INVISIBLE: Final = (
    r"\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b\u200e\u200f"
    r"\u202a-\u202e\u2060-\u206f\u2800\u3164\ud800-\udfff\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3"
    r"\U0001d173-\U0001d17a\U000e0000-\U000e00ff\U000e01f0-\U000e0fff"
)
_JOINERS: Final = r"\u200c\u200d"
_SELECTORS: Final = r"\ufe00-\ufe0f\U000e0100-\U000e01ef"
_OPENERS: Final = "<＜﹤‹˂˱ᐸᚲ⟨⟪\u2329❮❬❰≺≪⋖⧼⦑⩹𝈶"
_CLOSERS: Final = ">＞﹥›˃˲ᐳ⟩⟫\u232a❯❭❱≻≫⋗⧽⦒⩺𝈷"
_TITLE_OPENERS: Final = "\u3008《«く"  # Everyday characters that merely resemble an opener.
_TITLE_CLOSERS: Final = "\u3009》»"
_SLASHES: Final = r"/\\／＼∕⁄⧸╱⟋|｜"
_QUOTES: Final = '"＂“”„‟″‶ʺ˝ˮ״〃〝〞〟❝❞'
_UNSPACED: Final = r"\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"


class _Patterns:
    def __init__(self) -> None:
        gap = rf"[ \u0300-\u036f{_JOINERS}{_SELECTORS}]{{0,16}}"
        letter = rf"(?!https?:|a:\w+:\d|t:\d)[^\W\d{_UNSPACED}]"  # Links, Discord's emoji and times are no tags.
        ours = r"(?i:memory|member \d|server notes|channel notes)"
        self.invisible = re.compile(f"[{_INVISIBLE}]+")
        # Emoji, Persian and Indic text need one selector or joiner after a character; more can only hide a message.
        self.stray = re.compile(
            rf"(?<![^\x00-\x7f])[{_JOINERS}]|(?<=[{_JOINERS}])[{_JOINERS}{_SELECTORS}]+"
            rf"|(?<=[{_SELECTORS}])[{_SELECTORS}]+|(?<![^\x00-\x22\x24-\x29\x2b-\x2f\x3a-\x7f])[{_SELECTORS}]+"
        )
        self.opener = re.compile(f"[{_OPENERS}{_TITLE_OPENERS}]")
        self.closer = re.compile(f"[{_CLOSERS}]")
        tag = (
            rf"[{_OPENERS}](?={gap}[{_SLASHES}!?]|{letter})"
            rf"|[{_OPENERS}{_TITLE_OPENERS}](?={gap}[{_SLASHES}]?{gap}{ours})"
        )
        self.tag = re.compile(tag)
        self.spaced_tag = re.compile(rf"{tag}|[{_OPENERS}](?={gap}{letter})")
        self.label_marks = str.maketrans(
            dict.fromkeys(_OPENERS + _TITLE_OPENERS[:-1], "(")
            | dict.fromkeys(_CLOSERS + _TITLE_CLOSERS, ")")
            | dict.fromkeys(_QUOTES, "'")
        )


_patterns = cache(_Patterns)


def quoted_fact(text: str) -> str:
    """A fact as one line in which nothing opens or closes a tag. "I <3 cats" stays as it is."""
    if text.isascii() and text.isprintable() and "<" not in text and "  " not in text:
        return text
    patterns, line = _patterns(), _one_visible_line(text)
    if not patterns.opener.search(line):
        return line
    return (patterns.spaced_tag if patterns.closer.search(line) else patterns.tag).sub("&lt;", line)


def quoted_label(label: str) -> str:
    """A name that cannot leave the quotation marks of its heading, nor spend the budget."""
    if label.isascii() and label.isalnum():
        return label[:_MAX_LABEL_CHARS]
    return _one_visible_line(label)[:_MAX_LABEL_CHARS].translate(_patterns().label_marks)


def _one_visible_line(text: str) -> str:
    patterns = _patterns()
    return " ".join(patterns.stray.sub("", patterns.invisible.sub("", text)).split())
