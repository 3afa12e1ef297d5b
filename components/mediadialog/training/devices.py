"""The device, the precision that suits it, and this process's place among the ranks."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
import torch.distributed as dist
from torch import nn

from mediadialog.training.config import Precision
from mediadialog.training.cuda import ready_gpu
from mediadialog.workspace.gpus import cpu_is_chosen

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
    gpu = None if cpu_is_chosen() else ready_gpu(int(os.environ.get("LOCAL_RANK", 0)))
    return gpu or torch.device("cpu")


def answering_device() -> torch.device:
    """For labelling and suggesting, which also use Apple's GPU. The pipeline's training and metrics do not."""
    return torch.device("mps") if torch.backends.mps.is_available() and not cpu_is_chosen() else device()


def device_of(model: nn.Module) -> torch.device:
    return next(model.parameters()).device


def uses_bf16(precision: Precision, place: torch.device | None = None) -> bool:
    """`auto` takes bf16 where the hardware has it. Emulated, it is slower than fp32."""
    if precision != "auto":
        return precision == "bf16"
    kind = (place or device()).type
    if kind == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return kind == "cpu" and any(torch.cpu.get_capabilities().get(feature) for feature in ("avx512_bf16", "amx_tile"))


def autocast(precision: Precision, place: torch.device | None = None) -> torch.autocast:
    return torch.autocast((place or device()).type, torch.bfloat16, enabled=uses_bf16(precision, place))


def for_inference(model: nn.Module, precision: Precision, place: torch.device | None = None) -> None:
    """Casts matrices once, where autocast would on every call. Embeddings and norms keep their precision."""
    model.to(place or device()).eval().requires_grad_(False)
    if uses_bf16(precision, place):
        for module in model.modules():
            if isinstance(module, nn.Linear) or type(module).__name__ == "Conv1D":
                for name, weight in list(module.named_parameters(recurse=False)):
                    setattr(module, name, nn.Parameter(weight.to(torch.bfloat16), requires_grad=False))


def join_ranks() -> None:
    if world_size() > 1 and not dist.is_initialized():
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
