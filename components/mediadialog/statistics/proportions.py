"""Shares of items that come in clusters, such as questions in episodes."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mediadialog.statistics.bootstrap import Estimate, Floats, estimate

FEWEST_CLUSTERS = 3
_DRAWS = 4000


class Share(NamedTuple):
    share: float | None
    low: float | None
    high: float | None
    hits: int
    items: int
    clusters: int
    design_effect: float | None

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.share, self.low, self.high)


def clustered_share(hits: Floats, items: Floats) -> Share:
    """From each cluster's counts: Wilson's 95% interval on the effective sample size, with Student's t."""
    from scipy.special import stdtrit

    found, total, clusters = int(hits.sum()), int(items.sum()), int(np.count_nonzero(items))
    if clusters < FEWEST_CLUSTERS:
        return Share(found / total if total else None, None, None, found, total, clusters, None)
    share = found / total
    variance = clusters / (clusters - 1) * float(np.square(hits - share * items).sum()) / total**2
    effect = max(1.0, variance * total / (share * (1 - share))) if 0 < found < total else 1.0
    spread = float(stdtrit(clusters - 1, 0.975)) ** 2 * effect / total
    centre, half = share + spread / 2, math.sqrt(spread * share * (1 - share) + spread**2 / 4)
    low, high = max(0.0, (centre - half) / (1 + spread)), min(1.0, (centre + half) / (1 + spread))
    return Share(share, min(low, share), max(high, share), found, total, clusters, effect)


def corrected_share(observed: Share, errors: Mapping[str, int]) -> Estimate:
    """Rogan and Gladen's correction for a classifier whose confusion counts on a random sample are `errors`.

    The interval covers the uncertainty of the error rates as well as that of the share.
    """
    tp, fp, fn, tn = (errors[cell] for cell in ("tp", "fp", "fn", "tn"))
    if observed.share is None or not (tp + fn and fp + tn) or tp / (tp + fn) <= fp / (fp + tn):
        return Estimate(None)
    random = np.random.default_rng(0)

    def rate(yes: float, no: float) -> Floats:
        return np.concatenate([[yes / (yes + no)], random.beta(yes + 0.5, no + 0.5, _DRAWS)])

    effect = observed.design_effect or 1
    seen = rate(observed.hits / effect, (observed.items - observed.hits) / effect)
    found, false_alarms = rate(tp, fn), rate(fp, tn)
    corrected = estimate(np.clip((seen - false_alarms) / np.maximum(found - false_alarms, 1e-9), 0, 1))
    return corrected if observed.low is not None else Estimate(corrected.value)
