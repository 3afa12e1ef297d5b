import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from mediadialog.statistics.agreement import cohen_kappa, mean_kappa
from mediadialog.statistics.bootstrap import cluster_totals, estimate, ratio, resampled
from mediadialog.statistics.classification import best_threshold, score_predictions
from mediadialog.statistics.proportions import clustered_share, corrected_share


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


def test_clustered_intervals_cover_the_truth_95_percent_of_the_time():
    random, covered, effects = np.random.default_rng(0), 0, []
    for _ in range(600):
        items = random.integers(2, 20, size=60)
        share = clustered_share(random.binomial(items, random.beta(2, 3, size=60)).astype(float), items.astype(float))
        covered += share.low <= 0.4 <= share.high
        effects.append(share.design_effect)
    assert covered / 600 == pytest.approx(0.95, abs=0.025)
    assert np.mean(effects) > 2.5


def test_the_correction_undoes_known_error_rates():
    # A true share of 0.2, found 70% of the time, with 20% false alarms, shows as 0.3.
    observed = clustered_share(np.full(100, 3.0), np.full(100, 10.0))
    corrected = corrected_share(observed, {"tp": 70, "fn": 30, "fp": 80, "tn": 320})
    assert corrected.value == pytest.approx(0.2)
    assert corrected.high - corrected.low > observed.high - observed.low
    assert corrected_share(observed, {"tp": 0, "fn": 0, "fp": 1, "tn": 9}).value is None
