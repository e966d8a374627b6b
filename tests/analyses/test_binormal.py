"""Binormal fits: their digits, their limits and whether they fit."""

import math

import numpy as np
import pytest
from scipy import stats

import youden
from benchmarks.coverage.simulation import simulate
from benchmarks.coverage.studies import curves
from tests.support import binormal_rows, codes, reference
from youden.stats.core.tally import ClassCounts
from youden.stats.discrimination.binormal import moments

ASAH = {"label_column": "outcome", "positive_label": "Poor", "method": "binormal"}
STEPS = np.arange(40.0)
LABELS = (STEPS + 7 * (STEPS % 3) > 25).astype(int)


def test_separated_classes_have_no_ordinal_fit_whatever_their_weights():
    generator = np.random.default_rng(0)
    rows = {"labels": [0, 0, 1, 1] * 300, "scores": [1, 2, 3, 4] * 300}
    rows |= {"weights": generator.lognormal(0, 8, 1200), "groups": {"g": np.arange(1200) // 4}}
    found = youden.auc(**rows, method="binormal", binormal_fit="ordinal")
    assert [group["result"]["binormal"] for group in found["groups"]] == [None] * 300


@pytest.mark.parametrize("region", [{}, {"max_fpr": 0.4}])
@pytest.mark.parametrize("narrow", [0, 1])
def test_a_fit_s_interval_holds_its_digits_when_one_class_hardly_varies(api, narrow, region):
    def area(spread):
        scores = np.where(narrow == LABELS, spread * STEPS, STEPS - (18 if narrow else 22))
        found = api.ok("auc", labels=LABELS, scores=scores, method="binormal", **region)
        return found["partial_auc"]["normalized"] if region else found["auc"]

    assert area(1e-14) == pytest.approx(area(1e-8), rel=1e-5)
    assert area(1e-14)["standard_error"] > 0.01


@pytest.mark.parametrize(
    ("offset", "scale"), [(1e15, 1), (-1e15, 1), (0, 1e160), (0, 1e-170), (-1.7e308, 8e306)]
)
def test_a_fit_is_the_same_at_any_offset_and_scale(api, offset, scale):
    def moved(scores):
        return 2 * (offset / 2 + scale / 2 * scores)

    def fit(change):
        at = change(np.array([10.0, 25]))
        return api.ok(
            "roc",
            labels=LABELS,
            scores=change(STEPS),
            method="binormal",
            at_thresholds=at,
            band="pointwise",
        )

    found, plain = fit(moved), fit(np.asarray)
    for name in ("auc", "fpr", "tpr", "tpr_lower", "tpr_upper"):
        assert found[name] == pytest.approx(plain[name], rel=1e-9)
    assert found["binormal"]["positive"]["sd"] == pytest.approx(
        scale * STEPS[LABELS == 1].std(), abs=0
    )
    rows = {"labels": LABELS, "method": "binormal", "at_fpr": [0.2]}
    plain, found = (api.ok("roc", **rows, scores=s)["thresholds"][0] for s in (STEPS, moved(STEPS)))
    assert found == pytest.approx(moved(plain), rel=1e-14, abs=0)
    stored = [{"summary": api.ok("summaries", labels=LABELS, scores=moved(STEPS))["summary"]}]
    expected = api.ok("auc", labels=LABELS, scores=STEPS, method="binormal")["auc"]
    assert api.ok("auc", summaries=stored, method="binormal")["auc"] == pytest.approx(
        expected, rel=1e-9
    )


def test_only_a_classs_own_infinite_score_takes_its_moments():
    scores = np.array([np.finfo(float).max, 4, 2, 1])
    assert math.isnan(moments(ClassCounts.of_counts(np.array([1, 1, 1, 0])), scores).sd)
    found = moments(ClassCounts.of_counts(np.array([0, 1, 2, 1])), scores)
    assert (found.mean, found.sd) == pytest.approx((2.25, np.std([4, 2, 2, 1])))


def test_a_fits_limits_are_normal_theorys(api):
    labels, scores = binormal_rows(40_000)
    found = api.ok("roc", labels=labels, scores=scores, method="binormal", at_fpr=[0.05])
    (a, b), x = (found["binormal"][name] for name in "ab"), stats.norm.ppf(0.05)
    probit = a + b * x
    variance = (1 + probit**2 / 2) / labels.sum() + b * b * (1 + x * x / 2) / (1 - labels).sum()
    reach = stats.norm.ppf([found["tpr_lower"][0], found["tpr_upper"][0]]) - probit
    assert reach == pytest.approx(1.96 * math.sqrt(variance) * np.array([-1, 1]), rel=0.03)


@pytest.mark.parametrize("marker", ["s100b", "ndka"])
def test_skewed_scores_miss_by_moments_and_fit_by_ranks(api, marker):
    def fit(how):
        return api.table(
            "roc", reference("asah.csv"), **ASAH, score_column=marker, binormal_fit=how, at_fpr=0.05
        )

    assert "poor_fit" in codes(fit("moments"))
    assert "poor_fit" not in codes(fit("ordinal"))


@pytest.mark.parametrize(
    "cell", [(("normal 1", 0.95), "plain", (20, 20)), (("normal 2", 0.8), "plain", (300, 900))]
)
def test_binormal_data_seldom_has_a_poor_fit(cell):
    assert (
        simulate(curves.fitted_curve, ("moments", *cell), 300)["poor_fit, moments"].default < 0.06
    )
