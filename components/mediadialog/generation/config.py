"""A row of the `generators` section of params.yaml, and how it is decoded."""

from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from mediadialog.training.config import TrainingConfig
from mediadialog.workspace.settings import Count, Rate, Settings, Share, Size, Weight


class GeneratorConfig(TrainingConfig):
    links: str
    labels: Literal["none", "labelled"] = "none"
    model: Literal["pretrained", "memnet", "rezero"] = "pretrained"
    base: str = "distilbert/distilgpt2"
    layout: Literal["script", "emnlp", "arxiv"] = "script"
    history: Literal["dialog"] | Size | Annotated[str, Field(pattern=r"^[1-9]\d* tokens$")] = "dialog"
    grounding: Literal["headlines", "passages"] = "headlines"
    segments: bool = True
    speakers: bool = False
    speaker_slot: bool = False
    guest_loss: bool = False
    requests: bool = False
    dialog_weight: Rate = 1.0
    pattern_weight: Weight = 0.0
    types_weight: Weight = 0.0
    max_tokens: Size = 1024
    target_tokens: Size = 192
    grounding_tokens: Size = 128
    rate_factors: list[Rate] = []
    search_share: Annotated[Share, Field(gt=0)] = 0.08
    # Only for the networks that take just their tokenizer and word embeddings from `base`.
    layers: Size = 6
    width: Annotated[Size, Field(multiple_of=32)] = 256

    @field_validator("model", mode="before")
    @classmethod
    def _from_format_1(cls, model: object) -> object:
        return "pretrained" if model == "causal" else model

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        faults = {
            "layout emnlp marks one target an example, so it needs a window such as history: 5": (
                self.layout == "emnlp" and self.history == "dialog"
            ),
            "layout emnlp has no place for a speaker; use script or arxiv": self.layout == "emnlp"
            and (self.speakers or self.speaker_slot),
            "max_tokens leaves no room for history beside target_tokens and grounding_tokens": (
                self.max_tokens < self.target_tokens + self.grounding_tokens + 32
            ),
            "requests and types_weight need labels: labelled": (self.requests or self.types_weight)
            and self.labels == "none",
            "requests are written into a turn's label, so they need layout: script": self.requests
            and self.layout != "script",
            "an encoder-decoder needs layout: emnlp": self.model in ("memnet", "rezero") and self.layout != "emnlp",
            "a model that starts from nothing needs an epoch, and takes no auxiliary loss": self.model != "pretrained"
            and (not self.epochs or self.pattern_weight or self.types_weight),
        }
        for fault, found in faults.items():
            if found:
                raise ValueError(fault)
        return self


class DecodingConfig(Settings):
    top_k: Size = 5
    temperature: Rate = 1.0
    max_new_tokens: Size = 96
    seed: Count = 0


class DomainConfig(Settings):
    """Another corpus of conversations, to compare perplexities across."""

    path: str


class CrossDomainConfig(GeneratorConfig):
    links: Literal["none"] = "none"
    tuned_on: str | None = None
    most_turns: Size | None = None
