"""Real data, against values from R, scikit-learn, SciPy and dcurves."""

import json
import math

import pytest

from tests.support import codes, reference
from youden.stats.confusion.measures import DiagnosticMeasures, Methods
from youden.stats.confusion.table import ConfusionTable
from youden.stats.inference.intervals import critical_value

DATASETS = ["asah", "hanley1982", "oasis", "wdbc", "wdbc_small"]


def close(expected, rel=1e-9):
    if expected is None or expected == [None, None]:
        return expected
    return pytest.approx(expected, rel=rel, abs=1e-15)


def limits(estimate):
    return [estimate["lower"], estimate["upper"]]


@pytest.fixture(params=DATASETS)
def dataset(request, api):
    """The expected values, and a function that analyses one marker of the CSV file."""
    expected = json.loads(reference(f"{request.param}.json"))
    labels = {name: expected[name] for name in ("label_column", "positive_label")}

    def call(endpoint, marker, **options):
        return api.table(
            endpoint, reference(expected["file"]), score_column=marker, **labels, **options
        )

    return expected, call


def test_areas_and_their_intervals(dataset):
    expected, call = dataset
    for marker, values in expected["markers"].items():
        result = call("auc", marker, ci_method="delong")
        assert (result["n_positive"], result["n_negative"]) == (
            values["n_positive"],
            values["n_negative"],
        )
        assert result["auc"]["value"] == close(values["delong"]["auc"])
        assert result["auc"]["standard_error"] ** 2 == close(values["delong"]["variance"])
        assert limits(result["auc"]) == close(values["delong"]["ci95_wald"])
        logit = values["logit_ci"]["ci95"] or [None, None]
        assert limits(call("auc", marker, ci_method="logit")["auc"]) == close(logit)
        is_exact = min(values["n_positive"], values["n_negative"]) <= 8
        if not is_exact:  # SciPy's default there is exact, and is tested against SciPy itself
            assert result["rank_sum_p_value"] == close(values["mann_whitney"]["p_with_continuity"])


def test_partial_areas(dataset):
    expected, call = dataset
    ranges = {
        "fpr_0_0.1": {"max_fpr": 0.1},
        "fpr_0_0.2": {"max_fpr": 0.2},
        "tpr_0.9_1": {"min_tpr": 0.9},
    }
    for marker, values in expected["markers"].items():
        for name, options in ranges.items():
            found = call("auc", marker, **options)["partial_auc"]
            for scale in ("raw", "mcclish"):
                assert found[scale]["value"] == close(values["partial_auc"][name][scale])


def test_curves_precision_and_thresholds(dataset):
    expected, call = dataset
    for marker, values in expected["markers"].items():
        curve = call("roc", marker, max_points=0)
        assert len(curve["fpr"]) == values["roc"]["n_points"]
        if "fpr" in values["roc"]:
            assert curve["fpr"] == close(values["roc"]["fpr"])
            assert curve["tpr"] == close(values["roc"]["tpr"])
            assert curve["thresholds"][1:] == close(values["roc"]["thresholds"][1:])
        average = call("precision-recall", marker)["average_precision"]["value"]
        assert average == close(values["average_precision"]["value"])
        result = call("thresholds", marker)
        assert result["ks"] == close(values["ks"]["two_sided"])
        best = sorted(values["youden"]["best_all"], key=lambda point: point["threshold"])
        for found, point in zip(result["best"], best, strict=True):
            assert found["threshold"] == close(point["threshold"])
            for rate in ("sensitivity", "specificity"):
                assert found[rate]["value"] == close(point[rate])


def test_weights(dataset):
    expected, call = dataset
    for marker, values in expected["markers"].items():
        assert call("auc", marker, weight_column="weight")["auc"]["value"] == close(
            values["weighted"]["auc"]
        )
        average = call("precision-recall", marker, weight_column="weight")["average_precision"]
        assert average["value"] == close(values["weighted"]["average_precision"])


def test_binormal_fits(dataset):
    expected, call = dataset
    for marker, values in expected["markers"].items():
        fit, moments = call("auc", marker, method="binormal"), values["binormal_moments"]["ddof0"]
        found = {"a": fit["binormal"]["a"], "b": fit["binormal"]["b"], "auc": fit["auc"]["value"]}
        assert found == close(moments)
        if ordinal := values.get("binormal_ml"):
            fit = call("auc", marker, method="binormal", binormal_fit="ordinal")
            found = fit["binormal"]["a"], fit["binormal"]["b"], fit["auc"]["value"]
            for source in (ordinal, values["binormal_ml_clm"]):
                assert found == close((source["a"], source["b"], source["az"]))
            assert fit["auc"]["standard_error"] == close(ordinal["az_se"], rel=1e-8)


@pytest.mark.parametrize("dataset", ["asah", "oasis", "wdbc"], indirect=True)
def test_calibration_and_net_benefit(dataset):
    expected, call = dataset
    values = expected["markers"]["prob"]
    result, line = call("calibration", "prob"), values["calibration"]
    for score in ("brier", "log_loss"):
        assert result[score]["value"] == close(values["scores"][score])
    for ours, theirs in (("intercept", "intercept_slope_fixed_at_1"), ("slope", "slope")):
        assert result[ours]["value"] == close(line[theirs])
        # glm takes its standard errors from the weights of its last step but one.
        assert result[ours]["standard_error"] == close(line[f"{theirs}_se"], rel=1e-7)
    curve = call("decision-curve", "prob", at_thresholds=values["net_benefit"]["thresholds"])
    assert curve["net_benefit"] == close(values["net_benefit"]["model"])
    assert curve["treat_all"] == close(values["net_benefit"]["treat_all"])


@pytest.mark.parametrize("dataset", ["asah", "oasis", "wdbc", "wdbc_small"], indirect=True)
def test_comparisons(dataset):
    expected, call = dataset
    for pair in expected["paired"]:
        result = call("compare", pair["a"], baseline_score_column=pair["b"], ci_method="delong")
        assert result["paired"]
        assert result["difference"]["value"] == close(pair["difference"])
        assert limits(result["difference"]) == close(pair["ci95"])
        assert (result["statistic"], result["p_value"]) == close((pair["z"], pair["p"]))
    for pair in expected["unpaired"]:
        split = {"split_column": pair["by"], "baseline_value": pair["b"]}
        result = call("compare", pair["marker"], **split, ci_method="delong")
        assert not result["paired"]
        assert result["estimate"]["value"] == close(pair["auc_a"])
        assert result["baseline_estimate"]["standard_error"] ** 2 == close(pair["variance_b"])
        assert (result["statistic"], result["p_value"]) == close((pair["statistic"], pair["p_t"]))


def tables():
    for table in json.loads(reference("tables.json"))["tables"]:
        cells = {name: table[name] for name in ("tp", "fp", "fn", "tn")}
        yield table, cells, 1e-6 if table["name"] == "huge" else 1e-9


def test_proportions_of_tables(api):
    for table, cells, rel in tables():
        for method, key in (("wilson", "wilson95"), ("exact", "clopper_pearson95")):
            result = api.ok("measures", confusion_matrix=cells, proportion_ci=method)
            for name in ("sensitivity", "specificity", "ppv", "npv", "accuracy"):
                values = table["proportions"][name]
                assert result[name]["value"] == close(values["estimate"])
                assert limits(result[name]) == close(values[key] or [None, None], rel)


def test_ratios_of_tables(api):
    names = {
        "lr_positive": "lr_positive",
        "lr_negative": "lr_negative",
        "dor": "diagnostic_odds_ratio",
    }
    for table, cells, rel in tables():
        result = api.ok("measures", confusion_matrix=cells, ratio_ci="log")
        for theirs, ours in names.items():
            values, found = table["ratios"][theirs], result[ours]
            assert found["value"] == close(values["estimate"])
            if values["status"] != "finite":
                assert codes(result, ours) == {values["status"]}
            if values["ci95"]:
                assert limits(found) == close(values["ci95"], rel)
            elif values["status"] != "undefined":  # the finite limit has a half in every cell
                side = 0 if values["status"] == "infinite" else 1
                assert limits(found)[side] == close(table["ratios_plus_half"][theirs]["ci95"][side])


def test_predictive_values_at_a_prevalence(api):
    z = critical_value(0.95)
    for table, cells, rel in tables():
        result = api.ok(
            "measures", confusion_matrix=cells, ratio_ci="log", prevalence=table["prevalence"]
        )
        # Mercaldo's adjusted interval is his standard one with z^2 / 2 more in every cell.
        adjusted = [count + z * z / 2 for count in cells.values()]
        diagnosis = DiagnosticMeasures(
            ConfusionTable(adjusted, adjusted), table["prevalence"], Methods(z, ratio="log")
        )
        for name in ("ppv", "npv"):
            values = table["at_prevalence"][name]
            assert result[name]["value"] == close(values["estimate"])
            if values["logit95"]:
                assert limits(result[name]) == close(values["logit95"], rel)
            found = diagnosis.predictive_value(of_positive=name == "ppv")
            assert [found.lower, found.upper] == close(values["adjusted_logit95"], rel)


def test_sample_sizes(api):
    for setting in json.loads(reference("power.json"))["settings"]:
        result = api.ok(
            "sample-size",
            ci_method="delong",
            **{name: setting[name] for name in ("auc", "alpha", "power")},
            negatives_per_positive=setting["controls_per_case"],
            alternative="two_sided" if setting["alternative"] == "two.sided" else "greater",
        )
        assert result["n_positive"] == math.ceil(setting["n_cases"])
        assert result["n_negative"] == math.ceil(setting["n_controls"])
