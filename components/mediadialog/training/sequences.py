"""Examples of any model as unpadded token sequences, and the batches cut from them."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Batch:
    """Sequences laid end to end. `tokens` holds [tokens] tensors, and `values` [sequences, ...] ones."""

    tokens: dict[str, Tensor]
    values: dict[str, Tensor]
    lengths: list[int]

    def padded(self, name: str, fill: int = 0) -> Tensor:
        """[sequences, longest]"""
        pieces = list(self.tokens[name].split(self.lengths))
        return torch.nn.utils.rnn.pad_sequence(pieces, batch_first=True, padding_value=fill)

    @cached_property
    def mask(self) -> Tensor:
        """[sequences, longest], true at real tokens."""
        return self.padded("positions", fill=-1) >= 0


@dataclass(frozen=True)
class Sequences:
    """`counts` is [sequences, losses]: how many items of each loss a sequence holds."""

    tokens: Mapping[str, NDArray[Any]]
    lengths: Indices
    counts: NDArray[np.int64]
    values: Mapping[str, NDArray[Any]] = field(default_factory=dict)

    @classmethod
    def joined(cls, parts: Sequence["Sequences"]) -> "Sequences":
        return cls(
            {name: np.concatenate([part.tokens[name] for part in parts]) for name in parts[0].tokens},
            np.concatenate([part.lengths for part in parts]),
            np.concatenate([part.counts for part in parts]),
            {name: np.concatenate([part.values[name] for part in parts]) for name in parts[0].values},
        )

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def offsets(self) -> Indices:
        return np.cumsum(self.lengths) - self.lengths

    def batch(self, indices: Indices | Sequence[int], device: torch.device, lengths: Indices | None = None) -> Batch:
        """With `lengths`, only the start of each sequence is taken."""
        lengths = self.lengths[indices] if lengths is None else lengths
        positions = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        places = np.repeat(self.offsets[indices], lengths) + positions
        tokens = {name: column[places].astype(np.int64) for name, column in self.tokens.items()}
        tokens["positions"] = positions
        early = device.type == "cuda"  # only CUDA promises to have read an array by the time that the call returns
        return Batch(
            {name: torch.from_numpy(column).to(device, non_blocking=early) for name, column in tokens.items()},
            {
                name: torch.from_numpy(column[indices]).to(device, non_blocking=early)
                for name, column in self.values.items()
            },
            lengths.tolist(),
        )

    def digest(self) -> str:
        digest = hashlib.sha256()
        for array in (*self.tokens.values(), *self.values.values(), self.lengths, self.counts):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()


def fill(order: Iterable[int], lengths: Indices, budget: int, *, padded: bool = False) -> list[Indices]:
    """Cuts `order` into groups of at most `budget` tokens. A longer sequence gets a group of its own."""
    groups: list[list[int]] = []
    used = longest = 0
    for index in order:
        length = int(lengths[index])
        longest = max(longest, length)
        used = longest * (len(groups[-1]) + 1) if padded and groups else used + length
        if not groups or used > budget:
            groups.append([])
            used = longest = length
        groups[-1].append(index)
    return [np.array(group, dtype=np.int64) for group in groups]


def by_length(lengths: Indices, budget: int, *, padded: bool = False) -> list[Indices]:
    """Groups for inference, longest first, so that running out of memory happens at once or never."""
    return fill(np.argsort(-lengths, kind="stable").tolist(), lengths, budget, padded=padded)


def epoch_steps(lengths: Indices, tokens_per_step: int, *, seed: int, epoch: int) -> list[Indices]:
    return fill(np.random.default_rng([seed, epoch]).permutation(len(lengths)).tolist(), lengths, tokens_per_step)


def split_step(step: Indices, lengths: Indices, *, budget: int, ranks: int, padded: bool) -> list[list[Indices]]:
    """Each rank's passes for one step. All get the same number, some perhaps empty, since they sync on each."""
    longest_first = step[np.argsort(-lengths[step], kind="stable")]
    shares = [fill(longest_first[rank::ranks].tolist(), lengths, budget, padded=padded) for rank in range(ranks)]
    most = max(map(len, shares))
    return [share + [step[:0]] * (most - len(share)) for share in shares]
