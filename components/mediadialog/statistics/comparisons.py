"""Differences between shares, and straight lines through them."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from mediadialog.statistics.bootstrap import Estimate, Floats
from mediadialog.statistics.proportions import FEWEST_CLUSTERS, Cells, Shares, student


def differences(cells: Cells, shares: Shares, groups: Sequence[int]) -> dict[tuple[int, int], Estimate]:
    """A later group's share less an earlier one's, for every two of `groups` that have intervals.

    Newcombe's method: the interval is built from those of the two shares, so it holds for small groups too.
    Groups that share clusters err together, which their correlation allows for.
    """
    groups = [group for group in groups if np.isfinite(shares.low[group])]
    places = np.full(len(shares.share), -1)
    places[groups] = range(len(groups))
    own = np.flatnonzero(places[cells.group] >= 0)
    _, clusters = np.unique(cells.cluster[own], return_inverse=True)
    errors = np.zeros((len(groups), clusters.max(initial=0) + 1))
    errors[places[cells.group[own]], clusters] = shares.errors[own]
    covariance = errors @ errors.T
    below, above = shares.share - shares.low, shares.high - shares.share

    found = {}
    for (j, second), (i, first) in combinations(enumerate(groups), 2):
        scale = np.sqrt(covariance[i, i] * covariance[j, j])
        correlation = covariance[i, j] / scale if scale else 0
        value = shares.share[first] - shares.share[second]
        down, up = (
            np.sqrt(max(0, one**2 + other**2 - 2 * correlation * one * other))
            for one, other in ((below[first], above[second]), (above[first], below[second]))
        )
        found[first, second] = Estimate(float(value), float(value - down), float(value + up))
    return found


class Line(NamedTuple):
    """A share that changes evenly with time. `covariance` is that of `level`, at time `centre`, and `slope`."""

    centre: float
    level: float
    slope: float
    covariance: Floats
    reach: float

    @property
    def change(self) -> Estimate:
        half = self.reach * float(np.sqrt(self.covariance[1, 1]))
        return Estimate(self.slope, self.slope - half, self.slope + half)

    def at(self, time: float) -> Estimate:
        place = np.array([1, time - self.centre])
        value, half = place @ (self.level, self.slope), self.reach * np.sqrt(place @ self.covariance @ place)
        return Estimate(*np.clip([value, value - half, value + half], 0, 1).tolist())


def fit_line(times: Floats, hits: Floats, items: Floats) -> Line | None:
    """Least squares over items, from each cluster's time and totals. None without three times to go by.

    The variance is the clustered jackknife's, since a few early clusters often carry much of a slope.
    """
    if len(np.unique(times[items != 0])) < FEWEST_CLUSTERS or items.sum() <= 0:
        return None
    centre = float(np.average(times, weights=items))
    design = np.column_stack([np.ones(len(times)), times - centre])
    information = design.T @ (design * items[:, None])
    if information[1, 1] <= 0:
        return None
    pull = design @ np.linalg.inv(information)
    level, slope = hits @ pull
    leverage = np.clip(items * (pull * design).sum(axis=1), 0, 0.9)
    errors = pull * ((hits - items * (design @ (level, slope))) / (1 - leverage))[:, None]
    weights = np.abs(items) * pull[:, 1] ** 2
    degrees = weights.sum() ** 2 / np.square(weights).sum() - 2
    return Line(centre, float(level), float(slope), errors.T @ errors, float(student(np.array([degrees]))[0]))
