"""Labelled exchanges, split by episode and laid out for training and scoring."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from mediadialog.corpus.records import SPLITS, Split
from mediadialog.corpus.splits import hashed_split
from mediadialog.discourse.attributes import REPLY_OUTPUTS
from mediadialog.discourse.config import LabelsConfig
from mediadialog.discourse.exchange_model import Floats
from mediadialog.discourse.label_files import LabelledExchange
from mediadialog.workspace.errors import InputError

Parts = Mapping[Split, Sequence[LabelledExchange]]


def split_of(episode: str, config: LabelsConfig, held_out: Collection[str] = ()) -> Split:
    """The `held_out` episodes, on which generators are tested, never train a labeller."""
    return "test" if episode in held_out else hashed_split(episode, dev=config.dev, test=config.test, seed="labels")


def split_labels(labelled: Iterable[LabelledExchange], config: LabelsConfig, held_out: Collection[str] = ()) -> Parts:
    parts: dict[Split, list[LabelledExchange]] = {split: [] for split in SPLITS}
    for entry in labelled:
        parts[split_of(entry.episode, config, held_out)].append(entry)
    return parts


def label_matrix(labelled: Sequence[LabelledExchange], outputs: Sequence[str]) -> Floats:
    """[exchanges, outputs], with NaN where there is no label, or no reply for one to be about."""
    rows = [
        [entry.label(output) if entry.answer or output not in REPLY_OUTPUTS else None for output in outputs]
        for entry in labelled
    ]
    return np.array(rows, dtype=np.float32).reshape(len(labelled), len(outputs))


def require_both_answers(parts: Parts, outputs: Sequence[str]) -> None:
    for output, labels in zip(outputs, label_matrix(parts["train"], outputs).T, strict=True):
        if len(answers := set(labels[~np.isnan(labels)])) < 2:
            only = f"only '{'yes' if 1 in answers else 'no'}' among its training labels" if answers else ""
            raise InputError(
                f"The attribute '{output}' has {only or 'no training label'}. "
                "Label examples of both answers, or remove its column."
            )


def require_every_part(parts: Parts) -> None:
    if empty := [split for split in SPLITS if not parts[split]]:
        everything = [entry for part in parts.values() for entry in part]
        raise InputError(
            f"The {len(everything)} labelled questions, from {len({entry.episode for entry in everything})} episodes, "
            f"leave nothing for {' or '.join(empty)}. Label more episodes."
        )
