"""Running an ONNX sentence model, and the form in which its vectors are stored."""

import math
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Final, TypeVar

import msgspec
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, models

from privmem.errors import SetupError
from privmem.recall.model_files import ModelFiles

_FORMAT: Final = 1  # Raised whenever the same model would give other bytes for a text.
_MAX_CHARS: Final = 1000
_MAX_TOKENS: Final = 128
_BLANDNESS_PENALTY: Final = 0.2
_LETTERS_A_CHARACTER: Final = 3  # About what one Chinese or Japanese character says.

_CHINESE_PROBE: Final = "我喜欢喝咖啡，讨厌香菜"
_UNRELATED_QUERIES: Final = ("Which train goes north?", "How do I fix a tap?", "tax forms", "Who won the cup final?")
_UNRELATED_FACTS: Final = ("I keep two parrots.", "My aunt is a dentist.", "I love poetry.", "I can't stand olives.")

_Settings = TypeVar("_Settings")


class _Pooling(msgspec.Struct):
    pooling_mode_cls_token: bool = False


class _Prompts(msgspec.Struct):
    prompts: dict[str, str] = {}


class SentenceModel:
    """Blocking, and safe to use from several threads."""

    def __init__(self, files: ModelFiles) -> None:
        try:
            self._load(files)
            self._calibrate()
        except Exception as error:  # The model boundary: neither library's errors have a narrower base.
            raise SetupError(
                f"The embedding model {files.source} does not run ({type(error).__name__}): "
                "fetch it again, or choose a sentence model exported to ONNX."
            ) from error
        self.fingerprint = f"{_FORMAT}-{files.checksum()}"

    def fact_vectors(self, texts: Sequence[str]) -> list[bytes]:
        # One at a time: a quantised model scales a batch as a whole, so a vector would depend on its neighbours.
        return [self._stored(self._fact_prompt, text) for text in texts]

    def query_vector(self, text: str) -> bytes:
        return self._stored(self._query_prompt, text)

    def similarities(self, query: bytes, vectors: Sequence[bytes]) -> list[float]:
        """Cosines, on one scale for all models, and counting only as far as the model could read both texts."""
        rows = np.frombuffer(b"".join([query, *vectors]), self._layout)
        directions, read = rows["steps"] * rows["step"][:, None], rows["read"][1:]
        wanted, facts = directions[0], directions[1:]
        # A fact that resembles all of a person's others is close to any query, and seldom the answer.
        typical = read @ facts / max(read.sum(), 1.0)
        closeness = facts @ (wanted - _BLANDNESS_PENALTY * typical) + _BLANDNESS_PENALTY * (typical @ typical)
        scaled = (closeness - self._unrelated) * read * (rows["read"][0] / (1 - self._unrelated))
        result: list[float] = scaled.tolist()
        return result

    def _load(self, files: ModelFiles) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Texts are short, and the other cores are the bot's.
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(files.weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        if isinstance(self._tokenizer.model, models.BPE | models.Unigram):
            self._tokenizer.model._resize_cache(0)  # It would keep people's words past an erasure.
        self._pools_first_token = _settings(files.pooling, _Pooling).pooling_mode_cls_token
        prompts = _settings(files.prompts, _Prompts).prompts
        self._query_prompt = prompts.get("query", "")
        self._fact_prompt = prompts.get("document") or prompts.get("passage", "")

    def _calibrate(self) -> None:
        """Learn what unrelated texts score, which is near 0 in some models and 0.7 in others, and what it can read."""
        queries = np.array([self._direction(self._query_prompt + text) for text in _UNRELATED_QUERIES])
        facts = np.array([self._direction(self._fact_prompt + text) for text in _UNRELATED_FACTS])
        self._unrelated = float((queries @ facts.T).mean())
        self._layout = np.dtype([("read", "<f4"), ("step", "<f4"), ("steps", "i1", facts.shape[1:])])
        spelt_back = self._tokenizer.decode(self._tokenizer.encode(_CHINESE_PROBE).ids)
        self._latin_only = not all(character in spelt_back for character in _CHINESE_PROBE if character.isalpha())

    def _stored(self, prompt: str, text: str) -> bytes:
        """A byte for each dimension, after the share of the text that was read and the size of one step."""
        text = unicodedata.normalize("NFKC", text[:_MAX_CHARS]).encode(errors="replace").decode()
        text, read = _latin_part(text) if self._latin_only else (text, 1.0)
        if not read or not any(map(str.isalpha, text)):
            return bytes(self._layout.itemsize)
        direction = self._direction(prompt + text)
        step = np.abs(direction).max() / 127
        return np.array((read, step, np.rint(direction / step)), self._layout).tobytes()

    def _direction(self, text: str) -> NDArray[np.float32]:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = np.atleast_2d(self._session.run(None, {name: given[name] for name in self._inputs})[0][0])
        pooled: NDArray[np.float32] = tokens[0] if self._pools_first_token else tokens.mean(axis=0)
        return pooled / np.float32(math.sqrt(pooled @ pooled))


def _settings(file: Path | None, kind: type[_Settings]) -> _Settings:
    return msgspec.json.decode(file.read_text("utf-8-sig") if file else "{}", type=kind)


def _latin_part(text: str) -> tuple[str, float]:
    """The text without its other scripts, and the share that is left.

    To an English model any two Chinese sentences look alike, which would drown the word scores.
    """
    if text.isascii():
        return text, 1.0
    latin, others = re.subn(r"[^\W\x00-\u024f\u1e00-\u1eff]", " ", text)
    letters = sum(map(str.isalpha, latin))
    return latin, letters / (letters + _LETTERS_A_CHARACTER * others) if letters else 0.0
