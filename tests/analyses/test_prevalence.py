"""`predictive-values`, `prevalence` and `likelihood-ratios`."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.analyses.matrices import (
    INNER,
    PROPORTION_METHODS,
    RATIO_METHODS,
    assert_intervals_hold_their_values,
    drawn,
    limits,
)
from tests.support import binormal_rows, codes, reference_rows
from youden.analyses.predictive_values import predictive_values
from youden.analyses.prevalence import prevalence
from youden.data.budget import Budget
from youden.schemas.endpoints.predictive_values import PredictiveValuesRequest
from youden.schemas.endpoints.prevalence import PrevalenceRequest

SHARES = st.one_of(st.sampled_from([0.0, 1.0]), st.floats(0, 1))
SIZES = st.one_of(st.integers(1, 30), st.integers(1, 10**15))
STUDY = st.one_of(st.just({}), st.fixed_dictionaries({"n_positive": SIZES, "n_negative": SIZES}))
INTERVALS = st.fixed_dictionaries({"confidence_level": INNER, "proportion_ci": PROPORTION_METHODS})
TEST = {"sensitivity": 0.9, "specificity": 0.8}
HERD = {"test_positive": 23, "n_tested": 150, "sensitivity": 0.96, "specificity": 0.89}


@settings(max_examples=400)
@given(st.tuples(SHARES, SHARES, SHARES), STUDY, SIZES, INTERVALS, RATIO_METHODS)
def test_predictive_values_lie_in_their_intervals(shares, study, surveyed, intervals, ratio_ci):
    request = PredictiveValuesRequest(
        **dict(zip(("sensitivity", "specificity", "prevalence"), shares, strict=True)),
        **(study and study | {"ratio_ci": ratio_ci}),
        **intervals,
        prevalence_n=surveyed,
    )
    assert_intervals_hold_their_values(predictive_values(request, Budget()))


@settings(max_examples=150)
@given(SHARES, SIZES, SHARES, SHARES, STUDY, INTERVALS)
def test_a_prevalence_lies_in_its_interval(share, tested, hit, alarm, study, intervals):
    sensitivity, specificity = max(hit, alarm), 1 - min(hit, alarm)
    assume(sensitivity + specificity > 1)
    counts = {"test_positive": round(share * tested), "n_tested": tested}
    rates = {"sensitivity": sensitivity, "specificity": specificity}
    result = prevalence(PrevalenceRequest(**counts, **rates, **study, **intervals), Budget())
    assert_intervals_hold_their_values(result)
    assert 0 <= result["prevalence"].lower <= result["prevalence"].upper <= 1


def test_one_likelihood_ratio_gives_its_predictive_value(api):
    """epiR: epi.nomogram(NA, NA, lr = c(8, 0.25), pre.pos = 0.1)"""
    positive = api.ok("predictive-values", lr_positive=8, prevalence=0.1, prevalences=[0.5])
    assert positive["ppv"]["value"] == pytest.approx(0.470588235294)
    assert positive["curve"]["ppv"] == pytest.approx([8 / 9])
    assert codes(positive) == codes(positive, "npv") == {"not_applicable"}
    negative = api.ok("predictive-values", lr_negative=0.25, prevalence=0.1)
    assert 1 - negative["npv"]["value"] == pytest.approx(0.027027027027)
    assert negative["ppv"]["value"] is None


def test_both_likelihood_ratios_stand_for_the_rates(api):
    study = {"prevalence": 0.1, "n_positive": 50, "n_negative": 80}
    by_rates = api.ok("predictive-values", **TEST, **study)
    by_ratios = api.ok("predictive-values", lr_positive=4.5, lr_negative=0.125, **study)
    for name in ("ppv", "npv", "lr_positive", "lr_negative", "accuracy"):
        assert by_ratios[name] == pytest.approx(by_rates[name])


def test_a_surveyed_prevalence_widens_the_intervals(api):
    study = {**TEST, "prevalence": 0.1, "n_positive": 50, "n_negative": 80}
    known, large, small = (
        api.ok("predictive-values", **study, prevalence_n=size) for size in (None, 10**15, 40)
    )
    for name in ("ppv", "npv", "predicted_prevalence"):
        assert large[name] == pytest.approx(known[name])
        assert (
            small[name]["lower"]
            < known[name]["lower"]
            < known[name]["upper"]
            < small[name]["upper"]
        )


@pytest.mark.parametrize("found", [0, 4])
def test_with_known_rates_the_surveys_limits_pass_through_bayes_rule(api, found):
    survey = api.ok("measures", confusion_matrix={"tp": found, "fn": 0, "fp": 0, "tn": 40 - found})
    shares = np.array(limits(survey["prevalence"]))
    result = api.ok("predictive-values", **TEST, prevalence=found / 40, prevalence_n=40)
    assert limits(result["ppv"]) == pytest.approx(0.9 * shares / (0.2 + 0.7 * shares))


@pytest.mark.parametrize(
    ("method", "upper"), [("wilson", 0.128917449086), ("exact", 0.13075262723)]
)
def test_with_known_rates_the_prevalence_is_epirs(api, method, upper):
    """epi.prev(23, 150, 0.96, 0.89, method = "wilson" or "c-p"), whose lower limit is under 0."""
    result = api.ok("prevalence", **HERD, proportion_ci=method)
    share = result["prevalence"]["value"]
    assert [share, *limits(result["prevalence"])] == pytest.approx([0.0509803921569, 0, upper])
    assert result["ppv"]["value"] == pytest.approx(0.96 * share / (23 / 150))
    assert result["ppv"]["upper"] == pytest.approx(0.96 * upper / (0.11 + 0.85 * upper))


def test_in_large_studies_intervals_match_the_estimates_spread(api):
    sizes = np.array([40_000, 9000, 20_000])
    apparent, hit, cleared = (
        np.random.default_rng(0).binomial(sizes, [0.34, 0.9, 0.8], (10**5, 3)).T / sizes[:, None]
    )
    share = (apparent + cleared - 1) / (hit + cleared - 1)
    draws = {
        "prevalence": share,
        "ppv": hit * share / apparent,
        "npv": cleared * (1 - share) / (1 - apparent),
    }
    result = api.ok(
        "prevalence",
        test_positive=13_600,
        n_tested=40_000,
        **TEST,
        n_positive=9000,
        n_negative=20_000,
    )
    assert result["prevalence"]["standard_error"] == pytest.approx(share.std(), rel=0.01)
    for name, values in draws.items():
        expected = np.quantile(values, [0.025, 0.975])
        assert limits(result[name]) == pytest.approx(expected, abs=0.08 * values.std())


def test_a_survey_that_the_test_cannot_explain_says_so(api):
    near, far = (api.ok("prevalence", **HERD | {"test_positive": found}) for found in (14, 2))
    assert near["prevalence"]["value"] == 0 < near["prevalence"]["upper"]
    assert codes(near) == {"clipped"}
    assert codes(far) == {"clipped", "zero_width"}


@pytest.mark.parametrize(
    ("endpoint", "body", "named"),
    [
        ("prevalence", HERD | {"test_positive": 151}, "more than `n_tested`"),
        ("prevalence", HERD | {"specificity": 0.04}, "no better than chance"),
        ("prevalence", HERD | {"n_positive": 40}, "`n_negative`"),
        ("predictive-values", {"sensitivity": 0.9, "prevalence": 0.1}, "`specificity`"),
        ("predictive-values", TEST | {"lr_positive": 3, "prevalence": 0.1}, "cannot apply"),
        ("predictive-values", TEST | {"prevalences": [0.1], "prevalence_n": 9}, "`prevalence_n`"),
        (
            "predictive-values",
            {"lr_positive": 3, "prevalence": 0.1, "n_positive": 9, "n_negative": 9},
            "both likelihood ratios",
        ),
        ("likelihood-ratios", {"labels": [0, 1], "scores": [0, 1], "cuts": [1, 1]}, "twice"),
        ("likelihood-ratios", {"labels": [0, 1], "scores": [0, 1], "cuts": [*range(101)]}, "100"),
    ],
)
def test_a_refusal_names_its_cause(api, endpoint, body, named):
    assert named in api.refused(endpoint, **body)


def column(result, name):
    cells = [band[name] for band in result["intervals"]]
    return [cell["value"] if isinstance(cell, dict) else cell for cell in cells]


def test_each_rating_has_its_own_ratio(api):
    rows = reference_rows("hanley1982.csv")
    data = {
        "labels": [row["abnormal"] for row in rows],
        "scores": [int(row["rating"]) for row in rows],
    }
    result = api.ok("likelihood-ratios", **data, prevalence=0.2)
    positives, negatives = np.array([3, 2, 2, 11, 33]), np.array([33, 6, 6, 11, 2])
    ratios = positives / 51 / (negatives / 58)
    assert column(result, "low") == [1, 2, 3, 4, 5]
    assert column(result, "n_positive") == positives.tolist()
    assert column(result, "likelihood_ratio") == pytest.approx(ratios)
    assert column(result, "post_test_probability") == pytest.approx(ratios / (ratios + 4))
    summary = api.ok("summaries", **data)["summary"]
    stored = api.ok("likelihood-ratios", summaries=[{"summary": summary}], prevalence=0.2)
    assert stored["intervals"] == result["intervals"]


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize(
    "design", [{}, {"weights": np.linspace(1, 3, 90)}, {"clusters": np.arange(90) // 3}]
)
def test_one_cut_gives_the_two_ratios_of_a_threshold(api, direction, design):
    labels, scores = binormal_rows(90, decimals=1)
    data = {"labels": labels, "scores": scores, "direction": direction, **design}
    bands = api.ok("likelihood-ratios", **data, cuts=[0.5])["intervals"]
    assert [(band["low"], band["high"]) for band in bands] == [(None, 0.5), (0.5, None)]
    unflagged, flagged = bands if direction == "higher" else bands[::-1]
    expected = api.ok("measures", **data, threshold=0.5)
    assert flagged["likelihood_ratio"] == pytest.approx(expected["lr_positive"])
    assert flagged["post_test_probability"] == pytest.approx(expected["ppv"])
    assert unflagged["likelihood_ratio"] == pytest.approx(expected["lr_negative"])


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_groups_share_the_fifths_of_all_rows(api, direction):
    labels, scores = binormal_rows(200)
    groups = {"half": np.where(scores > np.median(scores), "upper", "lower")}
    result = api.ok(
        "likelihood-ratios", labels=labels, scores=scores, groups=groups, direction=direction
    )

    def sizes(part):
        return np.add(column(part, "n_positive"), column(part, "n_negative")).tolist()

    lower, upper = (group["result"] for group in result["groups"])
    assert (sizes(result), sizes(lower), sizes(upper)) == (
        [40] * 5,
        [40, 40, 20, 0, 0],
        [0, 0, 20, 40, 40],
    )
    assert column(lower, "low") == column(upper, "low") == column(result, "low")
    assert codes(lower, "intervals[4].likelihood_ratio") == {"undefined"}


def test_a_band_of_underflow_has_no_lower_end(api):
    sides = {"positive": {"counts": [1, 3]}, "negative": {"counts": [8, 4], "underflow": 2}}
    result = api.ok("likelihood-ratios", histogram={"edges": [0, 1, 2], **sides})
    assert column(result, "low") == [None, 0, 1]


def test_a_cut_inside_a_bin_moves_to_its_edge(api):
    sides = {"positive": {"counts": [1, 3, 9]}, "negative": {"counts": [8, 4, 1]}}
    result = api.ok("likelihood-ratios", histogram={"edges": [0, 1, 2, 3], **sides}, cuts=[1.9])
    assert column(result, "low") == [None, 2]
    assert column(result, "likelihood_ratio") == pytest.approx([4 / 12, 9])
    assert {"threshold_moved", "needs_prevalence"} <= codes(result)


@pytest.mark.parametrize(
    ("endpoint", "body", "shown"),
    [
        ("prevalence", HERD, "True prevalence: 5.1% (0% to 12.9%)"),
        ("predictive-values", {"lr_positive": 8, "prevalence": 0.1, "prevalence_n": 50}, "LR+ 8"),
        ("likelihood-ratios", {"labels": [0, 0, 1, 1], "scores": [1, 2, 2, 3]}, "2 to &lt; 3"),
        ("likelihood-ratios", {"labels": [1, 1], "scores": [1, 2]}, "one class only"),
    ],
)
def test_a_figure_shows_its_numbers(api, endpoint, body, shown):
    assert shown in drawn(api, endpoint, body)
