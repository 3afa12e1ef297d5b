"""What the one harness asks of a generator's network."""

from torch import Tensor

from mediadialog.generation.sampling import Decoder
from mediadialog.training.objective import Objective
from mediadialog.training.sequences import Batch


class TurnModel(Objective):
    def scored_tokens(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The places of the tokens that belong to targets, and the loss of each."""
        raise NotImplementedError

    def decoder(self, batch: Batch, sequences: Tensor, starts: Tensor) -> Decoder:
        """Row r continues sequence `sequences[r]` of the batch from its token `starts[r]`."""
        raise NotImplementedError

    def losses(self, batch: Batch) -> Tensor:
        return self.scored_tokens(batch)[1].sum()[None]
