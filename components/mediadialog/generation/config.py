"""A row of the `generators` section of params.yaml, and how it is decoded."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from mediadialog.training.config import TrainingConfig
from mediadialog.workspace.settings import Count, Rate, Settings, Size


class GeneratorConfig(TrainingConfig):
    links: str
    base: str = "distilbert/distilgpt2"
    layout: Literal["script", "emnlp", "arxiv"] = "script"
    history: Literal["dialog"] | Size | Annotated[str, Field(pattern=r"^[1-9]\d* tokens$")] = "dialog"
    grounding: Literal["headlines", "passages"] = "headlines"
    segments: bool = True
    speakers: bool = False
    guest_loss: bool = False
    max_tokens: Size = 1024
    target_tokens: Size = 192
    grounding_tokens: Size = 128

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.layout == "emnlp" and self.history == "dialog":
            raise ValueError(
                "layout emnlp marks one target an example, so it needs a window such as history: 5"
            )
        if self.layout == "emnlp" and self.speakers:
            raise ValueError("layout emnlp has no place for a speaker; use script or arxiv")
        if self.max_tokens < self.target_tokens + self.grounding_tokens + 32:
            raise ValueError(
                "max_tokens leaves no room for history beside target_tokens and grounding_tokens"
            )
        return self


class DecodingConfig(Settings):
    top_k: Size = 5
    temperature: Rate = 1.0
    max_new_tokens: Size = 96
    seed: Count = 0
