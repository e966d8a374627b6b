"""Every way of counting gives the tally that plain counting gives."""

import numpy as np
import pytest

from youden.stats.core.counting import tally_rows
from youden.stats.core.sample import Sample

ROWS = 270_000  # more than a chunk, and worth a second thread
TINY, HUGE = 5e-324, np.finfo(float).max
SHAPES = {
    "probabilities": lambda g: g.random(ROWS),
    "signed": lambda g: g.normal(size=ROWS) * 8,
    "tied": lambda g: g.normal(size=ROWS).round(1),
    "neighbours": lambda g: -1 - g.integers(0, 50_000, ROWS) * 2.0**-52,
    "zeros": lambda g: g.choice([0.0, -0.0, TINY, -TINY, 2 * TINY], ROWS),
    "every_magnitude": lambda g: g.choice([-1, 1], ROWS) * 2.0 ** g.uniform(-1074, 1023, ROWS),
    "extremes": lambda g: g.choice([-HUGE, HUGE, 0.0, 4.0], ROWS),
    "float32": lambda g: g.normal(size=ROWS).astype(np.float32),
    "float32_extremes": lambda g: g.choice([-3e38, 3e38, 1e-45, 0, 4], ROWS).astype(np.float32),
    "float32_huge": lambda g: g.choice([-3e38, 3e38, 0, 64], ROWS).astype(np.float32),
    "infinite": lambda g: np.where(
        g.random(ROWS) < 0.1, g.choice([-np.inf, np.inf], ROWS), g.normal(size=ROWS)
    ),
    "rising": lambda g: np.sort(g.normal(size=ROWS)),
    "falling with ties": lambda g: -np.sort(g.normal(size=ROWS).round(5)),
    "nearly rising": lambda g: np.arange(ROWS) - 2.0 * (np.arange(ROWS) == 2**18),
    "tied at first": lambda g: np.where(np.arange(ROWS) < 2**18, 0.5, g.random(ROWS)),
    "half one score": lambda g: np.maximum(g.normal(size=ROWS), 0),
    "strided": lambda g: g.random((ROWS, 2))[:, 1],
    "constant": lambda g: np.full(ROWS, 0.25),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("design", ["plain", "weighted", "rows"])
def test_against_counting(shape, sign, design):
    generator = np.random.default_rng(0)
    scores, positive = SHAPES[shape](generator), generator.random(ROWS) < 0.3
    weights = generator.uniform(0.5, 2, ROWS) if design == "weighted" else None
    tally = tally_rows(Sample(positive, scores, weights), sign, keep_rows=design == "rows")

    distinct, entry = np.unique(scores * -sign, return_inverse=True)
    np.testing.assert_array_equal(
        tally.scores(slice(None)), (distinct * -sign).astype(float).clip(-HUGE, HUGE)
    )
    for side, member in ((tally.positive, positive), (tally.negative, ~positive)):
        mass = member * (1 if weights is None else weights)
        np.testing.assert_array_equal(side.count, np.bincount(entry, member))
        np.testing.assert_allclose(side.mass, np.bincount(entry, mass), rtol=1e-11)
        np.testing.assert_allclose(side.squared, np.bincount(entry, mass * mass), rtol=1e-11)
    if design == "rows":
        np.testing.assert_array_equal(tally.rows.entry, entry)
