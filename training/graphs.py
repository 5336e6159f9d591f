"""The ONNX graphs of the two networks. They hold no weights, only the names of the files that `fetch` writes.

A graph takes one text's token vectors. Texts are never batched, so none can change another's answer.
"""

from collections.abc import Sequence
from typing import Any, Final

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from privmem.reader.pieces import MAX_TOKENS
from privmem.reader.weights import BLOCK, HEADS, LAYERS
from training.network import PAIR_OUTPUTS, SPAN_LAYERS, SPAN_OUTPUTS

_OPSETS: Final = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]


class _Graph:
    def __init__(self, width: int, epsilon: float) -> None:
        self.width, self.epsilon = width, epsilon
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: dict[str, TensorProto] = {}

    def add(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:  # noqa: ANN401
        output = output or f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def numbers(self, values: int | Sequence[int]) -> str:
        self.tensors[str(values)] = numpy_helper.from_array(np.array(values, np.int64), str(values))
        return str(values)

    def file(self, name: str, *shape: int, kind: int = TensorProto.FLOAT) -> str:
        self.tensors[name] = TensorProto(name=name, dims=shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        self.tensors[name].external_data.add(key="location", value=name)
        return name

    def linear(self, name: str, given: str, inputs: int, outputs: int) -> str:
        """In 8 bits. Weights and activations are scaled block by block, since a few activations are huge."""
        steps = self.file(f"{name}.steps", outputs, inputs // BLOCK, BLOCK, kind=TensorProto.UINT8)
        scales, bias = self.file(f"{name}.scales", outputs, inputs // BLOCK), self.file(f"{name}.bias", outputs)
        settings = {"K": inputs, "N": outputs, "bits": 8, "block_size": BLOCK, "accuracy_level": 4}
        return self.add("MatMulNBits", given, steps, scales, "", "", bias, domain="com.microsoft", **settings)

    def head(self, name: str, given: str, outputs: int) -> str:
        weight, bias = self.file(f"{name}.weight", outputs, self.width), self.file(f"{name}.bias", outputs)
        return self.add("Gemm", given, weight, bias, transB=1, output=name)

    def gelu(self, given: str) -> str:
        return self.add("Gelu", given, domain="com.microsoft")

    def normalised(self, name: str, given: str) -> str:
        scale, shift = self.file(f"{name}.weight", self.width), self.file(f"{name}.bias", self.width)
        return self.add("LayerNormalization", given, scale, shift, epsilon=self.epsilon)

    def attention_parts(self, layer: int, states: str) -> list[str]:
        """Queries (already scaled), keys and values, each by head, token and dimension."""
        parts = [self.linear(f"{layer}.{part}", states, self.width, self.width) for part in ("query", "key", "value")]
        shape = self.numbers([-1, HEADS, self.width // HEADS])
        return [self.add("Transpose", self.add("Reshape", part, shape), perm=[1, 0, 2]) for part in parts]

    def swapped(self, given: str) -> str:
        return self.add("Transpose", given, perm=[0, 2, 1])

    def rest_of_layer(self, layer: int, states: str, scores: str, values: str) -> str:
        attended = self.add("Transpose", self.add("MatMul", self.add("Softmax", scores), values), perm=[1, 0, 2])
        attended = self.add("Reshape", attended, self.numbers([-1, self.width]))
        mixed = self.linear(f"{layer}.mix", attended, self.width, self.width)
        states = self.normalised(f"{layer}.mixed", self.add("Add", states, mixed))
        wide = self.gelu(self.linear(f"{layer}.widen", states, self.width, 4 * self.width))
        narrow = self.linear(f"{layer}.narrow", wide, 4 * self.width, self.width)
        return self.normalised(f"{layer}.narrowed", self.add("Add", states, narrow))

    def finished(self, *outputs: str) -> bytes:
        given = [helper.make_tensor_value_info("tokens", TensorProto.FLOAT, ["length", self.width])]
        made = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self.nodes, "privmem", given, made, list(self.tensors.values()))
        return bytes(helper.make_model(graph, opset_imports=_OPSETS, ir_version=8).SerializeToString())


def classifier() -> bytes:
    """DeBERTa, whose attention also scores each token against its distance from the other."""
    graph = _Graph(width=768, epsilon=1e-7)
    add, numbers = graph.add, graph.numbers
    length = add("Shape", "tokens", end=1)
    last = add("Sub", length, numbers([1]))
    places = add("Range", numbers(0), add("Squeeze", length), numbers(1))
    apart = add("Add", add("Sub", add("Unsqueeze", places, numbers([1])), places), last)
    apart = add("Expand", apart, numbers([HEADS, 1, 1]))
    apart_swapped = graph.swapped(apart)
    nearest = (add("Sub", numbers([MAX_TOKENS]), length), add("Add", numbers([MAX_TOKENS]), last), numbers([2]))

    def by_distance(name: str, tokens: str, distances: str) -> str:
        table = graph.file(name, HEADS, graph.width // HEADS, 2 * MAX_TOKENS - 1)
        return add("GatherElements", add("MatMul", tokens, add("Slice", table, *nearest)), distances, axis=2)

    states = graph.normalised("tokens", "tokens")
    for layer in range(LAYERS):
        queries, keys, values = graph.attention_parts(layer, states)
        scores = add(
            "Sum",
            add("MatMul", queries, graph.swapped(keys)),
            by_distance(f"{layer}.key.distances", queries, apart),
            graph.swapped(by_distance(f"{layer}.query.distances", keys, apart_swapped)),
        )
        states = graph.rest_of_layer(layer, states, scores, values)
        if layer + 1 == SPAN_LAYERS:
            span = graph.head("span", add("ReduceMean", states, axes=[0]), SPAN_OUTPUTS)
            cut = graph.head("cut", states, 1)
    first = graph.gelu(graph.linear("pooler", add("Gather", states, numbers([0])), graph.width, graph.width))
    return graph.finished(graph.head("pair", first, PAIR_OUTPUTS), span, cut)


def multilingual() -> bytes:
    """BERT, which gives a vector for each token."""
    graph = _Graph(width=384, epsilon=1e-12)
    add = graph.add
    places = add(
        "Slice", graph.file("places", MAX_TOKENS, graph.width), graph.numbers([0]), add("Shape", "tokens", end=1)
    )
    states = graph.normalised("tokens", add("Add", "tokens", places))
    for layer in range(LAYERS):
        queries, keys, values = graph.attention_parts(layer, states)
        states = graph.rest_of_layer(layer, states, add("MatMul", queries, graph.swapped(keys)), values)
    return graph.finished(states)
