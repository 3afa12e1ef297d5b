"""Intervals from resampling whole clusters, such as dialogs, whose items are not independent."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
# A statistic reads column totals, each an array with one entry for each resample.
Statistic = Callable[[Mapping[str, Floats]], Floats]

RESAMPLES = 1000


class Estimate(NamedTuple):
    """A value with its 95% interval. None where there is nothing to measure."""

    value: float | None
    low: float | None = None
    high: float | None = None


def cluster_totals(clusters: Sequence[Any] | NDArray[Any], columns: Mapping[str, ArrayLike]) -> dict[str, Floats]:
    """Each column summed by cluster, with the clusters in sorted order."""
    names, index = np.unique(np.asarray(clusters), return_inverse=True)
    return {
        name: np.bincount(index, np.asarray(values, float), len(names)).astype(float)
        for name, values in columns.items()
    }


def resampled(totals: Mapping[str, Floats], *, seed: int = 0) -> dict[str, Floats]:
    """Entry 0 of each column is the observed total. Equal numbers of clusters get equal draws, which pairs them."""
    matrix = np.column_stack(list(totals.values()))
    count, random = len(matrix), np.random.default_rng(seed)
    draws = [
        np.bincount(random.integers(count, size=count), minlength=count) @ matrix
        for _ in range(RESAMPLES if count > 1 else 0)
    ]
    return dict(zip(totals, np.array([matrix.sum(axis=0), *draws]).T, strict=True))


def resampled_statistics(table: Any, statistics: Mapping[str, Statistic]) -> dict[str, Floats]:
    """Over resamples of the episodes in an Arrow table, whose other columns are numbers."""
    columns = {name: table[name].to_numpy() for name in table.column_names if name != "episode"}
    totals = resampled(cluster_totals(table["episode"].to_pylist(), columns))
    return {name: statistic(totals) for name, statistic in statistics.items()}


def estimate(values: Floats) -> Estimate:
    """From a statistic of `resampled` totals."""
    observed, draws = values[0], values[1:][np.isfinite(values[1:])]
    if not np.isfinite(observed):
        return Estimate(None)
    if not len(draws):
        return Estimate(float(observed))
    low, high = np.percentile(draws, [2.5, 97.5])
    return Estimate(float(observed), float(low), float(high))


def divide(part: Floats, whole: Floats) -> Floats:
    return np.divide(part, whole, out=np.full(np.shape(part), np.nan), where=whole != 0)


def ratio(part: str, whole: str, scale: float = 1) -> Statistic:
    return lambda totals: scale * divide(totals[part], totals[whole])
