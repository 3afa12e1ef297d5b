"""Attention over sequences laid end to end, plugged into any model that uses Transformers' interface."""

from itertools import accumulate
from typing import Protocol

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.attention.varlen import varlen_attn

from mediadialog.training.cuda import is_ampere_or_later

PACKED = "mediadialog_packed"  # its name among Transformers' kinds of attention
_BLOCK = 256
_WIDEST_FUSED_HEAD = 256


class Attender(Protocol):
    def __call__(self, layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, scale: float | None) -> Tensor:
        """From [tokens, heads, width] each, to [tokens, heads, width]."""


class Packing:
    """Causal attention that stays within each sequence."""

    def __init__(self, lengths: list[int], device: torch.device, *, longest: int) -> None:
        self.lengths = lengths
        self.longest = longest  # a fixed bound, so that compiled blocks are not compiled again
        self.fused = is_ampere_or_later(device)
        if self.fused:
            self.bounds = torch.tensor([0, *accumulate(lengths)], dtype=torch.int32, device=device)

    def __call__(self, layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, scale: float | None) -> Tensor:
        groups = query.shape[1] // key.shape[1]
        if groups > 1:
            key, value = key.repeat_interleave(groups, 1), value.repeat_interleave(groups, 1)
        width = query.shape[2]
        if self.fused and value.dtype == torch.bfloat16 and width % 8 == 0 and width <= _WIDEST_FUSED_HEAD:
            bounds, longest = self.bounds, self.longest
            return varlen_attn(query, key, value, bounds, bounds, longest, longest, scale=scale, window_size=(-1, 0))  # type: ignore[return-value]
        return self._one_by_one(query, key, value, scale)

    @torch.compiler.disable
    def _one_by_one(self, query: Tensor, key: Tensor, value: Tensor, scale: float | None) -> Tensor:
        attend = _in_blocks if value.dtype == torch.bfloat16 and value.is_cpu else _whole
        pieces = zip(*(part.transpose(0, 1).split(self.lengths, dim=1) for part in (query, key, value)), strict=True)
        scale = query.shape[2] ** -0.5 if scale is None else scale
        return torch.cat([attend(q, k, v, scale).transpose(0, 1) for q, k, v in pieces])


def _whole(query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
    return F.scaled_dot_product_attention(query[None], key[None], value[None], is_causal=True, scale=scale)[0]


def _in_blocks(query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
    """In bf16 on a CPU, plain products over blocks of queries take half the time of the fused kernel."""
    length = query.shape[1]
    # oneDNN generates code for each new shape, so lengths are rounded up. No real token sees the extra ones.
    query, key, value = (F.pad(part, (0, 0, 0, -length % 64)) for part in (query * scale, key, value))
    outputs, seen = [], 0
    for block in query.split(_BLOCK, dim=1):
        seen += block.shape[1]
        future = torch.full((block.shape[1], seen), -torch.inf, dtype=block.dtype).triu_(seen - block.shape[1] + 1)
        outputs.append((block @ key[:, :seen].mT + future).softmax(dim=2) @ value[:, :seen])
    return torch.cat(outputs, dim=1)[:, :length]
