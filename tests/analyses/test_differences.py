"""What `compare` says of a difference, against published tests."""

import numpy as np
import pytest
from scipy.stats import chi2
from sklearn.datasets import load_breast_cancer

from tests.support import binormal_rows, codes


def test_two_good_markers_of_breast_cancer_differ(api):
    """pROC's roc.test gives 0.015."""
    data = load_breast_cancer(as_frame=False)
    column = dict(zip(data.feature_names, data.data.T, strict=True))
    pair = {"scores": column["worst perimeter"], "baseline_scores": column["worst radius"]}
    delong = api.ok("compare", labels=1 - data.target, ci_method="delong", **pair)
    assert delong["p_value"] == pytest.approx(0.015, abs=5e-4)
    default = api.ok("compare", labels=1 - data.target, **pair)
    assert default["p_value"] == pytest.approx(delong["p_value"], abs=0.005)
    assert default["difference"]["lower"] > 0


DISCORDANT = {
    "labels": [1, 1, 1, 0, 0, 0],
    "predictions": [1, 1, 0, 1, 0, 0],
    "baseline_predictions": [1, 0, 0, 0, 1, 0],
    "frequencies": [14, 4, 2, 3, 9, 30],
}


@pytest.mark.parametrize(
    ("measure", "counts", "p_value"),
    [  # R: binom.test(4, 4), and so on
        ("sensitivity", (4, 0), 0.125),
        ("specificity", (9, 3), 0.145996),
        ("accuracy", (13, 3), 0.021271),
        ("predicted_prevalence", (7, 9), 0.803619),
    ],
)
def test_paired_rates_have_mcnemars_exact_test(api, measure, counts, p_value):
    result = api.ok("compare", measure=measure, **DISCORDANT)
    assert result["discordant"] == dict(zip(("only_this", "only_baseline"), counts, strict=True))
    assert result["mcnemar_p_value"] == pytest.approx(p_value, abs=1e-6)


def test_mcnemars_test_is_only_for_counts(api):
    weighted = api.ok("compare", measure="accuracy", weights=[1, 2, 1, 2, 1, 2], **DISCORDANT)
    assert weighted["mcnemar_p_value"] is None
    assert codes(weighted, "mcnemar_p_value") == {"not_applicable"}
    assert "discordant" not in api.ok("compare", measure="ppv", **DISCORDANT)


@pytest.mark.parametrize("measure", ["ppv", "npv"])
def test_paired_predictive_values_agree_with_leisenring_alonzo_and_pepe(api, measure):
    """Their generalized score statistic (2000, Biometrics 56:345), from its definition."""
    labels, scores = binormal_rows(20_000)
    other = 0.97 * scores + np.random.default_rng(5).normal(0, 0.3, len(scores))
    called = np.array([scores >= 0.5, other >= 0.5]) == (measure == "ppv")
    outcome = labels == (measure == "ppv")
    records = called.sum(0)
    share, mean = called[0].sum() / records.sum(), outcome @ records / records.sum()
    terms = (outcome - mean) * (called[0] - share * records)
    expected = terms.sum() ** 2 / (terms @ terms)
    result = api.ok(
        "compare",
        measure=measure,
        threshold=0.5,
        labels=labels,
        scores=scores,
        baseline_scores=other,
    )
    assert result["statistic"] ** 2 == pytest.approx(expected, rel=0.02)
    assert result["p_value"] == pytest.approx(chi2.sf(expected, 1), rel=0.2)


def test_a_threshold_that_the_baseline_never_reaches_is_noted(api):
    labels, scores = binormal_rows(100)
    body = {"labels": labels, "scores": scores + 4, "baseline_scores": scores / 10, "threshold": 4}
    (noted,) = api.ok("compare", measure="sensitivity", **body)["notes"]
    assert noted["code"] == "threshold_reused"
    assert "`baseline_threshold`" in noted["message"]
    assert not api.ok("compare", measure="sensitivity", baseline_threshold=0, **body)["notes"]


@pytest.mark.parametrize("method", ["auto", "delong", "bootstrap"])
def test_unpaired_sides_that_share_their_clusters_are_as_good_as_paired(api, method):
    labels, scores = binormal_rows(400)
    other = scores + np.random.default_rng(1).normal(0, 0.4, 400)
    rows = {"labels": labels, "clusters": np.arange(400)}

    def error(**baseline):
        result = api.ok("compare", scores=scores, ci_method=method, **rows, **baseline)
        return result["difference"]["standard_error"]

    paired = error(baseline_scores=other)
    assert error(baseline=rows | {"scores": other}) == pytest.approx(paired, rel=0.06)
    assert error(baseline=rows | {"scores": other, "clusters": np.arange(400, 800)}) > 2 * paired


@pytest.mark.parametrize("other", [[1, 2, 3, 4, 5, 6], [1, 1, 1, 1, 1, 1], [6, 5, 4, 3, 2, 1]])
def test_a_sample_in_which_nothing_varies_is_not_taken_as_certain(api, other):
    body = {"labels": [0, 0, 0, 1, 1, 1], "scores": [1, 2, 3, 4, 5, 6], "baseline_scores": other}
    result = api.ok("compare", **body)
    assert result["difference"]["upper"] - result["difference"]["lower"] > 0.5
    assert result["p_value"] > 0.02


def test_concordance_is_compared_as_its_own_endpoint_measures_it(api):
    events, scores = binormal_rows(200)
    times = np.random.default_rng(2).exponential(np.exp(-scores))
    rows = {"labels": events, "scores": scores, "times": times}
    for more, name in (({}, "harrell"), ({"horizon": 1}, "uno")):
        result = api.ok(
            "compare", measure="concordance", baseline_scores=scores[::-1], **rows, **more
        )
        assert result["estimate"] == api.ok("concordance", **rows, **more)[name]
        assert result["p_value"] < 0.001
