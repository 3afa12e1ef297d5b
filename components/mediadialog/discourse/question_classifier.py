"""The EMNLP paper's classifiers (Table 2), which read a turn's last question and say what kind it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from mediadialog.corpus.sentences import split_sentences
from mediadialog.discourse.card import Card
from mediadialog.discourse.classifier import Piece, Probabilities, TextClassifier, predict, to_sequences
from mediadialog.discourse.config import ClassifierConfig
from mediadialog.discourse.records import Exchange
from mediadialog.training.pretrained import tokenize
from mediadialog.training.sequences import Sequences
from mediadialog.workspace.compute import ComputeConfig

_MOST_CHARACTERS = 1500


class QuestionText(NamedTuple):
    history: str
    frame: str
    question: str


def question_text(history: str, turn: str, history_words: int) -> QuestionText:
    """The rubric labels a turn's last question, and reads what comes before it as its frame."""
    turn = " ".join(turn.split())
    if "?" in turn:
        turn = turn[: turn.rindex("?") + 1][-_MOST_CHARACTERS:]
        *frame, question = split_sentences(turn)
    else:
        frame, question = [], turn[-_MOST_CHARACTERS:]
    return QuestionText(" ".join(history[-_MOST_CHARACTERS:].split()[-history_words:]), " ".join(frame), question)


@dataclass(frozen=True)
class QuestionClassifier:
    classifier: TextClassifier
    config: ClassifierConfig
    outputs: list[str]

    @classmethod
    def create(cls, config: ClassifierConfig, outputs: list[str]) -> Self:
        return cls(TextClassifier.create(config, len(outputs)), config, outputs)

    @classmethod
    def load(cls, folder: Path, card: Card) -> Self:
        return cls(TextClassifier.load(folder, card.config, packs=card.packs), card.config, list(card.thresholds))

    def save(self, folder: Path) -> None:
        self.classifier.save(folder)

    def probabilities(self, exchanges: Sequence[Exchange], compute: ComputeConfig) -> Probabilities:
        return predict(self.classifier.model, self.encode(exchanges), compute)

    def encode(self, exchanges: Sequence[Exchange], labels: Probabilities | None = None) -> Sequences:
        """[CLS] history [SEP] frame [SEP] question [SEP]. The question is kept first, then the ends of the others."""
        tokenizer, room = self.classifier.tokenizer, self.config.max_tokens - 4
        first, separator = [tokenizer.cls_token_id], [tokenizer.sep_token_id]
        texts = (question_text(history, turn, self.config.history_words) for history, turn, _ in exchanges)
        parts = tokenize(tokenizer, [part for text in texts for part in text])
        examples = []
        for history, frame, question in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            question = question[-room:]
            history = _last(history, min(room - len(question), room // 4) if self.config.history else 0)
            frame = _last(frame, room - len(question) - len(history))
            examples.append([Piece(first + history + separator + frame + separator, 0), Piece(question + separator, 1)])
        return to_sequences(examples, labels)


def _last(ids: list[int], count: int) -> list[int]:
    return ids[max(0, len(ids) - count) :]
