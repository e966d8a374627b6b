import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from youden.stats.confusion.mcnemar import mcnemar_p_value
from youden.stats.inference.scales import POSITIVE, Scale
from youden.stats.inference.score_difference import ScoreDifference, Term


@st.composite
def differences(draw):
    def term(least, most):
        value, size = draw(st.floats(least, most)), draw(st.integers(5, 10**6))
        return Term(value, draw(st.floats(0.1, 2)) * value * (1 - value) / size, 0.45 / size)

    first, second = draw(st.permutations([term(0.01, 0.99), term(0, 1)]))
    variance = draw(st.floats(0.01, 1.5)) * (first.variance + second.variance)
    return ScoreDifference(first, second, variance, draw(st.floats(4, 1000)))


@given(differences(), st.floats(0.1, 3.5))
def test_intervals_are_nested_and_end_where_the_test_turns(difference, z):
    (lower, upper), (wide_lower, wide_upper) = difference.limits(z), difference.limits(z + 0.5)
    assert -1 <= wide_lower <= lower <= difference.value <= upper <= wide_upper <= 1
    for limit, deviate in ((lower, z), (upper, -z)):
        if abs(limit) < 1:
            assert difference.deviate(limit) == pytest.approx(deviate, rel=1e-5)
    if abs(abs(difference.deviate(0)) - z) > 1e-6:
        assert (abs(difference.deviate(0)) > z) == (not lower <= 0 <= upper)


@given(differences())
def test_swapping_the_terms_mirrors_the_interval(difference):
    swapped = ScoreDifference(*difference.terms[::-1], difference.variance, difference.df)
    assert [-limit for limit in swapped.limits(2)[::-1]] == pytest.approx(difference.limits(2))


def test_two_proportions_get_pearsons_test():
    first, second = (Term(k / n, k * (n - k) / n**3, 1 / n) for k, n in ((56, 70), (48, 80)))
    difference = ScoreDifference(first, second, first.variance + second.variance, math.inf)
    pooled = 104 / 150
    expected = 0.2 / math.sqrt(pooled * (1 - pooled) * (1 / 70 + 1 / 80))
    assert difference.deviate(0) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("one", "other"), [(4, 0), (0, 0), (3, 4), (7, 19), (999, 1200), (5000, 5100)]
)
def test_mcnemars_test_is_the_binomial_test(one, other):
    expected = binomtest(one, one + other).pvalue if one + other else 1
    assert mcnemar_p_value(one, other) == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize(
    ("bounds", "name"), [((0, 0.4), "logit"), (POSITIVE, "log"), ((-math.inf, 1), "identity")]
)
def test_a_scale_has_its_inverse_and_its_slope(bounds, name):
    scale = Scale(bounds)
    assert scale.name == name
    assert scale.inverse(scale.forward(0.3)) == pytest.approx(0.3)
    slope = (scale.forward(0.3 + 1e-8) - scale.forward(0.3)) / 1e-8
    assert scale.error(0.3, 0.01) == pytest.approx(0.01 * slope, rel=1e-5)
