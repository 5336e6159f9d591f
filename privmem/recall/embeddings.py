"""Meaning as vectors, from a local ONNX sentence model."""

import asyncio
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"


class Embedder:
    def __init__(self, model: bool | str | Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from huggingface_hub import snapshot_download
        from tokenizers import Tokenizer

        self.name = DEFAULT_MODEL if model is True else str(model)
        folder = Path(self.name if Path(self.name).is_dir() else snapshot_download(self.name))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(folder / "onnx/model_quantized.onnx", options)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._thread = ThreadPoolExecutor(1, "privmem-embed")

    async def embed_facts(self, texts: Sequence[str]) -> list[bytes]:
        return [await self.embed_query(text) for text in texts]

    async def embed_query(self, text: str) -> bytes:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._embed, text)

    def similarities(self, query: bytes, vectors: Sequence[bytes]) -> list[float]:
        wanted = np.frombuffer(query, np.int8).astype(np.float32)
        held = np.frombuffer(b"".join(vectors), np.int8).reshape(-1, len(wanted)).astype(np.float32)
        cosines: list[float] = (held @ wanted / np.linalg.norm(held, axis=1) / np.linalg.norm(wanted)).tolist()
        return cosines

    def close(self) -> None:
        self._thread.shutdown()

    def _embed(self, text: str) -> bytes:
        ids = np.array([self._tokenizer.encode(text).ids])
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = self._session.run(None, feed)[0][0].mean(axis=0)
        return bytes(np.rint(vector * 127 / np.abs(vector).max()).astype(np.int8).tobytes())
