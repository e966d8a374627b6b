"""The intervals of a proportion and of a ratio of two, against their definitions."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from youden.stats.confusion.proportions import Proportion
from youden.stats.confusion.ratios import Rate, odds_ratio, rate_ratio
from youden.stats.inference.intervals import critical_value

Z = critical_value(0.95)


def all_limits(size, method, level=0.95):
    z = critical_value(level)
    counts = range(size + 1)
    return np.array([Proportion(k / size, size).interval(method).limits(z) for k in counts]).T


def least_coverage(size, method, level=0.95):
    """Between two limits coverage rises and then falls, so it is least just outside a limit."""
    lower, upper = all_limits(size, method, level)
    truths = np.concatenate((lower[1:] * (1 - 1e-9), 1 - (1 - upper[:-1]) * (1 - 1e-9)))
    most, fewest = np.searchsorted(lower, truths, "right") - 1, np.searchsorted(upper, truths)
    return (stats.binom.cdf(most, size, truths) - stats.binom.cdf(fewest - 1, size, truths)).min()


def test_auto_covers_92_percent_at_every_size_and_proportion():
    sizes = [*range(1, 121), 300, 1000, 5000]
    assert min(least_coverage(size, "auto") for size in sizes) >= 0.92
    assert least_coverage(20, "wilson") < 0.85


@pytest.mark.parametrize("level", [0.5, 0.8, 0.9, 0.99, 0.9999])
def test_auto_keeps_its_guarantee_at_other_levels(level):
    assert min(least_coverage(size, "auto", level) for size in (1, 7, 40)) >= 1 - 1.6 * (1 - level)


@pytest.mark.parametrize(("size", "most"), [(10, 1.08), (20, 1.04), (50, 1.015), (200, 1.005)])
def test_auto_is_hardly_wider_than_wilsons(size, most):
    auto, wilson = (np.diff(all_limits(size, method), axis=0) for method in ("auto", "wilson"))
    assert 1 <= auto.mean() / wilson.mean() <= most


@pytest.mark.parametrize("method", ["auto", "wilson", "exact"])
@pytest.mark.parametrize("df", [math.inf, 9])
def test_an_interval_agrees_with_its_test(method, df):
    for hits in (1, 3, 20, 39):
        interval = Proportion(hits / 40, 40, df).interval(method)
        assert [interval.deviate(limit) for limit in interval.limits(Z)] == pytest.approx([Z, -Z])


@pytest.mark.parametrize("hits", [0, 1, 2, 17, 998, 999, 1000, 1001, 40_000])
@pytest.mark.parametrize("size", [2e8, 1e10, 1e13, 2.0**53])
def test_exact_limits_of_a_rare_event_are_poissons(hits, size):
    lower, upper = Proportion(hits / size, size).interval("exact").limits(Z)
    expected = stats.gamma.ppf(0.025, hits) if hits else 0, stats.gamma.isf(0.025, hits + 1)
    assert (lower * size, upper * size) == pytest.approx(expected, rel=1e-5)


def rate(hits, size):
    return Rate(Proportion(hits / size, size), Proportion((size - hits) / size, size))


def pearson(cells, fitted):
    return sum((seen - fit) ** 2 / fit for seen, fit in zip(cells, fitted, strict=True) if fit)


@given(
    st.integers(4, 300), st.sampled_from([0, 4, 9, 250]), st.integers(4, 300), st.integers(4, 999)
)
def test_score_limits_are_where_pearsons_statistic_reaches_z(a, b, c, d):
    """The table is fitted under each limit by brute force."""
    top, bottom = rate(a, a + b), rate(c, c + d)

    def under_rate_ratio(tested):
        def fitted(p):
            return np.array([tested * p, 1 - tested * p, p, 1 - p]) * np.repeat([a + b, c + d], 2)

        most = min(1, 1 / tested) * (1 - 1e-13)

        def slope(p):
            return (a + c) / p - b * tested / (1 - tested * p) - d / (1 - p)

        return fitted(most if slope(most) > 0 else optimize.brentq(slope, 1e-12, most, xtol=1e-16))

    def under_odds_ratio(tested):
        def gap(x):
            return (a - x) * (d - x) - tested * (b + x) * (c + x)

        x = optimize.brentq(gap, -min(b, c), min(a, d))
        return a - x, b + x, c + x, d - x

    for find, fit in ((rate_ratio, under_rate_ratio), (odds_ratio, under_odds_ratio)):
        estimate = find(top, bottom, "score", Z)
        for limit in {estimate.lower, estimate.upper} - {math.inf}:
            assert pearson((a, b, c, d), fit(limit)) == pytest.approx(Z * Z, rel=1e-6)
