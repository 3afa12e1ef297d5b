"""A student's lessons: the labels, and its teacher's reading of exchanges that nobody labelled."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from mediadialog.discourse.config import LabelsConfig, StudentConfig
from mediadialog.discourse.exchange_model import Floats
from mediadialog.discourse.exchange_training import Examples
from mediadialog.discourse.exchanges import exchange_frame
from mediadialog.discourse.label_splits import Parts, split_of
from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.labeller_training import examples_of, learned_outputs
from mediadialog.discourse.records import Exchange, exchanges_in
from mediadialog.discourse.turn_frame import turn_frame
from mediadialog.workspace.compute import ComputeConfig

# Below this chance of asking, a turn's other attributes mean nothing.
_LEAST_ASKING = 0.25


def unlabelled_exchanges(corpus: Path, most: int, labels: LabelsConfig, held_out: Collection[str]) -> list[Exchange]:
    """A fixed random draw, from episodes whose labels would be for training. Those with a reply come first."""
    turns = turn_frame(corpus)
    episodes = [name for name in turns["episode"].unique() if split_of(name, labels, held_out) == "train"]
    exchanges = exchange_frame(corpus, turns.filter(pl.col("episode").is_in(episodes)))
    return exchanges_in(exchanges.sort(pl.col("answer").is_null(), "id").head(most))


def lessons(
    parts: Parts, teacher: Labeller, unlabelled: Sequence[Exchange], config: StudentConfig, compute: ComputeConfig
) -> Examples:
    outputs = learned_outputs(parts, config)
    labelled = examples_of([*parts["train"]] * config.label_repeats, outputs)
    taught = soft_labels(teacher.probabilities(unlabelled, compute), outputs)
    return Examples([*labelled.exchanges, *unlabelled], np.concatenate([labelled.labels, taught]))


def soft_labels(found: dict[str, Floats], outputs: Sequence[str]) -> Floats:
    asks = found["asks"] >= _LEAST_ASKING
    unknown = np.full(len(asks), np.nan, np.float32)
    columns = [np.where(asks | (output == "asks"), found.get(output, unknown), unknown) for output in outputs]
    return np.column_stack(columns)
