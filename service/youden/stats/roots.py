"""The root of a function of one number.

SciPy's solvers come with all of `scipy.optimize`, whose import would cost every command a third
of a second.
"""

import math
from collections.abc import Callable

ROUNDING = 4e-16
"""A few units in a double's last place: no bracket gets narrower, relative to its ends."""


def root_between(
    function: Callable[[float], float], low: float, high: float, tolerance: float = 1e-11
) -> float:
    """A root, to within `tolerance`; NaN unless the function changes sign between the ends."""
    return _narrowed(function, low, function(low), high, function(high), tolerance)


def root_near(
    rising: Callable[[float], float],
    start: float,
    slope: float,
    farthest: float,
    tolerance: float = 1e-11,
) -> float:
    """The root of a rising function, from a guess of it and of the slope there.

    Plus or minus `farthest` if the root lies beyond that.
    """
    near = min(max(start, -farthest), farthest)
    at_near = rising(near)
    # A little more than Newton's step, so that the first one nearly always passes the root.
    step = -math.copysign(min(max(1.2 * abs(at_near) / slope, tolerance), farthest), at_near)
    while not math.isnan(at_near):
        far = min(max(near + step, -farthest), farthest)
        if far == near and abs(far) == farthest:
            return far
        at_far = rising(far)
        if not at_near or (at_far > 0) != (at_near > 0):
            return _narrowed(rising, near, at_near, far, at_far, tolerance)
        near, at_near, step = far, at_far, 3 * step
    return math.nan


def _narrowed(
    function: Callable[[float], float], a: float, fa: float, b: float, fb: float, tolerance: float
) -> float:
    """Chandrupatla (1997, Adv Eng Softw 28:145): interpolate where that is safe, or else halve.

    `a` is the newest point, `b` the other end of the bracket and `c` the point last dropped.
    """
    if not (fa <= 0 <= fb or fb <= 0 <= fa):
        return math.nan
    share = fa / (fa - fb) if 0 < abs(fa - fb) < math.inf else 0.5
    while fa and fb:
        margin = tolerance + ROUNDING * abs(a)
        if abs(b - a) <= 2 * margin:
            break
        least = margin / abs(b - a)
        share = least if share < least else 1 - least if share > 1 - least else share
        x = a + share * (b - a)
        fx = function(x)
        if math.isnan(fx):
            return math.nan
        if (fx > 0) == (fa > 0):
            c, fc = a, fa
        else:
            c, fc, b, fb = b, fb, a, fa
        a, fa = x, fx
        place, height = (a - b) / (c - b), (fa - fb) / (fc - fb)
        share = 0.5
        if height * height < place and (1 - height) * (1 - height) < 1 - place:
            share = fa / (fb - fa) * fc / (fb - fc)
            share += (c - a) / (b - a) * fa / (fc - fa) * fb / (fc - fb)
    return a if abs(fa) < abs(fb) else b
