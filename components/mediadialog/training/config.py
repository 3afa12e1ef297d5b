"""How a model is trained."""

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
