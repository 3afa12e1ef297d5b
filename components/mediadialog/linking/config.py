"""A row of the `linkers` section of params.yaml."""

from typing import Literal

from mediadialog.generation.config import GeneratorConfig
from mediadialog.workspace.settings import Count, Rate, Share, Size


class LinkerConfig(GeneratorConfig):
    """`links` names the candidates, and with them the protocol. `epochs` is the length of one round."""

    links: Literal["none", "retrieved", "retrieved-oracle"]
    model: Literal["rezero"] = "rezero"
    layout: Literal["emnlp"] = "emnlp"
    history: Size = 5
    max_tokens: Size = 512
    grounding_tokens: Count = 48
    epochs: Size = 3
    patience: Size = 3
    learning_rate: Rate = 1e-3
    warmup: Share = 0.0
    reassign: bool = True
    rounds: Size = 4
    sample: Size = 10
