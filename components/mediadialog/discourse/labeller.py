"""The labeller: the shipped model, with a workspace's own model for the attributes that it has learned."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
import polars as pl

from mediadialog.discourse.attributes import REPLY_OUTPUTS
from mediadialog.discourse.card import Card
from mediadialog.discourse.exchange_model import ExchangeModel, Floats
from mediadialog.discourse.exchanges import Exchange, exchanges_in
from mediadialog.workspace.compute import ComputeConfig

SHIPPED_FOLDER = Path(__file__).with_name("shipped")


class Model(Protocol):
    @property
    def outputs(self) -> list[str]: ...

    def probabilities(self, exchanges: Sequence[Exchange], compute: ComputeConfig) -> Floats:
        """[exchanges, outputs]"""


def load_stored(folder: Path) -> Model:
    card = Card.read(folder)
    if card.config.model == "exchange":
        return ExchangeModel.load(folder)
    from mediadialog.discourse.question_classifier import QuestionClassifier  # only these need torch

    return QuestionClassifier.load(folder, card)


class Labeller:
    """Models are loaded when they are first needed, by `load`."""

    def __init__(self, folder: Path = SHIPPED_FOLDER, load: Callable[[Path], Model] = load_stored) -> None:
        own, shipped = Card.read(folder), Card.read(SHIPPED_FOLDER)
        if folder == SHIPPED_FOLDER:
            own = own.model_copy(update={"thresholds": {}})
        self.card = own.completed_by(shipped)
        self._suppliers = dict.fromkeys(self.card.thresholds, folder) | dict.fromkeys(self.card.shipped, SHIPPED_FOLDER)
        self._model = cache(load)

    def probabilities(self, exchanges: Sequence[Exchange], compute: ComputeConfig | None = None) -> dict[str, Floats]:
        """By output. NaN for those that need a reply, where there is none."""
        return self._by_output(exchanges, compute or ComputeConfig(), {})

    def label(self, exchanges: pl.DataFrame | Sequence[Exchange], compute: ComputeConfig | None = None) -> pl.DataFrame:
        """A row an exchange: its attributes, and the probability of each output."""
        rows = exchanges_in(exchanges) if isinstance(exchanges, pl.DataFrame) else exchanges
        return self._decided(self.probabilities(rows, compute))

    def label_with_states(self, exchanges: pl.DataFrame) -> tuple[pl.DataFrame, Floats]:
        """And from the same pass the shipped model's [exchanges, width] states, for a small head to learn on."""
        rows, shipped = exchanges_in(exchanges), self._model(SHIPPED_FOLDER)
        assert isinstance(shipped, ExchangeModel)
        probabilities, states = shipped.read(rows, "probabilities", "states")
        return self._decided(self._by_output(rows, ComputeConfig(), {SHIPPED_FOLDER: probabilities})), states

    def _by_output(
        self, exchanges: Sequence[Exchange], compute: ComputeConfig, read: dict[Path, Floats]
    ) -> dict[str, Floats]:
        if not exchanges:
            return dict.fromkeys(self._suppliers, np.zeros(0, np.float32))
        found, replied = {}, [bool((exchange.answer or "").strip()) for exchange in exchanges]
        for output, folder in self._suppliers.items():
            model = self._model(folder)
            if folder not in read:
                read[folder] = model.probabilities(exchanges, compute)
            found[output] = read[folder][:, model.outputs.index(output)]
        return found | {output: np.where(replied, found[output], np.nan) for output in REPLY_OUTPUTS}

    def _decided(self, probabilities: dict[str, Floats]) -> pl.DataFrame:
        found = pl.DataFrame(probabilities).cast(pl.Float64).fill_nan(None)
        holds = {output: pl.col(output) >= threshold for output, threshold in self.card.thresholds.items()}
        short = pl.when(holds.pop("unanswered")).then(pl.lit("no")).otherwise(pl.lit("partly"))
        holds["answered"] = pl.when(holds["answered"]).then(pl.lit("yes")).when(~holds["answered"]).then(short)
        # The two are learned apart, and together may come to a little more than one.
        coherent = found.with_columns(pl.col("unanswered").clip(upper_bound=1 - pl.col("answered")))
        return found.select(**holds).hstack(coherent.select(pl.all().round(4).name.suffix("_probability")))
