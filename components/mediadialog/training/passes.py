"""How many tokens go through a model at once, and going on with fewer when memory runs out."""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import torch

from mediadialog.training.devices import device_of, gathered, my_share, rank, uses_bf16
from mediadialog.training.objective import Objective
from mediadialog.training.sequences import Indices, by_length, fill
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.errors import ServiceError
from mediadialog.workspace.gpus import CHOOSING_THE_CPU
from mediadialog.workspace.progress import note, progress

T = TypeVar("T")

_FOR_CACHES = 4096
_FEWEST, _MOST = 1024, 65536
_USABLE_SHARE = 0.8
_BYTES_A_PARAMETER = 18  # the weight, its gradient and two moments in fp32, and a copy in bf16


def tokens_per_pass(compute: ComputeConfig, model: Objective) -> int:
    """What fits a GPU in training, or what suits a CPU's caches."""
    if compute.tokens_per_pass:
        return compute.tokens_per_pass
    if (place := device_of(model)).type != "cuda":
        return _FOR_CACHES
    return tokens_that_fit(model, torch.cuda.get_device_properties(place).total_memory)


def tokens_that_fit(model: Objective, memory: int) -> int:
    room = _USABLE_SHARE * memory - _BYTES_A_PARAMETER * sum(weight.numel() for weight in model.parameters())
    return min(max(int(room / bytes_a_token(model)), _FEWEST), _MOST)


def bytes_a_token(model: Objective) -> int:
    """Each matrix's input and output, the logits among them, and as much again for norms, masks and gradients."""
    values = sum(sum(weight.shape) for weight in model.parameters() if weight.ndim > 1)
    return 2 * values * (2 if uses_bf16(model.precision) else 4)


@dataclass
class Budget:
    """The tokens that a pass may hold."""

    tokens: int
    padded: bool

    def __post_init__(self) -> None:
        self.tokens = min(gathered(self.tokens))  # ranks on unlike GPUs must still cut the work alike

    def attempt(self, work: Callable[[], T], lengths: Indices) -> T | None:
        """None if this pass over sequences of these `lengths` ran out of memory. The budget is then half its size."""
        try:
            return work()
        except RuntimeError as error:
            # MPS and CUDA's own libraries do not raise torch.OutOfMemoryError.
            if not any(words in str(error) for words in ("out of memory", "ALLOC_FAILED")):
                raise
        gc.collect()
        if len(lengths) <= 1:
            raise ServiceError(
                "The GPU has no memory for even one sequence. "
                f"Stop other programs that use it, lower max_tokens or choose a smaller base. {CHOOSING_THE_CPU}"
            )
        size = int(lengths.max() * len(lengths) if self.padded else lengths.sum())
        self.tokens = size // 2
        note(f"A pass of {size:,} tokens ran out of memory, so the limit is halved.")
        return None


def in_passes(
    work: Callable[[Indices], T], lengths: Indices, budget: Budget, description: str | None = None
) -> list[T]:
    """`work` on each group of this rank's share of the sequences. It may be called again for a part of a group."""
    results = []
    groups = my_share(by_length(lengths, budget.tokens, padded=budget.padded))
    for group in progress(groups, description or "", unit="batches", disable=rank() > 0 or not description):
        while len(group):
            part = fill(group.tolist(), lengths, budget.tokens, padded=budget.padded)[0]
            if (result := budget.attempt(partial(work, part), lengths[part])) is not None:
                results.append(result)
                group = group[len(part) :]
    return results
