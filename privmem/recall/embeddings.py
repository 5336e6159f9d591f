"""Search by meaning: a local sentence model, run on threads of its own."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Final, TypeVar

from privmem.errors import SetupError, StoreUnavailable

DEFAULT_MODEL: Final = "Xenova/all-MiniLM-L6-v2"

_FACTS_A_TURN: Final = 8

_Given = TypeVar("_Given")
_Made = TypeVar("_Made")


class Embedder:
    """Turns texts into compact vectors, and compares them.

    `model` is `True` for the default model, a Hugging Face name, or a folder. Making one blocks, and may download.
    `name` changes whenever the vectors would, so those stored under another name must be made again.
    """

    def __init__(self, model: bool | str | Path) -> None:
        # Both libraries report usage unless told otherwise before they are imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        try:
            from privmem.recall.model_files import locate
            from privmem.recall.sentence_model import SentenceModel
        except ImportError as error:
            raise SetupError("Embeddings need privmem's `semantic` extra. Install privmem again with it.") from error
        self._model = SentenceModel(locate(DEFAULT_MODEL if isinstance(model, bool) else model))
        self.name = self._model.fingerprint
        # Someone is waiting for a query, so it never queues behind facts.
        self._fact_thread = ThreadPoolExecutor(1, "privmem-embed-facts")
        self._query_thread = ThreadPoolExecutor(1, "privmem-embed-queries")
        self._closed = False

    async def embed_facts(self, texts: Sequence[str]) -> list[bytes]:
        """One vector for each text. A large batch takes turns with other callers, and stops when cancelled."""
        vectors = []
        for start in range(0, len(texts), _FACTS_A_TURN):
            turn = texts[start : start + _FACTS_A_TURN]
            vectors += await self._start(self._fact_thread, self._model.fact_vectors, turn)
        return vectors

    def embed_query(self, text: str) -> Awaitable[bytes]:
        """The work starts at once, so the caller can do something else before awaiting it."""
        return self._start(self._query_thread, self._model.query_vector, text)

    def similarities(self, query: bytes, vectors: Sequence[bytes]) -> list[float]:
        """How close each of one person's facts is to the query: about 0 if unrelated, 1 or more if the same."""
        return self._model.space.similarities(query, vectors)

    def close(self) -> None:
        """Let the threads end once they have finished what they were given."""
        self._closed = True
        self._fact_thread.shutdown(wait=False)
        self._query_thread.shutdown(wait=False)

    def _start(self, thread: ThreadPoolExecutor, work: Callable[[_Given], _Made], given: _Given) -> Awaitable[_Made]:
        if self._closed:
            raise StoreUnavailable("error-store-closed")
        return asyncio.get_running_loop().run_in_executor(thread, work, given)
