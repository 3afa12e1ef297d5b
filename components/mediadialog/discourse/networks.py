"""Networks that turn a token sequence into yes/no attributes: the paper's three baselines, and any encoder."""

from collections.abc import Iterator
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mediadialog.discourse.config import TextModelConfig
from mediadialog.training.encoders import encode_tokens
from mediadialog.training.objective import Objective
from mediadialog.training.sequences import Batch

_WIDTH = 128


def token_means(states: Tensor, batch: Batch, weights: Tensor | None = None) -> Tensor:
    """[sequences, width] from [tokens, width]."""
    owners = (batch.tokens["positions"] == 0).cumsum(0) - 1
    weights = torch.ones_like(owners) if weights is None else weights
    shares = F.one_hot(owners).T * weights
    return (shares / shares.sum(dim=1, keepdim=True).clamp(min=1)) @ states


class BagOfWords(nn.Module):
    """An MLP on words' frequencies, whose first layer starts as the base's word embeddings."""

    def __init__(self, words: nn.Embedding) -> None:
        super().__init__()
        self.words, self.hidden = words, nn.Linear(2 * words.embedding_dim, 2 * _WIDTH)

    def forward(self, batch: Batch) -> Tensor:
        # One bag for the history and one for the question, or the longer would drown the other.
        embedded, second = _normalised(self.words, batch), batch.tokens["types"]
        return self.hidden(
            torch.cat([token_means(embedded, batch, 1 - second), token_means(embedded, batch, second)], dim=1)
        ).relu()


class Convolutions(nn.Module):
    def __init__(self, words: nn.Embedding) -> None:
        super().__init__()
        self.words, self.types = words, nn.Embedding(2, words.embedding_dim)
        self.layers = nn.ModuleList(
            nn.Conv1d(width, 2 * _WIDTH, 3, padding=1) for width in (words.embedding_dim, 2 * _WIDTH)
        )

    def forward(self, batch: Batch) -> Tensor:
        embedded = _normalised(self.words, batch) + self.types(batch.tokens["types"])
        states = nn.utils.rnn.pad_sequence(list(embedded.split(batch.lengths)), batch_first=True).mT
        for layer in self.layers:
            states = layer(states).relu() * batch.mask[:, None]
        return states.amax(dim=2)


class BidirectionalLstm(nn.Module):
    def __init__(self, words: nn.Embedding) -> None:
        super().__init__()
        self.words, self.types = words, nn.Embedding(2, words.embedding_dim)
        self.lstm = nn.LSTM(words.embedding_dim, _WIDTH, bidirectional=True)

    def forward(self, batch: Batch) -> Tensor:
        embedded = _normalised(self.words, batch) + self.types(batch.tokens["types"])
        with torch.autocast(embedded.device.type, enabled=False):
            packed, _ = self.lstm(nn.utils.rnn.pack_sequence(list(embedded.split(batch.lengths)), enforce_sorted=False))
        return nn.utils.rnn.pad_packed_sequence(packed, padding_value=-1.0)[0].amax(dim=0)


def _normalised(words: nn.Embedding, batch: Batch) -> Tensor:
    """BERT normalises its embeddings before using them, and raw they are too faint to learn from."""
    return F.layer_norm(words(batch.tokens["ids"]), (words.embedding_dim,))


def freeze_lower_layers(encoder: Any, count: int) -> None:
    """And the embeddings with them. The last layer always learns, so that one setting suits any depth."""
    if count:
        layers = next(module for module in encoder.modules() if isinstance(module, nn.ModuleList))
        for frozen in (getattr(encoder, "embeddings", encoder.get_input_embeddings()), *layers[:-1][:count]):
            frozen.requires_grad_(False)


class PretrainedEncoder(nn.Module):
    def __init__(self, encoder: Any, config: TextModelConfig, *, speakers: bool) -> None:
        super().__init__()
        self.encoder, self._pooling = encoder, config.pooling
        width = encoder.get_input_embeddings().embedding_dim
        self.speakers = (
            nn.Embedding.from_pretrained(torch.zeros(3, width), freeze=False, padding_idx=0) if speakers else None
        )
        if getattr(encoder, "pooler", None) is not None:
            encoder.pooler.requires_grad_(False)
        freeze_lower_layers(encoder, config.frozen_layers)

    def forward(self, batch: Batch) -> Tensor:
        embedded = self.encoder.get_input_embeddings()(batch.tokens["ids"])
        if self.speakers is not None:
            embedded = embedded + self.speakers(batch.tokens["speakers"])
        states = encode_tokens(self.encoder, batch, embedded)
        return (
            token_means(states, batch, batch.tokens["types"])
            if self._pooling == "mean"
            else states[batch.tokens["positions"] == 0]
        )


_BASELINES = {"mlp": BagOfWords, "cnn": Convolutions, "lstm": BidirectionalLstm}


class YesNoModel(Objective):
    """The batch's `labels` are [sequences, outputs], with NaN where nobody said."""

    head: nn.Linear

    def logits(self, batch: Batch) -> Tensor:
        raise NotImplementedError

    def losses(self, batch: Batch) -> Tensor:
        labels = batch.values["labels"]
        known = (~labels.isnan()).float()
        return F.binary_cross_entropy_with_logits(self.logits(batch), labels.nan_to_num(), known, reduction="sum")[None]


class AttributeModel(YesNoModel):
    def __init__(self, pretrained: Any, config: TextModelConfig, attributes: int, *, speakers: bool = False) -> None:
        """`pretrained` is an encoder, or for a baseline its word embeddings."""
        super().__init__()
        self.precision, self.pads = config.precision, config.model != "encoder"
        self.body: nn.Module
        if config.model == "encoder":
            self.body, width = PretrainedEncoder(pretrained, config, speakers=speakers), pretrained.config.hidden_size
        else:
            self.body, width = _BASELINES[config.model](pretrained.requires_grad_(not config.frozen_layers)), 2 * _WIDTH
        self.dropout, self.head = nn.Dropout(config.dropout), nn.Linear(width, attributes)

    def new_parameters(self) -> Iterator[nn.Parameter]:
        return (
            weight for name, weight in self.named_parameters() if not name.startswith(("body.encoder.", "body.words."))
        )

    def logits(self, batch: Batch) -> Tensor:
        return self.head(self.dropout(self.body(batch))).float()
