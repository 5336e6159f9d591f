"""Making a network's folder from its base: the adapters are added, and the large matrices rounded to 8 bits.

The names and shapes of the files are those that `training/graphs.py` gives the graphs.
"""

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

from privmem.reader import pieces
from privmem.reader.bases import CLASSIFIERS, ENGLISH, TOKENIZER, WEIGHTS
from privmem.reader.running import GRAPH, PIECES, TOKENS, Floats, token_row

LAYERS: Final = 12
HEADS: Final = 12
BLOCK: Final = 128

_ROWS_AT_ONCE: Final = 2048  # The whole table of tokens would take 770 MB as floats.
_SAME_PLACE: Final = 256

_Files = Iterator[tuple[str, NDArray[Any]]]


class _Tensors:
    def __init__(self, folder: Path, adapters: Mapping[str, NDArray[Any]]) -> None:
        self._folder, self._adapters = folder, adapters

    def tensor(self, name: str, rows: slice = slice(None)) -> Floats:
        # Opened each time: an open file is mapped, and what was read of it would count as the process's memory.
        with safe_open(self._folder / WEIGHTS, "numpy") as file:
            return np.array(file.get_slice(name)[rows], np.float32)

    def linear(self, name: str, scale: float = 1.0) -> tuple[Floats, Floats]:
        weight = self.tensor(f"{name}.weight")
        if f"{name}.up" in self._adapters:
            weight += _product(self._adapters[f"{name}.up"], self._adapters[f"{name}.down"])
        return weight * scale, self.tensor(f"{name}.bias") * scale

    def norm(self, file: str, name: str) -> _Files:
        return ((f"{file}.{part}", self.tensor(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))

    def write(self, target: Path, graph: Path, tokens: str, files: _Files) -> None:
        shutil.copyfile(graph, target / GRAPH)
        model, count = pieces.convert(self._folder / TOKENIZER)
        (target / PIECES).write_bytes(model)
        with (target / TOKENS).open("wb") as table:
            for start in range(0, count, _ROWS_AT_ONCE):
                steps, scales = _rounded(self.tensor(tokens, slice(start, min(start + _ROWS_AT_ONCE, count))))
                table.write(np.rec.fromarrays([scales, steps], token_row(steps.shape[1])).tobytes())
        for name, values in files:
            (target / name).write_bytes(values.tobytes())


def write(base: Path, trained: Path, target: Path) -> None:
    """Make the network that `target` is named for."""
    target.mkdir(parents=True)
    if target.name in CLASSIFIERS:
        learnt = load_file(trained / f"{target.name}.safetensors")
        source, tokens = _Tensors(base, learnt), "deberta.embeddings.word_embeddings.weight"
        source.write(target, trained / "classifier.onnx", tokens, _classifier_files(source, learnt))
    elif target.name == "multilingual":
        source, tokens = _Tensors(base, {}), "embeddings.word_embeddings.weight"
        source.write(target, trained / "multilingual.onnx", tokens, _multilingual_files(source))
    else:  # It is published in ONNX and in 8 bits.
        for file in ENGLISH.sha256:
            shutil.copyfile(base / file, target / Path(file).name)


def _classifier_files(base: _Tensors, learnt: Mapping[str, NDArray[Any]]) -> _Files:
    yield from base.norm("tokens", "deberta.embeddings")
    near = slice(_SAME_PLACE - pieces.MAX_TOKENS + 1, _SAME_PLACE + pieces.MAX_TOKENS)
    distances = base.tensor("deberta.encoder.rel_embeddings.weight", near)
    distances = (distances - distances.mean(1, keepdims=True)) / np.sqrt(distances.var(1, keepdims=True) + 1e-7)
    distances = distances * base.tensor("deberta.encoder.LayerNorm.weight")
    distances += base.tensor("deberta.encoder.LayerNorm.bias")
    for layer in range(LAYERS):
        name = f"deberta.encoder.layer.{layer}"
        for part, scale in ("query", (3 * distances.shape[1] / HEADS) ** -0.5), ("key", 1.0), ("value", 1.0):
            weight, bias = base.linear(f"{name}.attention.self.{part}_proj", scale)
            yield from _in_blocks(f"{layer}.{part}", weight, bias)
            if part != "value":
                yield f"{layer}.{part}.distances", (_product(distances, weight.T) + bias).T
        yield from _rest_of_layer(base, layer, name)
    yield from _in_blocks("pooler", *base.linear("pooler.dense"))
    for name in (f"{head}.{part}" for head in ("pair", "span", "cut") for part in ("weight", "bias")):
        yield name, learnt[name].astype(np.float32)


def _multilingual_files(base: _Tensors) -> _Files:
    yield from base.norm("tokens", "embeddings")
    places = base.tensor("embeddings.position_embeddings.weight", slice(0, pieces.MAX_TOKENS))
    yield "places", places + base.tensor("embeddings.token_type_embeddings.weight")[0]
    for layer in range(LAYERS):
        name = f"encoder.layer.{layer}"
        for part, scale in ("query", (places.shape[1] / HEADS) ** -0.5), ("key", 1.0), ("value", 1.0):
            yield from _in_blocks(f"{layer}.{part}", *base.linear(f"{name}.attention.self.{part}", scale))
        yield from _rest_of_layer(base, layer, name)


def _rest_of_layer(base: _Tensors, layer: int, name: str) -> _Files:
    for file, part in ("mix", "attention.output"), ("widen", "intermediate"), ("narrow", "output"):
        yield from _in_blocks(f"{layer}.{file}", *base.linear(f"{name}.{part}.dense"))
    yield from base.norm(f"{layer}.mixed", f"{name}.attention.output")
    yield from base.norm(f"{layer}.narrowed", f"{name}.output")


def _product(left: NDArray[Any], right: NDArray[Any]) -> Floats:
    """In 32 bits the order of the sums would show, and each machine would prepare a slightly different network."""
    return (left.astype(np.float64) @ right.astype(np.float64)).astype(np.float32)


def _in_blocks(file: str, weight: Floats, bias: Floats) -> _Files:
    steps, scales = _rounded(weight.reshape(-1, BLOCK))
    yield f"{file}.steps", (steps + 128).astype(np.uint8)
    yield f"{file}.scales", scales
    yield f"{file}.bias", bias


def _rounded(rows: Floats) -> tuple[Floats, Floats]:
    """Whole numbers from -127 to 127, and the size of a step in each row."""
    scales = np.maximum(np.abs(rows).max(axis=1) / 127, np.finfo(np.float32).tiny)
    return np.rint(rows / scales[:, None]), scales
