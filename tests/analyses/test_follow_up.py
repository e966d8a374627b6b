"""Censored follow-up: against R's values, brute force and numerical derivatives."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from tests.support import codes, reference, reference_rows

GBSG = {"label_column": "event", "time_column": "time"}
ANALYSES = {
    "auc": {"max_fpr": 0.3},
    "roc": {},
    "measures": {"threshold": 0.5},
    "thresholds": {},
    "precision-recall": {},
    "calibration": {},
    "decision-curve": {},
    "report": {},
}


def cohort(rows, seed=0, decimals=1):
    generator = np.random.default_rng(seed)
    risks = generator.random(rows)
    onset, lost = generator.exponential(1.5 - risks), generator.exponential(1.5, rows)
    times = np.minimum(onset, lost).round(decimals)
    return {"labels": (onset <= lost).astype(int), "scores": risks.round(2), "times": times}


def uncensored_before(time, times, events, mass):
    """Kaplan and Meier's curve of censoring, one time after another."""
    curve = 1.0
    for step in np.unique(times[times < time]):
        lost = mass[(times == step) & ~events].sum()
        curve *= 1 - lost / ((lost + mass[times > step].sum()) or 1)
    return curve


def as_weighted_rows(rows, horizon, mass=None):
    times, events = rows["times"], rows["labels"] == 1
    mass = np.ones(len(times)) if mass is None else mass
    ends = np.minimum(times, np.nextafter(horizon, np.inf))
    known = events | (times > horizon)
    weights = [1 / uncensored_before(end, times, events, mass) for end in ends[known]]
    labels = 1 * (events & (times <= horizon))
    return {
        "labels": labels[known],
        "scores": rows["scores"][known],
        "weights": mass[known] * weights,
    }


def values(reply):
    if isinstance(reply, dict):
        shown = [reply["value"]] if "value" in reply else reply.values()
        return [found for item in shown if not isinstance(item, str) for found in values(item)]
    return [v for item in reply for v in values(item)] if isinstance(reply, list) else [reply]


@pytest.mark.parametrize("marker", ["nodes", "size", "risk"])
def test_values_from_r(api, marker):
    table = reference("censored/gbsg.csv")
    known = json.loads(reference("censored/gbsg.json"))["markers"][marker]
    harrell = api.table("concordance", table, **GBSG, score_column=marker)["harrell"]
    assert harrell["value"] == approx(known["harrell"]["value"], abs=1e-12)
    assert harrell["standard_error"] == approx(known["harrell"]["standard_error"], rel=1e-3)
    for at in known["horizons"]:
        options = {**GBSG, "score_column": marker, "horizon": at["horizon"]}
        area = api.table("auc", table, **options)["auc"]
        assert area["value"] == approx(at["auc"], abs=1e-12)
        assert area["standard_error"] == approx(at["auc_standard_error"], rel=0.01)
        risk = api.table("measures", table, **options, threshold=0.5)["prevalence"]["value"]
        assert risk == approx(at["risk"], abs=1e-12)
        assert api.table("concordance", table, **options)["uno"]["value"] == approx(at["uno"], 1e-9)
        if "brier" in at:
            brier = api.table("calibration", table, **options)["brier"]["value"]
            assert brier == approx(at["brier"], abs=1e-12)


def test_dropping_censored_rows_would_miscalibrate(api):
    rows = reference_rows("censored/gbsg.csv")
    times, events, risks = (
        np.array([float(r[n]) for r in rows]) for n in ("time", "event", "risk")
    )
    whole = api.ok("calibration", labels=events, scores=risks, times=times, horizon=1826)
    kept = (events == 1) | (times > 1826)
    naive = api.ok("calibration", labels=(events * (times <= 1826))[kept], scores=risks[kept])
    # R 4.2: glm(y ~ offset(qlogis(risk)), binomial), with and without the censoring weights
    assert whole["intercept"]["value"] == approx(0.11018642)
    assert naive["intercept"]["value"] == approx(0.89758033)
    assert (whole["n_censored"], whole["n_dropped"]) == (np.count_nonzero(~kept), 0)


@pytest.mark.parametrize("endpoint", ["auc", "measures", "precision-recall", "decision-curve"])
def test_values_are_those_of_the_weighted_rows(api, endpoint):
    rows, mass = cohort(150), 1.0 + np.arange(150) % 3
    found = api.ok(endpoint, **rows, weights=mass, horizon=1, **ANALYSES[endpoint])
    expected = api.ok(endpoint, **as_weighted_rows(rows, 1, mass), **ANALYSES[endpoint])
    names = [n for n in expected if not n.endswith(("p_value", "_lower", "_upper", "notes"))]
    assert values([found[n] for n in names]) == approx(values([expected[n] for n in names]))


@pytest.mark.parametrize("clustered", [False, True])
@pytest.mark.parametrize(
    ("endpoint", "field"),
    [("auc", "auc"), ("measures", "prevalence"), ("measures", "ppv"), ("calibration", "brier")],
)
def test_the_error_is_the_infinitesimal_jackknifes(api, endpoint, field, clustered):
    rows = cohort(40, 3) | {"horizon": 0.9} | ({"threshold": 0.5} if endpoint == "measures" else {})
    units = np.arange(40) // 2 if clustered else np.arange(40)
    found = api.ok(endpoint, **rows, clusters=units if clustered else None)[field]
    slopes = [
        (
            api.ok(endpoint, **rows, weights=1 + 1e-6 * (units == unit))[field]["value"]
            - found["value"]
        )
        / 1e-6
        for unit in np.unique(units)
    ]
    expected = np.sqrt(np.sum(np.square(slopes)) * len(slopes) / (len(slopes) - 1))
    assert found["standard_error"] == approx(expected, rel=1e-4)


@pytest.mark.parametrize("endpoint", [*ANALYSES, "concordance"])
def test_each_group_has_its_own_censoring(api, endpoint):
    rows, options = cohort(120), ANALYSES.get(endpoint, {}) | {"horizon": 1}
    sites = np.where(np.arange(120) % 2, "a", "b")
    sites[np.flatnonzero(rows["times"] < 1)[:12]] = "young"
    *followed, young = api.ok(endpoint, **rows, groups={"site": sites}, **options)["groups"]
    for group in followed:
        own = {name: column[sites == group["key"]["site"]] for name, column in rows.items()}
        assert group["result"] == api.ok(endpoint, **own, **options)
    assert "past_follow_up" in codes(young["result"])


def test_frequencies_repeat_rows(api):
    rows, counts = cohort(60), 1 + np.arange(60) % 3
    repeated = {name: column.repeat(counts) for name, column in rows.items()}
    for endpoint, field in (("auc", "auc"), ("concordance", "harrell"), ("concordance", "uno")):
        found = api.ok(endpoint, **rows, frequencies=counts, horizon=1)[field]
        assert found == approx(api.ok(endpoint, **repeated, horizon=1)[field])


def test_with_nobody_lost_it_is_the_plain_analysis(api):
    rows = cohort(80) | {"labels": np.ones(80, int)}
    plain = api.ok("auc", labels=1 * (rows["times"] <= 1), scores=rows["scores"])
    assert api.ok("auc", **rows, horizon=1) == plain | {"horizon": 1, "n_censored": 0}


def test_a_paired_comparison_shares_the_weights(api):
    rows = cohort(200) | {"horizon": 1}
    other = rows["scores"] + np.random.default_rng(1).normal(0, 0.1, 200)
    result = api.ok("compare", **rows, baseline_scores=other)
    assert result["baseline_estimate"] == api.ok("auc", **rows | {"scores": other})["auc"]
    assert result["difference"]["standard_error"] < result["estimate"]["standard_error"] / 2


@given(
    st.lists(
        st.tuples(st.booleans(), st.integers(0, 4), st.integers(0, 5), st.integers(1, 3)),
        min_size=1,
        max_size=25,
    ),
    st.sampled_from([1, -1]),
)
def test_concordance_counts_every_pair(api, rows, sign):
    events, scores, times, mass = map(np.array, zip(*[*rows, (False, 0, 6, 1)], strict=True))
    is_first = events[:, None] & ((times[:, None] < times) | ((times[:, None] == times) & ~events))
    credit = (1 + sign * np.sign(scores[:, None] - scores)) / 2
    uncensored = np.array([uncensored_before(time, times, events, mass) for time in times])
    found = api.ok(
        "concordance",
        labels=events,
        scores=scores,
        times=times,
        weights=mass,
        horizon=3,
        direction="higher" if sign == 1 else "lower",
    )
    for field, weights in (("harrell", 1), ("uno", (times <= 3) / uncensored**2)):
        pairs = is_first * np.outer(mass * weights, mass)
        expected = (pairs * credit).sum() / pairs.sum() if pairs.any() else None
        assert found[field]["value"] == approx(expected)


@pytest.mark.parametrize(
    ("endpoint", "change", "named"),
    [
        ("auc", {"horizon": 99}, "no row is followed past it"),
        ("concordance", {"horizon": 99}, "no row is followed past it"),
        ("auc", {}, "need a `horizon`"),
        ("auc", {"times": None, "horizon": 1}, "`horizon` cannot apply"),
        ("concordance", {"times": None}, "`times`"),
        ("auc", {"times": [-1] * 30, "horizon": 1}, "is -1 at row 1"),
        ("auc", {"horizon": 1, "missing": "adjust"}, "`adjust` cannot apply"),
    ],
)
def test_a_refusal_names_its_cause(api, endpoint, change, named):
    assert named in api.refused(endpoint, **cohort(30) | change)
