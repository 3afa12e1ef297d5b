"""The `labels`, `classifiers` and `role_change` sections of params.yaml."""

from typing import Annotated, Literal

from pydantic import Field

from mediadialog.corpus.config import HeldOutShares
from mediadialog.training.config import TrainingConfig
from mediadialog.workspace.settings import Count, Rate, Share, Size


class TextModelConfig(TrainingConfig):
    """With no key changed, these are the default labeller's settings."""

    model: Literal["encoder", "mlp", "cnn", "lstm"] = "encoder"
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
    history: bool = True


class RoleChangeConfig(TextModelConfig):
    speakers: bool = False
    most_examples: Size | None = None


class LabelsConfig(HeldOutShares):
    folder: str = "data/labels"
    seed_labels: bool = True
