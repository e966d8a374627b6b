"""The special functions that the service calls, against mpmath, over their ranges of use."""

import math
import re
from itertools import product

import mpmath as mp
import pytest
from scipy import integrate, special
from scipy.special import cython_special

from tests.support import ROOT
from youden.stats.confusion.exact import binomial_tail
from youden.stats.inference.intervals import FARTHEST_DEVIATE, from_student, to_student

DEVIATES = 1e-12, 1e-4, 0.3, 1.0, 1.96, 3.3, 7.13, 15.0, 26.0, FARTHEST_DEVIATE
SIGNED = [sign * z for z in DEVIATES for sign in (-1, 1)]
TAILS = 1e-300, 1e-100, 1e-20, 5e-13, 1e-5, 0.025, 0.3, 0.5 - 1e-12, 0.8, 1 - 1e-12
FROM_MEAN = -0.7, 0.01, 2.0, 30.0
DEGREES = 1.0, 1.37, 2.0, 4.0, 6.0, 19.5, 1000.0, 1e6, 1e10, 1e16


def close(expected, rel=1e-9):
    return pytest.approx(float(expected), rel=rel, abs=1e-305)


@pytest.fixture(autouse=True)
def many_digits():
    with mp.workdps(40):
        yield


def normal_quantile(tail):
    with mp.workdps(330):
        return mp.sqrt(2) * mp.erfinv(2 * tail - 1)


def beta_below(a, b, logit):
    """P(a beta variable's logit is below this), by integrating its density on that scale."""
    a, b = mp.mpf(a), mp.mpf(b)
    if logit > mp.log(a / b):
        return 1 - beta_below(b, a, -logit)

    def log_density(t):
        return a * t - (a + b) * mp.log1p(mp.exp(t))

    rate = 1 / (1 + mp.exp(-logit))
    step = 1 / (a - (a + b) * rate + mp.sqrt((a + b) * rate * (1 - rate)))
    height = log_density(logit)

    def relative(steps):
        with mp.workdps(50):
            return float(mp.exp(log_density(logit - steps * step) - height))

    area = integrate.quad(relative, 0, math.inf, epsabs=0, epsrel=1e-10)[0]
    return area * step * mp.exp(height - mp.loggamma(a) - mp.loggamma(b) + mp.loggamma(a + b))


def kolmogorov_tail(x):
    return 2 * mp.fsum((-1) ** (k - 1) * mp.exp(-2 * (k * x) ** 2) for k in range(1, 200))


PLAIN = {
    "ndtr": (mp.ncdf, product(SIGNED)),
    "ndtri": (normal_quantile, product(TAILS)),
    "expit": (lambda x: 1 / (1 + mp.exp(-x)), product([-700.0, *SIGNED, 700.0])),
    "logit": (lambda p: mp.log(p / (1 - p)), product(TAILS)),
    "entr": (lambda p: -p * mp.log(p), product(TAILS)),
    "kolmogorov": (kolmogorov_tail, product([0.05, 0.3, 0.82, 0.83, 1.36, 4.0, 18.0])),
    "chdtrc": (
        lambda df, x: mp.gammainc(df / 2, x / 2, regularized=True),
        [(df, df + z * math.sqrt(2 * df)) for df in (1.0, 2.0, 9.0, 500.0, 1e5) for z in FROM_MEAN],
    ),
    "fdtrc": (
        lambda top, bottom, x: beta_below(bottom / 2, top / 2, mp.log(bottom / (top * x))),
        [
            (df, other, 1 + z * math.sqrt(2 / df))
            for df in (1.0, 4.0, 1e5)
            for other in DEGREES
            for z in FROM_MEAN
        ],
    ),
    "xlogy": (lambda x, y: x * mp.log(y), product([0.0, 0.5, 1e18], TAILS)),
}


@pytest.mark.parametrize("name", PLAIN)
def test_a_function_has_its_true_values(name):
    truth, grid = PLAIN[name]
    for arguments in grid:
        expected = close(truth(*map(mp.mpf, arguments)))
        assert getattr(special, name)(*arguments) == expected, arguments
        assert getattr(cython_special, name)(*arguments) == expected, arguments


@pytest.mark.parametrize("hits", [0.01, 1.0, 7.5, 999.0, 1000.0, 1e6, 9e9, 2e10, 2.0**53])
def test_binomial_tails(hits):
    """`betainc` and `betaincc`, as the limit that a tail implies: that is right to nine digits."""
    for misses, z in product([0.0, 2.0, 1000.0, 2e8, 1e10, 2.0**53], [-7.13, -1.96, 0.01]):
        error = math.sqrt(1 / hits + 1 / (misses + 1))
        logit = math.log(hits / (misses + 1)) + z * error
        expected = special.ndtri(float(beta_below(hits, misses + 1, mp.mpf(logit))))
        found = special.ndtri(binomial_tail(hits, misses, logit))
        assert found == pytest.approx(expected, abs=2e-9 / min(error, 1)), (misses, z)


def student_tail(t, df):
    return beta_below(df / 2, 0.5, mp.log(df / mp.mpf(t) ** 2)) / 2


@pytest.mark.parametrize("df", DEGREES)
def test_students_quantiles_and_tails(df):
    """`stdtrit` and `stdtr`. Past p = 1e-88 the quantile may be infinite, the safe way to err."""
    for z in DEVIATES[1:]:
        t = to_student(z, df)
        assert t >= z * (1 - 1e-9)
        if t < 1e150 or z < 20:
            assert student_tail(t, df) == close(mp.ncdf(-z), 1e-7), z
            assert from_student(t, df) == pytest.approx(z, abs=1e-8), z


@pytest.mark.parametrize("df", [4.0, 6.0])
def test_students_quantile_is_above_zero_beside_the_median(df):
    """`stdtrit` is 0 there."""
    assert to_student(1e-12, df) == pytest.approx(1e-12, rel=0.07, abs=0)


def test_every_function_in_use_is_checked_here():
    used = set()
    for path in (ROOT / "service").rglob("*.py"):
        source = path.read_text()
        if imports := re.findall(r"from scipy\.special import (.+)", source):
            used.update(re.findall(r"\w+", " ".join(imports)))
            used.update(re.findall(r"\bspecial\.(\w+)\(", source))
    checked = {*PLAIN, "betainc", "betaincc", "stdtr", "stdtrit"}
    assert not used - checked - {"cython_special", "as", "special"}, "add it to PLAIN"
