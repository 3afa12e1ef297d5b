"""Padding for attention alone, so that dense layers, which are most of the work, see only real tokens."""

import torch.nn.functional as F
from torch import Tensor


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

    def attend(self, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, scale: float | None) -> Tensor:
        """[tokens, heads, width], as `query` is. Keys and values are [sequences, heads, keys, width].

        `mask` is [sequences, 1, longest or 1, keys]: true where a key is visible, or else added to the scores.
        """
        query = self.spread(query).transpose(1, 2)
        output = F.scaled_dot_product_attention(query, key, value, attn_mask=mask, scale=scale)
        return self.gather(output.transpose(1, 2))
