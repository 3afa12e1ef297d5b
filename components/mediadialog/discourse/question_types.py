"""Where an analysis gets its question types: from a labeller, or from what the label stage stored."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from mediadialog.workspace.outputs import read_json


class Types(NamedTuple):
    """A labeller's card, and its answers and probabilities for a frame with `history` and `question`."""

    card: dict[str, Any]
    columns: Callable[[pl.DataFrame], pl.DataFrame]


def labeller_types(folder: Path | str | None) -> Types:
    from mediadialog.discourse.labeller_choice import find_labeller

    labeller = find_labeller(folder)
    return Types(
        labeller.card, lambda frame: pl.DataFrame(labeller.columns(frame.select("history", "question").rows()))
    )


def stored_types(labelled: Path, labeller: Path) -> Types:
    """The labeller is loaded only for questions from outside the corpus, which have no id."""
    stored = pl.read_parquet(labelled / "questions.parquet", glob=False).drop("episode", "turn")

    def columns(questions: pl.DataFrame) -> pl.DataFrame:
        if "id" not in questions:
            return labeller_types(labeller).columns(questions)
        return questions.select("id").join(stored, on="id", how="left", maintain_order="left").drop("id")

    return Types(read_json(labelled / "summary.json"), columns)
