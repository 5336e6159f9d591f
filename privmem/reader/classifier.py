"""The network that reads spans and pairs, from text to scores."""

from pathlib import Path

import numpy as np

from privmem.reader.pieces import Pieces
from privmem.reader.reader import PairScores, SpanScores
from privmem.reader.running import PIECES, Floats, Network


class Classifier:
    """Blocking, and safe to use from several threads."""

    def __init__(self, folder: Path) -> None:
        self._network, self._pieces = Network(folder), Pieces((folder / PIECES).read_bytes())

    def pair(self, statement: str, held: str) -> PairScores:
        ids, whole = self._pieces.encode(statement, held)
        replaces, _compatible, _repeats, unrelated = _shares(self._network.run(ids)[0][0])
        # The network mixes up unrelated and compatible far more often than either with a correction.
        return PairScores(replaces, unrelated / (unrelated + replaces), whole)

    def span(self, text: str) -> SpanScores:
        logits = self._network.run(self._pieces.encode(text)[0])[1][0]
        return SpanScores(_shares(logits[:3]), _shares(logits[3:6]), sensitive=float(1 + np.tanh(logits[6] / 2)) / 2)


def _shares(logits: Floats) -> list[float]:
    powers = np.exp(logits - logits.max())
    shares: list[float] = (powers / powers.sum()).tolist()
    return shares
