"""Every way of counting gives the tally that plain counting gives."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from youden.stats.core.counting import tally_around_positives, tally_rows
from youden.stats.core.sample import Sample
from youden.stats.core.together import tally_each
from youden.stats.discrimination.auc import measure_auc
from youden.stats.discrimination.precision_recall import measure_average_precision
from youden.stats.kernels.codes import Arrangement
from youden.stats.kernels.sorting import FEW_ROWS

ROWS = 270_000  # more than a chunk, and worth a second thread
TINY, HUGE = 5e-324, np.finfo(float).max
FEW_SCORES = [-np.inf, -0.0, 0.0, 0.5, np.inf]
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
    "crowded": lambda g: np.where(g.random(ROWS) < 0.1, g.random(ROWS), 1 - g.random(ROWS) / 1e9),
    "strided": lambda g: g.random((ROWS, 2))[:, 1],
    "constant": lambda g: np.full(ROWS, 0.25),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("design", ["plain", "weighted", "rows"])
@pytest.mark.parametrize("rows", [ROWS, 2 * FEW_ROWS])
def test_against_counting(shape, sign, design, rows):
    generator = np.random.default_rng(0)
    scores, positive = SHAPES[shape](generator)[-rows:], generator.random(rows) < 0.3
    weights = generator.uniform(0.5, 2, rows) if design == "weighted" else None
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
        assert side.rows == np.count_nonzero(member)
    if design == "rows":
        np.testing.assert_array_equal(tally.rows.entry, entry)


@pytest.mark.parametrize("shape", SHAPES)
def test_merging_negatives_changes_no_area_and_no_influence(shape):
    generator = np.random.default_rng(1)
    scores, positive = SHAPES[shape](generator), generator.random(ROWS) < 0.1
    frequencies = 1 + np.arange(ROWS) % 3 if shape != "signed" else None
    sample = Sample(positive, scores, generator.uniform(0.5, 2, ROWS), frequencies)
    merged, whole = tally_around_positives(sample), tally_rows(sample, 1, keep_rows=True)

    marks = np.unique(scores[positive])
    above = len(marks) - marks.searchsorted(scores, "right")
    np.testing.assert_array_equal(merged.rows.entry, 2 * above + np.isin(scores, marks))
    np.testing.assert_array_equal(
        merged.scores(slice(1, None, 2)), marks[::-1].astype(float).clip(-HUGE, HUGE)
    )
    for measure in (measure_auc, lambda tally: measure_average_precision(tally, None)):
        found, expected = measure(merged), measure(whole)
        assert found.value == pytest.approx(expected.value, rel=1e-11)
        assert found.spread.variance == pytest.approx(expected.spread.variance, rel=1e-9, abs=1e-24)
        own, others = (m.influence.by_row(m.tally) for m in (found, expected))
        np.testing.assert_allclose(own, others, atol=1e-15)


@pytest.mark.parametrize("shift", [0, 1, 6, 100])
def test_lone_rows_have_delong_s_variance_across_chunks(shift):
    generator = np.random.default_rng(2)
    positive = generator.random(3 * ROWS) < 0.3
    scores = generator.normal(shift * positive)
    tally = tally_rows(Sample(positive, scores), 1)
    assert tally.positive.mass.itemsize == 1
    cases, controls = np.sort(scores[positive]), np.sort(scores[~positive])
    won, lost = controls.searchsorted(cases), cases.searchsorted(controls)
    variance = won.var(ddof=1) / len(controls) + lost.var(ddof=1) / len(cases)
    measured = measure_auc(tally)
    assert measured.value == won.sum() / (len(cases) * len(controls))
    assert measured.spread.variance == pytest.approx(
        variance / len(cases) / len(controls), rel=1e-12, abs=0
    )


@settings(max_examples=150)
@given(
    st.lists(
        st.lists(st.tuples(st.booleans(), st.sampled_from(FEW_SCORES) | st.floats(-9, 9))),
        min_size=1,
    ),
    st.sampled_from([1, -1]),
    st.sampled_from([np.float32, np.float64]),
)
def test_samples_tallied_together_are_as_if_alone(parts, sign, kind):
    samples = [
        Sample(np.array([row[0] for row in rows], bool), np.array([row[1] for row in rows], kind))
        for rows in parts
    ]
    whole = Sample(
        *map(np.concatenate, zip(*((s.positive, s.scores) for s in samples), strict=True))
    )
    ends = np.cumsum([0, *map(len, samples)])
    together = tally_each(whole, np.column_stack((ends[:-1], ends[1:]))[::-1].copy(), sign)
    for place, sample in enumerate(reversed(samples)):
        found, alone = together(place), tally_rows(sample, sign)
        assert (found.sign, found.precision) == (alone.sign, alone.precision)
        np.testing.assert_array_equal(found.scores(slice(None)), alone.scores(slice(None)))
        for own, other in ((found.positive, alone.positive), (found.negative, alone.negative)):
            np.testing.assert_array_equal(own.mass, other.mass, strict=True)
            assert (own.total, own.rows, own.size) == (other.total, other.rows, other.size)
            assert own.is_lone == other.is_lone


@pytest.mark.parametrize("size", [1, 100, 40_000])
def test_ordering_by_code_is_a_stable_sort(size):
    codes = np.random.default_rng(3).integers(size, size=2 * ROWS, dtype=np.int32)
    arrangement, used = Arrangement.by(2 * codes, 2 * size).without_gaps()
    np.testing.assert_array_equal(used, 2 * np.unique(codes))
    np.testing.assert_array_equal(arrangement.counts.sum(0), np.bincount(2 * codes)[used])
    for kind in (bool, np.int16, np.float32, float):
        values = (np.arange(len(codes)) % 1000 * (np.arange(len(codes)) % 2)).astype(kind)[::-1]
        expected = values[codes.argsort(kind="stable")]
        np.testing.assert_array_equal(arrangement.of(values), expected, strict=True)
