"""The parts of an alarm, each against simulation or a known value."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013
from scipy.signal import lfilter

from benchmarks.alarms import HEALTHY, PLAIN, alarms, delay, seeded, standard_deviation
from youden.stats.monitoring.cusum import Cusum, persistence
from youden.stats.monitoring.variation import Variation
from youden.stats.monitoring.watch import Policy, Series, watch


def test_with_a_known_mean_the_limit_holds_its_risk():
    cusum = Cusum.with_risk(0.05, 168, baseline=10**8, persistence=1)
    sums = (np.random.default_rng(0).normal(size=(20_000, 168)) - cusum.allowance).cumsum(1)
    rises = sums - np.minimum(np.minimum.accumulate(sums, 1), 0)
    assert (rises.max(1) >= cusum.limit).mean() == approx(0.05, abs=0.006)


def test_an_alarm_lasts_from_full_evidence_to_none():
    evidence, is_on = Cusum(0.5, 4).follow(np.array([-3, 2.5, 2.5, 9, -1.5, -1.5, 2.5]))
    assert evidence.tolist() == [0, 0.5, 1, 1, 0.5, 0, 0.5]
    assert is_on.tolist() == [False, False, True, True, True, False, False]


@pytest.mark.parametrize("rho", [0, 0.3, 0.7])
def test_persistence_follows_an_autoregression(rho):
    series = lfilter([1], [1, -rho], np.random.default_rng(1).normal(size=200_000))
    assert persistence(series) == approx((1 + rho) / (1 - rho), rel=0.03)


def test_deviates_are_standard_normal_whatever_the_shape_and_the_volume():
    generator = np.random.default_rng(2)
    noise = generator.choice([0.01, 0.1], 40_000)
    values = (generator.exponential(size=40_000) - np.log(2)) * np.sqrt(noise + 0.02)
    variation = Variation.of(values[:20_000], noise[:20_000])
    assert variation.steady / variation.per_noise == approx(0.02, abs=0.005)
    for level in (0.01, 0.1):
        later = values[20_000:][noise[20_000:] == level]
        own = np.full(len(later), level)
        deviates = variation.deviates(later, own, own, 1)
        assert (deviates.mean(), deviates.std()) == approx((0, 1), abs=0.05)
        lower, upper = variation.normal_range(own, 0.9)
        assert ((lower <= later) & (later <= upper)).mean() == approx(0.9, abs=0.02)


@pytest.mark.parametrize("name", list(HEALTHY)[:6])
def test_a_healthy_week_seldom_alarms(name):
    generator = seeded(name, "test")
    assert np.mean([alarms(HEALTHY[name].series(generator), 1).any() for _ in range(250)]) <= 0.06


@pytest.mark.parametrize(("size", "longest"), [(1.5, 10), (5, 3)])
def test_a_drop_is_found_soon(size, longest):
    generator, drop = seeded(size, "test"), size * standard_deviation(PLAIN)
    assert np.mean([delay(alarms(PLAIN.series(generator, drop), 1)) for _ in range(250)]) <= longest


@settings(max_examples=100, deadline=None)
@given(
    st.lists(st.sampled_from([0, 1e-300, 0.5, 1, 700, 1e300, np.inf]), min_size=21, max_size=40),
    st.sampled_from([1e-16, 1e-3, 2]),
    st.sampled_from([1e-17, 0.05, 1 - 1e-12]),
    st.booleans(),
)
def test_any_series_gets_finite_evidence(values, noise, risk, is_distance):
    noises = np.resize([noise, 1], len(values))
    series = Series(np.array(values, float), noises, 20, (0, np.inf), is_distance)
    verdicts = watch(series, Policy((1, -1), 0, risk, 168, 0.95))
    assert ((verdicts.evidence >= 0) & (verdicts.evidence <= 1)).all()
    assert (verdicts.lower <= verdicts.upper).all()
    assert verdicts.baseline.lower <= verdicts.baseline.value <= verdicts.baseline.upper
