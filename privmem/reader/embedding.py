"""The reader's sentence vectors: a multilingual model's, with an English model's added.

The first alone ranks English worse than the second does. Together they rank it as well, and other languages better.
"""

import re
from pathlib import Path
from typing import Final

import numpy as np
from sentencepiece import SentencePieceProcessor

from privmem.reader.cache import checksum, files_in
from privmem.reader.encoder import Encoded
from privmem.reader.exported import ExportedEncoder
from privmem.reader.pieces import MAX_TOKENS
from privmem.reader.running import PIECES, Floats, Network

_START, _END = 0, 2
_LEAST_SHARE_LATIN: Final = 0.85
_NOT_LATIN: Final = re.compile(r"[^\W\x00-\u024f\u1e00-\u1eff]")
# The rest of a word, in a script that puts spaces between words.
_WORD_ENDING: Final = re.compile(r"[^\W\u0e00-\u0eff\u2e80-\u9fff]+")


class TwoModelEncoder:
    latin_only = False

    def __init__(self, folder: Path) -> None:
        multilingual, english = folder / "multilingual", folder / "english"
        self._network, self._english = Network(multilingual), ExportedEncoder(english)
        self._pieces = SentencePieceProcessor(model_proto=(multilingual / PIECES).read_bytes())
        self.checksum = checksum(files_in(multilingual, english))

    def encode(self, text: str, *, query: bool) -> Encoded:
        first = self._multilingual(text)
        nothing = np.zeros_like(first.whole)
        is_latin = len(_NOT_LATIN.findall(text)) <= (1 - _LEAST_SHARE_LATIN) * sum(map(str.isalpha, text))
        second = self._english.encode(text, query=query) if is_latin else Encoded(nothing, [])
        words = dict(second.words)
        return Encoded(
            _added(first.whole, second.whole),
            [(word, _added(vector, words.get(word, nothing))) for word, vector in first.words],
        )

    def _multilingual(self, text: str) -> Encoded:
        ids = self._pieces.encode(text)[: MAX_TOKENS - 2]
        (tokens,) = self._network.run([_START, *ids, _END])
        words: list[tuple[str, Floats]] = []
        for token, vector in zip(ids, tokens[1:-1], strict=True):
            piece = self._pieces.id_to_piece(token)
            if words and words[-1][0].isalnum() and _WORD_ENDING.fullmatch(piece):
                words[-1] = (words[-1][0] + piece, words[-1][1] + vector)
            else:
                words.append((piece.removeprefix("▁"), vector))
        return Encoded(tokens.sum(axis=0), words)


def _added(first: Floats, second: Floats) -> Floats:
    """The two models' spaces are unrelated, so cosines of the sums are nearly the mean of theirs, in half the bytes."""
    both: Floats = first / np.linalg.norm(first) + second / (np.linalg.norm(second) or 1)
    return both
