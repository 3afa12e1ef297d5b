"""What the one harness asks of a generator's network."""

from torch import Tensor

from mediadialog.generation.encoding import UNSCORED
from mediadialog.generation.sampling import Decoder
from mediadialog.generation.shared_prefix import RereadingDecoder
from mediadialog.training.cross_entropy import token_losses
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


class NextTokenModel(TurnModel):
    """A network that predicts each token from those before it in its sequence."""

    def logits(self, batch: Batch, at: Tensor) -> Tensor:
        """[len(at), vocabulary]: the predictions made at the places `at`, and nowhere else."""
        raise NotImplementedError

    def scored_tokens(self, batch: Batch) -> tuple[Tensor, Tensor]:
        places = (batch.tokens["targets"] != UNSCORED).nonzero()[:, 0]
        return places, token_losses(self.logits(batch, places - 1), batch.tokens["ids"][places])

    def decoder(self, batch: Batch, sequences: Tensor, starts: Tensor) -> Decoder:
        return RereadingDecoder(self.logits, batch, sequences, starts)
