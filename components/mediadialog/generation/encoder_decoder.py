"""The two models that start from nothing: the linker's ReZero encoder-decoder, and the memory network."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from mediadialog.generation.config import GeneratorConfig
from mediadialog.generation.encoding import UNSCORED, Segment
from mediadialog.generation.sampling import Decoder
from mediadialog.generation.turn_model import TurnModel
from mediadialog.training.cross_entropy import token_losses
from mediadialog.training.sequences import Batch

_HEAD_WIDTH = 32
_SHARPNESS = 8.0


class _Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.output, self.key_value = (
            nn.Linear(width, width),
            nn.Linear(width, width),
            nn.Linear(width, 2 * width),
        )

    def keys(self, states: Tensor) -> Tensor:
        """[2, sequences, heads, tokens, head width]"""
        return self.key_value(states).unflatten(2, (2, -1, _HEAD_WIDTH)).permute(2, 0, 3, 1, 4)

    def forward(self, states: Tensor, keys: Tensor, mask: Tensor | None = None, *, causal: bool = False) -> Tensor:
        query = self.query(states).unflatten(2, (-1, _HEAD_WIDTH)).transpose(1, 2)
        # With no norm anywhere else, unbounded scores overflow within some dozens of steps.
        query, key = (F.normalize(part, dim=3).to(keys.dtype) for part in (query, keys[0]))
        attended = F.scaled_dot_product_attention(
            query, key, keys[1], attn_mask=mask, is_causal=causal, scale=_SHARPNESS
        )
        return self.output(attended.transpose(1, 2).flatten(2))


class _Layer(nn.Module):
    """ReZero (Bachlechner et al., 2020): no norms, and one gate that starts at zero, so no warm-up is needed."""

    def __init__(self, width: int, dropout: float, *, reads_source: bool) -> None:
        super().__init__()
        self.own, self.source = _Attention(width), _Attention(width) if reads_source else None
        self.dense = nn.Sequential(nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width))
        self.gate, self.dropout = nn.Parameter(torch.zeros(1)), nn.Dropout(dropout)

    def add(self, states: Tensor, update: Tensor) -> Tensor:
        return torch.addcmul(states, self.gate, self.dropout(update))


class _Source(NamedTuple):
    """Each decoder layer's keys and values, and [sequences, 1, 1, tokens] to add to its attention scores.

    `copyable` is [sequences, tokens]: the documents' token ids, each once, and -1 elsewhere.
    """

    keys: list[Tensor]
    bias: Tensor
    copyable: Tensor


class EncoderDecoder(TurnModel):
    """Reads sequences in the `emnlp` layout: the target segment is the decoder's, and the rest the encoder's.

    As a memory network (Dinan et al., 2019) it encodes each document apart from the history, and weighs it by
    its likeness to the history. INTERVIEW has no gold document to supervise a hard choice, so the weights are soft.
    """

    pads = True

    def __init__(self, vocabulary: int, config: GeneratorConfig) -> None:
        super().__init__()
        width, self.precision, self._memory = config.width, config.precision, config.model == "memnet"
        self.words, self.positions, self.segments = (
            nn.Embedding(size, width) for size in (vocabulary, config.max_tokens, len(Segment))
        )
        for table in (self.words, self.positions, self.segments):
            nn.init.normal_(table.weight, std=width**-0.5 / (1 if table is self.words else 4))
        self.encoder: Iterable[Any] = nn.ModuleList(
            _Layer(width, config.dropout, reads_source=False) for _ in range(config.layers)
        )
        self.decoder_layers: Iterable[Any] = nn.ModuleList(
            _Layer(width, config.dropout, reads_source=True) for _ in range(config.layers)
        )
        self.norm, self.word_bias = nn.LayerNorm(width), nn.Parameter(torch.zeros(vocabulary))
        # The linker starts out expecting a document's own words. Unguided, it learns arbitrary pairings as readily.
        self.copy_bonus = None if self._memory else nn.Parameter(torch.ones(1))
        # With tied embeddings and closed gates, a full-size output would just predict its own input.
        nn.init.constant_(self.norm.weight, 0.1)

    def new_parameters(self) -> Iterator[nn.Parameter]:
        """The output's gain and biases have far to go in few steps."""
        return (weight for name, weight in self.named_parameters() if name.endswith(("word_bias", "norm.weight")))

    def _embed(self, ids: Tensor, positions: Tensor, segments: Tensor) -> Tensor:
        return (self.words(ids) + self.positions(positions) + self.segments(segments)) * self.words.embedding_dim**0.5

    def read(self, batch: Batch) -> _Source:
        is_source = batch.padded("segments", Segment.TARGET) != Segment.TARGET
        longest = int(is_source.sum(dim=1).max())
        is_source, ids, segments, documents = (
            part[:, :longest] for part in (is_source, *map(batch.padded, ("ids", "segments", "documents")))
        )
        # Positions count back from the target, so that a longer headline does not move the history.
        positions = (is_source.sum(dim=1, keepdim=True) - torch.arange(1, longest + 1, device=ids.device)).clamp(min=0)
        states, mask = self._embed(ids, positions, segments), is_source[:, None, None, :]
        if self._memory:
            mask = (mask & (documents[:, None, :, None] == documents[:, None, None, :])) | ~is_source[:, None, :, None]
        for layer in self.encoder:
            states = layer.add(states, layer.own(states, layer.own.keys(states), mask))
            states = layer.add(states, layer.dense(states))
        bias = (
            self._document_weights(states, documents, is_source)
            if self._memory
            else torch.zeros_like(is_source, dtype=states.dtype)
        )
        keys = [layer.source.keys(states) for layer in self.decoder_layers]
        copyable = (
            ids.masked_fill(documents == 0, -1).sort(descending=True).values[:, : int((documents > 0).sum(1).max())]
        )
        copyable[:, 1:].masked_fill_(copyable[:, 1:] == copyable[:, :-1], -1)
        return _Source(keys, bias.masked_fill(~is_source, -torch.inf)[:, None, None, :].to(keys[0].dtype), copyable)

    def _document_weights(self, states: Tensor, documents: Tensor, is_source: Tensor) -> Tensor:
        """[sequences, tokens]: the log of each token's document's weight, and 0 for the history."""
        members = (F.one_hot(documents) * is_source[:, :, None]).mT.to(
            states.dtype
        )  # [sequences, 1 + documents, tokens]
        sizes = members.sum(dim=2, keepdim=True)
        means = members @ states / sizes.clamp(min=1)
        likeness = (means[:, 1:] @ means[:, :1].mT).float() * states.shape[2] ** -0.5
        weights = likeness.masked_fill(sizes[:, 1:] == 0, -1e4).log_softmax(dim=1)[:, :, 0]
        return F.pad(weights, (1, 0)).gather(1, documents)

    def write(self, ids: Tensor, source: _Source, past: list[Tensor] | None = None) -> Tensor:
        """[sequences, tokens, width]. With `past`, each layer's earlier keys, `ids` is one token and `past` grows."""
        first = past[0].shape[3] if past else 0
        positions = torch.arange(first, first + ids.shape[1], device=ids.device)
        states = self._embed(ids, positions, torch.full_like(ids, Segment.TARGET))
        for number, layer in enumerate(self.decoder_layers):
            keys = layer.own.keys(states)
            if past is not None:
                keys = torch.cat([past[number], keys], dim=3) if first else keys
                past[number : number + 1] = [keys]
            states = layer.add(states, layer.own(states, keys, causal=past is None))
            states = layer.add(states, layer.source(states, source.keys[number], source.bias))
            states = layer.add(states, layer.dense(states))
        return states

    def logits(self, states: Tensor, copyable: Tensor) -> Tensor:
        """[rows, vocabulary] from [rows, width] and [rows, tokens]."""
        logits = F.linear(self.norm(states), self.words.weight, self.word_bias)
        if self.copy_bonus is None:
            return logits
        return logits.scatter_add_(1, copyable.clamp(min=0), (self.copy_bonus * (copyable >= 0)).to(logits.dtype))

    def scored_tokens(self, batch: Batch) -> tuple[Tensor, Tensor]:
        ids, scored = batch.tokens["ids"], batch.tokens["targets"] != UNSCORED
        places = scored.nonzero()[:, 0]
        sizes = (batch.padded("targets", UNSCORED) != UNSCORED).sum(dim=1)
        inputs = pad_sequence(list(ids[places - 1].split(sizes.tolist())), batch_first=True)
        source = self.read(batch)
        states = self.write(inputs, source)[torch.arange(inputs.shape[1], device=ids.device) < sizes[:, None]]
        return places, token_losses(self.logits(states, source.copyable.repeat_interleave(sizes, 0)), ids[places])

    def decoder(self, batch: Batch, sequences: Tensor, starts: Tensor) -> Decoder:
        return _StepDecoder(self, self.read(batch), sequences, batch.padded("ids")[sequences, starts - 1])


class _StepDecoder:
    def __init__(self, model: EncoderDecoder, source: _Source, sequences: Tensor, cues: Tensor) -> None:
        self._model, self._source, self._sequences, self._cues = model, source, sequences, cues
        self._past: list[Tensor] = []

    def start(self) -> Tensor:
        return self.advance(self._sequences, self._cues)

    def advance(self, kept: Tensor, ids: Tensor) -> Tensor:
        if not self._past or len(kept) < len(self._source.bias):
            keys, bias, copyable = self._source
            self._source = _Source([layer[:, kept] for layer in keys], bias[kept], copyable[kept])
            self._past = [layer[:, kept] for layer in self._past]
        states = self._model.write(ids[:, None], self._source, self._past)
        return self._model.logits(states[:, 0], self._source.copyable)
