"""Training a labeller, choosing what it is trusted with, and measuring it on labels that it never saw."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from mediadialog.discourse.attributes import OUTPUTS, REPLY_OUTPUTS, in_order
from mediadialog.discourse.card import Card, Kappa, version_of
from mediadialog.discourse.config import ClassifierConfig
from mediadialog.discourse.exchange_model import ExchangeModel, Floats
from mediadialog.discourse.exchange_network import ExchangeNetwork
from mediadialog.discourse.exchange_training import Examples, calibrated, fit
from mediadialog.discourse.label_files import LabelledExchange, outputs_of
from mediadialog.discourse.label_splits import Parts, label_matrix, measure, require_both_answers, require_every_part
from mediadialog.discourse.labeller import SHIPPED_FOLDER, Labeller, Model
from mediadialog.discourse.question_classifier import QuestionClassifier
from mediadialog.statistics.agreement import mean_kappa
from mediadialog.statistics.classification import best_threshold
from mediadialog.training.devices import rank
from mediadialog.training.loop import train
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.outputs import atomic_folder, remove
from mediadialog.workspace.progress import note

# With fewer dev labels than this, a win over the shipped model, or a threshold, would be luck.
FEWEST_DEV_LABELS = 20


def train_labeller(
    parts: Parts,
    config: ClassifierConfig,
    compute: ComputeConfig,
    folder: Path,
    *,
    checkpoints: Path,
    examples: Examples | None = None,
) -> Card:
    """Stores the labeller in `folder`. An exchange model learns `examples`, if given, in place of the train part."""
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
    card = describe(model, outputs, parts, config, compute)
    if rank() == 0:
        with atomic_folder(folder) as draft:
            if model:
                model.save(draft)
            card.write(draft)
        remove(checkpoints)
    return card


def learned_outputs(parts: Parts, config: ClassifierConfig) -> list[str]:
    """The paper's classifiers read questions alone, so they cannot find one or say whether it was answered."""
    outputs = outputs_of(entry for part in parts.values() for entry in part)
    return [output for output in outputs if config.model == "exchange" or output not in ("asks", *REPLY_OUTPUTS)]


def examples_of(labelled: Sequence[LabelledExchange], outputs: Sequence[str]) -> Examples:
    return Examples([entry.exchange for entry in labelled], label_matrix(labelled, outputs))


def describe(
    model: Model | None, outputs: Sequence[str], parts: Parts, config: ClassifierConfig, compute: ComputeConfig
) -> Card:
    """Thresholds come from the dev part, and scores from the test part."""

    def read(labelled: Sequence[LabelledExchange]) -> dict[str, Floats]:
        if not (model and labelled):
            return dict.fromkeys(outputs, np.zeros(0, np.float32))
        found = model.probabilities([entry.exchange for entry in labelled], compute)
        return dict(zip(model.outputs, found.T, strict=True))

    everything, on_dev, thresholds = [entry for part in parts.values() for entry in part], read(parts["dev"]), {}
    for output, labels in zip(outputs, label_matrix(parts["dev"], outputs).T, strict=True):
        known = ~np.isnan(labels)
        enough = known.sum() >= FEWEST_DEV_LABELS
        thresholds[output] = best_threshold(labels[known] == 1, on_dev[output][known]) if enough else 0.5
    attributes = in_order(attribute for entry in everything for attribute in entry.answers)
    return Card(
        version=version_of(config.model_dump_json(), *(repr(found.tolist()) for found in on_dev.values()), repr(parts)),
        config=config,
        thresholds=thresholds,
        questions={split: len(part) for split, part in parts.items()},
        labellers=Counter(who for entry in everything for who in sorted(set().union(*entry.answers.values()))),
        agreement={name: Kappa.of(mean_kappa(e.answers.get(name, {}) for e in everything)) for name in attributes},
        scores=measure(parts["test"], read(parts["test"]), thresholds),
        packs=isinstance(model, QuestionClassifier) and model.classifier.packs,
    )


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
