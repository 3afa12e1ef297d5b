"""The question-type labeller."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mediadialog.discourse.classifier import Piece, Probabilities, TextClassifier, to_sequences
from mediadialog.discourse.config import ClassifierConfig
from mediadialog.discourse.question_text import question_text
from mediadialog.training.pretrained import tokenize
from mediadialog.training.sequences import Sequences
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.outputs import read_stamped_json

CARD = "labeller.json"


@dataclass(frozen=True)
class Labeller:
    """`card` records its version, settings, attributes, thresholds, training labels and test scores."""

    classifier: TextClassifier
    card: dict[str, Any]

    @classmethod
    def load(cls, folder: Path) -> Self:
        card = read_stamped_json(folder / CARD)
        return cls(TextClassifier.load(folder, ClassifierConfig(**card["config"]), packs=card["packs"]), card)

    @property
    def thresholds(self) -> dict[str, float]:
        return self.card["thresholds"]

    def probabilities(self, pairs: Sequence[tuple[str, str]], compute: ComputeConfig | None = None) -> Probabilities:
        """[pairs, attributes], for pairs of the previous turn and the host's turn."""
        return self.classifier.predict(encode_questions(self.classifier, pairs), compute or ComputeConfig())

    def columns(
        self, pairs: Sequence[tuple[str, str]], compute: ComputeConfig | None = None
    ) -> dict[str, NDArray[Any]]:
        """For each attribute, its answers and their probabilities."""
        found = dict(zip(self.thresholds, self.probabilities(pairs, compute).T, strict=True))
        answers = {attribute: found[attribute] >= threshold for attribute, threshold in self.thresholds.items()}
        return answers | {
            f"{attribute}_probability": values.astype(float).round(4) for attribute, values in found.items()
        }


def encode_questions(
    classifier: TextClassifier, pairs: Sequence[tuple[str, str]], labels: NDArray[np.float32] | None = None
) -> Sequences:
    """[CLS] history [SEP] frame [SEP] question [SEP]. The question is kept first, then the ends of the others."""
    tokenizer, config = classifier.tokenizer, classifier.config
    assert isinstance(config, ClassifierConfig)
    first, separator = [tokenizer.cls_token_id], [tokenizer.sep_token_id]
    parts = tokenize(tokenizer, [part for pair in pairs for part in question_text(*pair)])
    examples = []
    for history, frame, question in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        room = config.max_tokens - 4
        question = question[-room:]
        history = _last(history, min(room - len(question), room // 4) if config.history else 0)
        frame = _last(frame, room - len(question) - len(history))
        examples.append([Piece(first + history + separator + frame + separator, 0), Piece(question + separator, 1)])
    return to_sequences(examples, labels)


def _last(ids: list[int], count: int) -> list[int]:
    return ids[max(0, len(ids) - count) :]
