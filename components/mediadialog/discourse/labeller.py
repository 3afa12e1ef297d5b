"""The labeller: the shipped model, with a workspace's own model for the attributes that it has learned."""

from collections.abc import Callable, Sequence
from functools import cache
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np

from mediadialog.discourse.attributes import REPLY_OUTPUTS
from mediadialog.discourse.card import Card
from mediadialog.discourse.exchange_model import ExchangeModel, Floats
from mediadialog.discourse.records import Exchange, exchanges_in
from mediadialog.workspace.compute import ComputeConfig

if TYPE_CHECKING:
    import polars as pl

Columns = dict[str, list[bool | str | float | None]]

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

    def columns(self, exchanges: Sequence[Exchange], compute: ComputeConfig | None = None) -> Columns:
        """Each attribute's answers, and each output's probabilities."""
        return self._decided(self.probabilities(exchanges, compute))

    def label(
        self, exchanges: "pl.DataFrame | Sequence[Exchange]", compute: ComputeConfig | None = None
    ) -> "pl.DataFrame":
        """The same as a frame."""
        return _frame(self.columns(exchanges if isinstance(exchanges, Sequence) else exchanges_in(exchanges), compute))

    def label_with_states(self, exchanges: "pl.DataFrame") -> tuple["pl.DataFrame", Floats]:
        """And from the same pass the shipped model's [exchanges, width] states, for a small head to learn on."""
        rows, shipped = exchanges_in(exchanges), self._model(SHIPPED_FOLDER)
        assert isinstance(shipped, ExchangeModel)
        probabilities, states = shipped.read(rows, "probabilities", "states")
        return _frame(self._decided(self._by_output(rows, ComputeConfig(), {SHIPPED_FOLDER: probabilities}))), states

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

    def _decided(self, probabilities: dict[str, Floats]) -> Columns:
        holds = {output: probabilities[output] >= threshold for output, threshold in self.card.thresholds.items()}
        short = np.where(holds.pop("unanswered"), "no", "partly")
        answered = np.where(holds["answered"], "yes", short).astype(object)
        answered[np.isnan(probabilities["answered"])] = None
        columns: Columns = {output: values.tolist() for output, values in (holds | {"answered": answered}).items()}
        # The two are learned apart, and together may come to a little more than one.
        unanswered = np.minimum(probabilities["unanswered"], 1 - probabilities["answered"])
        for output, values in (probabilities | {"unanswered": unanswered}).items():
            columns[f"{output}_probability"] = [None if isnan(value) else round(value, 4) for value in values.tolist()]
        return columns


def _frame(columns: Columns) -> "pl.DataFrame":
    import polars as pl  # `label` runs without it, as in a bare GPU image

    kinds = {name: pl.Float64 if name.endswith("_probability") else pl.Boolean for name in columns}
    return pl.DataFrame(columns, {**kinds, "answered": pl.String})
