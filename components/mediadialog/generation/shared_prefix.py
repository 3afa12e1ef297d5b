"""Decoding state in which all the targets of a dialog share one copy of its keys and values."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mediadialog.training.attention import Packing
from mediadialog.training.sequences import Batch

_GROWTH = 64


class SharedPrefixDecoder:
    """Continues several rows from each sequence of a batch. Row r sees its sequence up to `starts[r]`.

    A sequence is read once, however many targets or samples it has. New tokens are appended to their
    sequence's cache, and a mask keeps each row to its own. Rows must be grouped by sequence.
    """

    def __init__(self, logits: Callable[..., Tensor], batch: Batch, sequences: Tensor, starts: Tensor) -> None:
        self._logits, self._batch = logits, batch
        self._packing = Packing(batch.lengths, starts.device, longest=max(batch.lengths))
        self._filled = torch.tensor(batch.lengths, device=starts.device)
        self._sequences, self._positions = sequences, starts - 1
        self._last = (self._filled.cumsum(0) - self._filled)[sequences] + starts - 1
        self._segments = batch.tokens["segments"][self._last]
        width = max(batch.lengths) + _GROWTH
        self._visible = torch.arange(width, device=starts.device) < starts[:, None]  # [rows, width]
        self._cache: dict[nn.Module, Tensor] = {}  # each [2, sequences, heads, width, head width]

    def start(self) -> Tensor:
        """[rows, vocabulary]"""
        return self._logits(self._batch, self._last, self._read_prefix)

    def advance(self, kept: Tensor, ids: Tensor) -> Tensor:
        """Drops the rows that are not `kept`, and gives each of the others its next token."""
        self._sequences, self._visible = self._sequences[kept], self._visible[kept]
        self._positions, self._segments = self._positions[kept] + 1, self._segments[kept]
        self._drop_finished_sequences()
        rows = torch.arange(len(ids), device=ids.device)
        counts = torch.bincount(self._sequences, minlength=len(self._filled))
        self._slots = rows - (counts.cumsum(0) - counts)[self._sequences]
        self._columns = self._filled[self._sequences] + self._slots
        self._filled += counts
        width = int(self._filled.max())
        self._grow_to(width)
        self._visible[rows, self._columns] = True
        # Unused slots see everything: their output is thrown away, but must not be NaN.
        self._mask = torch.ones(len(counts), 1, int(counts.max()), width, dtype=torch.bool, device=ids.device)
        self._mask[self._sequences, 0, self._slots] = self._visible[:, :width]
        tokens = {
            "ids": ids,
            "segments": self._segments,
            "speakers": torch.zeros_like(ids),
            "positions": self._positions,
        }
        return self._logits(Batch(tokens, {}, []), rows, self._extend)

    def _read_prefix(self, layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, scale: float | None) -> Tensor:
        lengths = self._batch.lengths
        cache = key.new_zeros(2, len(lengths), key.shape[1], self._visible.shape[1], key.shape[2])
        for store, states in zip(cache, (key, value), strict=True):
            for row, piece in zip(store, states.split(lengths), strict=True):
                row[:, : len(piece)] = piece.transpose(0, 1)
        self._cache[layer] = cache
        return self._packing(layer, query, key, value, scale)

    def _extend(self, layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, scale: float | None) -> Tensor:
        keys, values = self._cache[layer]
        keys[self._sequences, :, self._columns], values[self._sequences, :, self._columns] = key, value
        count, _, slots, width = self._mask.shape
        grid = query.new_zeros(count, query.shape[1], slots, query.shape[2])
        grid[self._sequences, :, self._slots] = query
        output = F.scaled_dot_product_attention(
            grid, keys[:, :, :width], values[:, :, :width], attn_mask=self._mask, scale=scale, enable_gqa=True
        )
        return output[self._sequences, :, self._slots]

    def _drop_finished_sequences(self) -> None:
        live, renumbered = self._sequences.unique(return_inverse=True)
        if len(live) <= 0.6 * len(self._filled):  # copying the cache pays only now and then
            self._sequences, self._filled = renumbered, self._filled[live]
            self._cache = {layer: cache[:, live] for layer, cache in self._cache.items()}

    def _grow_to(self, width: int) -> None:
        if (lacking := width - self._visible.shape[1]) > 0:
            self._visible = F.pad(self._visible, (0, lacking + 2 * _GROWTH))
            self._cache = {
                layer: F.pad(cache, (0, 0, 0, lacking + 2 * _GROWTH)) for layer, cache in self._cache.items()
            }


class RereadingDecoder:
    """For models that cannot be packed: reads each row again for every token."""

    def __init__(self, logits: Callable[..., Tensor], batch: Batch, sequences: Tensor, starts: Tensor) -> None:
        self._logits, self._names = logits, ("ids", "segments", "speakers")
        apart = torch.stack([batch.tokens[name] for name in self._names]).split(batch.lengths, dim=1)
        self._rows = [
            apart[sequence][:, :start] for sequence, start in zip(sequences.tolist(), starts.tolist(), strict=True)
        ]

    def start(self) -> Tensor:
        batches = [Batch(dict(zip(self._names, row, strict=True)), {}, [row.shape[1]]) for row in self._rows]
        return torch.cat([self._logits(batch, torch.tensor([-1])) for batch in batches])

    def advance(self, kept: Tensor, ids: Tensor) -> Tensor:
        rows = [self._rows[index] for index in kept.tolist()]
        new = [torch.stack([token, row[1, -1], token * 0])[:, None] for row, token in zip(rows, ids, strict=True)]
        self._rows = [torch.cat(pair, dim=1) for pair in zip(rows, new, strict=True)]
        return self.start()
