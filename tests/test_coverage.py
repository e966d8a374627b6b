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
        elif kind == "coverage":
            assert rate >= 0.93 > textbook_rate


@pytest.mark.parametrize(
    ("correlation", "sizes"), [(0.8, (40, 70)), (0.8, (30, 300)), (None, (40, 70))]
)
def test_two_good_markers_are_told_apart_about_as_often_as_by_delongs_test(correlation, sizes):
    cell = ("normal 1",) * 2, (0.92, 0.97), correlation, "plain", sizes
    power = simulate(differences.two_aucs, cell, 500)["Test: AUCs differ, like curves"]
    # Lopsided classes pay for holding the size where curves cross.
    assert power.default >= power.textbook - (0.1 if sizes[1] <= 2 * sizes[0] else 0.15)


@pytest.mark.parametrize(
    ("shapes", "correlation", "sizes", "most"),
    [
        (("normal 2", "normal 0.5"), 0.9, (25, 250), 0.09),
        (("exponential",) * 2, differences.UNEQUAL, (20, 20), 0.065),
    ],
)
def test_equal_aucs_are_seldom_told_apart_where_delongs_test_fails(
    shapes, correlation, sizes, most
):
    found = simulate(
        differences.two_aucs, (shapes, (0.96, 0.96), correlation, "plain", sizes), 1000
    )
    (size,) = (rates for rates in found.values() if rates.kind == "size")
    assert size.default <= most < size.textbook
