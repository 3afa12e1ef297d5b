"""What the loop asks of a model."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from mediadialog.training.config import Precision
from mediadialog.training.devices import autocast
from mediadialog.training.sequences import Batch

# Parts that start from nothing learn this much faster than pretrained ones.
NEW_PARTS_RATE = 10
# An auxiliary head has one short run in which to learn, however small a step size suits its base.
LEAST_HEAD_RATE = 1.5e-3


class Objective(nn.Module):
    """A model that supplies its losses. The first is the one that early stopping watches."""

    loss_weights: tuple[float, ...] = (1.0,)  # any beyond the losses that its examples count are ignored
    precision: Precision = "auto"
    pads = False

    def losses(self, batch: Batch) -> Tensor:
        """[losses], each summed over its items in the batch."""
        raise NotImplementedError

    def new_parameters(self) -> Iterator[nn.Parameter]:
        """Parameters added to a pretrained base."""
        return iter(())

    def head_parameters(self) -> Iterator[nn.Parameter]:
        """Those of the new parameters that serve only an auxiliary loss."""
        return iter(())

    def compile_for_training(self) -> None:
        """Called on a GPU only."""

    def forward(self, batch: Batch) -> Tensor:
        with autocast(self.precision):
            return self.losses(batch).to(torch.float32)
