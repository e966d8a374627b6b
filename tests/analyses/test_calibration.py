"""`calibration`, against R, scikit-learn and its own definition."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression

from tests.support import codes, dataset, reference
from youden.analyses.calibration import calibration
from youden.data.budget import Budget
from youden.data.dataset import Dataset
from youden.ingest.summaries import summarised
from youden.schemas.endpoints.calibration import CalibrationOptions
from youden.stats.core.sample import Sample

approx = pytest.approx
ASAH = {"label_column": "outcome", "positive_label": "Poor", "score_column": "prob"}
WDBC = {"label_column": "malignant", "score_column": "prob"}
GBSG = {"label_column": "event", "score_column": "risk", "time_column": "time", "horizon": 1826}
ESTIMATES = "brier", "scaled_brier", "log_loss", "normalized_entropy", "observed_expected"


def rows(size, seed=0, truth=lambda logits: 0.8 * logits + 0.2):
    generator = np.random.default_rng(seed)
    logits = generator.normal(-1, 1.5, size)
    return {"labels": generator.random(size) < expit(truth(logits)), "scores": expit(logits)}


# ICI, E90 and the curve's two ends, from R with rms: glm(y ~ rcs(qlogis(p), knots), binomial,
# weights = w), with the knots of docs/calibration.md, and for gbsg the weights of survfit().
@pytest.mark.parametrize(
    ("file", "options", "expected", "within"),
    [
        ("asah.csv", ASAH, (0.0552807193, 0.0830058027, 0.0063681072, 0.9711286436), 1e-9),
        (
            "asah.csv",
            ASAH | {"weight_column": "weight"},
            (0.0718407243, 0.1175053599, 0.0025636965, 0.9215869874),
            1e-9,
        ),
        ("censored/gbsg.csv", GBSG, (0.0436854594, 0.0868114898, 0.1183084360, 0.9918744510), 1e-9),
        ("wdbc.csv", WDBC, (0.0390233507, 0.0795261600, 0.0001077758, 0.9740321306), 1e-3),
    ],
)
def test_the_smooth_curve_is_that_of_r(api, file, options, expected, within):
    found = api.table("calibration", reference(file), **options)
    observed = found["smooth"]["observed"]
    assert (found["ici"], found["e90"], observed[0], observed[-1]) == approx(expected, abs=within)


def test_the_scaled_brier_score_at_a_horizon_is_that_of_r(api):
    """riskRegression: Score(..., times = 1826, summary = "ipa", cens.model = "km")."""
    found = api.table("calibration", reference("censored/gbsg.csv"), **GBSG)
    assert found["scaled_brier"]["value"] == approx(0.1159436895, abs=1e-9)


@pytest.mark.parametrize("size", [200, 8000, 70_000])
def test_values_are_those_of_scikit_learn_at_every_size(api, size):
    data = rows(size)
    labels, scores = data.values()
    found = api.ok("calibration", **data)
    line = LogisticRegression(C=1e300, solver="newton-cholesky", tol=1e-13)
    expected = {
        "brier": metrics.brier_score_loss(labels, scores),
        "log_loss": metrics.log_loss(labels, scores),
        "scaled_brier": metrics.d2_brier_score(labels, scores),
        "normalized_entropy": 1 - metrics.d2_log_loss_score(labels, scores),
        "observed_expected": labels.sum() / scores.sum(),
        "slope": line.fit(logit(scores)[:, None], labels).coef_.item(),
    }
    assert {name: found[name]["value"] for name in expected} == approx(expected, rel=1e-9)
    assert expit(logit(scores) + found["intercept"]["value"]).sum() == approx(labels.sum(), 1e-9)
    observed, predicted = calibration_curve(labels, scores, n_bins=10, strategy="quantile")
    assert found["curve"]["observed"] == approx(observed)
    assert found["ece"] == approx(np.abs(observed - predicted).mean())
    error = np.square(labels - scores).std(ddof=1) / np.sqrt(size)
    assert found["brier"]["standard_error"] == approx(error, rel=1e-4)


def test_the_curve_finds_a_bend_that_the_line_misses(api):
    def bent(logits):
        return logits + 0.6 * np.sin(logits)

    data = rows(60_000, truth=bent)
    found = api.ok("calibration", **data)
    errors = np.abs(expit(bent(logit(data["scores"]))) - data["scores"])
    assert (found["ici"], found["e90"]) == approx(
        (errors.mean(), np.quantile(errors, 0.9)), abs=0.01
    )
    assert sum(found["smooth"]["share"]) == approx(1)


@pytest.mark.parametrize("name", ["scaled_brier", "normalized_entropy"])
def test_a_skill_scores_standard_error_is_the_jackknifes(api, name):
    data = rows(400)
    skill = metrics.d2_brier_score if name == "scaled_brier" else metrics.d2_log_loss_score
    labels, scores = (values.reshape(100, 4) for values in data.values())
    left_out = [
        skill(np.delete(labels, i, 0).ravel(), np.delete(scores, i, 0).ravel()) for i in range(100)
    ]
    found = api.ok("calibration", **data, clusters=np.arange(400) // 4)[name]
    assert found["standard_error"] == approx(np.sqrt(99 * np.var(left_out)), rel=0.03)


def test_rows_repeated_in_clusters_do_not_narrow_the_band(api):
    data = rows(600)
    repeated = {name: values.repeat(5) for name, values in data.items()}
    once, clustered, naive = (
        np.subtract(smooth["upper"], smooth["lower"]).mean()
        for body in (data, repeated | {"clusters": np.arange(3000) // 5}, repeated)
        for smooth in [api.ok("calibration", **body)["smooth"]]
    )
    assert clustered == approx(once, rel=0.15)
    assert naive < 0.55 * once


def test_a_rare_prevalence_does_not_widen_the_slopes_interval_for_nothing(api):
    """500 cases and 500 controls tell as much of the slope whatever share of people are cases."""
    generator = np.random.default_rng(0)
    labels = np.arange(1000) % 2
    logits = generator.normal(labels - 0.5) + logit(0.001)
    found = api.ok("calibration", labels=labels, scores=expit(logits), prevalence=0.001)
    assert found["slope"]["lower"] < 1 < found["slope"]["upper"]
    assert found["slope"]["standard_error"] < 0.2
    assert found["intercept"]["standard_error"] < 0.1


def test_separated_classes_have_a_curve_and_a_band(api):
    found = api.ok("calibration", labels=np.arange(40) >= 20, scores=np.linspace(0.05, 0.95, 40))
    smooth = found["smooth"]
    assert found["slope"]["value"] is None
    assert smooth["observed"][0] < 0.1 < 0.9 < smooth["observed"][-1]
    assert smooth["lower"][10] == 0 < smooth["upper"][10] < 0.6
    assert smooth["upper"][-11] == 1 > smooth["lower"][-11] > 0.4


def test_one_overlap_among_many_rows_still_has_a_slope(api):
    labels = np.arange(20_000) >= 10_001
    labels[10_000:10_002] = True, False
    found = api.ok("calibration", labels=labels, scores=np.linspace(0.1, 0.9, 20_000))
    assert 1000 < found["slope"]["value"] < 1e5


def test_few_scores_each_get_their_own_rate(api):
    counts = {"labels": [1, 0] * 3, "frequencies": [1, 9, 5, 5, 6, 4]}
    found = api.ok("calibration", scores=[0.1, 0.1, 0.4, 0.4, 0.9, 0.9], **counts)
    assert found["smooth"]["observed"] == approx([0.1, 0.5, 0.6])
    assert (found["ici"], found["e90"]) == approx((0.4 / 3, 0.3))


@pytest.mark.parametrize("ends", [(0,), (1,), (0, 1)])
def test_certain_scores_are_points_of_their_own(api, ends):
    data = rows(100)
    labels = np.append(data["labels"], [0, 0, 0, 1] * len(ends))
    found = api.ok(
        "calibration", labels=labels, scores=np.append(data["scores"], np.repeat(ends, 4))
    )
    smooth = dict(zip(found["smooth"]["predicted"], found["smooth"]["observed"], strict=True))
    assert {end: smooth[end] for end in (0, 1) if end in smooth} == dict.fromkeys(ends, 0.25)
    assert sum(found["smooth"]["share"]) == approx(1)
    assert found["ici"] > 0
    assert codes(found, "normalized_entropy") == {"infinite"}


def test_one_class_has_no_skill_and_no_smooth_curve(api):
    found = api.ok("calibration", labels=[0, 0, 0], scores=[0.1, 0.2, 0.3])
    assert (found["observed_expected"]["value"], found["ece"]) == approx((0, 0.2))
    assert found["smooth"]["predicted"] == []
    assert codes(found, "scaled_brier") == codes(found, "ici") == {"one_class"}


@pytest.mark.parametrize("weights", [None, np.tile([1.0, 10.0], 15_000)])
def test_summaries_give_what_their_rows_do(api, weights):
    data = rows(30_000) | {"weights": weights}
    stored = {"summaries": [{"summary": api.ok("summaries", **data)["summary"]}]}
    exact, found = api.ok("calibration", **data), api.ok("calibration", **stored)
    for name in ESTIMATES:
        assert found[name]["value"] == approx(exact[name]["value"], rel=1e-9), name
    for name in (*ESTIMATES, "intercept", "slope"):
        assert found[name] == approx(exact[name], abs=2e-4), name
    for name in ("ece", "ici", "e90"):
        assert found[name] == approx(exact[name], abs=1e-3), name
    assert api.ok("report", **stored)["calibration"] == found


def test_a_version_1_summary_has_an_exact_brier_score_and_a_close_log_loss(api):
    data = rows(30_000)
    summary = summarised(dataset(Sample(data["labels"], data["scores"]))).source
    old = replace(summary, sums=tuple(s and replace(s, log_loss=None) for s in summary.sums))
    found = calibration(Dataset("summaries", old), CalibrationOptions(), Budget())
    exact = api.ok("calibration", **data)
    for name, within in (("brier", 1e-12), ("observed_expected", 1e-12), ("log_loss", 1e-4)):
        assert found[name].value == approx(exact[name]["value"], abs=within)
    assert found["log_loss"].lower < exact["log_loss"]["lower"]
