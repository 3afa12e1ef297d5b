"""Shares from many predictions and few labels: PPI++ (Angelopoulos, Duchi and Zrnic 2023), within each group.

A share is a ratio, since which rows count is predicted too. Its hits and its items are each the predicted total,
times lambda, plus the weighted errors on the labelled rows. Lambda is tuned to the group, and is 0 where predictions
do not help. The labelled rows are among the predicted ones, and the variance is clustered.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mediadialog.statistics.bootstrap import Floats, divide
from mediadialog.statistics.proportions import (
    FEWEST_CLUSTERS,
    Cells,
    Indices,
    Shares,
    cluster_counts,
    cluster_degrees,
    cluster_variance,
    exact_interval,
    score_interval,
)

# With fewer labelled items, or all of one value, the labels stand alone.
FEWEST_LABELS = 20
# A sample that happens to hold none of a good model's errors would otherwise claim that there are none.
_UNSEEN_ERRORS = 0.5


class Labels(NamedTuple):
    """An entry a labelled row. `weight` is how many rows it was drawn to stand for."""

    cell: Indices
    weight: Floats
    hit: Floats
    item: Floats
    predicted_hit: Floats
    predicted_item: Floats


class PoweredShares(NamedTuple):
    """`cells` holds corrected hits and items. `labelled` counts labelled items, and `trust` is lambda."""

    shares: Shares
    cells: Cells
    labelled: Floats
    trust: Floats
    powered: NDArray[np.bool_]
    more_labels: Floats


def powered_shares(cells: Cells, rows: Floats, labels: Labels) -> PoweredShares:
    """`cells` holds sums of predicted probabilities, over `rows` rows each."""
    group, sizes = cells.group[labels.cell], cells.total(rows)

    def total(values: Floats) -> Floats:
        return np.bincount(group, values, len(sizes)).astype(float)

    def by_cell(values: Floats) -> Floats:
        return np.bincount(labels.cell, values, len(rows)).astype(float)

    def centred(values: Floats) -> Floats:
        return values - divide(total(weight * values), sizes)[group]

    weight = labels.weight * divide(sizes, total(labels.weight))[group]
    labelled, alone = total(labels.item), divide(total(weight * labels.hit), total(weight * labels.item))
    powered = (labelled >= FEWEST_LABELS) & (alone > 0) & (alone < 1)

    truth = centred(np.nan_to_num(labels.hit - alone[group] * labels.item))
    guess = centred(np.nan_to_num(labels.predicted_hit - alone[group] * labels.predicted_item))
    slope = divide(total(weight**2 * truth * guess), total(weight**2 * guess**2))
    trust = np.where(powered, np.clip(np.nan_to_num(slope), 0, 1), 0)

    def corrected_total(predicted: Floats, truth: Floats, guess: Floats) -> Floats:
        return trust[cells.group] * predicted + by_cell(weight * (truth - trust[group] * guess))

    def correct() -> Cells:
        return cells._replace(
            hits=corrected_total(cells.hits, labels.hit, labels.predicted_hit),
            items=corrected_total(cells.items, labels.item, labels.predicted_item),
        )

    # A correction that takes a share past 0 or 1 shows that the predictions mislead there.
    trial = correct()
    powered &= (cells.total(trial.hits) > 0) & (cells.total(trial.hits) < cells.total(trial.items))
    trust *= powered
    corrected = correct()
    items = cells.total(corrected.items)
    share = np.clip(divide(cells.total(corrected.hits), items), 0, 1)

    guessed = trust[group] * (labels.predicted_hit - share[group] * labels.predicted_item)
    residuals = np.nan_to_num(labels.hit - share[group] * labels.item - guessed)
    drawn = total(np.ones(len(group)))
    fitted = np.sqrt(np.nan_to_num(divide(labelled, np.maximum(labelled - 2, 1))))
    row_errors = weight * centred(residuals) * fitted[group]
    mean_residual = np.nan_to_num(divide(total(weight * residuals), sizes))
    predicted_errors = trust[cells.group] * (cells.hits - share[cells.group] * cells.items)
    predicted_errors += rows * mean_residual[cells.group]
    errors = np.nan_to_num(divide(predicted_errors + by_cell(row_errors), items[cells.group]))

    # Too few clusters say nothing of other clusters, so the interval is then for these alone.
    clustered = cluster_counts(cells) >= FEWEST_CLUSTERS
    variance = np.where(clustered, cluster_variance(cells, errors), divide(total(row_errors**2), items**2))
    unlabelled = np.clip(1 - divide(drawn, sizes), 0, 1)
    independent = divide(total(weight * labels.item) ** 2, total(weight**2 * labels.item))
    variance += powered * _UNSEEN_ERRORS * unlabelled * divide(trust**2, independent**2)
    size = divide(share * (1 - share), variance)
    degrees = np.where(clustered, np.minimum(cluster_degrees(cells), labelled - 2), labelled - 2)
    low, high = np.where(
        powered,
        score_interval(share, np.fmin(size, cells.total(cells.items)), degrees),
        exact_interval(share, np.where(size > 0, np.fmin(size, independent), independent)),
    )

    wanted = np.where(labelled < FEWEST_LABELS, FEWEST_LABELS, 2 * labelled)
    more = np.ceil((wanted - labelled) * divide(sizes, cells.total(cells.items)))
    more_labels = np.where(powered, 0, np.fmin(more, sizes - drawn))
    return PoweredShares(Shares(share, low, high, errors), corrected, labelled, trust, powered, more_labels)
