"""A labeller's card: what it says, what it learned from, and how well it does."""

import hashlib
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, SerializeAsAny, computed_field

from mediadialog.corpus.records import Split
from mediadialog.discourse.attributes import in_order, kinds_among
from mediadialog.discourse.config import ClassifierConfig, StudentConfig
from mediadialog.statistics.agreement import Agreement
from mediadialog.statistics.bootstrap import Estimate
from mediadialog.workspace.outputs import read_stamped_json, write_stamped_json

CARD = "labeller.json"


class Scores(BaseModel):
    """F1, macro F1, accuracy, precision and recall, beside those of always saying yes."""

    questions: int
    model: dict[str, Estimate]
    always_yes: dict[str, Estimate]


class Kappa(BaseModel):
    kappa: float | None
    pairs: int

    @classmethod
    def of(cls, agreement: Agreement) -> Self:
        return cls(**agreement._asdict())


def score_name(output: str) -> str:
    """Most questions are answered, so it is the rest that a labeller is scored on finding."""
    return "not_fully_answered" if output == "answered" else output


class Card(BaseModel):
    """`thresholds` has an entry for each output, and `shipped` names those that are left to the shipped model."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    version: str
    config: SerializeAsAny[ClassifierConfig | StudentConfig]
    thresholds: dict[str, float] = {}
    shipped: list[str] = []
    questions: dict[Split, int] = {}
    labellers: dict[str, int] = {}
    agreement: dict[str, Kappa] = {}
    scores: dict[str, Scores] = {}
    packs: bool = False

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls.model_validate(read_stamped_json(folder / CARD))

    def write(self, folder: Path) -> None:
        write_stamped_json(folder / CARD, self.model_dump(mode="json"))

    @property
    def attributes(self) -> list[str]:
        return [output for output in self.thresholds if output != "unanswered"]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def kinds(self) -> list[str]:
        return kinds_among(self.thresholds)

    def completed_by(self, shipped: "Card") -> "Card":
        """With the shipped model's thresholds and scores for the outputs that this one lacks."""
        lacking = [output for output in shipped.thresholds if output not in self.thresholds]
        if not self.thresholds:
            return shipped.model_copy(update={"shipped": lacking})
        if not lacking:
            return self
        thresholds = shipped.thresholds | self.thresholds
        scores = self.scores | {name: shipped.scores[name] for name in map(score_name, lacking)}
        outputs = in_order(thresholds)
        return self.model_copy(
            update={
                "version": version_of(self.version, shipped.version),
                "thresholds": {output: thresholds[output] for output in outputs},
                "shipped": lacking,
                "scores": {name: scores[name] for name in map(score_name, outputs) if name in scores},
            }
        )


def version_of(*parts: str) -> str:
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:12]
