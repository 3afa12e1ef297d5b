"""An exchange network's weights as an int8 ONNX graph, and back again, so that one file both runs and trains.

The question (with its history) and the reply go through the layers side by side, as two tensors. The reply attends
to both, and the question to itself. So nothing of the reply reaches it, not even through a shared int8 scale.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from mediadialog.discourse.attributes import REPLY_OUTPUTS
from mediadialog.discourse.exchange_model import Floats, Shape
from mediadialog.training.onnx_nodes import Nodes

_SIDES = ("question", "reply")
_WORDS = "encoder.embeddings.word_embeddings.weight"
_FUSED = "com.microsoft"


def _quantized(weights: Mapping[str, Floats], peaks: Mapping[str, Floats]) -> dict[str, NDArray[Any]]:
    stored: dict[str, NDArray[Any]] = dict(weights)
    words, scale = _rounded(weights[_WORDS], 127)
    stored |= {_WORDS: words, f"{_WORDS}.scale": scale[:, None]}
    for name, peak in peaks.items():
        # A few channels of a layer's input are twenty times the rest, and would use up its eight bits.
        # Half of that spread moves into the weights (SmoothQuant, Xiao et al. 2023).
        damping = np.sqrt(np.abs(weights[name]).max(axis=0).clip(min=1e-4) / peak.clip(min=0.05))
        # Seven bits: with eight, CPUs without VNNI overflow the 16 bits in which they add pairs of products.
        rounded, scale = _rounded(weights[name] / damping, 64)
        stored |= {name: rounded.T, f"{name}.scale": scale, f"{name}.damping": damping}
    return stored


def _rounded(rows: Floats, most: int) -> tuple[NDArray[np.int8], Floats]:
    scale = np.abs(rows).max(axis=1).clip(min=1e-9) / most
    return np.rint(rows / scale[:, None]).astype(np.int8), scale


def weights_of(graph: bytes) -> dict[str, Floats]:
    """Under the names that torch has for them."""
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in onnx.load_from_string(graph).graph.initializer}
    for name in [name for name in stored if f"{name}.scale" in stored]:
        scaled = stored[name] * stored.pop(f"{name}.scale")
        stored[name] = scaled if name == _WORDS else scaled.T * stored.pop(f"{name}.damping")
    return stored


class _Builder(Nodes):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape

    def embedded(self, side: str) -> str:
        words = self.add("Cast", self.add("Gather", _WORDS, f"{side}_ids"), to=TensorProto.FLOAT)
        words = self.add("Mul", words, self.add("Gather", f"{_WORDS}.scale", f"{side}_ids"))
        types = self.add("Gather", "encoder.embeddings.token_type_embeddings.weight", f"{side}_types")
        positions = self.add("Gather", "encoder.embeddings.position_embeddings.weight", f"{side}_positions")
        return self.normed(words, self.add("Add", types, positions), "encoder.embeddings")

    def dense(self, states: str, name: str) -> str:
        weight = f"{name}.weight"
        damped = self.add("Mul", states, f"{weight}.damping")
        return self.add("DynamicQuantizeMatMul", damped, weight, f"{weight}.scale", "", f"{name}.bias", domain=_FUSED)

    def normed(self, states: str, residual: str, block: str) -> str:
        weights = (f"{block}.LayerNorm.weight", f"{block}.LayerNorm.bias")
        return self.add("LayerNormalization", self.add("Add", states, residual), *weights, epsilon=self.shape.epsilon)

    def layer(self, question: str, reply: str, name: str) -> tuple[str, str]:
        keys, values = (
            [self.dense(states, f"{name}.attention.self.{part}") for states in (question, reply)]
            for part in ("key", "value")
        )
        return (
            self._attended(question, keys[0], values[0], name),
            self._attended(reply, self.add("Concat", *keys, axis=1), self.add("Concat", *values, axis=1), name),
        )

    def _attended(self, states: str, keys: str, values: str, name: str) -> str:
        queries = self.dense(states, f"{name}.attention.self.query")
        mixed = self.add("MultiHeadAttention", queries, keys, values, domain=_FUSED, num_heads=self.shape.heads)
        states = self.normed(self.dense(mixed, f"{name}.attention.output.dense"), states, f"{name}.attention.output")
        hidden = self.add("Gelu", self.dense(states, f"{name}.intermediate.dense"), domain=_FUSED)
        return self.normed(self.dense(hidden, f"{name}.output.dense"), states, f"{name}.output")

    def mean(self, states: str) -> str:
        return self.add("ReduceMean", states, axes=[0, 1], keepdims=0)

    def turn_mean(self, question: str) -> str:
        in_turn = self.add("Cast", "question_types", to=TensorProto.FLOAT)
        return self.add(
            "Div", self.mean(self.add("MatMul", in_turn, question)), self.add("ReduceSum", in_turn, keepdims=0)
        )


def to_graph(weights: Mapping[str, Floats], peaks: Mapping[str, Floats], shape: Shape) -> bytes:
    """`peaks` has, for each dense layer's weight, the largest size that each channel of its input takes."""
    build = _Builder(shape)
    question, reply = map(build.embedded, _SIDES)
    halfway = question
    for number in range(shape.layers):
        if number == shape.layers // 2:
            halfway = question
        question, reply = build.layer(question, reply, f"encoder.encoder.layer.{number}")
    turn, reply = build.turn_mean(question), build.mean(reply)
    build.add("Concat", build.turn_mean(halfway), turn, reply, axis=0, output="states")
    reads_reply = build.constant([output in REPLY_OUTPUTS for output in shape.outputs])
    logits = build.add("Where", reads_reply, *(build.add("MatMul", "head.weight", mean) for mean in (reply, turn)))
    build.add("Sigmoid", build.add("Add", logits, "head.bias"), output="probabilities")

    inputs = [
        helper.make_tensor_value_info(f"{side}_{column}", TensorProto.INT64, [1, side])
        for side in _SIDES
        for column in ("ids", "types", "positions")
    ]
    sizes = {"probabilities": len(shape.outputs), "states": 3 * weights[_WORDS].shape[1]}
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [size]) for name, size in sizes.items()]
    stored = [numpy_helper.from_array(weight, name) for name, weight in _quantized(weights, peaks).items()]
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    graph = helper.make_graph(build.nodes, "labeller", inputs, outputs, stored)
    return helper.make_model(graph, ir_version=8, opset_imports=versions).SerializeToString()
