"""A model of Llama's family as an ONNX graph with 8-bit weights, which reads any nodes of a token tree in one pass.

Weights and inputs are rounded in short blocks, so a channel that is far larger than the rest spoils only its own.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import onnx
import torch
import torch.nn.functional as F
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from mediadialog.training.onnx_nodes import Nodes

_FAMILY = ("llama", "mistral", "qwen2")
_BLOCK, _POSITIONS = 64, 1024
_CRITICS_DEPTH = 5 / 8  # states there tell sense from nonsense better than the top ones
_FUSED = "com.microsoft"


def is_supported(config: Any) -> bool:
    return config.model_type in _FAMILY and config.hidden_act == "silu"


class _Builder(Nodes):
    def __init__(self, model: Any, changes: Mapping[Any, Tensor]) -> None:
        super().__init__()
        self.config, self.changes, self.stored = model.config, changes, list[TensorProto]()
        angles = model.model.rotary_emb(torch.zeros(1), torch.arange(_POSITIONS)[None])
        self.angles = [self.weight(table[0].chunk(2, dim=1)[0]) for table in angles]

    def weight(self, values: Tensor) -> str:
        self.stored.append(numpy_helper.from_array(values.numpy(), f"weight{len(self.stored)}"))
        return self.stored[-1].name

    def dense(self, states: str, layer: Any) -> str:
        matrix = layer.weight.float() + self.changes.get(layer, 0)
        blocks = F.pad(matrix, (0, -layer.in_features % _BLOCK)).unflatten(1, (-1, _BLOCK))
        scales = blocks.abs().amax(dim=2).clamp(min=1e-9) / 127
        rounded = (blocks / scales[:, :, None]).round_().add_(128).to(torch.uint8)
        shape = {"K": layer.in_features, "N": layer.out_features, "bits": 8, "block_size": _BLOCK}
        weights = (self.weight(rounded), self.weight(scales))
        # Accuracy level 4 multiplies in int8.
        states = self.add("MatMulNBits", states, *weights, domain=_FUSED, accuracy_level=4, **shape)
        return states if layer.bias is None else self.add("Add", states, self.weight(layer.bias.float()))

    def normed(self, states: str, norm: Any) -> str:
        return self.add("RMSNormalization", states, self.weight(norm.weight.float()), epsilon=norm.variance_epsilon)

    def attended(self, states: str, attention: Any, number: int) -> str:
        heads, shared = self.config.num_attention_heads, self.config.num_key_value_heads
        queries, keys = (
            self.add("RotaryEmbedding", self.dense(states, layer), *self.angles, "positions", num_heads=count)
            for layer, count in ((attention.q_proj, heads), (attention.k_proj, shared))
        )
        inputs = [queries, keys, self.dense(states, attention.v_proj), "mask", f"keys{number}", f"values{number}"]
        outputs = [f"mixed{number}", f"new_keys{number}", f"new_values{number}"]
        self.nodes.append(helper.make_node("Attention", inputs, outputs, q_num_heads=heads, kv_num_heads=shared))
        return self.dense(outputs[0], attention.o_proj)

    def layer(self, states: str, layer: Any, number: int) -> str:
        states = self.add(
            "Add", states, self.attended(self.normed(states, layer.input_layernorm), layer.self_attn, number)
        )
        normed = self.normed(states, layer.post_attention_layernorm)
        gate = self.add("QuickGelu", self.dense(normed, layer.mlp.gate_proj), domain=_FUSED, alpha=1.0)  # SiLU
        hidden = self.add("Mul", gate, self.dense(normed, layer.mlp.up_proj))
        return self.add("Add", states, self.dense(hidden, layer.mlp.down_proj))


@torch.no_grad()
def write_graph(model: Any, changes: Mapping[Any, Tensor], path: Path) -> None:
    """`changes` are added to the weights of those linear layers."""
    build, body = _Builder(model, changes), model.model
    words = build.add("Gather", build.weight(body.embed_tokens.weight.half()), "ids")
    states = build.add("Cast", words, to=TensorProto.FLOAT)
    first_axis = build.constant([0])
    for number, layer in enumerate(body.layers):
        if number == int(len(body.layers) * _CRITICS_DEPTH):
            wanted = build.normed(build.add("Gather", states, "wanted", axis=1), layer.input_layernorm)
            build.add("Squeeze", wanted, first_axis, output="states")
        states = build.layer(states, layer, number)
    states = build.normed(build.add("Gather", states, "wanted", axis=1), body.norm)
    build.add("Squeeze", build.dense(states, model.lm_head), first_axis, output="logits")

    def values(kind: int, shape: list[int | str], *names: str) -> list[onnx.ValueInfoProto]:
        return [helper.make_tensor_value_info(name, kind, shape) for name in names]

    caches = [f"{part}{number}" for number in range(len(body.layers)) for part in ("keys", "values")]
    heads, width = model.config.num_key_value_heads, body.layers[0].self_attn.head_dim
    inputs = [
        *values(TensorProto.INT64, [1, "new"], "ids", "positions"),
        *values(TensorProto.INT64, ["wanted"], "wanted"),
        *values(TensorProto.FLOAT, ["new", "all"], "mask"),
        *values(TensorProto.FLOAT, [1, heads, "old", width], *caches),
    ]
    outputs = [
        *values(TensorProto.FLOAT, ["wanted", "vocabulary"], "logits"),
        *values(TensorProto.FLOAT, ["wanted", model.config.hidden_size], "states"),
        *values(TensorProto.FLOAT, [1, heads, "all", width], *(f"new_{name}" for name in caches)),
    ]
    versions = [helper.make_opsetid("", 23), helper.make_opsetid(_FUSED, 1)]
    graph = helper.make_model(
        helper.make_graph(build.nodes, "writer", inputs, outputs), ir_version=10, opset_imports=versions
    )
    for tensor in build.stored:  # one by one, since a graph is copied whole only up to 2 GB
        graph.graph.initializer.add().CopyFrom(tensor)
    onnx.save(graph, path, save_as_external_data=True, location="weights.bin")
