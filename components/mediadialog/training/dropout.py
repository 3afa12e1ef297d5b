"""Dropout for the CPU, where drawing torch's random numbers takes a tenth of a training step."""

from functools import partial

import numpy as np
import torch
from torch import Tensor, nn


def use_quick_dropout(model: nn.Module) -> None:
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
