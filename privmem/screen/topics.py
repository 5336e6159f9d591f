"""Recognises sensitive topics (health, religion, sexuality, politics, money) from the word lists in `lexicon/`.

Each list is a TOML file with up to three tables:

- `terms`: phrases between commas, by topic. `lean(|s) (left|right)` stands for four phrases.
- `in_context`: a pattern that counts, under the words that make it worth trying.
- `ordinary`: patterns for harmless uses of the terms, such as "my star sign is Cancer". What they match is ignored.

All of them meet folded text. In English, punctuation is a space: "I'm" is `i m`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from operator import add
from pathlib import Path

from privmem.folding import fold
from privmem.screen.patterns import lazy
from privmem.screen.plain import plain

_CHOICE = lazy(r"\(([^()]*)\)")
_WORD = lazy(r"[a-z0-9]+|[$€£¥]")
_ASCII_WORDS_ONLY = bytes(code if chr(code).isalnum() or code == ord("$") else ord(" ") for code in range(256))


class _Lexicon:
    """Phrases are filed under a key, a word or a pair of characters, so most text costs one set look-up."""

    def __init__(self, *languages: str, spaced: bool) -> None:
        import tomllib

        self._spaced = spaced
        self._phrases: defaultdict[str, list[str]] = defaultdict(list)
        self._in_context: dict[str, re.Pattern[str]] = {}
        ordinary: list[str] = []
        for language in languages:
            tables = tomllib.loads((Path(__file__).parent / "lexicon" / f"{language}.toml").read_text(encoding="utf-8"))
            self._file_phrases(",".join(tables["terms"].values()))
            for keys, source in tables.get("in_context", {}).items():
                self._in_context |= dict.fromkeys(keys.split(), re.compile(source, re.VERBOSE))
            ordinary += tables["ordinary"].values()
        self._ordinary = re.compile(fold("|".join(ordinary)), re.VERBOSE)
        self.keys = frozenset(self._phrases.keys() | self._in_context.keys())

    def finds(self, text: str, keys: Iterable[str]) -> bool:
        found = self.keys.intersection(keys)
        return self._matches(text, found) and self._matches(self._ordinary.sub(" . ", text), found)

    def _matches(self, text: str, keys: frozenset[str]) -> bool:
        for key in keys:
            if any(map(text.__contains__, self._phrases.get(key, ()))):
                return True
        return any(pattern.search(text) for pattern in {self._in_context.get(key) for key in keys} if pattern)

    def _file_phrases(self, terms: str) -> None:
        for term in fold(terms).split(","):
            for phrase in _expanded(term.strip()):
                if self._spaced:
                    self._phrases[max(reversed(phrase.split()), key=len)].append(f" {phrase} ")
                else:
                    self._phrases[phrase[:2]].append(phrase)


def is_sensitive(text: str) -> bool:
    """Whether the text tells of health, religion, sexuality, politics or money. A best effort, by wording alone."""
    text = fold(plain(text))
    if text.isascii():
        return _is_sensitive_english(text.encode().translate(_ASCII_WORDS_ONLY).decode().split())
    unspaced = text.replace(" ", "")
    keys = (*unspaced, *map(add, unspaced, unspaced[1:]))
    return _chinese_and_japanese().finds(unspaced, keys) or _is_sensitive_english(_WORD().findall(text))


def _is_sensitive_english(words: list[str]) -> bool:
    lexicon = _english()
    return not lexicon.keys.isdisjoint(words) and lexicon.finds(f" {' '.join(words)} ", words)


@cache
def _english() -> _Lexicon:
    return _Lexicon("en", spaced=True)


@cache
def _chinese_and_japanese() -> _Lexicon:
    # One lexicon for both, since a short text in Han characters alone could be either.
    return _Lexicon("zh", "ja", spaced=False)


def _expanded(term: str) -> Iterator[str]:
    choice = _CHOICE().search(term)
    if choice is None:
        yield term
        return
    for option in choice[1].split("|"):
        yield from _expanded(term[: choice.start()] + option + term[choice.end() :])
