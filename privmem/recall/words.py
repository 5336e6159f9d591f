"""Matching a query to facts by their words: stems, prefixes, typos, and scripts written without spaces."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Final

from privmem.folding import fold, stem
from privmem.recall.vocabulary import vocabulary

VERSION: Final = 1
"""Raised whenever `terms` changes, so that stored terms are made again."""

_UNSPACED: Final = r"\u0e00-\u0eff\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\u2600-\u27bf\U0001f300-\U0003134f"
_MAX_QUERY_CHARS: Final = 600


class _Patterns:
    def __init__(self) -> None:
        self.word = re.compile(rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0980-\u0dff])+(?:\+\+|#(?!\w))?")
        self.run = re.compile(f"[{_UNSPACED}]+")


_patterns = cache(_Patterns)


def _split(text: str) -> tuple[list[str], list[str]]:
    text = unicodedata.normalize("NFC", fold(text))
    return _patterns().word.findall(text), _patterns().run.findall(text)


def _stems(words: list[str]) -> list[str]:
    known = vocabulary()
    return stem([known.base_forms.get(word, word) for word in words if word not in known.empty])


def terms(text: str) -> str:
    """A fact's search terms, each between spaces."""
    words, runs = _split(text)
    return f" {' '.join(dict.fromkeys(_stems(words) + runs))} "


class Query:
    def __init__(self, text: str, *, typing: bool = False) -> None:
        words, runs = _split(text[:_MAX_QUERY_CHARS])
        self._needles = [f" {term} " for term in _stems([w for w in words if w not in vocabulary().faint])]
        self._needles += [run[at : at + 2] for run in runs for at in range(max(1, len(run) - 1))]
        if typing and words:
            self._needles.append(f" {words[-1]}")

    def scores(self, terms: Sequence[str]) -> list[float]:
        """One score for each fact's terms; 0 means no match."""
        scores = [0.0] * len(terms)
        for needle in self._needles:
            found = [at for at, held in enumerate(terms) if needle in held]
            for at in found:
                scores[at] += math.log(1 + len(terms) / len(found)) / math.log(1 + len(terms)) / len(self._needles)
        return scores
