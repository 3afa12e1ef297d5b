"""The `labels`, `classifiers`, `role_change` and `analysis` sections of params.yaml."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from mediadialog.training.config import TrainingConfig
from mediadialog.workspace.settings import Count, Rate, Settings, Share, Size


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


class LabelsConfig(Settings):
    folder: str = "data/labels"
    seed_labels: bool = True
    dev: Share = 0.1
    test: Share = 0.1

    @model_validator(mode="after")
    def _leaves_three_parts(self) -> Self:
        if not (self.dev > 0 and self.test > 0 and self.dev + self.test < 1):
            raise ValueError("dev and test must each be above 0, and together under 1")
        return self


class AnalysisConfig(Settings):
    by: list[str] = []
    where: list[str] = []
    sample: str = "data/validation"
