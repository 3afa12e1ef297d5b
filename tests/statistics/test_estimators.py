import numpy as np
import ppi_py as ppi
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import expit

from mediadialog.statistics.comparisons import differences, fit_line
from mediadialog.statistics.prediction_powered import FEWEST_LABELS, Labels, powered_shares
from mediadialog.statistics.proportions import Cells, clustered_shares, design_effects


def one_group(hits, items):
    return Cells(np.zeros(len(hits), int), np.arange(len(hits)), hits.astype(float), items.astype(float))


def estimate(truth, predicted, drawn, *, cluster=None, weight=None):
    cluster = np.arange(len(truth)) if cluster is None else cluster
    rows, ones = np.bincount(cluster).astype(float), np.ones(len(drawn))
    labels = Labels(
        cluster[drawn], ones if weight is None else weight, truth[drawn] * 1.0, ones, predicted[drawn], ones
    )
    return powered_shares(one_group(np.bincount(cluster, predicted), rows), rows, labels)


def noisy(truth, random, skill=2.0, bias=0.0):
    return expit(skill * (random.normal(size=len(truth)) + skill * (truth - 0.5)) + bias)


def test_clustered_intervals_cover_the_truth_95_percent_of_the_time():
    random, covered, effects = np.random.default_rng(0), 0, []
    for _ in range(600):
        items = random.integers(2, 20, size=60)
        cells = one_group(random.binomial(items, random.beta(2, 3, size=60)), items)
        shares = clustered_shares(cells)
        covered += shares.low[0] <= 0.4 <= shares.high[0]
        effects.append(design_effects(cells, shares)[0])
    assert covered / 600 == pytest.approx(0.95, abs=0.025)
    assert np.mean(effects) > 2.5


@pytest.mark.parametrize("skill", [0.5, 1.2, 2.0])
def test_without_clusters_it_is_ppi_pythons_estimate(skill):
    random = np.random.default_rng(0)
    truth = random.random(8000) < 0.3
    predicted = noisy(truth, random, skill, bias=0.5)
    ours = estimate(truth, predicted, np.arange(1000))
    theirs = (truth[:1000] * 1.0, predicted[:1000], predicted[1000:])
    # Their lambda is for the unlabelled rows alone, and ours for all.
    same_lambda = ppi.ppi_mean_pointestimate(*theirs, lam=float(ours.trust[0]) * 7000 / 8000)
    assert ours.shares.share == pytest.approx(same_lambda, abs=1e-12)
    assert ours.shares.share == pytest.approx(ppi.ppi_mean_pointestimate(*theirs), abs=0.001)
    low, high = ppi.ppi_mean_ci(*theirs, alpha=0.05)
    assert (ours.shares.low[0], ours.shares.high[0]) == pytest.approx((low[0], high[0]), abs=0.002)


@pytest.mark.parametrize(("labels", "skill"), [(10, 2), (30, 3), (100, 0), (100, 2)])
def test_intervals_cover_however_few_the_labels_and_however_biased_the_model(labels, skill):
    random, covered = np.random.default_rng(0), []
    for _ in range(400):
        cluster = np.repeat(np.arange(50), random.integers(2, 20, size=50))
        truth = random.random(len(cluster)) < random.beta(2, 6, size=50)[cluster]
        drawn = random.choice(len(cluster), labels, replace=False)
        shares = estimate(truth, noisy(truth, random, skill, bias=2), drawn, cluster=cluster).shares
        covered.append(shares.low[0] <= 0.25 <= shares.high[0])
    assert np.mean(covered) >= 0.93


def test_a_good_model_narrows_the_interval_and_a_useless_one_leaves_it():
    random = np.random.default_rng(0)
    truth, drawn = random.random(20_000) < 0.4, np.arange(300)
    good, useless = (estimate(truth, noisy(t, random, 3), drawn).shares for t in (truth, random.permutation(truth)))
    alone = stats.binomtest(int(truth[drawn].sum()), 300).proportion_ci(method="wilson")
    assert good.high - good.low < 0.6 * (alone.high - alone.low)
    assert (useless.low[0], useless.high[0]) == pytest.approx(tuple(alone), abs=0.005)


@pytest.mark.parametrize(("yes", "labels"), [(0, 1), (0, 8), (8, 8), (0, 60)])
def test_labels_of_one_value_get_the_exact_interval_and_ask_for_more(yes, labels):
    found = estimate(np.arange(500) < yes, np.full(500, 0.1), np.arange(labels))
    exact = stats.binomtest(yes, labels).proportion_ci()
    assert (found.shares.low[0], found.shares.high[0]) == pytest.approx(tuple(exact))
    assert found.more_labels[0] == (FEWEST_LABELS - labels if labels < FEWEST_LABELS else labels)


@given(st.lists(st.tuples(st.booleans(), st.floats(0, 1), st.integers(0, 5)), min_size=1, max_size=80), st.data())
def test_an_interval_always_has_width_and_holds_its_estimate(rows, data):
    truth, predicted, cluster = map(np.array, zip(*rows, strict=True))
    drawn = np.arange(data.draw(st.integers(1, len(rows))))
    share, low, high, _ = estimate(truth, predicted, drawn, cluster=np.unique(cluster, return_inverse=True)[1]).shares
    assert 0 <= low <= share <= high <= 1
    assert high - low > 0.01


def test_a_difference_between_independent_groups_is_newcombes():
    # Newcombe (1998), table II: 56 of 70 less 48 of 80 is 0.2, from 0.0524 to 0.3339. Student's t widens ours a little.
    hits = np.concatenate([np.arange(80) < 48, np.arange(70) < 56]) * 1.0
    cells = Cells(np.repeat([0, 1], [80, 70]), np.arange(150), hits, np.ones(150))
    assert differences(cells, clustered_shares(cells), [0, 1])[1, 0] == pytest.approx((0.2, 0.0524, 0.3339), abs=0.004)


def test_groups_in_the_same_episodes_are_compared_within_them():
    random = np.random.default_rng(0)
    rate = random.uniform(0.1, 0.8, 40)
    hits, items = random.binomial(200, np.concatenate([rate, rate + 0.05])) * 1.0, np.full(80, 200.0)
    paired, apart = (Cells(np.repeat([0, 1], 40), np.arange(80) % count, hits, items) for count in (40, 80))
    assert differences(paired, clustered_shares(paired), [0, 1])[1, 0].low > 0.02
    assert differences(apart, clustered_shares(apart), [0, 1])[1, 0].low < 0


def test_a_line_is_least_squares_and_its_slope_covers():
    random, covered = np.random.default_rng(0), []
    for _ in range(400):
        times, items = 2020 - random.exponential(10, 40).clip(0, 50).round(), random.integers(2, 30, 40)
        hits = random.binomial(items, 0.6 + 0.008 * (times - 2020) + random.uniform(-0.15, 0.15, 40))
        slope = fit_line(times, hits * 1.0, items * 1.0).change
        covered.append(slope.low <= 0.008 <= slope.high)
    assert slope.value == pytest.approx(np.polyfit(times, hits / items, 1, w=np.sqrt(items))[0])
    assert 0.93 <= np.mean(covered) < 0.995
