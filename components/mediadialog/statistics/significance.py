"""The EMNLP paper's test of pairwise preferences."""

import numpy as np

from mediadialog.statistics.bootstrap import RESAMPLES, Floats

SUBSET = 50
FEWEST_ITEMS = 10


def preference_p_value(margins: Floats, *, resamples: int = RESAMPLES) -> float | None:
    """The share of bootstrap subsets of 50 items in which the leading system is not ahead.

    `margins` has one entry an item, from 1 (all prefer the first system) to -1. A subset is never larger
    than the data, which would make a few items look like many.
    """
    if len(margins) < FEWEST_ITEMS:
        return None
    subsets = np.random.default_rng(0).choice(margins, (resamples, min(SUBSET, len(margins))))
    return float(np.mean(subsets.sum(axis=1) * np.sign(margins.sum()) <= 1e-9))
