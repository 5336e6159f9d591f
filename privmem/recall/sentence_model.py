"""From a text to the stored bytes of its meaning."""

import re
import unicodedata
from typing import Final

import numpy as np

from privmem.reader import Encoder, failure_logged
from privmem.recall.vectors import FORMAT, Floats, Meaning, Space
from privmem.text.vocabulary import vocabulary

_MAX_CHARS: Final = 1000
_MAX_WORDS: Final = 24
_LETTERS_A_CHARACTER: Final = 3  # About what one Chinese or Japanese character says.

_UNRELATED_QUERIES: Final = ("Which train goes north?", "How do I fix a tap?", "tax forms", "Who won the cup final?")
_UNRELATED_FACTS: Final = ("I keep two parrots.", "My aunt is a dentist.", "I love poetry.", "I can't stand olives.")


class SentenceModel:
    """Blocking, and safe to use from several threads."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self.fingerprint = f"{FORMAT}-{encoder.checksum}"
        queries = np.array([self._meaning(text, query=True).whole for text in _UNRELATED_QUERIES])
        facts = np.array([self._meaning(text, query=False).whole for text in _UNRELATED_FACTS])
        self.space = Space(facts.shape[1], unrelated=float((queries @ facts.T).mean()))
        self.unread = self.space.fact_bytes(self._nothing())

    def fact_vector(self, text: str) -> bytes:
        with failure_logged():
            return self.space.fact_bytes(self._meaning(text, query=False))
        return self.unread

    def query_vector(self, text: str) -> bytes:
        with failure_logged():
            return self.space.query_bytes(self._meaning(text, query=True))
        return self.space.query_bytes(self._nothing())

    def _nothing(self) -> Meaning:
        """It is close to no text, which leaves the ranking to words."""
        zeros = np.zeros((1, self.space.dimensions), np.float32)
        return Meaning(zeros[0], zeros, share_read=0.0)

    def _meaning(self, text: str, *, query: bool) -> Meaning:
        text = unicodedata.normalize("NFKC", text[:_MAX_CHARS]).encode(errors="replace").decode()
        text, share_read = _latin_part(text) if self._encoder.latin_only else (text, 1.0)
        if not any(map(str.isalpha, text)):
            return self._nothing()
        encoded = self._encoder.encode(text, query=query)
        words = [vector for spelling, vector in encoded.words if _is_telling(spelling)][:_MAX_WORDS]
        directions: Floats = np.array([encoded.whole, *(words or [encoded.whole])], np.float32)
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        return Meaning(directions[0], directions[1:], share_read)


def _is_telling(word: str) -> bool:
    """Punctuation and words like "the" are not."""
    return any(map(str.isalnum, word)) and word.lower() not in vocabulary().faint


def _latin_part(text: str) -> tuple[str, float]:
    """The text without its other scripts, and the share that is left.

    To an English model any two Chinese sentences look alike, which would drown the word scores.
    """
    if text.isascii():
        return text, 1.0
    latin, others = re.subn(r"[^\W\x00-\u024f\u1e00-\u1eff]", " ", text)
    letters = sum(map(str.isalpha, latin))
    return latin, letters / (letters + _LETTERS_A_CHARACTER * others) if letters else 0.0
