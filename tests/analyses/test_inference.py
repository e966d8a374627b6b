"""Measures, comparisons, thresholds, fits and the bootstrap, against independent computations."""

import itertools

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import integrate, optimize, stats
from sklearn import metrics

from tests import oracles
from tests.support import binormal_rows, codes

CELLS = {"tp": 44, "fp": 13, "fn": 7, "tn": 45}
MODEL = {"positive": {"mean": 1.5, "sd": 1.5}, "negative": {"mean": 0, "sd": 1}}
LABELS, SCORES = binormal_rows(300, 1, decimals=2)
OLD_SCORES = SCORES + np.random.default_rng(2).normal(size=300)
ROWS = {"labels": LABELS, "scores": SCORES}
Z = stats.norm.ppf(0.975)


def values(result, *names):
    return [result[name]["value"] for name in names]


def test_three_ways_to_one_matrix(api):
    predictions = SCORES >= 0.5
    tn, fp, fn, tp = metrics.confusion_matrix(LABELS, predictions).ravel()
    results = [
        api.ok("measures", confusion_matrix={"tp": tp, "fp": fp, "fn": fn, "tn": tn}),
        api.ok("measures", labels=LABELS, predictions=predictions),
        api.ok("measures", **ROWS, threshold=0.5),
        api.ok("measures", labels=LABELS, scores=-SCORES, threshold=-0.5, direction="lower"),
    ]
    peers = {
        "f1": metrics.f1_score,
        "mcc": metrics.matthews_corrcoef,
        "balanced_accuracy": metrics.balanced_accuracy_score,
        "ppv": metrics.precision_score,
    }
    for name, peer in peers.items():
        assert results[0][name]["value"] == approx(peer(LABELS, predictions))
        assert all(result[name] == results[0][name] for result in results)


def test_a_case_control_study_needs_a_prevalence(api):
    unknown = api.ok("measures", confusion_matrix=CELLS, sampling="case_control")
    dependent = "ppv", "npv", "accuracy", "prevalence", "predicted_prevalence", "f1", "mcc"
    dependent += "cohen_kappa", "lift"
    assert {note["field"] for note in unknown["notes"]} == set(dependent)
    assert codes(unknown) == {"needs_prevalence"}
    # A population of 1 in 10, in whole numbers.
    population = {"tp": 44 * 58, "fn": 7 * 58, "fp": 13 * 51 * 9, "tn": 45 * 51 * 9}
    given = api.ok("measures", confusion_matrix=CELLS, prevalence=0.1)
    expected = values(api.ok("measures", confusion_matrix=population), *dependent)
    assert values(given, *dependent) == approx(expected)


def test_sampling_by_prediction(api):
    options = {"confusion_matrix": CELLS, "sampling": "by_prediction"}
    unknown = api.ok("measures", **options)
    assert unknown["ppv"] == api.ok("measures", confusion_matrix=CELLS)["ppv"]
    assert codes(unknown, "sensitivity") == {"needs_prevalence"}
    population = {"tp": 44 * 52, "fp": 13 * 52, "fn": 7 * 57 * 4, "tn": 45 * 57 * 4}
    expected = api.ok("measures", confusion_matrix=population)
    found = api.ok("measures", **options, predicted_prevalence=0.2)
    for name, estimate in expected.items():
        if isinstance(estimate, dict) and "value" in estimate:
            assert found[name]["value"] == approx(estimate["value"])
            if name != "predicted_prevalence":
                assert found[name]["lower"] < found[name]["value"] < found[name]["upper"]


def test_score_limits_are_where_the_score_test_rejects(api):
    result = api.ok("measures", confusion_matrix=CELLS)
    hits, sizes = np.array([44, 13]), np.array([51, 58])
    links = {
        "lr_positive": lambda rate, ratio: rate * ratio,
        "diagnostic_odds_ratio": lambda rate, ratio: ratio * rate / (1 - rate + ratio * rate),
    }
    for (name, link), side in itertools.product(links.items(), ("lower", "upper")):
        tested = result[name][side]
        rate = optimize.minimize_scalar(
            lambda p, link=link, tested=tested: (
                -stats.binom.logpmf(hits, sizes, [link(p, tested), p]).sum()
            ),
            bounds=(0, 1 / tested if name == "lr_positive" else 1),
            options={"xatol": 1e-12},
        ).x
        fitted = np.array([link(rate, tested), rate])
        pearson = ((hits - sizes * fitted) ** 2 / (sizes * fitted * (1 - fitted))).sum()
        assert pearson == approx(Z**2, rel=1e-5)


def test_fractional_counts_have_no_intervals(api):
    side = {"counts": [0.5, 2.5]}
    histogram = {"edges": [0, 1, 2], "positive": side, "negative": {"counts": [3, 1]}}
    for result, field in (
        (api.ok("auc", histogram=histogram), "auc"),
        (api.ok("measures", confusion_matrix=CELLS | {"tp": 44.5}), "sensitivity"),
    ):
        assert result[field]["value"] > 0.5
        assert result[field]["lower"] is None
        assert "no_sample_size" in codes(result)


def test_a_weighted_histogram_has_its_rows_error(api):
    ratings, weights = SCORES.round().clip(-1, 2), np.random.default_rng(3).uniform(0.1, 3, 300)
    edges = [-1, 0, 1, 2, 3]
    sides = {
        name: {
            field: np.histogram(ratings, edges, weights=(label == LABELS) * weights**power)[0]
            for field, power in (("counts", 1), ("variances", 2))
        }
        for name, label in (("positive", 1), ("negative", 0))
    }
    binned = api.ok("auc", histogram={"edges": edges, **sides})
    rows = api.ok("auc", labels=LABELS, scores=ratings, weights=weights)
    assert binned["weight_positive"] == approx(rows["weight_positive"])
    assert binned["auc"]["value"] == approx(rows["auc"]["value"])
    assert binned["auc"]["standard_error"] == approx(rows["auc"]["standard_error"], rel=0.005)


MEASURES = [
    {},
    {"measure": "partial_auc", "max_fpr": 0.3},
    {"measure": "average_precision"},
    {"measure": "average_precision", "prevalence": 0.3},
    {"measure": "sensitivity", "threshold": 0.5},
    {"measure": "specificity", "threshold": 0.5, "baseline_threshold": 0.2},
]


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("design", ["paired", "weighted", "clustered", "unpaired"])
def test_the_bootstrap_agrees_with_the_analytic_error(api, measure, design):
    labels, scores = binormal_rows(1500, 4)
    generator = np.random.default_rng(5)
    old = scores + generator.normal(size=1500)
    data = {"labels": labels, "scores": scores} | {
        "paired": {"baseline_scores": old},
        "weighted": {"baseline_scores": old, "weights": generator.uniform(0.3, 3, 1500)},
        "clustered": {"baseline_scores": old, "clusters": generator.integers(0, 300, 1500)},
        "unpaired": {"baseline": {"labels": labels[:900], "scores": old[:900]}},
    }[design]
    analytic = api.ok("compare", **data, **measure, ci_method="delong")
    resampled = api.ok("compare", **data, **measure, ci_method="bootstrap", replicates=600)
    for name in ("estimate", "baseline_estimate", "difference"):
        error = analytic[name]["standard_error"]
        assert resampled[name]["value"] == analytic[name]["value"]
        assert resampled[name]["standard_error"] == approx(error, rel=0.12)
        assert resampled[name]["upper"] == approx(analytic[name]["upper"], abs=0.6 * error)


def test_many_clusters_are_resampled_in_random_groups(api):
    labels, scores = binormal_rows(5000, 6)
    rows = {
        "labels": labels.repeat(3),
        "scores": scores.repeat(3),
        "clusters": np.arange(15_000) // 3,
    }
    error = api.ok("auc", **rows, ci_method="bootstrap", replicates=500)["auc"]["standard_error"]
    assert error == approx(
        api.ok("auc", labels=labels, scores=scores)["auc"]["standard_error"], rel=0.1
    )


def test_the_seed_fixes_the_bootstrap(api):
    first, again, other = (api.ok("auc", **ROWS, ci_method="bootstrap", seed=s) for s in (1, 1, 2))
    assert first == again
    assert first["auc"] != other["auc"]


@pytest.mark.parametrize("ci_method", ["auto", "delong", "logit", "bootstrap"])
@pytest.mark.parametrize("measure", MEASURES[:3] + MEASURES[4:5])
def test_one_sided_tests_agree_with_the_interval(api, ci_method, measure):
    data = {"labels": LABELS, "scores": OLD_SCORES, "baseline_scores": SCORES, **measure}
    data["ci_method"] = ci_method
    lower = api.ok("compare", **data, confidence_level=0.9)["difference"]["lower"]
    # With the margin at the 90% limit, each one-sided test is just on its edge.
    assert api.ok("compare", **data, alternative="greater", margin=-lower)["p_value"] == approx(
        0.05, abs=0.02 if ci_method == "bootstrap" else 1e-8
    )
    less, greater = (
        api.ok("compare", **data, alternative=a, margin=0.01)["p_value"]
        for a in ("less", "greater")
    )
    assert less + greater == approx(1)


def test_a_score_does_not_differ_from_itself(api):
    for ci_method in ("auto", "delong", "bootstrap"):
        result = api.ok("compare", **ROWS, baseline_scores=SCORES, ci_method=ci_method)
        assert (result["difference"]["value"], result["p_value"]) == (0, 1)
    flipped = api.ok("compare", **ROWS, baseline_scores=-SCORES, baseline_direction="lower")
    assert flipped["difference"]["lower"] < flipped["difference"]["value"] == 0


def test_unpaired_rates_have_newcombes_interval(api):
    """Example (a) of Newcombe (1998), method 10: 56/70 against 48/80."""
    result = api.ok(
        "compare",
        confusion_matrix={"tp": 56, "fn": 14, "fp": 1, "tn": 1},
        baseline={"confusion_matrix": {"tp": 48, "fn": 32, "fp": 1, "tn": 1}},
        measure="sensitivity",
    )["difference"]
    assert (result["lower"], result["upper"]) == approx((0.0524, 0.3339), abs=5e-5)


def test_a_dropped_row_leaves_both_sides_of_a_pair(api):
    gapped = np.append(np.nan, OLD_SCORES[1:])
    result = api.ok("compare", **ROWS, baseline_scores=gapped, missing="drop")
    assert result["n_dropped"] == 1
    assert result["estimate"]["value"] == approx(oracles.auc(LABELS[1:], SCORES[1:]))


@pytest.mark.parametrize(
    ("options", "merit"),
    [
        ({"criterion": "closest_top_left"}, lambda fpr, tpr: -(fpr**2) - (1 - tpr) ** 2),
        ({"criterion": "f1"}, lambda fpr, tpr: 0.4 * tpr / (0.2 * tpr + 0.2 + 0.8 * fpr)),
        ({"criterion": "cost", "cost_fn": 7}, lambda fpr, tpr: 1.4 * tpr - 0.8 * fpr),
        ({"criterion": "min_sensitivity", "target": 0.9}, lambda fpr, tpr: (tpr >= 0.9, -fpr, tpr)),
        ({"criterion": "min_specificity", "target": 0.9}, lambda fpr, tpr: (fpr <= 0.1, tpr, -fpr)),
        ({"criterion": "min_ppv", "target": 0.5}, lambda fpr, tpr: (tpr >= 4 * fpr, tpr, -fpr)),
    ],
)
def test_thresholds_against_a_full_search(api, options, merit):
    best = api.ok("thresholds", **ROWS, **options, prevalence=0.2)["best"]
    expected = max(SCORES, key=lambda threshold: merit(*oracles.rates(LABELS, SCORES, threshold)))
    assert [point["threshold"] for point in best] == [expected]
    measures = api.ok("measures", **ROWS, threshold=expected, prevalence=0.2)
    assert all(
        best[0][name] == measures[name] for name in ("sensitivity", "specificity", "ppv", "npv")
    )


@pytest.mark.parametrize("rate", ["sensitivity", "specificity", "ppv"])
@pytest.mark.parametrize(
    "design",
    [
        {},
        {"prevalence": 0.5},
        {"weights": 1 + np.arange(300) % 5},
        {"clusters": np.arange(300) // 3},
    ],
)
def test_an_assured_threshold_holds_its_lower_limit(api, rate, design):
    rows = {"labels": LABELS, "scores": SCORES.round(1), **design}
    (best,) = api.ok("thresholds", **rows, criterion=f"min_{rate}", target=0.65, assured=True)[
        "best"
    ]
    free = "specificity" if rate == "sensitivity" else "sensitivity"
    everywhere = [api.ok("measures", **rows, threshold=t) for t in set(rows["scores"])]
    assert best[rate]["lower"] >= 0.65
    assert best[free]["value"] == approx(
        max(m[free]["value"] for m in everywhere if m[rate]["lower"] >= 0.65)
    )


def test_an_unattainable_target(api):
    result = api.ok("thresholds", **ROWS, criterion="min_sensitivity", target=0.999, assured=True)
    assert (result["best"], result["expected"]) == ([], None)
    assert codes(result, "best") == {"unattainable"}


def test_expected_rates_are_those_on_new_data(api):
    generator, labels = np.random.default_rng(7), np.repeat([1, 0], 30)
    apparent, expected, true = [], [], []
    for _ in range(150):
        result = api.ok(
            "thresholds", labels=labels, scores=generator.normal(labels), replicates=100
        )
        best = result["best"][len(result["best"]) // 2]
        apparent.append(sum(values(best, "sensitivity", "specificity")) - 1)
        expected.append(sum(result["expected"].values()) - 1)
        true.append(stats.norm.cdf(best["threshold"]) - stats.norm.cdf(best["threshold"] - 1))
    assert np.mean(apparent) > np.mean(true) + 0.08
    assert np.mean(expected) == approx(np.mean(true), abs=0.025)


def test_a_model_against_quadrature(api):
    positive, negative = stats.norm(1.5, 1.5), stats.norm()
    partial = integrate.quad(lambda t: positive.sf(t) * negative.pdf(t), negative.isf(0.1), 12)[0]
    assert api.ok("auc", binormal=MODEL, max_fpr=0.1)["partial_auc"]["raw"]["value"] == approx(
        partial
    )
    partial = integrate.quad(lambda t: negative.cdf(t) * positive.pdf(t), -15, positive.isf(0.8))[0]
    assert api.ok("auc", binormal=MODEL, min_tpr=0.8)["partial_auc"]["raw"]["value"] == approx(
        partial
    )
    average = positive.expect(
        lambda t: 1 / (1 + 9 * negative.sf(t) / positive.sf(t)), lb=-12, ub=15
    )
    found = api.ok("precision-recall", binormal=MODEL, prevalence=0.1)["average_precision"]
    assert found["value"] == approx(average)
    crossing = optimize.brentq(lambda t: positive.pdf(t) - negative.pdf(t), 0, 3)
    result = api.ok("thresholds", binormal=MODEL)
    assert result["best"][0]["threshold"] == approx(crossing, abs=1e-6)
    assert result["ks"] == approx(positive.sf(crossing) - negative.sf(crossing))
    measures = api.ok("measures", binormal=MODEL, threshold=1)
    assert values(measures, "sensitivity", "specificity") == approx(
        [positive.sf(1), negative.cdf(1)]
    )


def test_the_ordinal_fit_sees_through_a_monotone_map(api):
    generator, labels = np.random.default_rng(8), np.repeat([1, 0], 20_000)
    scores = np.exp(generator.normal(1.5 * labels, 1 + 0.5 * labels))
    fit = api.ok("auc", labels=labels, scores=scores, method="binormal", binormal_fit="ordinal")
    assert (fit["binormal"]["a"], fit["binormal"]["b"]) == approx((1, 2 / 3), abs=0.02)
    assert fit["notes"] == []
    assert codes(api.ok("auc", labels=labels, scores=scores, method="binormal")) == {"poor_fit"}


@pytest.mark.parametrize(
    ("fit", "positives", "negatives"),
    [
        ("ordinal", [3, 4, 5], [0, 1, 2]),
        ("ordinal", [1, 1, 0], [0, 0, 1]),
        ("ordinal", [3, 3, 4, 5], [1, 2, 3, 3]),
        ("ordinal", [2, 2, 2], [1, 1, 3]),
        ("moments", [0.1, 0.1, 0.1], [0, 1, 2]),
    ],
)
def test_degenerate_data_has_no_fit(api, fit, positives, negatives):
    data = {"positive_scores": positives, "negative_scores": negatives}
    result = api.ok("roc", **data, method="binormal", binormal_fit=fit)
    assert (result["binormal"], result["auc"]["value"], result["fpr"]) == (None, None, [])
    assert codes(result, "auc") == {"degenerate"}
    assert result["empirical_auc"]["value"] == approx(oracles.wins(positives, negatives).mean())


def test_calibration_of_many_rows_finds_the_true_line(api):
    generator = np.random.default_rng(9)
    logits = generator.normal(-1, 2, 100_000)
    labels = generator.random(100_000) < stats.logistic.cdf(0.5 * logits)
    result = api.ok("calibration", labels=labels, scores=stats.logistic.cdf(logits), bins=5)
    assert result["slope"]["lower"] < 0.5 < result["slope"]["upper"] < 0.52
    in_order = labels[logits.argsort()].reshape(5, -1)
    assert result["curve"]["observed"] == approx(in_order.mean(1))


def test_certainty_in_calibration(api):
    right = api.ok("calibration", labels=[0, 0, 1, 0, 1, 1], scores=[0, 0.2, 0.4, 0.6, 0.8, 1])
    assert right["slope"] == approx(
        api.ok("calibration", labels=[0, 1, 0, 1], scores=[0.2, 0.4, 0.6, 0.8])["slope"]
    )
    wrong = api.ok("calibration", labels=[1, 0, 1], scores=[0, 0.2, 0.9])
    assert codes(wrong, "log_loss") == {"infinite"}
    assert wrong["brier"]["value"] == approx(1.05 / 3)
    assert "row 2" in api.refused("calibration", labels=[0, 1], scores=[0.5, 1.5])


def test_a_sample_size_is_the_least_that_gives_the_width(api):
    result = api.ok(
        "sample-size", sensitivity=0.9, specificity=0.5, half_width=0.05, prevalence=0.1
    )
    for rate, size in ((0.9, result["n_positive"]), (0.5, result["n_negative"])):
        widths = [
            Z * np.sqrt(n * rate * (1 - rate) + Z**2 / 4) / (n + Z**2) for n in (size, size - 1)
        ]
        assert widths[0] <= 0.05 < widths[1]
    assert result["n_total"] == 10 * result["n_positive"]


def test_a_report_holds_each_endpoints_own_answer(api):
    rows = {"labels": LABELS, "scores": stats.logistic.cdf(SCORES)}
    report = api.ok("report", **rows)
    for part in ("auc", "roc", "thresholds", "precision_recall", "calibration", "decision_curve"):
        assert report[part] == api.ok(part.replace("_", "-"), **rows)
    shown = report["distributions"]
    assert (
        shown["positive"]["counts"]
        == np.histogram(rows["scores"][LABELS == 1], shown["edges"])[0].tolist()
    )
    assert codes(api.ok("report", **ROWS), "calibration") == {"not_applicable"}


def test_rounding_noise_does_not_choose_an_interval(api):
    rows, weights = (
        {"labels": [1] * 3 + [0] * 20, "scores": np.arange(23, 0, -1)},
        np.array([4, 3, 3] + [1] * 20),
    )
    whole, tenths = (api.ok("auc", **rows, weights=weights / scale)["auc"] for scale in (1, 10))
    assert tenths == approx(whole)


def test_moments_of_coarse_bins_allow_for_the_binning(api):
    edges = np.arange(-5, 7)
    sides = [{"counts": np.diff(stats.norm.cdf(edges, mean) * 1e5).round()} for mean in (1, 0)]
    histogram = {"edges": edges, "positive": sides[0], "negative": sides[1]}
    area = api.ok("auc", histogram=histogram, method="binormal")["auc"]
    assert area["lower"] < stats.norm.cdf(0.5**0.5) < area["upper"]


def test_fixed_predictions_with_an_empty_cell(api):
    options = {"sampling": "by_prediction", "predicted_prevalence": 0.2}
    assert (
        api.ok("measures", confusion_matrix=CELLS | {"fp": 0}, **options)["lr_positive"]["lower"]
        > 1
    )
    assert (
        api.ok("measures", confusion_matrix=CELLS | {"fn": 0}, **options)["lr_negative"]["upper"]
        < 1
    )
