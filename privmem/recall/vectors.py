"""The bytes in which a text's meaning is stored, and how they are compared.

Both kinds begin with the share of the text that the model could read, and the whole text's direction at a byte a
dimension. Each telling word's own direction follows: a bit a dimension for a fact, and floats for a query.
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Final

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from privmem.records.opaque import Opaque

Floats = NDArray[np.float32]

FORMAT: Final = 1
"""Raised whenever the same model would give other bytes for a text."""

_BLANDNESS_PENALTY: Final = 0.3
_SHORTLIST: Final = 64  # Only the closest facts are compared word by word, which bounds the time.


class Meaning(Opaque, Struct):
    """What the model made of a text: unit vectors for the whole and for at least one word."""

    whole: Floats
    words: Floats
    share_read: float


class Space:
    """One model's vectors. `unrelated` is the cosine of unrelated texts: near 0 in some models, 0.7 in others."""

    def __init__(self, dimensions: int, unrelated: float) -> None:
        self.dimensions = dimensions
        self._unrelated = unrelated
        self._head = np.dtype([("share_read", "<f4"), ("step", "<f4"), ("steps", "i1", (dimensions,))])
        self._word_bytes = math.ceil(dimensions / 8)
        # Signs keep sqrt(2/pi) of a direction, and are sqrt(dimensions) long.
        self._sign_scale = math.sqrt(math.pi / 2 / dimensions)

    def fact_bytes(self, meaning: Meaning) -> bytes:
        return self._head_bytes(meaning) + np.packbits(meaning.words > 0, axis=1).tobytes()

    def query_bytes(self, meaning: Meaning) -> bytes:
        return self._head_bytes(meaning) + meaning.words.astype("<f4").tobytes()

    def similarities(self, query: bytes, facts: Sequence[bytes]) -> list[float]:
        """On one scale for all models, and counting only as far as the model could read both texts."""
        size = self._head.itemsize
        heads = np.frombuffer(b"".join([vector[:size] for vector in (query, *facts)]), self._head)
        steps, step, read = heads["steps"], heads["step"], heads["share_read"]
        if not read[0] or not read[1:].any():
            return [0.0] * len(facts)
        # A fact that resembles all of a person's others is close to any query, and seldom the answer.
        typical = np.einsum("f,fd->d", (read * step)[1:] / read[1:].sum(), steps[1:])
        wanted = steps[0] * step[0] - _BLANDNESS_PENALTY * typical
        # Unlike `@`, einsum neither copies the bytes to floats nor wakes a pool of threads.
        closeness = np.einsum("fd,d->f", steps[1:], wanted) * step[1:]
        closeness += _BLANDNESS_PENALTY * (typical @ typical) - self._unrelated
        readable = np.flatnonzero(read[1:])
        shortlist = readable[np.argsort(closeness[readable])[-_SHORTLIST:]]
        closeness[shortlist] += self._word_bonus(query[size:], [facts[at][size:] for at in shortlist.tolist()])
        scaled: list[float] = (closeness * read[1:] * (read[0] / (1 - self._unrelated))).tolist()
        return scaled

    def _head_bytes(self, meaning: Meaning) -> bytes:
        step = np.abs(meaning.whole).max() / 127 or 1.0
        return np.array((meaning.share_read, step, np.rint(meaning.whole / step)), self._head).tobytes()

    def _word_bonus(self, query: bytes, facts: list[bytes]) -> Floats:
        """How far each fact answers some word of the query better than the other facts do.

        A whole sentence's direction blurs its details, and a detail is often what is asked for.
        """
        wanted = np.frombuffer(query, "<f4").reshape(-1, self.dimensions)
        packed = np.frombuffer(b"".join(facts), np.uint8).reshape(-1, self._word_bytes)
        bits = np.unpackbits(packed, axis=1, count=self.dimensions).astype(np.float32)
        starts = list(accumulate([len(words) // self._word_bytes for words in facts[:-1]], initial=0))
        # Bits are half of signs, plus a constant for each query word that the subtraction of the mean removes.
        best = np.maximum.reduceat(np.einsum("wd,qd->wq", bits, wanted), starts)
        lead = np.maximum(best - best.mean(axis=0), 0)
        bonus: Floats = np.sqrt((lead * lead).mean(axis=1)) * (2 * self._sign_scale)
        return bonus
