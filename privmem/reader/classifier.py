"""The networks that read spans and pairs, from text to scores."""

from pathlib import Path
from typing import Final

import numpy as np

from privmem.reader.bases import CLASSIFIERS
from privmem.reader.pieces import Pieces
from privmem.reader.reader import PairScores, SpanScores
from privmem.reader.running import PIECES, Floats, Network

_CLEARLY_LESS: Final = 0.9  # In doubt the multilingual one is chosen, since it reads English too.


class Classifier:
    """Blocking, and safe to use from several threads."""

    def __init__(self, folder: Path) -> None:
        self.name, self._network, self.pieces = folder.name, Network(folder), Pieces((folder / PIECES).read_bytes())

    def pair(self, statement: str, held: str) -> PairScores:
        ids, read_whole = self.pieces.encode(statement, held)
        logits = self._network.run(ids)[0][0]
        replaces, _compatible, _repeats, unrelated = _shares(logits[:4])
        # The network mixes up unrelated and compatible far more often than either with a correction.
        return PairScores(replaces, unrelated / (unrelated + replaces), _chance(-logits[4]), read_whole)

    def span(self, text: str) -> SpanScores:
        logits = self._network.run(self.pieces.encode(text)[0])[1][0]
        return SpanScores(_shares(logits[:3]), _shares(logits[3:6]), _chance(logits[6]))

    def starts(self, text: str) -> dict[int, float]:
        """For the position of each word, the chance that something separate begins there."""
        logits = self._network.run(self.pieces.encode(text)[0])[2][:, 0]
        return {position: _chance(logits[token]) for position, token in self.pieces.words(text).items()}


class Classifiers:
    """One for English, which it reads much better than the other does, and one for every other language."""

    def __init__(self, folder: Path) -> None:
        self._multilingual, self._english = (Classifier(folder / name) for name in CLASSIFIERS)

    def best_for(self, *texts: str) -> Classifier:
        as_english, as_any = (sum(map(each.pieces.cost, texts)) for each in (self._english, self._multilingual))
        return self._english if as_english < _CLEARLY_LESS * as_any else self._multilingual


def _shares(logits: Floats) -> list[float]:
    powers = np.exp(logits - logits.max())
    shares: list[float] = (powers / powers.sum()).tolist()
    return shares


def _chance(logit: float) -> float:
    return float(1 + np.tanh(logit / 2)) / 2
