"""`compare-groups`: its values against brute force, and the same numbers by every route."""

from itertools import combinations

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats
from sklearn.metrics import precision_score, recall_score, roc_auc_score

from tests.support import ARROW, Api, codes, to_arrow, to_json
from youden.stats.measures import MEASURES

COMBINED = "mean", "gap", "ratio", "overall", "p_value", "n_groups", "n_undefined"
BY_SCIKIT = {
    "auc": roc_auc_score,
    "sensitivity": lambda y, s, **options: recall_score(y, s >= 0.5, **options),
    "specificity": lambda y, s, **options: recall_score(~y, s < 0.5, **options),
    "ppv": lambda y, s, **options: precision_score(y, s >= 0.5, **options),
    "predicted_prevalence": lambda y, s, sample_weight: np.average(s >= 0.5, weights=sample_weight),
}


def rows(n_groups, n_rows, seed=0):
    generator = np.random.default_rng(seed)
    labels, group = generator.random(n_rows) < 0.4, generator.integers(n_groups, size=n_rows)
    logits = generator.normal(size=n_rows) + (labels - 0.5) * (1 + group % 3 / 2)
    return labels, (1 / (1 + np.exp(-logits))).round(2).clip(0.01, 0.99), group


def chosen(measure):
    definition = MEASURES[measure]
    options = {"measure": measure}
    options |= {"threshold": 0.5} if definition.reads == "predictions" else {}
    options |= {"max_fpr": 0.3} if "region" in definition.takes else {}
    return options | ({"target": 0.8} if "target" in definition.takes else {})


def numbers(field):
    return np.array([*field.values()] if isinstance(field, dict) else [field], float)


def assert_alike(one, other):
    for name in COMBINED:
        assert numbers(one[name]) == approx(numbers(other[name]), abs=1e-6, nan_ok=True), name


@pytest.mark.parametrize("measure", BY_SCIKIT)
@pytest.mark.parametrize("average", ["equal", "rows", "positives"])
def test_values_are_those_of_each_group_s_rows(api, measure, average):
    labels, scores, group = rows(3, 300)
    weights = 1.0 + np.arange(300) % 4
    data = {"labels": labels, "scores": scores, "weights": weights, "groups": {"g": group}}
    result = api.ok("compare-groups", **data, **chosen(measure), average=average)

    def of(own):
        return BY_SCIKIT[measure](labels[own], scores[own], sample_weight=weights[own])

    values = np.array([of(group == g) for g in range(3)])
    counts = {
        "rows": np.bincount(group, weights),
        "positives": np.bincount(group, weights * labels),
    }
    assert result["mean"]["value"] == approx(np.average(values, weights=counts.get(average)))
    assert result["gap"]["value"] == approx(np.ptp(values))
    assert result["ratio"]["value"] == approx(values.min() / values.max())
    assert result["overall"]["value"] == approx(of(group >= 0))
    for g, found in enumerate(result["groups"]):
        assert found["estimate"]["value"] == approx(values[g])
        assert found["difference"]["value"] == approx(values[g] - of(group != g))


@pytest.mark.parametrize("measure", [m for m in MEASURES if MEASURES[m].reads != "follow_up"])
@pytest.mark.parametrize("n_groups", [3, 22])
def test_summaries_give_what_their_rows_do(api, measure, n_groups):
    labels, scores, group = rows(n_groups, 600)
    data = {"labels": labels, "scores": scores, "groups": {"g": group}}
    stored = api.ok("summaries", **data)["summaries"]
    direct = api.ok("compare-groups", **data, **chosen(measure))
    merged = api.ok("compare-groups", summaries=stored, group_by=["g"], **chosen(measure))
    assert_alike(direct, merged)
    for one, other in zip(direct["groups"], merged["groups"], strict=True):
        assert one["difference"] == approx(other["difference"], abs=1e-6)
    for name in ("mean", "gap", "ratio"):
        found = direct[name]
        assert found["value"] is None or found["lower"] <= found["value"] <= found["upper"]


@pytest.mark.parametrize("measure", ["auc", "sensitivity", "npv", "accuracy"])
@pytest.mark.parametrize("design", ["plain", "weighted", "with gaps"])
def test_unlisted_groups_give_the_same_numbers_past_the_limit(api, measure, design):
    labels, scores, group = rows(230, 1500)
    data = {"labels": labels, "scores": scores, "groups": {"g": group}, **chosen(measure)}
    if design == "weighted":
        data |= {"weights": 1.5 ** (np.arange(1500) % 5), "frequencies": np.arange(1500) % 3}
    elif design == "with gaps":
        data["scores"] = [None, None, *(1 - scores[2:])]
        data["labels"], data["groups"] = (
            [*labels[:-2], None, None],
            {"g": [*group[:-9], *[None] * 9]},
        )
        data |= {"missing": "drop", "direction": "lower", "average": "rows"}
    with Api(max_groups=10) as small:
        unlisted = small.ok("compare-groups", **data, list_groups=False)
        assert "max_groups" in small.refused("compare-groups", 413, **data).lower()
    assert "groups" not in unlisted
    assert_alike(unlisted, api.ok("compare-groups", **data))


def test_a_reference_and_holm(api):
    labels, scores, group = rows(4, 800)
    data = {"labels": labels, "scores": scores, "groups": {"g": group}, "ci_method": "delong"}
    result = api.ok("compare-groups", **data, reference=[2])
    for spelling in ("2.0", {"g": 2}, ["g=2"]):
        assert api.ok("compare-groups", **data, reference=spelling) == result
    table = to_arrow({"label": labels, "score": scores, "g": group})
    options = {"group_by": "g", "reference": "2", "ci_method": "delong"}
    assert api.table("compare-groups", table, ARROW, **options) == result

    own = result["groups"].pop(2)
    assert (own["difference"]["value"], own["p_value_adjusted"]) == (0, None)
    assert codes(own, "p_value_adjusted") == {"reference"}
    sides = [{"labels": labels[group == g], "scores": scores[group == g]} for g in range(4)]
    tests = [
        api.ok("compare", **sides[g], baseline=sides[2], ci_method="delong") for g in (0, 1, 3)
    ]
    assert [g["difference"] for g in result["groups"]] == [test["difference"] for test in tests]
    holm = np.maximum.accumulate(np.sort([test["p_value"] for test in tests]) * [3, 2, 1])
    assert sorted(g["p_value_adjusted"] for g in result["groups"]) == approx(holm.clip(max=1))


def test_large_groups_get_the_textbook_s_answers(api):
    hits, misses = np.array([8000, 7900, 8060]), np.array([2000, 2100, 1940])
    data = {
        "labels": [1] * 6,
        "predictions": [1] * 3 + [0] * 3,
        "frequencies": [*hits, *misses],
        "groups": {"g": ["a", "b", "c"] * 2},
    }
    result = api.ok("compare-groups", **data, measure="sensitivity")
    assert result["p_value"] == approx(stats.chi2_contingency([hits, misses]).pvalue, rel=0.01)
    rates = hits / 1e4
    variances = rates * (1 - rates) / 1e4
    error = np.sqrt(variances[1] + variances[2])
    tukey = stats.studentized_range.ppf(0.95, 3, np.inf) / np.sqrt(2)
    assert result["gap"]["lower"] == approx(0.016 - tukey * error, abs=1e-4)
    assert result["gap"]["upper"] == approx(0.016 + 1.96 * error, abs=1e-4)
    assert result["ratio"]["upper"] == approx(1 - result["gap"]["lower"] / 0.8, abs=1e-4)
    assert result["mean"]["standard_error"] == approx(np.sqrt(variances.sum()) / 3, rel=1e-3)


def test_sampled_groups_get_student_s_interval(api):
    labels, scores, group = rows(40, 4000)
    data = {"labels": labels, "scores": scores, "groups": {"g": group}, "ci_method": "delong"}
    result = api.ok("compare-groups", **data)
    expected = stats.ttest_1samp([g["estimate"]["value"] for g in result["groups"]], 0)
    assert (result["groups_are"], codes(result, "groups")) == ("sampled", {"rest_averaged"})
    assert (result["mean"]["lower"], result["mean"]["upper"]) == approx(
        expected.confidence_interval()
    )
    fixed = api.ok("compare-groups", **data, groups_are="fixed")
    assert fixed["mean"]["standard_error"] < result["mean"]["standard_error"]


def test_among_many_groups_a_rate_s_rest_is_still_all_other_rows(api):
    labels, scores, group = rows(25, 1000)
    data = {"labels": labels, "scores": scores, "groups": {"g": group}}
    for g, found in enumerate(api.ok("compare-groups", **data, **chosen("ppv"))["groups"]):
        own, rest = (labels[(scores >= 0.5) & side].mean() for side in (group == g, group != g))
        assert found["difference"]["value"] == approx(own - rest)


def test_groups_of_the_same_patients_are_paired(api):
    labels, scores, _ = rows(1, 2000)
    other = scores + np.random.default_rng(1).normal(0, 0.05, 2000)
    result = api.ok(
        "compare-groups",
        labels=[*labels, *labels],
        scores=[*scores, *other],
        clusters=[*range(2000)] * 2,
        groups={"reader": ["a"] * 2000 + ["b"] * 2000},
    )
    paired = api.ok("compare", labels=labels, scores=scores, baseline_scores=other)
    error = paired["difference"]["standard_error"]
    assert result["groups"][0]["difference"]["standard_error"] == approx(error, rel=0.02)
    assert result["p_value"] == approx(paired["p_value"], rel=0.2)
    assert result["gap"]["upper"] == approx(result["gap"]["value"] + 1.96 * error, rel=0.15)
    alone = paired["estimate"]["standard_error"]
    assert result["mean"]["standard_error"] == approx(alone, rel=0.03)


@pytest.mark.parametrize("ci_method", ["auto", "delong", "logit", "none"])
def test_thin_groups_never_fail_the_call(api, ci_method):
    labels, scores = [0, 1, 0, 1, 1, 0, 0, 1], [1, 2, 4, 3, 5, 0, 1, 6]
    names = ["a", "a", "b", "b", "c", None, None, None]
    for size in (1, 2, 4, 5, 8):
        data = {"labels": labels[:size], "scores": scores[:size], "groups": {"g": names[:size]}}
        result = api.ok("compare-groups", **data, ci_method=ci_method)
        assert (result["gap"]["value"] is None) == (size < 4)
    assert (result["n_groups"], result["n_undefined"]) == (4, 1)
    assert (result["gap"]["value"], result["ratio"]["value"]) == (1, 0)
    null = api.ok("compare-groups", **data, ci_method=ci_method, reference=[None])
    assert [g["difference"]["value"] for g in null["groups"]] == [0, -1, None, 0]


def test_the_gap_s_limits_hold_every_pair_s(api):
    labels, scores, group = rows(4, 1200)
    data = {"labels": labels, "scores": scores, "groups": {"g": group}}
    replies = [api.ok("compare-groups", **data, reference=[g]) for g in range(4)]
    pairs = [replies[a]["groups"][b]["difference"] for a, b in combinations(range(4), 2)]
    assert replies[0]["gap"]["upper"] == approx(max(max(p["upper"], -p["lower"]) for p in pairs))
    assert 0 < replies[0]["gap"]["lower"] < max(max(p["lower"], -p["upper"]) for p in pairs)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": {}}, "no groups"),
        ({"reference": ["z"]}, "the groups are 'a', 'b'"),
        ({"reference": ["a", "b"]}, "one value for each of 'g'"),
        ({"reference": ["a"], "list_groups": False}, "`reference` cannot apply"),
        ({"ci_method": "bootstrap"}, "`ci_method` cannot apply"),
        ({"measure": "sensitivity"}, "needs a `threshold`"),
        ({"timestamps": ["2024-01-01"] * 2, "window": "day", "rolling": 2}, "`rolling`"),
    ],
)
def test_refusals(api, options, message):
    data = {"labels": [0, 1], "scores": [1, 2], "groups": {"g": ["a", "b"]}}
    assert message in api.refused("compare-groups", **data | options)


@pytest.mark.parametrize("list_groups", [True, False])
def test_the_figure_shows_the_gap(api, list_groups):
    labels, scores, group = rows(3, 300)
    body = {"labels": labels, "scores": scores, "groups": {"g": group}, "list_groups": list_groups}
    drawn = api.send("compare-groups", to_json(body), headers={"accept": "image/svg+xml"})
    assert f"Gap {api.ok('compare-groups', **body)['gap']['value']:.3f}" in drawn.text
