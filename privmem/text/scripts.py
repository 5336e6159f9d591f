"""Classes of characters, each written to stand between the square brackets of a regular expression."""

from typing import Final

HAN: Final = r"\u3005\u3400-\u9fff\U00020000-\U0003134f"
HIRAGANA: Final = r"\u3041-\u3096"
KATAKANA: Final = r"\u30a1-\u30fa\u30fc"
KANA: Final = HIRAGANA + KATAKANA
HANGUL: Final = r"\uac00-\ud7a3"
UNSPACED: Final = rf"{HAN}{KANA}\u0e00-\u0eff{HANGUL}"
"""Scripts in which spaces do not set words apart. Korean has spaces, but joins particles to its words."""

PICTURES: Final = r"\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
ACCENTS: Final = r"\u0300-\u036f\u0591-\u05c7\u064b-\u0652\u20d0-\u20ff"
"""Marks that combine with the character before: accents, vowel points, strike-throughs and keycaps."""

CONTROLS: Final = r"\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff"
"""The invisible characters that act on a terminal or reorder the text around them, and lone surrogates."""
MEANINGLESS: Final = CONTROLS + (
    r"\xad\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b\u2060-\u2065\u206a-\u206f\u2800\u3164\ufeff\uffa0"
    r"\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e00ff\U000e01f0-\U000e0fff"
)
"""Those, and the others that no script needs."""
JOINERS: Final = r"\u200c\u200d"
SELECTORS: Final = r"\ufe00-\ufe0f\U000e0100-\U000e01ef"
INVISIBLE: Final = MEANINGLESS + JOINERS + SELECTORS
"""All that draws nothing and is not white space. Emoji, Persian and Indic text need the joiners and selectors."""
