"""What is stored beside a generator's weights. Reading it takes no model library."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, NotRequired, Self, TypedDict

from mediadialog.generation.config import GeneratorConfig
from mediadialog.retrieval.config import LinkProtocol
from mediadialog.workspace.outputs import read_json, read_stamped_json, write_json, write_stamped_json


class StoredGenerator(NamedTuple):
    config: GeneratorConfig
    hosts: Sequence[str]
    attributes: Sequence[str]

    @classmethod
    def read(cls, folder: Path) -> Self:
        stored = read_stamped_json(folder / "generator.json")
        return cls(GeneratorConfig(**stored["config"]), stored["hosts"], stored["attributes"])

    def write(self, folder: Path) -> None:
        write_stamped_json(folder / "generator.json", self._asdict() | {"config": self.config.model_dump()})


class Trial(TypedDict):
    learning_rate: float
    dev_loss: float


class Fit(TypedDict):
    """An untuned row has an empty curve, and no counts. With a curve, `best_epoch` 0 says that tuning lost on dev."""

    curve: Sequence[Mapping[str, float]]
    best_epoch: int
    learning_rate: NotRequired[float]
    search: NotRequired[list[Trial]]
    untuned_dev_loss: NotRequired[float]
    targets: NotRequired[int]
    targets_cut: NotRequired[int]
    sequences: NotRequired[int]
    tokens: NotRequired[int]


class Training(Fit):
    protocol: LinkProtocol
    sources: list[str]
    uses_sample: bool


def read_training(folder: Path) -> Training:
    return read_json(folder / "training.json")


def write_training(folder: Path, training: Training) -> None:
    write_json(folder / "training.json", training)
