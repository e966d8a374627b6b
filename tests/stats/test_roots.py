"""The root finder, on functions whose roots are known."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from youden.stats.roots import root_between, root_near

RISING = {
    "line": lambda x: x,
    "flat at the root": lambda x: x**9,
    "steep at the root": math.cbrt,
    "levelling off": math.atan,
    "exponential": math.expm1,
    "step": lambda x: math.copysign(1, x),
    "infinite ends": lambda x: x if abs(x) < 1 else math.copysign(math.inf, x),
}


@given(st.sampled_from(list(RISING)), st.floats(-40, 40), st.sampled_from([-1, 1]))
def test_a_bracketed_root_is_found_in_few_steps(shape, root, sign):
    calls = []

    def function(x):
        calls.append(x)
        return sign * RISING[shape](x - root)

    assert root_between(function, -50, 41) == pytest.approx(root, abs=3e-11)
    assert len(calls) < 70


@given(st.sampled_from(list(RISING)), st.floats(-40, 40), st.floats(-99, 99), st.floats(1e-3, 1e3))
def test_a_root_is_found_from_any_guess(shape, root, start, slope):
    found = root_near(lambda x: RISING[shape](x - root), start, slope, 50)
    assert found == pytest.approx(root, abs=3e-11)


def test_without_a_root_the_search_ends():
    assert math.isnan(root_between(math.exp, -1, 1))
    assert math.isnan(root_between(lambda x: x if abs(x) == 1 else math.nan, -1, 1))
    assert math.isnan(root_near(lambda x: math.nan, 0, 1, 50))
    assert root_near(math.exp, 0, 1, 50) == -50
    assert root_near(lambda x: x - 60, 0, 1, 50) == 50
