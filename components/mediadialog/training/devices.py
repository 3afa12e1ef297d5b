"""The device, the precision that suits it, and this process's place among the ranks."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
import torch.distributed as dist
from torch import nn

from mediadialog.training.config import Precision
from mediadialog.workspace.compute import ComputeConfig

T = TypeVar("T")

# Unpadded batches all differ in shape, and oneDNN keeps buffers for its last 1,024 shapes: over 10 GB in a long run.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "384")
os.environ.setdefault("LRU_CACHE_CAPACITY", "1")
# Every large tensor is fresh memory, and in small pages its page faults can cost more than its arithmetic.
if Path("/sys/kernel/mm/transparent_hugepage").exists():
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")


def rank() -> int:
    return int(os.environ.get("RANK", 0))


def world_size() -> int:
    return int(os.environ.get("WORLD_SIZE", 1))


def device() -> torch.device:
    if not torch.cuda.is_available():
        return torch.device("cpu")
    return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))


def uses_bf16(precision: Precision) -> bool:
    """`auto` takes bf16 where the hardware has it. Emulated, it is slower than fp32."""
    if precision != "auto":
        return precision == "bf16"
    if device().type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return any(torch.cpu.get_capabilities().get(feature) for feature in ("avx512_bf16", "amx_tile"))


def autocast(precision: Precision) -> torch.autocast:
    return torch.autocast(device().type, torch.bfloat16, enabled=uses_bf16(precision))


def tokens_per_pass(compute: ComputeConfig) -> int:
    """How many tokens go through the model at once: what fits a GPU, or what suits a CPU's caches."""
    if compute.tokens_per_pass:
        return compute.tokens_per_pass
    if device().type == "cpu":
        return 4096
    return max(2048, int(torch.cuda.get_device_properties(device()).total_memory // 2**30) * 640)


def for_inference(model: nn.Module, precision: Precision) -> None:
    """Casts matrices once, where autocast would on every call. Embeddings and norms keep their precision."""
    model.to(device()).eval().requires_grad_(False)
    if uses_bf16(precision):
        for module in model.modules():
            if isinstance(module, nn.Linear) or type(module).__name__ == "Conv1D":
                for name, weight in list(module.named_parameters(recurse=False)):
                    setattr(module, name, nn.Parameter(weight.to(torch.bfloat16), requires_grad=False))


def join_ranks() -> None:
    if world_size() > 1 and not dist.is_initialized():
        if device().type == "cuda":
            torch.cuda.set_device(device())
        dist.init_process_group("nccl" if device().type == "cuda" else "gloo")


def gathered(value: T) -> list[T]:
    """Every rank's `value`, on every rank."""
    if world_size() == 1:
        return [value]
    join_ranks()
    values: list[Any] = [None] * world_size()
    dist.all_gather_object(values, value)
    return values


def my_share(items: Sequence[T]) -> Sequence[T]:
    return items[rank() :: world_size()]
