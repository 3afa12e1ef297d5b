"""How a model is trained, and on what machines."""

from typing import Annotated, Literal

from pydantic import Field

from mediadialog.workspace.settings import Count, Rate, Settings, Share, Size, Weight

Precision = Literal["auto", "fp32", "bf16"]


class TrainingConfig(Settings):
    epochs: Count = 2
    learning_rate: Rate = 1e-4
    optimizer: Literal["adamw", "radam"] = "adamw"
    warmup: Annotated[Share, Field(lt=1)] = 0.05
    weight_decay: Weight = 0.01
    dropout: Annotated[Share, Field(lt=1)] = 0.1
    tokens_per_step: Size = 4096
    patience: Size = 1
    precision: Precision = "auto"
    seed: Count = 0


class ComputeConfig(Settings):
    """None of this makes a stage stale."""

    processes: Size = 1
    hosts: list[str] = []
    zero_stage: Literal[0, 1, 2] = 0
    tokens_per_pass: Size | None = None
    checkpoint_minutes: Weight = 10
    parallel_stages: Size | None = None
