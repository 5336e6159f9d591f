"""Members' text made safe to stand in the prompt block: one visible line, with nothing that reads as a tag."""

import re
import unicodedata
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
_OPENERS: Final = "<＜﹤‹˂˱ᐸᚲ⟨⟪\u2329❮❬❰≺≪≮⋖⧼⦑⩹𝈶"
_CLOSERS: Final = ">＞﹥›˃˲ᐳ⟩⟫\u232a❯❭❱≻≫≯⋗⧽⦒⩺𝈷"
_TITLE_OPENERS: Final = "\u3008《«"  # Everyday punctuation that merely resembles an opener.
_TITLE_CLOSERS: Final = "\u3009》»"
_SLASHES: Final = "/\\／＼∕⁄⧸╱⟋〳ノ丿|｜"
_QUOTES: Final = '"＂“”„‟″‶ʺ˝ˮ״〃〝〞〟❝❞'
_UNSPACED: Final = r"\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"


class _Patterns:
    def __init__(self) -> None:
        openers, marks = _OPENERS + _TITLE_OPENERS, _JOINERS + _SELECTORS
        self.invisible = re.compile(f"[{_INVISIBLE}]+")
        self.mark = re.compile(f"[{marks}]")
        # Emoji, Persian and Indic text need one selector or joiner after a character; more can only hide a message.
        self.stray_marks = re.compile(
            rf"(?:^|(?<=[\x00-\x7f{_JOINERS}]))(?!(?<=[0-9#*])\ufe0f\u20e3)[{marks}]+"
            rf"|(?<=[{_SELECTORS}])[{_SELECTORS}][{marks}]*"
        )
        self.bracketed_word = re.compile(
            rf"[{openers}](?!https?://|a?:\w+:\d+>|t:\d)"  # Discord's links, emoji and times are no tags.
            rf"(?=(?P<gap>(?:[^\w{openers}]|[_〳ノ丿])*+)(?P<word>[^\W\d{_UNSPACED}].{{0,15}}))"
        )
        self.heading = re.compile(r"member\W*\d|(?:server|channel)\W*notes")
        self.label_marks = str.maketrans(
            dict.fromkeys(openers, "(") | dict.fromkeys(_CLOSERS + _TITLE_CLOSERS, ")") | dict.fromkeys(_QUOTES, "'")
        )


_patterns = cache(_Patterns)


def quoted_fact(text: str) -> str:
    """A fact as one line in which nothing opens or closes a tag. "I <3 cats" stays as it is."""
    if text.isascii() and text.isprintable() and "<" not in text and "  " not in text:
        return text
    line = _one_visible_line(text)
    return _patterns().bracketed_word.sub(lambda found: "&lt;" if _reads_as_tag(found) else found[0], line)


def quoted_label(label: str) -> str:
    """A name that cannot leave the quotation marks of its heading, nor spend the budget."""
    if label.isascii() and label.isalnum():
        return label[:_MAX_LABEL_CHARS]
    return _one_visible_line(label)[:_MAX_LABEL_CHARS].translate(_patterns().label_marks)


def _one_visible_line(text: str) -> str:
    patterns = _patterns()
    text = patterns.invisible.sub("", text)
    if patterns.mark.search(text):
        text = patterns.stray_marks.sub("", text)
    return " ".join(text.split())


def _reads_as_tag(found: re.Match[str]) -> bool:
    word = unicodedata.normalize("NFKC", found["word"]).casefold()
    if any(slash in found["gap"] for slash in _SLASHES) or _patterns().heading.match(word):
        return True
    if found[0] in _TITLE_OPENERS or found["gap"].startswith(("- ", "= ")):
        return False
    return word.startswith("memory") or any(found.string.find(closer, found.end()) > 0 for closer in _CLOSERS)
