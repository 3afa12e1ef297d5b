"""How likely a draft is to be worth asking, read off the states in which the model wrote it."""

from collections.abc import Sequence

import numpy as np

from mediadialog.discourse.exchange_model import Floats


def features_of(states: Sequence[Floats], log_probabilities: Sequence[float]) -> Floats:
    """`states` are those of the draft's tokens, but for the last, which the model never reads."""
    return np.array([*np.mean(states, axis=0), np.mean(log_probabilities), len(log_probabilities), 1], np.float32)


def merit_of(states: Sequence[Floats], log_probabilities: Sequence[float], critic: Floats | None) -> float:
    """A model with no critic goes by its own confidence, which is brought to about the same scale."""
    if critic is None or not states:
        return float(np.mean(log_probabilities)) / 2
    return float(features_of(states, log_probabilities) @ critic)
