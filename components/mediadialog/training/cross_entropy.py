"""Cross-entropy over a large vocabulary, without full-size copies of the logits.

torch's `linear_cross_entropy` is as quick only for a summed loss, where scoring needs each token's. It also rounds
the loss to bf16 in that precision, and torch 2.11 lacks it.
"""

from typing import Any

import torch
from torch import Tensor

_CPU_CHUNK, _GPU_CHUNK = 1 << 19, 1 << 27


class _CrossEntropy(torch.autograd.Function):
    """Works through a few rows at a time, and leaves the gradient where the logits were."""

    @staticmethod
    def forward(context: Any, logits: Tensor, labels: Tensor) -> Tensor:
        rows = max(1, (_GPU_CHUNK if logits.is_cuda else _CPU_CHUNK) // logits.shape[1])
        losses = []
        for chunk, wanted in zip(logits.split(rows), labels[:, None].split(rows), strict=True):
            logs = chunk.log_softmax(dim=1, dtype=torch.float32)
            picked = logs.gather(1, wanted)
            losses.append(-picked[:, 0])
            if context.needs_input_grad[0]:
                chunk.copy_(logs.exp_().scatter_(1, wanted, picked.expm1()))
        context.gradient = logits.detach()
        return torch.cat(losses)

    @staticmethod
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor, None]:
        gradient, context.gradient = context.gradient, None
        return gradient.mul_(upstream[:, None].to(gradient.dtype)), None


def token_losses(logits: Tensor, labels: Tensor) -> Tensor:
    """[tokens] in nats, from [tokens, vocabulary] logits, which are overwritten in training."""
    return _CrossEntropy.apply(logits, labels)
