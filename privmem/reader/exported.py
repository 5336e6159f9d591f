"""Sentence models that their makers exported to ONNX: finding their files, and running them."""

from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Final, Literal, NamedTuple, TypeVar

import msgspec
import numpy as np
from huggingface_hub import hf_hub_download, list_repo_files, try_to_load_from_cache
from tokenizers import Tokenizer, models

from privmem.errors import SetupError
from privmem.reader.cache import checksum
from privmem.reader.encoder import Encoded
from privmem.reader.running import session

# Quantised weights come first: they are several times faster, and rank about as well.
_WEIGHTS: Final = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER: Final = "tokenizer.json"
_POOLING: Final = "1_Pooling/config.json"
_PROMPTS: Final = "config_sentence_transformers.json"
_MAX_TOKENS: Final = 96
_CHINESE_PROBE: Final = "我喜欢喝咖啡，讨厌香菜"

_Settings = TypeVar("_Settings")


class ModelFiles(NamedTuple):
    """A model's parts. The last two are sentence-transformers' settings, which not every model has."""

    weights: Path
    tokenizer: Path
    pooling: Path | None
    prompts: Path | None


class _Pooling(msgspec.Struct):
    """Newer exports name the mode, and older ones have a flag for each."""

    pooling_mode: Literal["mean", "cls"] = "mean"
    pooling_mode_cls_token: bool = False


class _Prompts(msgspec.Struct):
    prompts: dict[str, str] = {}


class ExportedEncoder:
    def __init__(self, model: str | Path) -> None:
        files = locate(model)
        try:
            self._load(files)
            self.encode("A model may load and yet take other inputs.", query=True)
        except Exception as error:  # The model boundary: neither library's errors have a narrower base.
            raise SetupError(
                f"The embedding model {model} does not run ({type(error).__name__}): "
                "fetch it again, or choose a sentence model exported to ONNX."
            ) from error
        spelt_back = self._tokenizer.decode(self._tokenizer.encode(_CHINESE_PROBE).ids)
        self.latin_only = not all(character in spelt_back for character in _CHINESE_PROBE if character.isalpha())
        self.checksum = checksum(filter(None, files))

    def encode(self, text: str, *, query: bool) -> Encoded:
        prompt = self._query_prompt if query else self._fact_prompt
        encoding = self._tokenizer.encode(prompt + text)
        ids = np.array([encoding.ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        unprompted, offsets, words = " " * len(prompt) + text, encoding.offsets, []
        for word, members in groupby(enumerate(encoding.word_ids), key=itemgetter(1)):
            places = [place for place, _ in members]
            if word is not None:
                spelling = unprompted[offsets[places[0]][0] : offsets[places[-1]][1]].strip()
                words.append((spelling, tokens[places[0] : places[-1] + 1].sum(axis=0)))
        return Encoded(tokens[0] if self._pools_first_token else tokens.sum(axis=0), words)

    def _load(self, files: ModelFiles) -> None:
        self._session = session(files.weights)
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        if isinstance(self._tokenizer.model, models.BPE | models.Unigram):
            self._tokenizer.model._resize_cache(0)  # It would keep people's words past an erasure.
        pooling = _settings(files.pooling, _Pooling)
        self._pools_first_token = pooling.pooling_mode == "cls" or pooling.pooling_mode_cls_token
        prompts = _settings(files.prompts, _Prompts).prompts
        self._query_prompt = prompts.get("query", "")
        self._fact_prompt = prompts.get("document") or prompts.get("passage", "")


def _settings(file: Path | None, kind: type[_Settings]) -> _Settings:
    return msgspec.json.decode(file.read_text("utf-8-sig") if file else "{}", type=kind)


def locate(model: str | Path) -> ModelFiles:
    """The files of a folder or a hub model. The network is used only if they are not cached yet."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        if isinstance(model, Path) or model.startswith((".", "~")) or folder.is_absolute():
            raise SetupError(f"The embedding model's folder {folder} does not exist: check the embeddings setting.")
        folder = _cached(model) or _download(model)
    weights = _first(folder, *_WEIGHTS)
    if weights is None or not (folder / _TOKENIZER).is_file():
        raise _not_onnx(model)
    return ModelFiles(weights, folder / _TOKENIZER, _first(folder, _POOLING), _first(folder, _PROMPTS))


def _first(folder: Path, *names: str) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)


def _cached(name: str) -> Path | None:
    try:
        tokenizer = try_to_load_from_cache(name, _TOKENIZER)
    except ValueError:
        raise SetupError(f"{name!r} is neither a folder nor a Hugging Face name such as 'owner/model'.") from None
    folder = Path(tokenizer).parent if isinstance(tokenizer, str) else None
    return folder if folder and _first(folder, *_WEIGHTS) else None


def _download(name: str) -> Path:
    try:
        offered = list_repo_files(name)
        weights = [file for file in _WEIGHTS if file in offered][:1]
        # The weights come last, so a cache that has them has the rest.
        wanted = [file for file in (_TOKENIZER, _POOLING, _PROMPTS) if file in offered] + weights
        paths = [hf_hub_download(name, file) for file in wanted] if weights and _TOKENIZER in offered else []
    except Exception as error:  # The hub's client raises its HTTP library's errors, and that library varies by version.
        raise SetupError(
            f"The embedding model {name} could not be downloaded ({type(error).__name__}): "
            "check its name and the network, or give a folder that holds it."
        ) from error
    if not paths:
        raise _not_onnx(name)
    return Path(paths[0]).parent


def _not_onnx(model: str | Path) -> SetupError:
    return SetupError(f"The embedding model {model} needs {_TOKENIZER} and onnx/model.onnx: choose an ONNX export.")
