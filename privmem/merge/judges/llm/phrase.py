"""Text as the checks see it, in any language: a row of words, each with its place in the member's own text."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import Final, NamedTuple

from privmem.merge.judges.llm import vocabulary as known
from privmem.text.words import fold, stem

_MARKS: Final = "\u0300-\u036f\u0900-\u0dff"
_LETTER: Final = rf"(?:[^\W_{known.UNSPACED}]|[{_MARKS}])"
_TOKEN: Final = rf"還有|还有|而且|[\u30a1-\u30fa\u30fc]+|{_LETTER}+(?:(?:['’]|[.,](?=\d)){_LETTER}+)*|\S"
_STOPS: Final = frozenset(".,;!?。、&")
_QUOTES: Final = frozenset('"「」『』«»:')


class Word(NamedTuple):
    folded: str
    start: int
    end: int

    @property
    def joins(self) -> bool:
        return self.folded in _STOPS or self.folded in known.members(known.JOINERS)


class Phrase:
    """In scripts with no spaces, each character counts as a word."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = [Word(fold(word[0]).replace("'", ""), *word.span()) for word in re.finditer(_TOKEN, text)]
        self._folded = fold(text).replace("'", "")

    @cached_property
    def wording(self) -> tuple[str, ...]:
        """All that carries meaning, in order. Phrases with the same wording say the same."""
        padding = known.members(known.PADDING)
        return tuple(word.folded for word in self.words if word.folded not in padding and word.folded not in _STOPS)

    @cached_property
    def stems(self) -> list[str]:
        """The stems of the words that are more than grammar, in order."""
        light = known.members(known.LIGHT) | known.members(known.NEGATIONS)
        return stem([word.folded for word in self.words if word.folded not in light and _is_content(word.folded)])

    @cached_property
    def topic(self) -> frozenset[str]:
        """What it is about, leaving aside whether that is so or has changed."""
        return frozenset(Phrase(known.pattern(known.CHANGES).sub(" ", self._folded)).stems)

    @cached_property
    def negated(self) -> bool:
        return self.has(known.NEGATIONS)

    @cached_property
    def denies(self) -> bool:
        return self.has(known.DENIALS)

    @cached_property
    def qualified(self) -> bool:
        """Whether it quotes, supposes or looks back, so that a part of it may not be true by itself."""
        return self.has(known.SCOPES) or any(word.folded in _QUOTES for word in self.words)

    def has(self, words: str) -> bool:
        return known.pattern(words).search(self._folded) is not None

    def opens_with(self, words: str) -> bool:
        return not known.members(words).isdisjoint(self.wording[:1])

    def clauses(self) -> Iterator["Phrase"]:
        runs = (list(run) for joins, run in groupby(self.words, lambda word: word.joins) if not joins)
        return (Phrase(self.text[run[0].start : run[-1].end]) for run in runs)


def _is_content(folded: str) -> bool:
    """Punctuation and emoji are not. Nor is hiragana, which mostly writes grammar."""
    return folded[:1].isalnum() and not "\u3040" <= folded[0] <= "\u309f"
