"""Shares of items that come in clusters, such as questions in episodes, for many groups at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, stdtrit

from mediadialog.statistics.bootstrap import Floats, divide

Indices = NDArray[np.intp]

FEWEST_CLUSTERS = 3
_TAIL = 0.025


class Cells(NamedTuple):
    """An entry for each group's part of each cluster. A share is a group's `hits` over its `items`."""

    group: Indices
    cluster: Indices
    hits: Floats
    items: Floats

    def total(self, values: Floats) -> Floats:
        return np.bincount(self.group, values).astype(float)


class Shares(NamedTuple):
    """An entry a group, NaN where there is none. `errors` has one a cell: its part in its group's error."""

    share: Floats
    low: Floats
    high: Floats
    errors: Floats


def student(degrees: Floats) -> Floats:
    """How many standard errors a 95% interval reaches."""
    distinct, places = np.unique(np.maximum(np.nan_to_num(degrees), 1).round(), return_inverse=True)
    return stdtrit(distinct, 1 - _TAIL)[places]


def score_interval(share: Floats, size: Floats, degrees: Floats) -> tuple[Floats, Floats]:
    """Wilson's, for an effective sample size."""
    spread = divide(student(degrees) ** 2, size)
    centre, half = share + spread / 2, np.sqrt(spread * share * (1 - share) + spread**2 / 4)
    return np.clip((centre - half) / (1 + spread), 0, share), np.clip((centre + half) / (1 + spread), share, 1)


def exact_interval(share: Floats, size: Floats) -> tuple[Floats, Floats]:
    """Clopper and Pearson's, for an effective sample size."""
    hits, misses = share * size, (1 - share) * size
    return (
        np.where(share <= 0, 0, betaincinv(hits, misses + 1, _TAIL)),
        np.where(share >= 1, 1, betaincinv(hits + 1, misses, 1 - _TAIL)),
    )


def cluster_counts(cells: Cells) -> Floats:
    return cells.total((cells.items > 0).astype(float))


def cluster_degrees(cells: Cells) -> Floats:
    """Degrees of freedom. A few long episodes among many short ones count as few."""
    return divide(cells.total(cells.items) ** 2, cells.total(cells.items**2)) - 1


def cluster_variance(cells: Cells, errors: Floats) -> Floats:
    clusters = cluster_counts(cells)
    return divide(clusters, clusters - 1) * cells.total(errors**2)


def design_effects(cells: Cells, shares: Shares) -> Floats:
    """How many items it takes to tell as much as one that is independent of the rest."""
    independent = divide(shares.share * (1 - shares.share), cells.total(cells.items))
    effect = np.fmax(1, divide(cluster_variance(cells, shares.errors), independent))
    return np.where(cluster_counts(cells) < FEWEST_CLUSTERS, np.nan, effect)


def clustered_shares(cells: Cells) -> Shares:
    """Of counted items: Wilson's 95% interval on the effective sample size, with Student's t."""
    items = cells.total(cells.items)
    share = divide(cells.total(cells.hits), items)
    errors = np.nan_to_num(divide(cells.hits - share[cells.group] * cells.items, items[cells.group]))
    size = items / design_effects(cells, Shares(share, share, share, errors))
    return Shares(share, *score_interval(share, size, cluster_degrees(cells)), errors)
