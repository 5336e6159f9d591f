"""Text as a reader sees it: without width, invisible characters, Markdown or letter spacing."""

import unicodedata

from privmem.screen.patterns import lazy
from privmem.text.scripts import ACCENTS, INVISIBLE

_SHORT_CHARS = 100
_UNSEEN = lazy(rf"[*|`\\\x1c-\x1f{INVISIBLE}{ACCENTS}]")  # The first four are Markdown.
_DOUBLED_MARK = lazy(r"~~|__")
# Dashes, apostrophes, and the Arabic, Persian, Devanagari, Bengali and Thai digits, which NFKC leaves alone.
_LOOKALIKE = lazy(r"[\u2010-\u2015\u2212‘’\u0660-\u0669\u06f0-\u06f9\u0966-\u096f\u09e6-\u09ef\u0e50-\u0e59]")
_WIDE_GAP = lazy(r"[ \t]{2,}|\t")
_SPACED_HINT = lazy(r"[ ]\w[ ]\w[ ]")
_SPACED_OUT = lazy(r"(?<![\w'])(?:[A-Za-z](?:[ ][A-Za-z]\b){3,}+|\d(?:[ ]\d\b){3,}+)")


def plain(text: str) -> str:
    """For checking, never for showing. Case is kept, because keys and id numbers depend on it."""
    text = _UNSEEN().sub("", text)
    if not text.isascii():
        text = _LOOKALIKE().sub(lambda found: _ascii_for(found[0]), _normalized(text))
    if "__" in text or "~~" in text:
        text = _DOUBLED_MARK().sub("", text)
    if "  " in text or "\t" in text:
        text = _WIDE_GAP().sub(" ", text)
    if _SPACED_HINT().search(text):
        text = _SPACED_OUT().sub(lambda found: found[0].replace(" ", ""), text)
    return text


def plain_with_offsets(text: str) -> tuple[str, list[int]]:
    """The plain text, a character at a time, and where each of its characters stands in `text`."""
    forms = {character: plain(character)[:1] for character in set(text)}
    offsets = [offset for offset, character in enumerate(text) if forms[character]]
    return "".join(map(forms.__getitem__, text)), offsets


def _normalized(text: str) -> str:
    """NFKC, which must not swell a long text: one Arabic ligature stands for 18 letters, and each takes time."""
    if len(text) > _SHORT_CHARS:
        forms = {ord(character): unicodedata.normalize("NFKC", character) for character in set(text)}
        text = text.translate({code: form[0] for code, form in forms.items() if len(form) > 1})
    return unicodedata.normalize("NFKC", text)


def _ascii_for(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    return "'" if character in "‘’" else "-"
