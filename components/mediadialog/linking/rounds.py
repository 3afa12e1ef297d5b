"""What a finished round of the ascent leaves: enough to start the next, or to go back to the best."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from safetensors.torch import load_file, save_file
from torch import nn

from mediadialog.linking.assignment import Ranking
from mediadialog.training.devices import gathered, rank
from mediadialog.workspace.outputs import atomic_path, read_json, write_json
from mediadialog.workspace.progress import note


@dataclass
class Rounds:
    """`links` are the best round's, and so are the weights that are kept."""

    identity: str
    links: Ranking
    outcomes: list[dict[str, float]] = field(default_factory=list)
    curve: list[dict[str, float]] = field(default_factory=list)
    best: int = 0

    @classmethod
    def resume(cls, folder: Path, identity: str, links: Ranking, linker: nn.Module) -> Self:
        path = folder / "rounds.json"
        if path.exists() and (rounds := cls(**read_json(path))).identity == identity:
            rounds.load_best(folder, linker)
            note(f"Resuming after round {len(rounds.outcomes)}.")
            return rounds
        if rank() == 0:
            path.unlink(missing_ok=True)
        return cls(identity, links)

    @property
    def improving(self) -> bool:
        return self.best == len(self.outcomes)

    def load_best(self, folder: Path, linker: nn.Module) -> None:
        linker.load_state_dict(load_file(_weights(folder, self.best)), strict=False)

    def save(self, folder: Path, linker: nn.Module) -> None:
        if rank() == 0:
            if self.improving:
                learned = {key: w.detach().cpu().clone() for key, w in linker.named_parameters() if w.requires_grad}
                with atomic_path(_weights(folder, self.best)) as draft:
                    save_file(learned, draft)
            write_json(folder / "rounds.json", asdict(self))
            _weights(folder, self.best - 1).unlink(missing_ok=True)
        gathered(None)  # no rank reads the weights before they are written


def _weights(folder: Path, number: int) -> Path:
    return folder / f"round-{number}.safetensors"
