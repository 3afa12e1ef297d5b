"""What the label stage stores, and reads back for the stages after it."""

from pathlib import Path
from typing import Protocol

import polars as pl

from mediadialog.discourse.card import Card
from mediadialog.discourse.exchanges import exchange_frame
from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.turn_frame import turn_frame
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.frames import read_frame
from mediadialog.workspace.outputs import read_json, write_json
from mediadialog.workspace.tables import write_table

_KEYS = ("id", "episode", "turn")


class Labels(Protocol):
    """A labeller, or what one said."""

    card: Card

    def label(self, exchanges: pl.DataFrame, /) -> pl.DataFrame: ...


class StoredLabels:
    def __init__(self, folder: Path) -> None:
        self.card = Card.model_validate(read_json(folder / "summary.json"))
        self._stored = read_frame(folder / "exchanges.parquet").drop("episode", "turn")

    def label(self, exchanges: pl.DataFrame) -> pl.DataFrame:
        """By their ids."""
        return exchanges.select("id").join(self._stored, on="id", how="left", maintain_order="left").drop("id")


def label_corpus(corpus: Path, labeller: Labeller, compute: ComputeConfig) -> pl.DataFrame:
    """Every host turn. `by_rule` says whether the papers would call it a question."""
    turns = turn_frame(corpus)
    exchanges = exchange_frame(corpus, turns).join(turns.select("row", by_rule="asks"), on="row", maintain_order="left")
    return exchanges.select(*_KEYS, "by_rule").hstack(labeller.label(exchanges, compute))


def store_labels(folder: Path, labelled: pl.DataFrame, card: Card) -> None:
    """Generators read questions.parquet, which keeps to the papers' rule and to kinds of question."""
    tables = {
        "exchanges": labelled.drop("by_rule"),
        "questions": labelled.filter("by_rule").select(*_KEYS, *card.kinds),
    }
    for name, frame in tables.items():
        write_table(folder / f"{name}.parquet", {column.name: column.to_arrow() for column in frame})
    write_json(folder / "summary.json", card.model_dump(mode="json"))
