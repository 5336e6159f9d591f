"""A wallet's recovery phrase, which its words give away whatever it is called."""

from functools import cache
from itertools import groupby

from privmem.screen.patterns import lazy
from privmem.text import load

_SHORTEST_PHRASE = 12
_SHARE_ON_A_THEME = 0.75
_SHORTEST_CHARS = 4 * _SHORTEST_PHRASE
_SHORT_WORDS = lazy(rf"(?<![a-z])(?:[a-z]{{3,8}}+(?![a-z])[\s\d,.)、]{{0,6}}+){{{_SHORTEST_PHRASE},}}+")
_WORD = lazy(r"[a-z]+")


def find_recovery_phrase(text: str) -> str | None:
    """The reason to refuse plain text that holds one. No checksum is asked: a shuffled phrase is soon put right."""
    if len(text) < _SHORTEST_CHARS:
        return None
    for run in _SHORT_WORDS().findall(text.lower()):
        for listed, words in groupby(_WORD().findall(run), key=wallet_words().__contains__):
            # A real phrase may repeat a word, but "very very very..." is none.
            is_long = listed and len(phrase := list(words)) >= _SHORTEST_PHRASE
            if is_long and _has_no_theme(phrase) and len(set(phrase)) >= _SHORTEST_PHRASE - 2:
                return "secret-private-key"
    return None


def _has_no_theme(phrase: list[str]) -> bool:
    """Twelve animals are a list of animals."""
    return all(sum(word in theme for word in phrase) < _SHARE_ON_A_THEME * len(phrase) for theme in _themes())


@cache
def _themes() -> list[frozenset[str]]:
    return [frozenset(words.split()) for words in load("en/themes").values()]


@cache
def wallet_words() -> frozenset[str]:
    """The English word list of BIP 39."""
    from mnemonic import Mnemonic

    return frozenset(Mnemonic("english").wordlist)
