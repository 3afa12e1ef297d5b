"""A column of the user's own in a sample, learned as an attribute by a small head on the labeller's states."""

import zlib

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mediadialog.findings.measures import ASKS, joint
from mediadialog.statistics.classification import best_threshold

FEWEST_OF_EACH = 5
_FOLDS = 10
_INVERSE_PENALTY = 0.01


def learn_attribute(exchanges: pl.DataFrame, states: NDArray[np.floating], name: str) -> pl.DataFrame | None:
    """Adds the attribute's columns from `NAME_label`. None where the labels hold too few of either answer.

    Every exchange, labelled or not, is read by a head that saw no label from its fold, and an episode is in one fold.
    So the head errs on the sample as it does elsewhere, which both its scores and the estimates rely on.
    """
    asked = pl.col("weight").gt(0) & (joint([ASKS], "label", exchanges.columns) > 0)
    labels = exchanges.select(pl.when(asked).then(f"{name}_label")).to_series().to_numpy()
    known, truth = np.isin(labels, (0, 1)), labels == 1
    if min(truth[known].sum(), (~truth[known]).sum()) < FEWEST_OF_EACH:
        return None
    folds = _folds(exchanges["episode"].cast(pl.String))
    if any(len(set(truth[known & (folds != fold)])) < 2 for fold in range(_FOLDS)):
        folds = _folds(exchanges["id"])  # one answer is confined to a few episodes, or there are only a few
    states = states.astype(np.float16, copy=False)  # as they are kept, so that keeping them changes nothing
    chances = np.full(len(exchanges), truth[known].mean())
    for fold in np.unique(folds):
        if len(set(truth[taught := known & (folds != fold)])) == 2:
            head = make_pipeline(StandardScaler(), LogisticRegression(C=_INVERSE_PENALTY, max_iter=500))
            head.fit(states[taught].astype(np.float32), truth[taught])
            chances[folds == fold] = head.predict_proba(states[folds == fold].astype(np.float32))[:, 1]
    threshold = best_threshold(truth[known], chances[known])
    return exchanges.with_columns(
        pl.Series(name, chances >= threshold), pl.Series(f"{name}_probability", chances.round(4))
    )


def _folds(keys: pl.Series) -> NDArray[np.int64]:
    return keys.replace_strict({key: zlib.crc32(key.encode()) % _FOLDS for key in keys.unique()}).to_numpy()
