"""Sample sizes, against the real tests' power and against pROC."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.sample_size import checked, power_of_rate
from tests.analyses.matrices import INNER
from tests.support import codes
from youden.analyses.sample_size import sample_size
from youden.data.budget import Budget
from youden.errors import Unusable
from youden.schemas.endpoints.sample_size import SampleSizeRequest
from youden.stats.planning.binormal_moments import events_covariance

PAIR = {"auc": 0.85, "baseline_auc": 0.75, "correlation": 0.5}


@pytest.mark.parametrize(
    "plan",
    [
        {"auc": 0.95},
        {"auc": 0.999, "alpha": 0.01},
        {"auc": 0.8, "prevalence": 0.2},
        {"auc": 0.85, "null_auc": 0.7, "negatives_per_positive": 2},
        {"auc": 0.97, "baseline_auc": 0.9, "correlation": 0.8},
        {"sensitivity": 0.9, "null_sensitivity": 0.75, "prevalence": 0.1},
    ],
)
def test_the_real_test_has_the_power_and_far_fewer_cases_do_not(plan):
    request, _, power, with_too_few = checked(plan, trials=800)
    assert with_too_few < request.power <= power + 0.03


@pytest.mark.parametrize(("rate", "null"), [(0.9, 0.8), (0.99, 0.9), (1, 0.95), (0.4, 0.2)])
def test_a_rates_size_is_the_first_with_the_power(api, rate, null):
    plan = {"specificity": rate, "null_specificity": null}
    result = api.ok("sample-size", **plan)
    sizes = range(1, result["n_negative"] + 1)
    *smaller, power = (power_of_rate(SampleSizeRequest(**plan), size) for size in sizes)
    assert max(smaller) < 0.8 <= power == pytest.approx(result["power"])


@pytest.mark.parametrize("plan", [{"auc": 0.85}, PAIR])
def test_a_study_of_that_size_has_the_half_width(api, plan):
    result = api.ok("sample-size", **plan, half_width=0.06, confidence_level=0.9)
    assert "power" not in result
    labels = np.arange(result["n_total"]) < result["n_positive"]
    generator, widths = np.random.default_rng(0), []
    for _ in range(40):
        noise = generator.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], len(labels)).T
        scores = noise + np.outer(math.sqrt(2) * stats.norm.ppf([0.85, 0.75]), labels)
        rows = {"labels": labels, "scores": scores[0], "confidence_level": 0.9}
        if plan is PAIR:
            found = api.ok("compare", **rows, baseline_scores=scores[1])["difference"]
        else:
            found = api.ok("auc", **rows)["auc"]
        widths.append(found["upper"] - found["lower"])
    assert np.mean(widths) / 2 == pytest.approx(0.06, rel=0.05)


@pytest.mark.parametrize(
    ("aucs", "correlation", "ratio", "cases"),
    [
        ((0.85, 0.75), 0.5, 1, 99.21478),
        ((0.9, 0.8), 0.8, 3, 42.58847),
        ((0.75, 0.85), 0, 1, 203.5892),
    ],
)
def test_delong_gives_procs_size_for_two_curves(api, aucs, correlation, ratio, cases):
    """power.roc.test(list(A1, B1 = 1, A2, B2 = 1, rn, ra, delta), power = 0.8, kappa = ratio)"""
    plan = {"auc": aucs[0], "baseline_auc": aucs[1], "correlation": correlation}
    result = api.ok("sample-size", **plan, negatives_per_positive=ratio, ci_method="delong")
    assert (result["n_positive"], result["n_negative"]) == (
        math.ceil(cases),
        math.ceil(cases * ratio),
    )


@pytest.mark.parametrize(
    "aim", [{"auc": 0.8, "null_auc": 0.7}, {"sensitivity": 0.9, "null_sensitivity": 0.8}]
)
def test_alpha_governs_the_test_and_the_level_the_interval(api, aim):
    def planned(**options):
        return api.ok("sample-size", **aim, **options)

    usual, surer, laxer = (
        planned(),
        planned(confidence_level=0.99),
        planned(alpha=0.2, confidence_level=0.95),
    )
    assert surer["n_total"] == usual["n_total"] > laxer["n_total"]
    assert surer["half_width"] > usual["half_width"]
    assert planned(half_width=0.4, alpha=0.2)["n_total"] == laxer["n_total"]
    assert planned(half_width=0.02, alpha=0.2)["n_total"] == planned(half_width=0.02)["n_total"]


def test_alpha_never_overrides_a_stated_level(api):
    aim = {"sensitivity": 0.9, "half_width": 0.05}
    both = api.ok("sample-size", **aim, confidence_level=0.95, alpha=0.2)
    assert (both["n_positive"], codes(both, "power")) == (141, {"not_applicable"})
    assert api.ok("sample-size", **aim, alpha=0.2)["confidence_level"] == 0.8


@pytest.mark.parametrize(
    ("plan", "named"),
    [
        ({"auc": 0.8, "null_auc": 0.8}, "above `null_auc`"),
        ({"auc": 0.8, "baseline_auc": 0.7}, "`correlation`"),
        ({"auc": 0.8, "correlation": 0.7}, "no `baseline_auc`"),
        (PAIR | {"auc": 0.75}, "`margin`"),
        (PAIR | {"auc": 0.7, "alternative": "greater"}, "above `baseline_auc`"),
        ({"sensitivity": 0.8, "null_sensitivity": 0.9}, "above it"),
        ({"sensitivity": 0.9, "null_sensitivity": 0.8, "specificity": 0.9}, "`null_specificity`"),
        ({"sensitivity": 0.9, "half_width": 0.1, "ci_method": "delong"}, "no `auc`"),
        ({"auc": 0.5 + 1e-12}, "2^53"),
    ],
)
def test_a_refusal_names_its_cause(api, plan, named):
    assert named in api.refused("sample-size", **plan)


AIMS = st.one_of(
    st.fixed_dictionaries(
        {"auc": INNER, "ci_method": st.sampled_from(["auto", "delong"])},
        optional={"null_auc": INNER},
    ),
    st.fixed_dictionaries(
        {
            "auc": INNER,
            "baseline_auc": INNER,
            "correlation": st.floats(-0.99, 0.999),
            "ci_method": st.sampled_from(["auto", "delong"]),
        }
    ),
    st.fixed_dictionaries({"sensitivity": st.floats(0, 1), "null_sensitivity": INNER}),
)
OPTIONS = {"power": INNER, "alpha": INNER, "prevalence": INNER, "half_width": st.floats(1e-6, 0.49)}


@given(AIMS, st.fixed_dictionaries({}, optional=OPTIONS))
def test_any_plan_gets_a_size_or_a_refusal(aim, options):
    try:
        result = sample_size(SampleSizeRequest(**aim, **options), Budget())
    except Unusable:
        return
    assert 1 <= result["n_positive"] <= result["n_total"] <= 2**53
    assert 0 <= result.get("power", 0) <= 1
    assert 0 <= result["half_width"] <= 1


@pytest.mark.parametrize("correlation", [-0.9, 1e-3, 0.5, 0.999])
def test_the_covariance_of_two_normal_events(correlation):
    normal = stats.multivariate_normal(cov=[[1, correlation], [correlation, 1]])
    for h, k in ((0, 0), (1.3, 0.7), (2.5, 2.4), (-1, 2)):
        expected = normal.cdf([h, k]) - stats.norm.cdf(h) * stats.norm.cdf(k)
        assert events_covariance(h, k, correlation) == pytest.approx(expected, rel=1e-6, abs=1e-12)
