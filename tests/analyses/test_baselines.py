"""What could make a comparison mislead."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from tests.support import codes, detail_of
from youden.analyses.shared.endpoint import ROWS

SPLIT = {"split_column": "era", "baseline_value": "old"}
TABLE = "label,score,era\n0,1,old\n1,2,old\n0,3,new\n1,4,new\n0,9,NA\n1,0,NA\n"


def histogram(edge, below):
    side = {"counts": [below, 1000 - below]}
    return {"histogram": {"edges": [0, edge, 1], "positive": side, "negative": side}}


@pytest.mark.parametrize("measure", ["sensitivity", "specificity"])
@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("edge", [0.4, 0.05])
def test_different_bins_raise_no_alarm(api, measure, direction, edge):
    """One population, whose share under x is x squared."""
    options = {"measure": measure, "direction": direction, "threshold": 0.45}
    other = histogram(edge, round(1000 * edge**2))
    result = api.ok("compare", **histogram(0.5, 250), baseline=other, **options)
    assert abs(result["difference"]["value"]) > 0.08
    assert result["p_value"] == 1
    same_bins = api.ok("compare", **histogram(0.5, 250), baseline=histogram(0.5, 160), **options)
    assert same_bins["p_value"] < 1e-5


def test_na_names_a_side_or_a_cluster_and_only_an_empty_cell_is_missing(api):
    result = api.table("compare", TABLE, **SPLIT, missing="drop")
    assert (result["estimate"]["value"], result["n_dropped"]) == (0.25, 0)
    assert api.table("auc", TABLE, cluster_column="era", missing="drop")["n_dropped"] == 0
    blank = TABLE.replace("NA", "")
    assert "row 5" in detail_of(api.send("compare", blank, "text/csv", **SPLIT), 422)
    assert api.table("auc", blank, cluster_column="era", missing="drop")["n_dropped"] == 2


def test_pooled_values_are_named(api):
    (pooled,) = (n for n in api.table("compare", TABLE, **SPLIT)["notes"] if n["code"] == "pooled")
    assert "'NA', 'new'" in pooled["message"]
    assert "pooled" not in codes(api.table("compare", TABLE.replace("NA", "new"), **SPLIT))


@pytest.mark.parametrize("windows", [{}, {"timestamps": ["2024-01-01"] * 10, "window": "day"}])
def test_a_group_that_only_the_baseline_has_is_listed(api, windows):
    baseline = ROWS | {"groups": {"g": ["a", "b"] * 5}}
    result = api.ok("compare", **ROWS, groups={"g": ["b"] * 10}, baseline=baseline, **windows)
    assert [group["key"]["g"] for group in result["groups"]] == ["a", "b"]
    gone = result["groups"][0]["result"]
    assert (gone["estimate"]["value"], gone["p_value_adjusted"], gone["n_positive"]) == (
        None,
        None,
        0,
    )
    assert gone["baseline_estimate"]["value"] == 1
    assert codes(gone, "estimate") == codes(gone, "difference") == {"unmatched"}


def test_a_baseline_needs_no_timestamps(api):
    table = "label,score,era,timestamp\n0,1,old,\n1,2,old,\n0,3,new,2024-01-01\n1,4,new,2024-01-01"
    (group,) = api.table("compare", table, **SPLIT, window="day")["groups"]
    assert group["result"]["difference"]["value"] == 0


def test_opposite_outcomes_are_refused(api):
    stored = {"summaries": [{"summary": api.ok("summaries", **ROWS, positive_label=0)["summary"]}]}
    assert "opposite" in api.refused("compare", **ROWS, baseline=stored)
    flipped = api.ok("compare", **ROWS, baseline=ROWS | {"positive_label": 0})
    assert codes(flipped) == {"labels_differ", "below_chance"}


def test_keys_are_matched_by_name(api):
    def grouped(**groups):
        return ROWS | {"groups": {name: [value] * 10 for name, value in groups.items()}}

    apart = api.ok("compare", **grouped(window="a"), baseline=grouped(window="b"))["groups"]
    assert [codes(group["result"]) for group in apart] == [{"unmatched"}] * 2
    both = api.ok("compare", **grouped(g=1, h=2), baseline=grouped(g=1, h=3), group_by=["g"])
    assert both["groups"][0]["result"]["difference"]["value"] == 0


def test_what_is_wrong_with_a_baseline_is_said_of_it(api):
    assert api.refused("compare", **ROWS, baseline=ROWS | {"weights": [1]}).startswith(
        "In `baseline`"
    )
    fractional = {"confusion_matrix": {"tp": 5.5, "fp": 1, "fn": 1, "tn": 1}}
    result = api.ok("compare", **ROWS, threshold=0.5, baseline=fractional, measure="sensitivity")
    assert (result["p_value"], codes(result)) == (None, {"no_sample_size"})


def test_a_change_of_case_mix_is_noted(api):
    rarer = ROWS | {"weights": np.where(ROWS["labels"], 1, 9)}
    body = ROWS | {"baseline": rarer, "measure": "average_precision"}
    assert codes(api.ok("compare", **body)) == {"prevalence_differs"}
    assert api.ok("compare", **body, prevalence=0.2)["difference"]["value"] == approx(0)


def test_a_huge_difference_has_a_finite_statistic(api):
    new, old = (
        {"confusion_matrix": {"tp": tp, "fn": 10_000 - tp, "fp": 1, "tn": 1}} for tp in (7500, 9500)
    )
    result = api.ok("compare", **new, baseline=old, measure="sensitivity")
    assert (result["statistic"], result["p_value"]) == (approx(-41.26, abs=0.01), 0)
