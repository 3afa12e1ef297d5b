"""Storing and loading weights. A tensor that is missing, spare or of another shape is an error."""

from collections.abc import Collection, Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from mediadialog.workspace.errors import InputError

_NAMES_SHOWN = 3


def save_weights(model: nn.Module, path: Path, *, except_under: str | None = None) -> None:
    """`except_under` names a part that is stored elsewhere, such as the pretrained base."""
    save_file({name: weight.cpu().clone() for name, weight in _tensors(model, except_under).items()}, path)


def load_weights(model: nn.Module, path: Path, *, except_under: str | None = None, optional: str | None = None) -> None:
    """`optional` names a part that stays as it is where the file has none of it."""
    wanted, stored = _tensors(model, except_under), read_weights(path)
    if optional and not any(name.startswith(f"{optional}.") for name in stored):
        wanted = {name: weight for name, weight in wanted.items() if not name.startswith(f"{optional}.")}
    fill_weights(wanted, stored, path)


def read_weights(path: Path) -> dict[str, Tensor]:
    try:
        return load_file(path)
    except (FileNotFoundError, SafetensorError) as error:
        raise unusable_weights(path, str(error)) from None


@torch.no_grad()
def fill_weights(wanted: Mapping[str, Tensor], stored: Mapping[str, Tensor], source: Path | str) -> None:
    """Copies `stored` into `wanted`, once it is known to fit."""
    check_weights(
        source,
        missing=wanted.keys() - stored.keys(),
        misshapen=[name for name in wanted if name in stored and wanted[name].shape != stored[name].shape],
        unknown=stored.keys() - wanted.keys(),
    )
    for name, weight in wanted.items():
        weight.copy_(stored[name])


def check_weights(
    source: Path | str, *, missing: Collection[str], misshapen: Collection[str], unknown: Collection[str] = ()
) -> None:
    faults = {"missing": missing, "of another shape": misshapen, "unknown to the model": unknown}
    if found := [f"{fault}: {_listed(names)}" for fault, names in faults.items() if names]:
        raise unusable_weights(source, "; ".join(found))


def unusable_weights(source: Path | str, cause: str) -> InputError:
    return InputError(f"The weights in {source} cannot be used ({cause}). Fetch or train them again.")


def _listed(names: Collection[str]) -> str:
    rest = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(sorted(names)[:_NAMES_SHOWN]) + rest


def _tensors(model: nn.Module, except_under: str | None) -> dict[str, Tensor]:
    tensors = model.state_dict().items()
    return {name: weight for name, weight in tensors if not (except_under and name.startswith(f"{except_under}."))}
