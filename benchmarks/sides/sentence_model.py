"""The reader's sentence model as a peer would use it: one vector for each text."""

from pathlib import Path

import numpy as np

from privmem.reader.embedding import TwoModelEncoder


class SentenceModel:
    remembered = None
    """Vectors by text, kept only while a store is being filled."""

    def __init__(self, folder):
        self._encoder = TwoModelEncoder(Path(folder))

    def __call__(self, texts):
        vectors = {} if self.remembered is None else self.remembered
        for text in texts:
            if text not in vectors:
                whole = self._encoder.encode(text, query=False).whole
                vectors[text] = (whole / np.linalg.norm(whole)).tolist()
        return [vectors[text] for text in texts]
