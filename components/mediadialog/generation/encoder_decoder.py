"""The linker's ReZero encoder-decoder, and the memory network. Only their word embeddings are pretrained."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mediadialog.generation.config import GeneratorConfig
from mediadialog.generation.encoding import UNSCORED, Segment
from mediadialog.generation.sampling import Decoder
from mediadialog.generation.turn_model import TurnModel
from mediadialog.training.cross_entropy import token_losses
from mediadialog.training.grid import Grid
from mediadialog.training.sequences import Batch

_HEAD_WIDTH = 32
_SHARPNESS = 8.0


def _unit(heads: Tensor) -> Tensor:
    """With no norm anywhere else, unbounded scores overflow within some dozens of steps."""
    return F.normalize(heads, dim=2).to(heads.dtype)


class _Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.output, self.key_value = (
            nn.Linear(width, width),
            nn.Linear(width, width),
            nn.Linear(width, 2 * width),
        )

    def keys(self, states: Tensor, grid: Grid) -> Tensor:
        """[2, sequences, heads, longest, head width] from [tokens, width]."""
        key, value = self.key_value(states).unflatten(1, (2, -1, _HEAD_WIDTH)).unbind(1)
        return grid.spread(torch.stack([_unit(key), value], dim=1)).permute(2, 0, 3, 1, 4)

    def forward(self, states: Tensor, grid: Grid, keys: Tensor, mask: Tensor | None) -> Tensor:
        query = _unit(self.query(states).unflatten(1, (-1, _HEAD_WIDTH)))
        return self.output(grid.attend(query, keys[0], keys[1], mask, _SHARPNESS).flatten(1))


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

    @torch.no_grad()
    def start_from_words(self, pretrained: Tensor) -> None:
        """From a base's [vocabulary, any width] embeddings: their principal components, at this model's scale."""
        own = self.words.weight
        centred = pretrained[: len(own)].float() - pretrained[: len(own)].float().mean(dim=0)
        components = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -own.shape[1] :]
        own[: len(components), : components.shape[1]] = components * own.shape[1] ** -0.5 / components.std()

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
        grid, mask = Grid(is_source), is_source[:, None, None, :]
        states = self._embed(*map(grid.gather, (ids, positions, segments)))
        if self._memory:
            mask = (mask & (documents[:, None, :, None] == documents[:, None, None, :])) | ~is_source[:, None, :, None]
        for layer in self.encoder:
            states = layer.add(states, layer.own(states, grid, layer.own.keys(states, grid), mask))
            states = layer.add(states, layer.dense(states))
        bias = (
            self._document_weights(grid.spread(states), documents, is_source)
            if self._memory
            else torch.zeros_like(is_source, dtype=states.dtype)
        )
        keys = [layer.source.keys(states, grid) for layer in self.decoder_layers]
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

    def write(self, ids: Tensor, sizes: Tensor, source: _Source, past: list[Tensor] | None = None) -> Tensor:
        """[tokens, width] from sequences of these `sizes`, laid end to end.

        With `past`, each layer's earlier keys, every sequence is one token and `past` grows.
        """
        first, columns = past[0].shape[3] if past else 0, torch.arange(int(sizes.max()), device=ids.device)
        grid = Grid(columns < sizes[:, None])
        earlier = (columns <= columns[:, None]).expand(len(sizes), 1, -1, -1) if past is None else None
        positions = first + grid.gather(columns.expand_as(grid.mask))
        states = self._embed(ids, positions, torch.full_like(ids, Segment.TARGET))
        for number, layer in enumerate(self.decoder_layers):
            keys = layer.own.keys(states, grid)
            if past is not None:
                keys = torch.cat([past[number], keys], dim=3) if first else keys
                past[number : number + 1] = [keys]
            states = layer.add(states, layer.own(states, grid, keys, earlier))
            states = layer.add(states, layer.source(states, grid, source.keys[number], source.bias))
            states = layer.add(states, layer.dense(states))
        return states

    def logits(self, states: Tensor, copyable: Tensor) -> Tensor:
        """[rows, vocabulary] from [rows, width] and [rows, tokens]."""
        logits = F.linear(self.norm(states), self.words.weight, self.word_bias)
        if self.copy_bonus is None:
            return logits
        rows, columns = (copyable >= 0).nonzero(as_tuple=True)
        return logits.index_put_((rows, copyable[rows, columns]), self.copy_bonus.to(logits.dtype), accumulate=True)

    def scored_tokens(self, batch: Batch) -> tuple[Tensor, Tensor]:
        ids, scored = batch.tokens["ids"], batch.tokens["targets"] != UNSCORED
        places = scored.nonzero()[:, 0]
        sizes = (batch.padded("targets", UNSCORED) != UNSCORED).sum(dim=1)
        source = self.read(batch)
        states = self.write(ids[places - 1], sizes, source)
        # A narrow model's logits are most of its work, and a few rows of them stay in a CPU's cache.
        rows = len(states) if self.training or states.is_cuda else 2 * states.shape[1]
        pieces = (part.split(rows) for part in (states, source.copyable.repeat_interleave(sizes, 0), ids[places]))
        losses = [token_losses(self.logits(*inputs), labels) for *inputs, labels in zip(*pieces, strict=True)]
        return places, torch.cat(losses)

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
        states = self._model.write(ids, torch.ones_like(ids), self._source, self._past)
        return self._model.logits(states, self._source.copyable)
