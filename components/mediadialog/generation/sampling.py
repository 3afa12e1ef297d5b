"""Top-k sampling for any decoder, with a seed for each row."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from mediadialog.generation.config import DecodingConfig


class Decoder(Protocol):
    def start(self) -> Tensor:
        """[rows, vocabulary] logits of the first token."""

    def advance(self, kept: Tensor, ids: Tensor) -> Tensor:
        """Logits of the next token, for the rows at the indices `kept` once given `ids`."""


class Sample(NamedTuple):
    ids: list[int]
    finished: bool
    log_probability: float


def sample(
    decoder: Decoder, seeds: Sequence[int], config: DecodingConfig, *, stops: Collection[int], limit: int
) -> list[Sample]:
    """A row's draws come from its own seed, so what else is in the batch does not matter."""
    logits = decoder.start()
    steps, place = min(config.max_new_tokens, limit), logits.device
    draws = np.stack([np.random.default_rng([config.seed, seed]).random(steps) for seed in seeds])
    uniform, ends = (torch.tensor(draws, dtype=torch.float32, device=place), torch.tensor(list(stops), device=place))
    chosen = torch.full((len(seeds), steps), -1, device=place)
    totals = torch.zeros(len(seeds), device=place)
    rows = torch.arange(len(seeds), device=place)
    for step in range(steps):
        scores, ids = _top(logits, config.top_k)
        probabilities = (scores / config.temperature).softmax(dim=1)
        picks = (
            (probabilities.cumsum(dim=1) < uniform[rows, step, None])
            .sum(dim=1, keepdim=True)
            .clamp(max=ids.shape[1] - 1)
        )
        ids = ids.gather(1, picks)[:, 0]
        totals[rows] += probabilities.gather(1, picks)[:, 0].log()
        kept = (~torch.isin(ids, ends)).nonzero()[:, 0]
        rows = rows[kept]
        chosen[rows, step] = ids[kept]
        if not len(rows) or step + 1 == steps:
            break
        logits = decoder.advance(kept, ids[kept])
    return [
        Sample([token for token in tokens if token >= 0], tokens[-1] < 0, total)
        for tokens, total in zip(chosen.tolist(), totals.tolist(), strict=True)
    ]


def _top(logits: Tensor, k: int, block: int = 256) -> tuple[Tensor, Tensor]:
    """topk by way of the best blocks: a vectorised maximum is far quicker than a partial sort of a vocabulary."""
    whole = logits.shape[1] // block * block
    if whole < 4 * k * block:
        scores, ids = logits.float().topk(min(k, logits.shape[1]))
        return scores, ids
    blocks = logits[:, :whole].unflatten(1, (-1, block)).amax(dim=2).topk(k).indices
    inside = (blocks[:, :, None] * block + torch.arange(block, device=logits.device)).flatten(1)
    tail = torch.arange(whole, logits.shape[1], device=logits.device).expand(len(logits), -1)
    candidates = torch.cat([inside, tail], dim=1)
    scores, places = logits.gather(1, candidates).float().topk(k)
    return scores, candidates.gather(1, places)
