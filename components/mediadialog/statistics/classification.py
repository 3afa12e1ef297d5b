"""Scores of yes/no predictions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mediadialog.statistics.bootstrap import Estimate, Floats, cluster_totals, divide, estimate, resampled

Booleans = NDArray[np.bool_]


def confusion(truth: Booleans, predicted: Booleans) -> dict[str, Booleans]:
    return {"tp": truth & predicted, "fp": ~truth & predicted, "fn": truth & ~predicted, "tn": ~truth & ~predicted}


def _scores(totals: Mapping[str, Floats]) -> dict[str, Floats]:
    tp, fp, fn, tn = (totals[cell] for cell in ("tp", "fp", "fn", "tn"))
    positive, negative = divide(2 * tp, 2 * tp + fp + fn), divide(2 * tn, 2 * tn + fp + fn)
    return {
        "f1": positive,
        "macro_f1": (positive + negative) / 2,
        "accuracy": divide(tp + tn, tp + fp + fn + tn),
        "precision": divide(tp, tp + fp),
        "recall": divide(tp, tp + fn),
    }


def score_predictions(
    truth: Booleans, predicted: Booleans, clusters: Sequence[Any] | NDArray[Any]
) -> dict[str, Estimate]:
    totals = resampled(cluster_totals(clusters, confusion(truth, predicted)))
    return {name: estimate(values) for name, values in _scores(totals).items()}


def best_threshold(truth: Booleans, probabilities: NDArray[Any]) -> float:
    """By macro F1, which unlike F1 does not reward saying yes. Of those within a point, the nearest to one half."""
    thresholds = np.array(sorted(np.arange(2, 19) / 20, key=lambda threshold: abs(threshold - 0.5)))
    cells = confusion(truth[:, None], probabilities[:, None] >= thresholds)
    scores = np.nan_to_num(_scores({name: cell.sum(axis=0) for name, cell in cells.items()})["macro_f1"])
    return float(thresholds[np.argmax(scores >= scores.max() - 0.01)])
