"""A trained model's card: thresholds from the dev labels, and scores from test labels that it never saw."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mediadialog.discourse.attributes import in_order
from mediadialog.discourse.card import Card, Kappa, Scores, score_name, version_of
from mediadialog.discourse.config import ClassifierConfig
from mediadialog.discourse.exchange_model import Floats
from mediadialog.discourse.label_files import LabelledExchange
from mediadialog.discourse.label_splits import Parts, label_matrix
from mediadialog.discourse.labeller import Model
from mediadialog.discourse.question_classifier import QuestionClassifier
from mediadialog.statistics.agreement import mean_kappa
from mediadialog.statistics.classification import best_threshold, confusion, score_predictions
from mediadialog.workspace.compute import ComputeConfig

# With fewer dev labels than this, a win over the shipped model, or a threshold, would be luck.
FEWEST_DEV_LABELS = 20

# A row a test exchange, for paired intervals: its `episode`, and `OUTPUT_tp`, `_fp` and `_fn` as 0 or 1.
Counts = dict[str, NDArray[Any]]


def describe(
    model: Model | None, outputs: Sequence[str], parts: Parts, config: ClassifierConfig, compute: ComputeConfig
) -> tuple[Card, Counts]:
    def read(labelled: Sequence[LabelledExchange]) -> dict[str, Floats]:
        if not (model and labelled):
            return dict.fromkeys(outputs, np.zeros(0, np.float32))
        found = model.probabilities([entry.exchange for entry in labelled], compute)
        return dict(zip(model.outputs, found.T, strict=True))

    everything, on_dev, thresholds = [entry for part in parts.values() for entry in part], read(parts["dev"]), {}
    for output, labels in zip(outputs, label_matrix(parts["dev"], outputs).T, strict=True):
        known = ~np.isnan(labels)
        if config.model != "exchange":
            thresholds[output] = best_threshold(labels[known] == 1, on_dev[output][known])
        else:
            thresholds[output] = _even_threshold(on_dev[output][known]) if known.sum() >= FEWEST_DEV_LABELS else 0.5
    attributes = in_order(attribute for entry in everything for attribute in entry.answers)
    on_test = read(parts["test"])
    card = Card(
        version=version_of(config.model_dump_json(), *(repr(found.tolist()) for found in on_dev.values()), repr(parts)),
        config=config,
        thresholds=thresholds,
        questions={split: len(part) for split, part in parts.items()},
        labellers=Counter(who for entry in everything for who in sorted(set().union(*entry.answers.values()))),
        agreement={name: Kappa.of(mean_kappa(e.answers.get(name, {}) for e in everything)) for name in attributes},
        scores=measure(parts["test"], on_test, thresholds),
        packs=isinstance(model, QuestionClassifier) and model.classifier.packs,
    )
    return card, _counts(parts["test"], on_test, thresholds)


def _counts(
    labelled: Sequence[LabelledExchange], probabilities: Mapping[str, Floats], thresholds: Mapping[str, float]
) -> Counts:
    counts: Counts = {"episode": np.array([entry.episode for entry in labelled], dtype=str)}
    for output, labels in zip(thresholds, label_matrix(labelled, list(thresholds)).T, strict=True):
        cells = confusion(labels == 1, probabilities[output] >= thresholds[output])
        counts |= {f"{output}_{cell}": (cells[cell] & ~np.isnan(labels)).astype(int) for cell in ("tp", "fp", "fn")}
    return counts


def _even_threshold(calibrated: Floats) -> float:
    """Says yes as often as yes is true, so that counting the answers gives a share without bias."""
    return round(float(np.quantile(calibrated, 1 - calibrated.mean()).clip(0.25, 0.75)), 2)


def measure(
    labelled: Sequence[LabelledExchange], probabilities: Mapping[str, Floats], thresholds: Mapping[str, float]
) -> dict[str, Scores]:
    """For each output that has labels, with intervals by episode."""
    episodes, scores = np.array([entry.episode for entry in labelled]), {}
    for output, labels in zip(thresholds, label_matrix(labelled, list(thresholds)).T, strict=True):
        if (known := ~np.isnan(labels)).any():
            truth, predicted = labels[known] == 1, probabilities[output][known] >= thresholds[output]
            if score_name(output) != output:
                truth, predicted = ~truth, ~predicted
            scores[score_name(output)] = Scores(
                questions=len(truth),
                model=score_predictions(truth, predicted, episodes[known]),
                always_yes=score_predictions(truth, np.ones_like(truth), episodes[known]),
            )
    return scores
