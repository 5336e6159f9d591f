"""Members' text made safe to stand in the prompt block: one visible line, with nothing that reads as a tag."""

import re
import unicodedata
from functools import cache
from typing import Final

from privmem.text.scripts import JOINERS, MEANINGLESS, SELECTORS, UNSPACED

_MAX_LABEL_CHARS: Final = 40

_OPENERS: Final = "<＜﹤‹˂˱ᐸᚲ⟨⟪\u2329❮❬❰≺≪≮⋖⧼⦑⩹𝈶"
_CLOSERS: Final = ">＞﹥›˃˲ᐳ⟩⟫\u232a❯❭❱≻≫≯⋗⧽⦒⩺𝈷"
_TITLE_OPENERS: Final = "\u3008《«"  # Everyday punctuation that merely resembles an opener.
_TITLE_CLOSERS: Final = "\u3009》»"
_SLASHES: Final = "/\\／＼∕⁄⧸╱⟋〳ノ丿|｜"
_QUOTES: Final = '"＂“”„‟″‶ʺ˝ˮ״〃〝〞〟❝❞'


class _Patterns:
    def __init__(self) -> None:
        openers, marks = _OPENERS + _TITLE_OPENERS, JOINERS + SELECTORS
        self.invisible = re.compile(f"[{MEANINGLESS}]+")
        self.mark = re.compile(f"[{marks}]")
        # Emoji, Persian and Indic text need one selector or joiner after a character; more can only hide a message.
        self.stray_marks = re.compile(
            rf"(?:^|(?<=[\x00-\x7f{JOINERS}]))(?!(?<=[0-9#*])\ufe0f\u20e3)[{marks}]+"
            rf"|(?<=[{SELECTORS}])[{SELECTORS}][{marks}]*"
        )
        self.bracketed_word = re.compile(
            rf"[{openers}](?!https?://|a?:\w+:\d+>|t:\d)"  # Discord's links, emoji and times are no tags.
            rf"(?=(?P<gap>(?:[^\w{openers}]|[_〳ノ丿])*+)(?P<word>[^\W\d{UNSPACED}].{{0,15}}))"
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
