"""Padding for attention alone, so that dense layers, which are most of the work, see only real tokens."""

import torch
import torch.nn.functional as F
from torch import Tensor

# With this many scores a sequence, in bf16 on a CPU, plain products beat the fused kernel.
_MANY_SCORES = 1 << 14
_SHAPE_STEP = 16


class Grid:
    """The places of tokens laid end to end in a [sequences, longest] grid, where `mask` is true."""

    def __init__(self, mask: Tensor) -> None:
        self.mask = mask
        self._places = mask.flatten().nonzero()[:, 0]

    def spread(self, tokens: Tensor) -> Tensor:
        """[sequences, longest, ...] from [tokens, ...]."""
        if len(tokens) < self.mask.numel():
            tokens = tokens.new_zeros(self.mask.numel(), *tokens.shape[1:]).index_copy_(0, self._places, tokens)
        return tokens.unflatten(0, self.mask.shape)

    def gather(self, grid: Tensor) -> Tensor:
        """The reverse of `spread`."""
        return grid.flatten(0, 1).index_select(0, self._places)

    def attend(self, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, scale: float) -> Tensor:
        """[tokens, heads, width], as `query` is. Keys and values are [sequences, heads, keys, width].

        `mask` is [sequences, 1, longest or 1, keys]: true where a key is visible, or else added to the scores.
        """
        query = self.spread(query).transpose(1, 2)
        if mask is None or query.is_cuda or query.dtype != torch.bfloat16 or _scores(query, key) < _MANY_SCORES:
            output = F.scaled_dot_product_attention(query, key, value, attn_mask=mask, scale=scale)
            return self.gather(output.transpose(1, 2))
        bias = torch.where(mask, 0, -torch.inf).to(query.dtype) if mask.dtype == torch.bool else mask
        outputs = []
        for q, k, v, added, length in zip(query * scale, key, value, bias, self.mask.sum(dim=1).tolist(), strict=True):
            rows = length + -length % _SHAPE_STEP  # oneDNN generates code for each new shape
            weights = (q[:, :rows] @ k.mT).add_(added[:, :rows]).softmax(dim=2)
            outputs.append((weights @ v)[:, :length].transpose(0, 1))
        return torch.cat(outputs)


def _scores(query: Tensor, key: Tensor) -> int:
    return query.shape[1] * query.shape[2] * key.shape[2]
