import numpy as np
import pytest
from scipy import stats

from tests.support import binormal_rows
from youden.stats.core.counting import tally_rows
from youden.stats.core.curve import Curve
from youden.stats.core.sample import Sample
from youden.stats.discrimination.thresholds import Criterion
from youden.stats.discrimination.tradeoff import Tradeoff, score_limit, simultaneous_deviate
from youden.stats.measures.targets import measure_at_target

Z = stats.norm.ppf(0.975)


def tradeoff_of(labels, scores, *, mirrored=False, **design):
    tally = tally_rows(Sample(np.asarray(labels, bool), np.asarray(scores, float), **design), 1)
    return Tradeoff.of(tally, Curve.of(tally), mirrored=mirrored)


def normal_quantiles(positives, negatives, shift):
    """Scores that are as normal as so many can be."""
    scores = [stats.norm.ppf((np.arange(n) + 0.5) / n) for n in (positives, negatives)]
    return np.repeat([1, 0], [positives, negatives]), np.append(scores[0] + shift, scores[1])


@pytest.mark.parametrize("fpr", [0.01, 0.1, 0.5])
def test_a_large_sample_has_the_delta_methods_error(fpr):
    positives, negatives, shift = 40_000, 60_000, 1.2
    cut = stats.norm.isf(fpr)
    tpr, slope = stats.norm.sf(cut - shift), stats.norm.pdf(cut - shift) / stats.norm.pdf(cut)
    error = np.sqrt(tpr * (1 - tpr) / positives + slope**2 * fpr * (1 - fpr) / negatives)
    found = measure_at_target(tradeoff_of(*normal_quantiles(positives, negatives, shift)), 1 - fpr)
    lower, upper = found.default.limits(Z)
    assert found.value == pytest.approx(tpr, abs=3e-4)
    assert found.spread.standard_error == pytest.approx(error, rel=0.02)
    assert (upper - lower) / 2 == pytest.approx(Z * error, rel=0.03)


def test_a_threshold_that_ties_leave_in_no_doubt_has_wilsons_interval():
    counts = np.array([50, 20, 30, 100, 4000, 5900])
    ratings = tradeoff_of([1, 1, 1, 0, 0, 0], [3, 2, 1, 3, 2, 1], frequencies=counts)
    found = measure_at_target(ratings, 0.8)
    assert found.default.limits(Z) == pytest.approx(
        stats.binomtest(50, 100).proportion_ci(method="wilson")
    )
    assert found.spread.variance == pytest.approx(0.25 / 99)


@pytest.mark.parametrize("decimals", [None, 1, 0])
def test_the_mirror_is_the_same_problem_with_the_classes_exchanged(decimals):
    labels, scores = binormal_rows(300, decimals=decimals)
    design = {"weights": 1.0 + np.arange(300) % 3, "clusters": np.arange(300) // 4}
    mirrored = measure_at_target(tradeoff_of(labels, scores, mirrored=True, **design), 0.85)
    exchanged = measure_at_target(tradeoff_of(1 - labels, -scores, **design), 0.85)
    assert mirrored.value == pytest.approx(exchanged.value)
    assert mirrored.default.limits(Z) == pytest.approx(exchanged.default.limits(Z))
    assert mirrored.spread.variance == pytest.approx(exchanged.spread.variance)


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_bootstraps_statistic_is_the_value(mirrored):
    found = measure_at_target(tradeoff_of(*binormal_rows(5000), mirrored=mirrored), 0.9)
    starts = found.cell_edges()[:-1]
    masses = (side.merged(starts).mass for side in (found.tally.positive, found.tally.negative))
    assert found.statistic(*masses) == pytest.approx(found.value)


@pytest.mark.parametrize("rows", [20, 50, 400])
def test_the_score_limits_of_a_proportion_have_no_dips(rows):
    counts, truths = np.arange(rows + 1), np.linspace(0.001, 0.999, 999)[:, np.newaxis]
    lower, upper = (score_limit(counts / rows, rows, np.array(z)) for z in (-Z, Z))
    held = stats.binom.pmf(counts, rows, truths) * ((lower <= truths) & (truths <= upper))
    assert held.sum(1).min() > 0.92


def test_the_simultaneous_deviate_bounds_an_empirical_process():
    rows = 200
    deviate = simultaneous_deviate(Z, tradeoff_of(*normal_quantiles(rows, rows, 1)).tally)
    # Brownian bridges, standardised, between rates of one row from each end.
    rates = np.arange(1, rows) / rows
    walks = np.random.default_rng(0).normal(size=(4000, rows)).cumsum(1) / np.sqrt(rows)
    bridges = (walks[:, :-1] - rates * walks[:, -1:]) / np.sqrt(rates * (1 - rates))
    assert 0.95 < (abs(bridges).max(1) < deviate).mean() < 0.98


@pytest.mark.parametrize("name", ["youden", "closest_top_left", "f1", "cost"])
def test_a_criterions_gradient_is_that_of_its_merit(name):
    criterion, step = Criterion(name, 0.3, cost_fn=4), 1e-6
    fpr, tpr = np.array([0.05, 0.4]), np.array([0.6, 0.9])
    gain, loss = criterion.gradient(fpr, tpr)
    merit = criterion.merit(fpr, tpr)
    assert gain == pytest.approx((criterion.merit(fpr, tpr + step) - merit) / step, rel=1e-4)
    assert loss == pytest.approx((merit - criterion.merit(fpr + step, tpr)) / step, rel=1e-4)
