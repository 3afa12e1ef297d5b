"""Training a labeller, and choosing which attributes it is trusted with."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from mediadialog.discourse.assessment import FEWEST_DEV_LABELS, describe
from mediadialog.discourse.attributes import OUTPUTS, REPLY_OUTPUTS
from mediadialog.discourse.card import Card
from mediadialog.discourse.config import ClassifierConfig
from mediadialog.discourse.exchange_model import ExchangeModel, Floats
from mediadialog.discourse.exchange_network import ExchangeNetwork
from mediadialog.discourse.exchange_training import Examples, calibrated, fit
from mediadialog.discourse.label_files import LabelledExchange, outputs_of
from mediadialog.discourse.label_splits import Parts, label_matrix, require_both_answers, require_every_part
from mediadialog.discourse.labeller import SHIPPED_FOLDER, Labeller
from mediadialog.discourse.question_classifier import QuestionClassifier
from mediadialog.training.devices import rank
from mediadialog.training.loop import train
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.outputs import atomic_folder, remove, write_json
from mediadialog.workspace.progress import note
from mediadialog.workspace.tables import write_table


def train_labeller(
    parts: Parts,
    config: ClassifierConfig,
    compute: ComputeConfig,
    folder: Path,
    *,
    checkpoints: Path,
    results: Path,
    examples: Examples | None = None,
) -> Card:
    """Stores the labeller in `folder`, and its scores in `results`.

    An exchange model learns `examples`, if given, in place of the train part.
    """
    torch.manual_seed(config.seed)
    model: ExchangeModel | QuestionClassifier | None
    if config.tunes_shipped:
        model, outputs = _tuned(parts, config, compute, checkpoints)
    else:
        outputs = learned_outputs(parts, config)
        require_every_part(parts)
        require_both_answers(parts, outputs)
        if config.model == "exchange":
            network, dev = ExchangeNetwork.from_pretrained(config, outputs), examples_of(parts["dev"], outputs)
            fit(
                network, examples or examples_of(parts["train"], outputs), dev, config, compute, checkpoints=checkpoints
            )
            model = calibrated(network, dev, network.probabilities(dev.exchanges, compute))
        else:
            model = QuestionClassifier.create(config, outputs)
            encoded = [model.encode(*examples_of(parts[split], outputs)) for split in ("train", "dev")]
            train(model.classifier.model, encoded[0], encoded[1], config, compute, checkpoints=checkpoints)
    card, counts = describe(model, outputs, parts, config, compute)
    if rank() == 0:
        with atomic_folder(folder) as draft:
            if model:
                model.save(draft)
            card.write(draft)
        with atomic_folder(results) as draft:
            write_json(draft / "summary.json", card.model_dump(mode="json"))
            write_table(draft / "test_counts.parquet", counts)
        remove(checkpoints)
    return card


def learned_outputs(parts: Parts, config: ClassifierConfig) -> list[str]:
    """The paper's classifiers read questions alone, so they cannot find one or say whether it was answered."""
    outputs = outputs_of(entry for part in parts.values() for entry in part)
    return [output for output in outputs if config.model == "exchange" or output not in ("asks", *REPLY_OUTPUTS)]


def examples_of(labelled: Sequence[LabelledExchange], outputs: Sequence[str]) -> Examples:
    return Examples([entry.exchange for entry in labelled], label_matrix(labelled, outputs))


def _tuned(
    parts: Parts, config: ClassifierConfig, compute: ComputeConfig, checkpoints: Path
) -> tuple[ExchangeModel | None, list[str]]:
    """The shipped model after the user's labels, and the outputs that are taken from it."""
    own = [output for output in learned_outputs(parts, config) if output not in OUTPUTS]
    require_both_answers(parts, own)
    outputs = [*OUTPUTS, *own]
    examples, dev = examples_of(parts["train"], outputs), examples_of(parts["dev"], outputs)
    known = ~np.isnan(dev.labels)
    contested = [column for column in range(len(OUTPUTS)) if known[:, column].sum() >= FEWEST_DEV_LABELS]
    if not (examples.exchanges and (contested or own)):
        if any(parts.values()):
            note(f"The shipped labeller stays: replacing an attribute takes {FEWEST_DEV_LABELS} dev labels of it.")
        return None, []
    network = ExchangeNetwork.from_stored(ExchangeModel.load(SHIPPED_FOLDER), own, config.dropout)
    fit(network, examples, dev, config, compute, checkpoints=checkpoints)
    if not dev.exchanges:
        return network.stored(examples.exchanges), own
    # Compared before calibration, which would be fitted to these same labels.
    found, before = network.probabilities(dev.exchanges, compute), Labeller().probabilities(dev.exchanges)
    better = [
        outputs[column]
        for column in contested
        if _brier(found[:, column], dev.labels[:, column]) < _brier(before[outputs[column]], dev.labels[:, column])
    ]
    note(f"Better than the shipped labeller on your dev labels: {', '.join(better) or 'no attribute'}.")
    return (calibrated(network, dev, found) if better or own else None), [*better, *own]


def _brier(probabilities: Floats, labels: Floats) -> float:
    return float(np.nanmean((probabilities - labels) ** 2))
