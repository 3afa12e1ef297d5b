"""The `labels`, `classifiers`, `students` and `role_change` sections of params.yaml."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from mediadialog.corpus.config import HeldOutShares
from mediadialog.training.config import TrainingConfig
from mediadialog.workspace.settings import Count, Name, Rate, Share, Size

SHIPPED = "shipped"


class TextModelConfig(TrainingConfig):
    model: Literal["encoder", "mlp", "cnn", "lstm", "exchange"] = "encoder"
    base: str = "answerdotai/ModernBERT-base"
    pooling: Literal["mean", "first"] = "mean"
    frozen_layers: Count = 10
    max_tokens: Annotated[Size, Field(ge=32)] = 112
    epochs: Size = 2
    patience: Size = 3
    learning_rate: Rate = 2e-4
    warmup: Annotated[Share, Field(lt=1)] = 0.1
    tokens_per_step: Size = 1024


class ClassifierConfig(TextModelConfig):
    """`exchange` reads a whole exchange, and the other models a question as in the EMNLP paper."""

    history: bool = True
    history_words: Size = 16
    layers: Size | None = None

    @property
    def tunes_shipped(self) -> bool:
        return self.base == SHIPPED

    @model_validator(mode="after")
    def _check_model(self) -> Self:
        if self.model != "exchange" and (self.tunes_shipped or self.layers):
            raise ValueError(f"`base: {SHIPPED}` and `layers` need `model: exchange`")
        return self


class StudentConfig(ClassifierConfig):
    """An exchange model that also learns its teacher's reading of the corpus."""

    model: Literal["exchange"] = "exchange"
    base: str = "sentence-transformers/all-MiniLM-L6-v2"
    frozen_layers: Count = 0
    teacher: Name
    unlabelled: Size = 40_000
    label_repeats: Size = 2

    @model_validator(mode="after")
    def _check_base(self) -> Self:
        if self.tunes_shipped:
            raise ValueError("a student starts from a Hugging Face encoder or a folder")
        return self


class RoleChangeConfig(TextModelConfig):
    model: Literal["encoder", "mlp", "cnn", "lstm"] = "encoder"
    speakers: bool = False
    most_examples: Size | None = None


class LabelsConfig(HeldOutShares):
    folder: str = "data/labels"
    seed_labels: bool = True
