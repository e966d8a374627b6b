"""Kernels give the same bits as written or compiled, and on any number of cores."""

import subprocess
import sys
from dataclasses import replace
from itertools import islice, product

import numpy as np
import pytest
from scipy.interpolate import CubicSpline
from scipy.special import expit
from sklearn.metrics import average_precision_score, roc_auc_score

import youden
from tests.bodies import OF_ROWS, enlarged, example_of
from youden.stats.core.counting import tally_rows
from youden.stats.core.curve import Curve
from youden.stats.core.sample import Sample
from youden.stats.discrimination.auc import measure_auc
from youden.stats.discrimination.precision_recall import (
    average_precision_of,
    measure_average_precision,
)
from youden.stats.kernels import compiler, keys, parallel, spline
from youden.stats.kernels.compiler import Kernel
from youden.stats.warm_up import warm_up


def samples(rows):
    generator = np.random.default_rng(0)
    positive = generator.random(rows) < 0.3
    scores, weights = generator.normal(positive), generator.lognormal(size=rows)
    for shaped in (
        scores,
        scores.round(1),
        scores.round(4),
        scores.astype(np.float32),
        np.sort(scores),
    ):
        yield Sample(positive, shaped)
        yield Sample(positive, shaped, weights, 1 + np.arange(rows) % 3, np.arange(rows) // 3)


def results(rows):
    tallies = [tally_rows(sample, 1) for sample in samples(rows)]
    measured = [*map(measure_auc, tallies), *(measure_average_precision(t, 0.1) for t in tallies)]
    ends = [Curve.of(tally).true_positives[-1] for tally in tallies]
    return [(one.value, one.spread.variance) for one in measured] + ends


def reports():
    """Of groups, small and extreme, so that the loops meet every edge."""
    generator = np.random.default_rng(0)
    groups = np.arange(16).repeat([1, 2, 3, 5, 8, 13, 40, 120] * 2)
    labels = generator.random(len(groups)) < 0.4
    scores = expit(generator.normal(labels) * np.where(groups < 8, 1, 40))
    designs = {}, {"weights": generator.lognormal(0, 3, len(groups))}, {"prevalence": 0.01}
    designs += ({"binormal_fit": "ordinal"},)
    data = {"labels": labels, "groups": {"g": groups}, "replicates": 20, "max_points": 30}
    return [dict(youden.report(scores=scores, **data, **design)) for design in designs]


def all_kernels():
    modules = [module for name, module in sys.modules.items() if name.startswith("youden.")]
    return {item for module in modules for item in vars(module).values() if type(item) is Kernel}


def test_as_written_or_compiled(monkeypatch):
    with compiler.warming_up():
        compiled = results(3000), reports()
    for kernel in all_kernels():
        monkeypatch.setattr(kernel, "_compiled", {})
    monkeypatch.setattr(compiler._policy, "items_left", 10**9)
    assert (results(3000), reports()) == compiled
    assert not any(kernel._compiled for kernel in all_kernels())


def test_on_any_number_of_cores(monkeypatch):
    found = results(600_000)
    for sample, (value, _) in zip(samples(600_000), found[:2], strict=False):
        expected = roc_auc_score(sample.positive, sample.scores, sample_weight=sample.mass())
        assert value == pytest.approx(expected, rel=1e-12)
    for cores in (1, 7):
        for module in (keys, parallel):
            monkeypatch.setattr(module, "cores", lambda cores=cores: cores)
        assert results(600_000) == found


@pytest.mark.parametrize("prevalence", [None, 0.02])
def test_average_precision_s_influences_are_its_derivatives_across_chunks(monkeypatch, prevalence):
    sample = next(islice(samples(200), 1, None))
    tally = tally_rows(replace(sample, clusters=None, frequencies=None), 1)
    monkeypatch.setattr(parallel, "CHUNK", 64)
    measured = measure_average_precision(tally, prevalence)
    masses = np.array([tally.positive.mass, tally.negative.mass])
    assert measured.value == pytest.approx(average_precision_of(*masses, prevalence), rel=1e-12)
    if prevalence is None:
        expected = average_precision_score(
            sample.positive, sample.scores, sample_weight=sample.weights
        )
        assert measured.value == pytest.approx(expected, rel=1e-12)

    steps = 1e-5 * np.eye(masses.size).reshape(-1, *masses.shape).transpose(1, 0, 2)
    up, down = (average_precision_of(*masses[:, None] + s, prevalence) for s in (steps, -steps))
    slopes, is_held = ((up - down) / 2e-5).reshape(masses.shape), masses > 0
    variances = np.square(slopes * masses).sum(1)
    rows = is_held.sum(1) if prevalence else is_held.sum()
    assert measured.spread.variance == pytest.approx((variances * rows / (rows - 1)).sum(), 1e-5)
    found = np.array([measured.influence.positive, measured.influence.negative])
    assert found[is_held] == pytest.approx(slopes[is_held], abs=1e-8)


@pytest.mark.parametrize("knots", [[-1, 2], [0, 0.01, 3], [-700, -3, -2.5, 0, 30]])
def test_the_spline_s_basis_is_scipy_s_natural_one_with_straight_tails(knots):
    knots = np.array(knots, float)
    x = np.append(knots, np.linspace(knots[0] - 40, knots[-1] + 40, 500))
    basis = np.empty((len(x), len(knots)))
    spline.natural_basis(x, knots, basis)
    natural = CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
    inside = x.clip(knots[0], knots[-1])
    expected = natural(inside) + natural(inside, 1) * (x - inside)[:, np.newaxis]
    np.testing.assert_allclose(basis, expected, rtol=1e-9, atol=1e-9)


def test_a_number_s_type_is_the_one_annotated_whatever_comes_first():
    def halved(values: np.ndarray, number: float) -> float:
        return number / 2 + len(values)

    kernel = Kernel(halved)
    with compiler.warming_up():
        assert [kernel(np.zeros(0), number) for number in (1, 1.5)] == [0.5, 0.75]


def test_the_warm_up_leaves_nothing_to_compile(monkeypatch):
    for kernel in all_kernels():
        monkeypatch.setattr(kernel, "_compiled", {})
    warm_up()
    assert [kernel.function.__name__ for kernel in all_kernels() if not kernel._compiled] == []
    monkeypatch.setattr(Kernel, "_compile", None)
    assert results(300_000) != results(50)
    counted = np.arange(6000)
    designs = {"weights": 1 + counted % 3 / 7}, {"frequencies": 1 + counted % 3}
    designs += {}, {"clusters": counted // 3}, {"groups": {"g": counted % 7}}
    for name, design, kind, places in product(OF_ROWS, designs, (float, np.float32), (2, 3, 9)):
        body = enlarged(example_of(name), len(counted))
        if "scores" in body:
            body["scores"] = body["scores"].round(places).astype(kind)
        if name != "summaries" or "clusters" not in design:
            assert getattr(youden, name.replace("-", "_"))(**design | body)


def test_a_small_job_does_not_load_the_compiler():
    code = "import sys, youden; youden.auc(labels=[0, 1], scores=[1, 2])"
    code += "; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
