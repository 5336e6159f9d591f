"""Ranking facts by their words: stems, prefixes, typos, and scripts that are written without spaces.

A fact's terms are one string, " stem stem 中文 ", so that matching is substring search, which runs in C
and needs no index. An unspaced run is kept whole; a query looks in it for pairs and single characters.
"""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Final

from privmem.recall.matching import Beginning, Needle, TypedWord, WithSynonyms, Word
from privmem.text.scripts import ACCENTS, HAN, HIRAGANA, PICTURES
from privmem.text.vocabulary import vocabulary
from privmem.text.words import fold, is_unspaced, stem, unpunctuated

VERSION: Final = 2
"""Raised whenever `terms` changes, so that stored terms are made again."""

# Of a long query, this much of each end is used.
_END_CHARS: Final = 500
_END_WORDS: Final = 16
_END_PIECES: Final = 32

_MAX_TYPED_WORDS: Final = 5
_SINGLE_CHARACTER_WEIGHT: Final = 0.75
_GRAMMAR_WEIGHT: Final = 0.15
_LENGTH_PENALTY: Final = 0.1
_LONGEST: Final = 2.0  # In average facts. A longer one loses no more.
_LEAST_RARITY: Final = 0.2


class _Scripts:
    def __init__(self) -> None:
        self.hiragana = re.compile(f"[{HIRAGANA}]")
        self.picture = re.compile(rf"(?![\U0001f3fb-\U0001f3ff])[{PICTURES}]")  # A skin tone is no picture of its own.
        self.meaningful_character = re.compile(f"[{HAN}{PICTURES}]")
        self.accent = re.compile(f"[{ACCENTS}]")
        self.to_hiragana = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


_scripts = cache(_Scripts)


def terms(text: str) -> str:
    """A fact's search terms, to be stored beside it and given to `Query.scores`."""
    words, runs = _split(text)
    found = _stems([word for word in words if word not in vocabulary().empty])
    found += [run.translate(_scripts().to_hiragana) for run in runs]
    return f" {' '.join(dict.fromkeys(found))} "


class Query:
    """A text to look for, analysed once and then scored against anyone's facts.

    With `typing`, the last word may be unfinished.
    """

    __slots__ = ("_needles", "_total_weight")

    def __init__(self, text: str, *, typing: bool = False) -> None:
        if len(text) > 2 * _END_CHARS:
            text = f"{text[:_END_CHARS]} {text[-_END_CHARS:]}"
        words, runs = _split(text)
        unfinished = words.pop() if typing and words and _split(text[-1])[0] else ""
        needles = _ends(_word_needles(words, alone=not (runs or unfinished)), _END_WORDS)
        needles += _ends(_run_needles(runs), _END_PIECES)
        if unfinished:
            needles.append(Beginning(_stems([unfinished])[0], unfinished))
        self._needles = [_with_synonyms(needle) for needle in needles]
        self._total_weight = sum([needle.weight for needle in needles])

    def scores(self, terms: Sequence[str]) -> list[float]:
        """For each fact's terms, roughly the share of the query that it matches; 0 means no match.

        As in BM25, a word counts for more the fewer of these facts hold it, and in a shorter fact.
        """
        count, everything = len(terms), "".join(terms)
        scores = [0.0] * count
        for needle in self._needles:
            if (needle.head in everything or needle.tail in everything) and (found := needle.find(terms, everything)):
                worth = needle.weight / self._total_weight * _rarity(len(found), count)
                for at, closeness in found.items():
                    length = min(len(terms[at]) * count / len(everything), _LONGEST)
                    scores[at] += worth * closeness / (1 + _LENGTH_PENALTY * (length - 1))
        return scores


def _with_synonyms(needle: Needle) -> Needle:
    synonyms = vocabulary().synonyms.get(needle.text.strip())
    return WithSynonyms(needle, synonyms) if synonyms else needle


def _ends(needles: list[Needle], each: int) -> list[Needle]:
    return needles[:each] + needles[each:][-each:]


def _rarity(holders: int, count: int) -> float:
    """BM25's inverse document frequency, scaled so that a word in a single fact has 1."""
    return max(math.log((count + 1) / (holders + 0.5)) / math.log((count + 1) / 1.5), _LEAST_RARITY)


def _split(text: str) -> tuple[list[str], list[str]]:
    """The folded words of a text, and its unspaced runs."""
    text, scripts = fold(text), _scripts()
    if not text.isascii():
        text = unicodedata.normalize("NFC", scripts.accent.sub("", unicodedata.normalize("NFD", text)))
    words, runs = [], []
    for token in unpunctuated(text):
        if token.isascii() or not (is_unspaced(token) or scripts.picture.match(token)):
            words += [token] if token[0].isalnum() else []
        else:
            runs.append(token)
    return words, runs


def _stems(words: list[str]) -> list[str]:
    base_forms = vocabulary().base_forms
    return stem([base_forms.get(word, word) for word in words])


def _word_needles(words: list[str], *, alone: bool) -> list[Needle]:
    known = vocabulary()
    words = [word for word in words if word not in known.empty]
    telling = [word for word in words if word not in known.faint]
    if not telling and alone and len(words) == 1:
        telling = words
    spellings = dict(zip(_stems(telling), telling, strict=True))
    if len(spellings) > _MAX_TYPED_WORDS:  # So many words find their facts as they are, and near misses are noise.
        return [Word(root) for root in spellings]
    return [TypedWord(root, word) for root, word in spellings.items()]


def _run_needles(runs: list[str]) -> list[Needle]:
    weights = dict(chain.from_iterable(map(_pieces, runs)))
    if not weights and sum(map(len, runs)) <= 2:
        weights = dict.fromkeys(runs, 1.0)
    return [Needle(piece.translate(_scripts().to_hiragana), weight) for piece, weight in weights.items()]


def _pieces(run: str) -> Iterator[tuple[str, float]]:
    """The pairs of characters in an unspaced run, and the characters that mean something alone, with weights."""
    scripts, faint = _scripts(), vocabulary().faint
    for at, character in enumerate(run):
        if character not in faint and scripts.meaningful_character.match(character):
            yield character, _SINGLE_CHARACTER_WEIGHT
        pair = run[at : at + 2]
        if len(pair) == 2 and pair not in faint and not faint.issuperset(pair):
            grammar = scripts.hiragana.search(pair) or not faint.isdisjoint(pair)
            yield pair, _GRAMMAR_WEIGHT if grammar else 1.0
