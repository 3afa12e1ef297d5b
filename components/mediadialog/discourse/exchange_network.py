"""An exchange model in torch, for training and for GPUs: a BERT encoder in which only the reply sees the reply."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Self

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from transformers import AutoModel, BertConfig, BertModel

from mediadialog.discourse.attributes import REPLY_OUTPUTS
from mediadialog.discourse.classifier import Piece, predict, to_sequences
from mediadialog.discourse.config import ClassifierConfig
from mediadialog.discourse.exchange_graph import to_graph, weights_of
from mediadialog.discourse.exchange_model import ExchangeModel, Floats, Shape
from mediadialog.discourse.exchange_tokens import LONGEST, ExchangeTokenizer
from mediadialog.discourse.networks import YesNoModel, freeze_lower_layers, token_means
from mediadialog.discourse.records import Exchange
from mediadialog.training.attention import PACKED
from mediadialog.training.grid import Grid
from mediadialog.training.pretrained import load_model, load_tokenizer
from mediadialog.training.sequences import Batch, Sequences
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.errors import ParameterError

_HISTORY, _TURN, _REPLY = range(3)
_TYPICAL = 32
_FIRST_POSITIONS = {"bert": 0, "roberta": 2, "xlm-roberta": 2}


class ExchangeNetwork(YesNoModel):
    def __init__(self, weights: Mapping[str, Tensor], shape: Shape, tokenizer: ExchangeTokenizer, dropout: float):
        super().__init__()
        self.shape, self.outputs, self.tokenizer = shape, shape.outputs, tokenizer
        words, width = weights["encoder.embeddings.word_embeddings.weight"].shape
        config = BertConfig(
            vocab_size=words,
            hidden_size=width,
            intermediate_size=len(weights["encoder.encoder.layer.0.intermediate.dense.bias"]),
            num_hidden_layers=shape.layers,
            num_attention_heads=shape.heads,
            layer_norm_eps=shape.epsilon,
            max_position_embeddings=LONGEST,
            hidden_dropout_prob=dropout,
        )
        self.encoder, self.head = BertModel(config, add_pooling_layer=False), nn.Linear(width, len(shape.outputs))
        self.encoder.set_attn_implementation(PACKED)
        self.load_state_dict({name: weights[name] for name in self.state_dict()})
        self.register_buffer("reads_reply", torch.tensor([name in REPLY_OUTPUTS for name in self.outputs]), False)

    @classmethod
    def from_pretrained(cls, config: ClassifierConfig, outputs: list[str]) -> Self:
        base, words = load_model(AutoModel, config.base), load_tokenizer(config.base)
        if base.config.model_type not in _FIRST_POSITIONS or base.config.hidden_act != "gelu":
            raise ParameterError(f"An exchange model needs a BERT or RoBERTa base, and '{config.base}' is neither.")
        weights = {f"encoder.{name}": weight for name, weight in base.state_dict().items()}
        positions, types = (f"encoder.embeddings.{name}_embeddings.weight" for name in ("position", "token_type"))
        weights[positions] = weights[positions][_FIRST_POSITIONS[base.config.model_type] :][:LONGEST]
        weights[types] = weights[types][[0, -1]]  # RoBERTa has only one
        layers = len(base.encoder.layer[: config.layers])
        shape = Shape(outputs, layers, base.config.num_attention_heads, base.config.layer_norm_eps)
        tokenizer = ExchangeTokenizer(words.backend_tokenizer, words.cls_token_id, words.sep_token_id)
        return cls(weights | _new_head(base.config.hidden_size, outputs), shape, tokenizer, config.dropout)

    @classmethod
    def from_stored(cls, model: ExchangeModel, own: Sequence[str] = (), dropout: float = 0.0) -> Self:
        """With new outputs for the user's `own` attributes."""
        weights = {name: torch.tensor(weight) for name, weight in weights_of(model.graph).items()}
        for name, rows in _new_head(weights["head.weight"].shape[1], own).items():
            weights[name] = torch.cat([weights[name], rows])
        return cls(weights, model.shape._replace(outputs=[*model.outputs, *own]), model.tokenizer, dropout)

    @torch.inference_mode()
    def stored(self, typical: Sequence[Exchange]) -> ExchangeModel:
        """A few `typical` exchanges show how large each layer's inputs grow."""
        peaks: dict[str, Floats] = {}

        def watch(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
            peaks[f"{name}.weight"] = inputs[0][0].abs().amax(dim=0).float().cpu().numpy()

        examples = self.encode(typical[:_TYPICAL])
        with ExitStack() as hooks:
            for name, layer in self.encoder.named_modules(prefix="encoder"):
                if isinstance(layer, nn.Linear):
                    hooks.enter_context(layer.register_forward_pre_hook(partial(watch, name)))
            self.eval().logits(examples.batch(range(len(examples)), self.head.weight.device))
        weights = {name: weight.float().cpu().numpy() for name, weight in self.state_dict().items()}
        return ExchangeModel(self.shape, self.tokenizer, to_graph(weights, peaks, self.shape))

    def freeze(self, layers: int) -> None:
        # Few words occur in any set of labels, and those that moved would leave the rest behind.
        self.encoder.get_input_embeddings().requires_grad_(False)
        freeze_lower_layers(self.encoder, layers)

    def new_parameters(self) -> Iterator[nn.Parameter]:
        return self.head.parameters()

    def encode(self, exchanges: Sequence[Exchange], labels: Floats | None = None) -> Sequences:
        parts = (_HISTORY, _TURN, _REPLY)
        return to_sequences([list(map(Piece, tokens, parts)) for tokens in self.tokenizer(exchanges)], labels)

    def probabilities(self, exchanges: Sequence[Exchange], compute: ComputeConfig) -> Floats:
        return predict(self, self.encode(exchanges), compute)

    def logits(self, batch: Batch) -> Tensor:
        # oneDNN generates code for each new shape, so lengths are rounded up.
        extra = (0, -batch.mask.shape[1] % 16)
        real, replies = F.pad(batch.mask, extra), F.pad(batch.padded("types") == _REPLY, extra)
        visible = real[:, None, :] & (replies[:, :, None] | ~replies[:, None, :])
        in_turn, in_reply = ((batch.tokens["types"] == part).long() for part in (_TURN, _REPLY))
        states = self.encoder(
            input_ids=batch.tokens["ids"][None],
            position_ids=batch.tokens["positions"][None],
            token_type_ids=in_turn[None],
            attender=partial(_attend, Grid(real), torch.where(visible, 0.0, -torch.inf)[:, None]),
        )[0][0]
        of_reply, of_turn = (self.head(token_means(states, batch, weights)) for weights in (in_reply, in_turn))
        return torch.where(self.get_buffer("reads_reply"), of_reply, of_turn).float()


def _attend(grid: Grid, bias: Tensor, _: nn.Module, query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
    """Plain products. On sequences this short a CPU takes five times as long over the fused kernel's gradient."""
    query, key, value = (grid.spread(part).transpose(1, 2) for part in (query * scale, key, value))
    return grid.gather(((query @ key.mT + bias.to(value.dtype)).softmax(dim=3) @ value).transpose(1, 2))


def _new_head(width: int, outputs: Sequence[str]) -> dict[str, Tensor]:
    weight = np.random.default_rng(0).normal(0, 0.02, (len(outputs), width))
    return {"head.weight": torch.tensor(weight, dtype=torch.float32), "head.bias": torch.zeros(len(outputs))}
