import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from mediadialog.statistics.agreement import cohen_kappa, mean_kappa
from mediadialog.statistics.bootstrap import cluster_totals, estimate, ratio, resampled
from mediadialog.statistics.classification import best_threshold, score_predictions


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=2).filter(
        lambda pairs: len(set("".join(map("".join, pairs)))) > 1
    )
)
def test_kappa_matches_scikit_learn(pairs):
    first, second = zip(*pairs, strict=True)
    assert cohen_kappa(first, second) == pytest.approx(metrics.cohen_kappa_score(first, second))
    assert mean_kappa([*({"x": a, "y": b} for a, b in pairs), {"z": "a"}]) == (
        pytest.approx(cohen_kappa(first, second)),
        len(pairs),
    )


def test_f1_matches_scikit_learn():
    truth, predicted = np.random.default_rng(0).random((2, 200)) < 0.4
    scores = score_predictions(truth, predicted, np.arange(200) // 4)
    assert scores["f1"].value == pytest.approx(metrics.f1_score(truth, predicted))
    assert scores["macro_f1"].value == pytest.approx(metrics.f1_score(truth, predicted, average="macro"))


def test_a_threshold_moves_only_for_a_gain():
    truth = np.array([True, True, False, False])
    assert best_threshold(truth, np.array([0.9, 0.8, 0.2, 0.1])) == 0.5
    assert best_threshold(truth, np.array([0.4, 0.32, 0.2, 0.1])) == 0.3


def test_the_bootstrap_matches_scipy():
    values = np.random.default_rng(0).exponential(size=300)
    ours = estimate(
        ratio("sum", "count")(resampled(cluster_totals(np.arange(300), {"sum": values, "count": np.ones(300)})))
    )
    theirs = stats.bootstrap([values], np.mean, method="percentile", rng=0).confidence_interval
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs), abs=0.015)
