"""Finding a sentence model's files: in a folder, in the Hugging Face cache, or else on the hub."""

import zlib
from pathlib import Path
from typing import Final

from huggingface_hub import hf_hub_download, list_repo_files, try_to_load_from_cache
from msgspec import Struct

from privmem.errors import SetupError

# Quantised weights come first: they are several times faster, and rank about as well.
_WEIGHTS: Final = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER: Final = "tokenizer.json"
_POOLING: Final = "1_Pooling/config.json"
_PROMPTS: Final = "config_sentence_transformers.json"


class ModelFiles(Struct, frozen=True):
    """A model's parts. The last two are sentence-transformers' settings, which not every model has."""

    source: str
    weights: Path
    tokenizer: Path
    pooling: Path | None
    prompts: Path | None

    def checksum(self) -> str:
        """The same for the same files wherever they lie, and different once any of them changes."""
        total = 0
        for path in filter(None, (self.weights, self.tokenizer, self.pooling, self.prompts)):
            with path.open("rb") as file:
                while chunk := file.read(1 << 20):
                    total = zlib.crc32(chunk, total)
        return f"{total:08x}"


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
    return ModelFiles(str(model), weights, folder / _TOKENIZER, _first(folder, _POOLING), _first(folder, _PROMPTS))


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
