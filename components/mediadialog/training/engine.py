"""Setting up DeepSpeed, the same way for one CPU, one GPU and many nodes."""

import os
import sys
from typing import Any

import torch
from torch.distributed import HashStore  # type: ignore[attr-defined]

from mediadialog.training.config import TrainingConfig
from mediadialog.training.cuda import can_compile, is_ampere_or_later
from mediadialog.training.devices import device, join_ranks
from mediadialog.training.objective import LEAST_HEAD_RATE, NEW_PARTS_RATE, Objective
from mediadialog.training.patches import import_deepspeed, leave_averaging_to_us, use_quick_dropout
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.progress import note


def start_engine(model: Objective, config: TrainingConfig, compute: ComputeConfig) -> Any:
    _start_process_group()
    deepspeed = import_deepspeed()
    settings = {
        # The loop makes its own batches and marks each step's end, so these two only satisfy DeepSpeed.
        "train_micro_batch_size_per_gpu": 1,
        "gradient_accumulation_steps": 1,
        "gradient_clipping": 1.0,
        "zero_optimization": {"stage": compute.zero_stage, "reduce_bucket_size": 50_000_000},
        "zero_allow_untested_optimizer": True,
        "zero_force_ds_cpu_optimizer": False,
        "timers": {"throughput": {"enabled": False}},
    }
    model.to(device())
    if device().type == "cpu":
        use_quick_dropout(model)
    elif is_ampere_or_later(device()):
        _compile(model)
    engine, *_ = deepspeed.initialize(model=model, optimizer=_optimizer(model, config), config=settings)
    leave_averaging_to_us(engine)
    return engine


def _compile(model: Objective) -> None:
    if can_compile():
        model.compile_for_training()
    else:
        note("Training without compiled kernels, which need Triton, gcc or clang, and Python's headers.")


def _start_process_group() -> None:
    join_ranks()
    if not torch.distributed.is_initialized():
        # A group of one needs no launcher, and with a store in memory it opens no port beyond loopback.
        os.environ.setdefault("LOCAL_RANK", "0")
        os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")
        backend = "nccl" if device().type == "cuda" else "gloo"
        torch.distributed.init_process_group(backend, store=HashStore(), rank=0, world_size=1)


def _optimizer(model: Objective, config: TrainingConfig) -> torch.optim.Optimizer:
    new_rate = config.learning_rate * NEW_PARTS_RATE
    rates = dict.fromkeys(model.new_parameters(), new_rate)
    rates |= dict.fromkeys(model.head_parameters(), max(new_rate, LEAST_HEAD_RATE))
    groups: dict[tuple[float, bool], list[torch.nn.Parameter]] = {}
    for parameter in model.parameters():
        if parameter.requires_grad:
            groups.setdefault((rates.get(parameter, config.learning_rate), parameter.ndim > 1), []).append(parameter)
    settings = [
        {
            "params": parameters,
            "peak_lr": rate,
            "weight_decay": config.weight_decay if is_matrix else 0.0,
        }
        for (rate, is_matrix), parameters in groups.items()
    ]
    if config.optimizer == "radam":
        return torch.optim.RAdam(settings, lr=config.learning_rate, decoupled_weight_decay=True)
    return torch.optim.AdamW(settings, lr=config.learning_rate, fused=True)
