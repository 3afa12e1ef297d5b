"""The prior that a dialog is about a recent document, and its strength as the links show it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

# A document's odds go as its retrieval score to this power. Fitted on dev episodes, among headlines of one day.
SHARPNESS = 4
_MOST_DIALOGS = 256
_STRENGTHS = np.arange(51) / 50


class Pool(NamedTuple):
    """What a dialog might be about: the log odds of some documents apart from their age, and their ages in days.

    It was broadcast on `day`, and might have been about any of the first `visible` documents.
    """

    evidence: NDArray[Any]
    ages: NDArray[Any]
    day: int
    visible: int


def freshness(ages: NDArray[Any], recency: float) -> NDArray[np.float32]:
    """What a retrieval score is multiplied by."""
    return (1 + np.abs(ages)).astype(np.float32) ** np.float32(-recency)


def log_odds(scores: NDArray[Any]) -> NDArray[Any]:
    return SHARPNESS * np.log(scores, dtype=np.float64)


def spread(dialogs: Sequence[T]) -> Sequence[T]:
    """Enough of them to estimate one number."""
    return dialogs[:: len(dialogs) // _MOST_DIALOGS + 1]


def estimate_recency(pools: Sequence[Pool], days: NDArray[np.int32]) -> float:
    """The strength under which the dialogs are likeliest, whichever document each is about. No right answer is read.

    The prior sums to one over all that a dialog might see, so it gains only where recent documents match better than
    their number explains. A document outside a pool counts as its worst. `days` are all the documents', in order.
    """
    likelihood, powers = np.zeros(len(_STRENGTHS)), -SHARPNESS * _STRENGTHS[:, None]
    for pool in pools:
        if len(pool.ages):
            dates, counts = np.unique(days[: pool.visible], return_counts=True)
            prior = (1.0 + pool.ages) ** powers / ((1.0 + pool.day - dates) ** powers @ counts)[:, None]
            odds = np.exp(pool.evidence - pool.evidence.max())
            likelihood += np.log(odds.min() + prior @ (odds - odds.min()))
    return float(_STRENGTHS[likelihood.argmax()])
