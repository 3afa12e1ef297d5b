"""Labelling a large corpus on GPUs, or on several processes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mediadialog.discourse.exchange_model import ExchangeModel, Floats
from mediadialog.discourse.exchange_network import ExchangeNetwork
from mediadialog.discourse.labeller import Model, load_stored
from mediadialog.discourse.records import Exchange
from mediadialog.training.devices import device, for_inference, gathered, my_share, world_size
from mediadialog.workspace.compute import ComputeConfig


@dataclass(frozen=True)
class _Shared:
    model: ExchangeModel

    @property
    def outputs(self) -> list[str]:
        return self.model.outputs

    def probabilities(self, exchanges: Sequence[Exchange], compute: ComputeConfig) -> Floats:
        found = np.zeros((len(exchanges), len(self.outputs)), np.float32)
        for number, share in enumerate(gathered(self.model.probabilities(my_share(exchanges), compute))):
            found[number :: world_size()] = share
        return found


def load_on_ranks(folder: Path) -> Model:
    """Every rank must ask for the same exchanges, and gets the results of all."""
    model = load_stored(folder)
    if not isinstance(model, ExchangeModel):
        return model
    if device().type == "cpu":
        return _Shared(model)
    network = ExchangeNetwork.from_stored(model)
    for_inference(network, network.precision)
    return network
