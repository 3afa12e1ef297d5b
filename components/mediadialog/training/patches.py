"""Every change that we make to DeepSpeed, Transformers and DVCLive, and every private name that we read.

Each has its reason. Look here first when one of them is upgraded.
"""

import logging
import os
import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
import torch.nn.functional as F
import transformers
from torch import Tensor, nn

from mediadialog.training.attention import PACKED, Attender
from mediadialog.training.devices import device

# DeepSpeed


def import_deepspeed() -> Any:
    """Only when training starts: it takes seconds, and picks its accelerator as it is imported."""
    os.environ.setdefault("DS_ACCELERATOR", device().type)
    # On import DeepSpeed has the C compiler try out ops that we never use, and its logger takes standard output.
    with patch.dict(os.environ, CC="false"), redirect_stdout(sys.stderr):
        import deepspeed
    logging.getLogger("DeepSpeed").setLevel(logging.ERROR)
    # Otherwise a CPU run compiles a shared-memory op: a minute's wait, or an error with no compiler.
    deepspeed.ops.__compatible_ops__["deepspeed_shm_comm"] = False
    return deepspeed


def leave_averaging_to_us(engine: Any) -> None:
    """Without ZeRO the loop averages gradients after a step's passes, so that one rank can take its passes again.

    A single rank skips it: it would copy every gradient twice, to average it with itself.
    """
    if not engine.zero_optimization():
        engine.enable_backward_allreduce = False


# Transformers

# Its warnings and bars would bury our own. The one that matters, of weights left random, `load_model` makes an error.
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def _attend(
    layer: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Any,
    *,
    attender: Attender,
    scaling: float | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    # Rotary embeddings leave queries and keys in fp32 under autocast.
    query, key, value = [part[0].transpose(0, 1).to(value.dtype) for part in (query, key, value)]
    return attender(layer, query, key, value, scaling)[None], None


# Stock attention needs padding or a mask over the whole batch. This hands over to the `attender` of each call.
transformers.AttentionInterface.register(PACKED, _attend)


def attention_of(model: Any) -> str:
    """Transformers has a setter for this, and no getter."""
    return model.config._attn_implementation


def takes_our_attention(model: Any) -> bool:
    return model._supports_attention_backend


def blocks_of(model: Any) -> list[nn.Module]:
    """The repeated layers, which a model names only for sharding."""
    return [module for module in model.modules() if type(module).__name__ in (model._no_split_modules or ())]


def use_fused_gelu(config: Any) -> None:
    """GPT-2 spells out in several kernels a function that torch has in one."""
    if getattr(config, "activation_function", None) == "gelu_new":
        config.activation_function = "gelu_pytorch_tanh"


def centre_head(head: nn.Module) -> None:
    """Takes a constant from each token's logits, which changes no probability.

    GPT-2's logits lie near -100, where bf16 steps by 0.5. Near zero they keep their precision.
    """
    if isinstance(head, nn.Linear) and head.bias is None:
        head.forward = partial(_centred_logits, head, head.weight.detach().mean(dim=0))


def restore_head(head: nn.Module) -> None:
    vars(head).pop("forward", None)


def _centred_logits(head: nn.Linear, centre: Tensor, hidden: Tensor) -> Tensor:
    flat, weight = hidden.flatten(0, -2), head.weight
    shift = -(flat.detach().float() * centre.to(flat.device)).sum(dim=1, keepdim=True)
    if weight.is_cuda:  # tensor cores want a multiple of 64 rows
        weight = F.pad(weight, (0, 0, 0, -len(weight) % 64))
    logits = F.linear(flat, weight, shift)
    return (logits[:, : head.out_features] if weight.is_cuda else logits).unflatten(0, hidden.shape[:-1])


def use_quick_dropout(model: nn.Module) -> None:
    """On a CPU, drawing torch's random numbers takes a tenth of a training step."""
    for module in model.modules():
        if type(module) is nn.Dropout and module.p:
            module.forward = partial(_drop, module)  # type: ignore[method-assign]


def _drop(module: nn.Dropout, values: Tensor) -> Tensor:
    if not module.training:
        return values
    # Seeded from torch, so that torch.manual_seed still decides. Each 64 random bits serve four values.
    bits = np.random.SFC64(int(torch.randint(2**62, ()))).random_raw(values.numel() // 4 + 1)
    kept = torch.from_numpy(bits.view(np.uint16)[: values.numel()] >= round(module.p * 65536))
    return (values * kept.view(torch.uint8).to(values.dtype).view(values.shape)).mul_(1 / (1 - module.p))


# DVCLive


def live_without_git(folder: Path) -> Any:
    from dvclive import Live  # a GPU image need not have it

    class Curves(Live):
        def _init_dvc(self) -> None:
            """DVC tracks the folder already, and DVCLive's own look at git fails before the first commit."""

    return Curves(dir=str(folder), dvcyaml=None, save_dvc_exp=False, report=None)
