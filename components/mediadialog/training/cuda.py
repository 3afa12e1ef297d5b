"""Whether torch can use this machine's GPU, and what it can do there."""

import os
import shutil
import sysconfig
import warnings
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import torch

from mediadialog.workspace.errors import ParameterError
from mediadialog.workspace.gpus import CHOOSING_THE_CPU, ask_driver, check_one_each, visible_gpus

_FIRST_DRIVERS = {12: 525, 13: 580}  # by major release of CUDA


@cache
def ready_gpu(number: int) -> torch.device | None:
    """None where there is no GPU. One that torch cannot use is an error, since a CPU would take days over its work."""
    with warnings.catch_warnings(action="ignore"):  # torch only warns of an old driver or an unknown GPU
        if not torch.cuda.is_available():
            if visible_gpus() and ask_driver("name"):
                raise _unusable("it finds no GPU")
            return None
        check_one_each(number + 1, torch.cuda.device_count())
        try:
            _try_out(gpu := torch.device("cuda", number))
        except RuntimeError as error:
            raise _unusable(str(error).partition("\n")[0]) from None
    # cuDNN's attention makes a plan for each new shape, and few of our batches share one.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return gpu


def _try_out(gpu: torch.device) -> None:
    """A build with no kernels for this GPU still calls it available."""
    torch.cuda.set_device(gpu)
    torch.ones(1, device=gpu).item()


def _unusable(reason: str) -> ParameterError:
    name = next(iter(ask_driver("name")), "GPU")
    return ParameterError(
        f"torch {torch.__version__} cannot use this machine's {name}: {reason}. {_remedy()} {CHOOSING_THE_CPU}"
    )


def _remedy() -> str:
    driver = min((int(version.partition(".")[0]) for version in ask_driver("driver_version")), default=None)
    if driver and driver < _FIRST_DRIVERS[12]:
        return f"Update NVIDIA's driver from {driver} to {_FIRST_DRIVERS[13]} or later."
    capabilities = [float(value) for value in ask_driver("compute_cap") if value[:1].isdigit()]
    if driver and capabilities:
        cuda = _fitting_cuda(driver, min(capabilities))
        if cuda != torch.version.cuda:
            build = f"torch=={torch.__version__.partition('+')[0]}+cu{cuda.replace('.', '')}"
            return f"Install {build}, the build for CUDA {cuda}, from PyTorch's own package index."
    return "Check that CUDA_VISIBLE_DEVICES names it, and that no other program has filled it."


def _fitting_cuda(driver: int, capability: float) -> str:
    """Of torch's builds, only 12.6 has kernels for GPUs before Turing, and only it lacks them for Blackwell."""
    if capability >= 7.5 and driver >= _FIRST_DRIVERS[13]:
        return "13.0"
    return "12.9" if capability >= 10 else "12.6"


def is_ampere_or_later(place: torch.device) -> bool:
    """Flash attention needs that, and Triton supports nothing older."""
    return place.type == "cuda" and torch.cuda.get_device_capability(place)[0] >= 8


def can_compile() -> bool:
    """Triton builds a launcher for its kernels, with one of these compilers and against Python's headers."""
    compilers = [os.environ["CC"]] if "CC" in os.environ else ["gcc", "clang"]
    headers = Path(sysconfig.get_path("include"), "Python.h")
    return any(map(shutil.which, compilers)) and headers.exists() and find_spec("triton") is not None
