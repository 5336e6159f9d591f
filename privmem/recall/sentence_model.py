"""Running an ONNX sentence model."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Final, TypeVar

import msgspec
import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer, models

from privmem.errors import SetupError
from privmem.recall.model_files import ModelFiles
from privmem.recall.vectors import FORMAT, Floats, Meaning, Space
from privmem.text.vocabulary import vocabulary

_MAX_CHARS: Final = 1000
_MAX_TOKENS: Final = 96
_MAX_WORDS: Final = 24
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
        self.fingerprint = f"{FORMAT}-{files.checksum()}"

    def fact_vectors(self, texts: Sequence[str]) -> list[bytes]:
        # One at a time: a quantised model scales a batch as a whole, so a vector would depend on its neighbours.
        return [self.space.fact_bytes(self._meaning(self._fact_prompt, text)) for text in texts]

    def query_vector(self, text: str) -> bytes:
        return self.space.query_bytes(self._meaning(self._query_prompt, text))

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
        """Learn which scripts the model can read, and what unrelated texts score."""
        spelt_back = self._tokenizer.decode(self._tokenizer.encode(_CHINESE_PROBE).ids)
        self._latin_only = not all(character in spelt_back for character in _CHINESE_PROBE if character.isalpha())
        queries = np.array([self._meaning(self._query_prompt, text).whole for text in _UNRELATED_QUERIES])
        facts = np.array([self._meaning(self._fact_prompt, text).whole for text in _UNRELATED_FACTS])
        self.space = Space(facts.shape[1], unrelated=float((queries @ facts.T).mean()))

    def _meaning(self, prompt: str, text: str) -> Meaning:
        text = unicodedata.normalize("NFKC", text[:_MAX_CHARS]).encode(errors="replace").decode()
        text, share_read = _latin_part(text) if self._latin_only else (text, 1.0)
        if not any(map(str.isalpha, text)):
            nothing = np.zeros((1, self.space.dimensions), np.float32)
            return Meaning(nothing[0], nothing, share_read=0.0)
        encoding = self._tokenizer.encode(prompt + text)
        ids = np.array([encoding.ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        whole = tokens[0] if self._pools_first_token else tokens.sum(axis=0)
        words = [tokens[span].sum(axis=0) for span in _telling_words(encoding, " " * len(prompt) + text)]
        directions: Floats = np.array([whole, *(words or [whole])], np.float32)
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        return Meaning(directions[0], directions[1:], share_read)


def _telling_words(encoding: Encoding, text: str) -> list[slice]:
    """Where among the tokens the words are, leaving out punctuation and words like "the"."""
    known, offsets, spans = vocabulary(), encoding.offsets, []
    for word, members in groupby(enumerate(encoding.word_ids), key=itemgetter(1)):
        tokens = [token for token, _ in members]
        spelling = text[offsets[tokens[0]][0] : offsets[tokens[-1]][1]].strip().lower()
        if word is not None and any(map(str.isalnum, spelling)) and spelling not in known.faint:
            spans.append(slice(tokens[0], tokens[-1] + 1))
    return spans[:_MAX_WORDS]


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
