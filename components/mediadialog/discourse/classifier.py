"""A text classifier: made, stored and applied. Question types and role change both use it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from transformers import AutoModel

from mediadialog.discourse.config import TextModelConfig
from mediadialog.discourse.networks import AttributeModel, YesNoModel
from mediadialog.training.attention import PACKED
from mediadialog.training.devices import answering_device, autocast, device_of, for_inference, gathered
from mediadialog.training.encoders import try_packing
from mediadialog.training.passes import Budget, in_passes, tokens_per_pass
from mediadialog.training.patches import attention_of
from mediadialog.training.pretrained import load_model, load_tokenizer
from mediadialog.training.sequences import Indices, Sequences
from mediadialog.training.weights import check_weights, load_weights, read_weights, save_weights
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.errors import ParameterError

Probabilities = NDArray[np.float32]


class Piece(NamedTuple):
    """Tokens that share a type (0 for context, 1 for the text in question) and a speaker (0 for none)."""

    ids: list[int]
    type: int
    speaker: int = 0


def to_sequences(examples: Sequence[Sequence[Piece]], labels: NDArray[np.float32] | None = None) -> Sequences:
    pieces = list(chain.from_iterable(examples))
    sizes = [len(piece.ids) for piece in pieces]
    tokens: dict[str, NDArray[Any]] = {
        "ids": np.fromiter(chain.from_iterable(piece.ids for piece in pieces), np.int32),
        "types": np.array([piece.type for piece in pieces], np.int8).repeat(sizes),
        "speakers": np.array([piece.speaker for piece in pieces], np.int8).repeat(sizes),
    }
    lengths = np.array([sum(len(piece.ids) for piece in example) for example in examples], np.int64)
    labels = np.zeros((len(examples), 0), np.float32) if labels is None else labels
    return Sequences(tokens, lengths, (~np.isnan(labels)).sum(axis=1, keepdims=True), {"labels": labels})


@dataclass(frozen=True)
class TextClassifier:
    config: TextModelConfig
    tokenizer: Any
    model: AttributeModel
    pretrained: Any

    @classmethod
    def create(cls, config: TextModelConfig, attributes: int, *, speakers: bool = False) -> Self:
        torch.manual_seed(config.seed)
        tokenizer, encoder = load_tokenizer(config.base), load_model(AutoModel, config.base, dropout=config.dropout)
        if tokenizer.cls_token_id is None or tokenizer.sep_token_id is None:
            raise ParameterError(f"'{config.base}' has no [CLS] and [SEP] tokens. Choose an encoder such as BERT.")
        if config.max_tokens > (
            limit := min(tokenizer.model_max_length, getattr(encoder.config, "max_position_embeddings", 1 << 30))
        ):
            raise ParameterError(
                f"max_tokens is {config.max_tokens}, but '{config.base}' reads {limit} at most. Lower it."
            )
        if config.model == "encoder":
            try_packing(encoder, config.max_tokens)
        pretrained = encoder if config.model == "encoder" else encoder.get_input_embeddings()
        return cls(config, tokenizer, AttributeModel(pretrained, config, attributes, speakers=speakers), pretrained)

    @classmethod
    def load(cls, folder: Path, config: TextModelConfig, *, packs: bool) -> Self:
        """Ready for inference."""
        own = read_weights(additions := folder / "additions.safetensors")
        giving_shape = {"head.bias"} if config.model == "encoder" else {"head.bias", "body.words.weight"}
        check_weights(additions, missing=giving_shape - own.keys(), misshapen=())
        if config.model == "encoder":
            pretrained = load_model(AutoModel, folder)
            if packs:
                pretrained.set_attn_implementation(PACKED)
        else:
            pretrained = nn.Embedding.from_pretrained(own["body.words.weight"])
        model = AttributeModel(pretrained, config, len(own["head.bias"]), speakers="body.speakers.weight" in own)
        load_weights(model, additions, except_under="body.encoder")
        for_inference(model, config.precision, answering_device())
        return cls(config, load_tokenizer(folder), model, pretrained)

    @property
    def packs(self) -> bool:
        return self.config.model == "encoder" and attention_of(self.pretrained) == PACKED

    def save(self, folder: Path) -> None:
        self.tokenizer.save_pretrained(folder)
        if self.config.model == "encoder":
            self.pretrained.save_pretrained(folder)
        save_weights(self.model, folder / "additions.safetensors", except_under="body.encoder")


@torch.inference_mode()
def predict(model: YesNoModel, examples: Sequences, compute: ComputeConfig) -> Probabilities:
    """[examples, outputs], shared among the ranks."""
    found, place = np.zeros((len(examples), model.head.out_features), np.float32), device_of(model)

    def label(group: Indices) -> tuple[Indices, Probabilities]:
        with autocast(model.precision, place):
            return group, model.logits(examples.batch(group, place)).sigmoid().cpu().numpy()

    # Small passes reuse their memory, where large ones wait for fresh pages in every layer.
    budget = Budget(tokens_per_pass(compute, model) // 4, padded=True)
    for group, probabilities in in_passes(label, examples.lengths, budget, "Labelling"):
        found[group] = probabilities
    return np.sum(gathered(found), axis=0)
