"""Running ONNX graphs."""

import threading
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Final

import numpy as np
import onnxruntime
from numpy.typing import NDArray

Floats = NDArray[np.float32]

GRAPH: Final = "graph.onnx"
PIECES: Final = "pieces.model"
TOKENS: Final = "tokens.rows"


def session(graph: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Texts are short, and the other cores are the bot's.
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def token_row(width: int) -> np.dtype[np.void]:
    return np.dtype([("scale", "<f4"), ("steps", "i1", (width,))])


class Network:
    """A prepared network. Blocking, and safe to use from several threads.

    The tokens' vectors are two thirds of its size and a text needs a few dozen, so they are read from disk as needed.
    """

    def __init__(self, folder: Path) -> None:
        self._session = session(folder / GRAPH)
        self._row = token_row(self._session.get_inputs()[0].shape[1])
        self._table = (folder / TOKENS).open("rb", buffering=0)
        self._table_lock = threading.Lock()
        weakref.finalize(self, self._table.close)

    def run(self, ids: Sequence[int]) -> list[Floats]:
        with self._table_lock:
            rows = np.frombuffer(b"".join(map(self._read_row, ids)), self._row)
        outputs: list[Floats] = self._session.run(None, {"tokens": rows["steps"] * rows["scale"][:, None]})
        return outputs

    def _read_row(self, token: int) -> bytes:
        self._table.seek(token * self._row.itemsize)
        return self._table.read(self._row.itemsize)
