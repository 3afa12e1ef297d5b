"""A row of the `linkers` section of params.yaml."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import model_validator

from mediadialog.generation.config import GeneratorConfig
from mediadialog.workspace.settings import Count, Rate, Share, Size

_PRETRAINED = {
    "layout": "script",
    "history": "dialog",
    "segments": False,
    "opening_words": 60,
    "epochs": 1,
    "learning_rate": 1e-4,
    "tokens_per_step": 512,
    "rounds": 2,
    "sample": 1,
}


class LinkerConfig(GeneratorConfig):
    """`links` names the candidates, and with them the protocol. `epochs` is the length of one round.

    The defaults are those of the paper's linker. A pretrained one has its own.
    """

    links: Literal["none", "retrieved", "retrieved-oracle"]
    model: Literal["pretrained", "rezero"] = "rezero"
    layout: Literal["script", "emnlp"] = "emnlp"
    history: Literal["dialog"] | Size = 5
    opening_words: Size | None = None
    max_tokens: Size = 512
    grounding_tokens: Count = 48
    epochs: Size = 3
    patience: Size = 3
    learning_rate: Rate = 1e-3
    warmup: Share = 0.0
    reassign: bool = True
    rounds: Size = 4
    sample: Size = 10

    @property
    def oracle(self) -> bool:
        return self.links == "retrieved-oracle"

    @model_validator(mode="before")
    @classmethod
    def _defaults_of_its_model(cls, values: Any) -> Any:
        pretrained = isinstance(values, Mapping) and values.get("model") == "pretrained"
        return {**_PRETRAINED, **values} if pretrained else values
