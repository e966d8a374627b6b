"""Every measure of the list: its value, its interval, and every method on every form."""

import numpy as np
import pytest
from sklearn import metrics

from tests.support import binormal_rows, codes, dataset
from youden.analyses.shared.measurement import take_measure
from youden.data.budget import Budget
from youden.schemas.measuring import Measuring
from youden.stats.core.sample import Sample
from youden.stats.measures import MEASURES

LABELS, LOGITS = binormal_rows(1000)
RISKS = 1 / (1 + np.exp(1 - LOGITS))
OTHER = 1 / (1 + np.exp(1 - LOGITS - np.random.default_rng(1).normal(size=1000)))
WEIGHTS = np.random.default_rng(2).lognormal(0, 0.5, 1000)
DESIGNS = [{}, {"weights": WEIGHTS}, {"clusters": np.arange(1000) // 5}, {"prevalence": 0.1}]
OF_MATRIX = "sensitivity", "specificity", "ppv", "npv", "accuracy", "f1", "predicted_prevalence"
OF_TWO_CLASSES = [name for name in MEASURES if name != "concordance"]


def chosen(name):
    measure, options = MEASURES[name], {"measure": name}
    if measure.reads == "predictions":
        options["threshold"] = 0.3
    if "region" in measure.takes:
        options["max_fpr"] = 0.3
    if "target" in measure.takes:
        options["target"] = 0.8
    return options


def paired(api, name, **more):
    body = {"labels": LABELS, "scores": RISKS, "baseline_scores": OTHER} | chosen(name) | more
    return api.ok("compare", **body)


def limits(estimate):
    return pytest.approx([estimate[member] for member in ("value", "lower", "upper")], rel=1e-9)


def summary_of(api, scores):
    return {
        "summaries": [{"summary": api.ok("summaries", labels=LABELS, scores=scores)["summary"]}]
    }


@pytest.mark.parametrize("design", DESIGNS)
def test_estimates_are_those_of_the_measures_own_endpoints(api, design):
    rows = {"labels": LABELS, "scores": RISKS} | design
    own = api.ok("measures", threshold=0.3, **rows) | api.ok("calibration", **rows)
    for name in (*OF_MATRIX, "brier", "log_loss", "observed_expected"):
        if "prevalence" in MEASURES[name].takes or "prevalence" not in design:
            found = paired(api, name, **design)["estimate"]
            assert [found["value"], found["lower"], found["upper"]] == limits(own[name]), name
    curve = api.ok("decision-curve", at_thresholds=[0.3], **rows)
    found = paired(api, "net_benefit", **design)["estimate"]
    assert [curve[f"net_benefit{end}"][0] for end in ("", "_lower", "_upper")] == limits(found)


def test_values_are_those_of_scikit_learn(api):
    expected = {
        "ppv": metrics.precision_score(LABELS, RISKS >= 0.3, sample_weight=WEIGHTS),
        "f1": metrics.f1_score(LABELS, RISKS >= 0.3, sample_weight=WEIGHTS),
        "brier": metrics.brier_score_loss(LABELS, RISKS, sample_weight=WEIGHTS),
        "log_loss": metrics.log_loss(LABELS, RISKS, sample_weight=WEIGHTS),
        "observed_expected": (WEIGHTS @ LABELS) / (WEIGHTS @ RISKS),
    }
    for name, value in expected.items():
        assert paired(api, name, weights=WEIGHTS)["estimate"]["value"] == pytest.approx(value)


@pytest.mark.parametrize("prevalence", [None, 0.1])
@pytest.mark.parametrize(
    "name", [n for n, m in MEASURES.items() if m.reads in ("predictions", "probabilities")]
)
def test_influences_are_derivatives_by_a_rows_weight(name, prevalence):
    given = prevalence if "prevalence" in MEASURES[name].takes else None
    options = Measuring(**chosen(name), prevalence=given)

    def measured(weights):
        view = dataset(Sample(LABELS[:40] == 1, RISKS[:40], weights), OTHER[:40]).pair[0]
        return take_measure(view, options, 1, options.threshold, Budget()).measured

    at = measured(WEIGHTS[:40])
    for row in range(8):
        slope = (measured(WEIGHTS[:40] + 1e-6 * (np.arange(40) == row)).value - at.value) / 1e-6
        influences = at.influence.positive if LABELS[row] else at.influence.negative
        assert influences[at.tally.rows.entry[row]] == pytest.approx(slope, abs=1e-6)


@pytest.mark.parametrize("name", OF_TWO_CLASSES)
def test_every_method_works_on_every_form_and_they_agree_in_large_samples(api, name):
    edges = np.linspace(0.0, 1.0, 601)
    forms = [
        {"labels": LABELS, "scores": RISKS, "baseline_scores": OTHER},
        summary_of(api, RISKS) | {"baseline": summary_of(api, OTHER)},
    ]
    histograms = [
        {
            "histogram": {
                "edges": edges,
                "positive": {"counts": np.histogram(scores[LABELS == 1], edges)[0]},
                "negative": {"counts": np.histogram(scores[LABELS == 0], edges)[0]},
            }
        }
        for scores in (RISKS, OTHER)
    ]
    given = {"prevalence": 0.3} if "prevalence" in MEASURES[name].takes else {}
    for form in (*forms, histograms[0] | {"baseline": histograms[1]} | given):
        errors = []
        for method in ("auto", "delong", "logit", "bootstrap"):
            few = {"replicates": 300} if method == "bootstrap" else {}
            result = api.ok("compare", ci_method=method, **form, **few, **chosen(name))
            for found in (result["estimate"], result["difference"]):
                assert found["lower"] < found["value"] < found["upper"]
            errors.append([result[field]["standard_error"] for field in ("estimate", "difference")])
        assert errors[-1] == pytest.approx(errors[0], rel=0.3)


@pytest.mark.parametrize("name", ["brier", "observed_expected", "log_loss"])
def test_summaries_give_the_values_of_their_rows(api, name):
    labels, logits = binormal_rows(30_000)
    risks = 1 / (1 + np.exp(1 - logits))
    summary = {
        "summaries": [{"summary": api.ok("summaries", labels=labels, scores=risks)["summary"]}]
    }
    found = api.ok("compare", measure=name, **summary, baseline={"labels": labels, "scores": risks})
    assert abs(found["difference"]["value"]) < 1e-12


def test_a_measure_that_the_data_cannot_give_is_null_with_its_cause(api):
    rows = {"labels": [0, 1, 0, 1], "baseline_scores": [0.2, 0.8, 0.4, 0.6]}
    for name, scores, words in (
        ("ppv", [0.1, 0.2, 0.1, 0.2], "predicted positive"),
        ("log_loss", [1, 0.2, 0.1, 0.2], "exactly 0 or 1"),
        ("observed_expected", [0, 0, 0, 0], "no event is expected"),
    ):
        result = api.ok("compare", scores=scores, **rows, **chosen(name))
        assert result["p_value"] is None
        assert "undefined" in codes(result, "difference")
        assert any(words in note["message"] for note in result["notes"])


def test_net_benefit_weighs_predictions_and_any_baseline_by_the_one_threshold(api):
    expected = paired(api, "net_benefit")["difference"]
    predicted = {"scores": None, "predictions": (RISKS >= 0.3).astype(int)}
    assert paired(api, "net_benefit", **predicted)["difference"] == expected
    marker = {"baseline_scores": OTHER * 100, "baseline_threshold": 30}
    assert paired(api, "net_benefit", **marker)["difference"] == expected


def test_options_must_suit_the_measure(api):
    rows = {"labels": LABELS, "scores": RISKS, "baseline_scores": OTHER}
    assert "between 0 and 1" in api.refused("compare", measure="net_benefit", threshold=4, **rows)
    assert "`direction`" in api.refused("compare", measure="brier", direction="lower", **rows)
    assert "`target`" in api.refused("compare", target=0.9, **rows)
    assert "send 0.05" in api.refused("compare", alternative="less", margin=5, **rows)
    assert paired(api, "log_loss", alternative="greater", margin=2)["p_value"] < 1e-6
