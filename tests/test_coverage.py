"""A few hard cells of the simulation, so that a change that loses coverage fails quickly."""

import pytest

from benchmarks.coverage.simulation import simulate
from benchmarks.coverage.studies import areas, differences

CELLS = [
    (areas.area, ("normal 2", 0.95, "plain", (10, 200))),
    (areas.area, ("screening ratings", 0.9, "plain", (10, 10))),
    (areas.area, ("normal 2", 0.95, "weights lognormal", (20, 20))),
    (areas.area, ("exponential", 0.95, "clusters 0.9", (20, 20))),
    (areas.average_precision, ("normal 1", 0.9, ("given", 0.02), "plain", (20, 20))),
    (differences.two_aucs, (("ratings 1",) * 2, (0.9, 0.99), 0.95, "clusters 0.9", (50, 50))),
]


@pytest.mark.parametrize(("trial", "cell"), CELLS)
def test_defaults_hold_where_the_textbook_does_not(trial, cell):
    for kind, rate, textbook_rate, _ in simulate(trial, cell, 1000).values():
        if kind == "size":
            assert rate <= 0.07
        else:
            assert rate >= 0.93 > textbook_rate
