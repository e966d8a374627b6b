import tracemalloc

import numpy as np
import pytest

from tests.support import ARROW, Api, binormal_rows, codes, detail_of, reference, to_arrow, to_json
from youden.analyses.compare_many import ENDPOINT
from youden.data.budget import Budget
from youden.data.cases import Cases, TwoClasses
from youden.data.dataset import Dataset
from youden.data.submission import Submission
from youden.stats.measures import MEASURES

LABELS, LOGITS = binormal_rows(300)
NOISE = np.random.default_rng(3).normal(size=(3, 300))
RISKS = {
    name: 1 / (1 + np.exp(0.8 - LOGITS - scale * noise))
    for name, scale, noise in zip(("weak", "best", "fair"), (2, 0.1, 0.9), NOISE, strict=True)
}
ROWS = {"labels": LABELS, "named_scores": RISKS}
SETTINGS = {"region": {"max_fpr": 0.3}, "target": {"target": 0.8}}


def names(result):
    return [item["name"] for item in result["estimates"]]


def test_delongs_chi_squared_and_holms_adjustment_are_those_from_proc(api):
    """R: the quadratic form of pROC's var() and cov(); p.adjust(roc.test()$p.value, "holm")."""
    columns = {"label_column": "outcome", "score_columns": ["ndka", "wfns", "s100b"]}
    asah = reference("asah.csv")
    result = api.table("compare-many", asah, positive_label="Poor", ci_method="delong", **columns)
    assert names(result) == ["wfns", "s100b", "ndka"]
    expected = {"statistic": 12.512728282423536, "df": 2, "p_value": 0.001918207464611}
    assert result["omnibus"].pop("method") == "chi_squared"
    assert result["omnibus"] == pytest.approx(expected, rel=1e-9)
    adjusted = [pair["p_value_adjusted"] for pair in result["differences"]]
    assert adjusted == pytest.approx([0.05435156445838, 0.01543673912073, 0.16429517522305])


def assert_as_compare(api, **options):
    result = api.ok("compare-many", **ROWS, **options)
    estimates = {item["name"]: item["estimate"] for item in result["estimates"]}
    assert len(result["differences"]) == 3
    for pair in result["differences"]:
        sides = {"scores": RISKS[pair["name"]], "baseline_scores": RISKS[pair["baseline"]]}
        alone = api.ok("compare", labels=LABELS, **sides, **options)
        assert estimates[pair["name"]] == alone["estimate"]
        assert (pair["difference"], pair["p_value"]) == (alone["difference"], alone["p_value"])
    return result


@pytest.mark.parametrize("name", MEASURES)
def test_each_difference_is_what_compare_gives(api, name):
    measure, options = MEASURES[name], {"measure": name}
    for taken in measure.takes:
        options |= SETTINGS.get(taken, {})
    if measure.reads == "predictions":
        options["threshold"] = 0.4
    if measure.reads == "follow_up":
        options["times"] = np.random.default_rng(1).exponential(np.exp(-LOGITS))
    result = assert_as_compare(api, **options)
    assert result["omnibus"]["df"] == 2
    if name in ("auc", "brier", "log_loss", "concordance"):
        assert names(result) == ["best", "fair", "weak"]


@pytest.mark.parametrize(
    "options",
    [
        {"weights": np.arange(300) % 4 + 0.5},
        {"clusters": np.arange(300) // 3},
        {"times": np.arange(300.0), "horizon": 150},
        {"ci_method": "bootstrap", "replicates": 100},
        {"ci_method": "logit"},
        {"ci_method": "none"},
    ],
)
def test_designs_and_methods_are_those_of_compare(api, options):
    assert_as_compare(api, **options)


@pytest.mark.parametrize("method", ["auto", "delong"])
def test_the_omnibus_test_of_two_scores_is_their_test(api, method):
    two = {name: RISKS[name] for name in ("best", "fair")}
    result = api.ok("compare-many", labels=LABELS, named_scores=two, ci_method=method)
    assert result["omnibus"]["p_value"] == pytest.approx(result["differences"][0]["p_value"])


def test_a_reference_limits_the_pairs_and_leaves_the_omnibus_test(api):
    result = api.ok("compare-many", reference="fair", **ROWS)
    pairs = [(pair["name"], pair["baseline"]) for pair in result["differences"]]
    assert pairs == [("best", "fair"), ("weak", "fair")]
    assert result["omnibus"] == pytest.approx(api.ok("compare-many", **ROWS)["omnibus"])


@pytest.mark.parametrize("method", ["auto", "delong"])
def test_a_score_that_repeats_another_adds_nothing_to_the_omnibus_test(api, method):
    more = RISKS | {"again": np.log(RISKS["weak"]), "twice": RISKS["best"]}
    repeated = api.ok("compare-many", labels=LABELS, named_scores=more, ci_method=method)
    plain = api.ok("compare-many", ci_method=method, **ROWS)
    assert repeated["omnibus"] == pytest.approx(plain["omnibus"])
    same = api.ok("compare-many", labels=LABELS, named_scores={"a": LOGITS, "b": LOGITS})
    assert same["omnibus"]["p_value"] == 1


@pytest.mark.parametrize("method", ["auto", "delong"])
def test_more_scores_than_cases_get_simess_test(api, method):
    scores = np.random.default_rng(0).normal(size=(18, 12))
    body = {"labels": [0, 1] * 6, "named_scores": {f"m{i}": row for i, row in enumerate(scores)}}
    result = api.ok("compare-many", ci_method=method, **body)
    ordered = np.sort([pair["p_value"] for pair in result["differences"]])
    assert result["omnibus"]["method"] == "simes"
    assert result["omnibus"]["p_value"] == min(ordered * 153 / np.arange(1, 154))


@pytest.mark.parametrize("method", ["auto", "logit", "none"])
def test_a_screen_of_many_scores_gives_what_compare_gives(api, method):
    generator = np.random.default_rng(0)
    scores = {f"m{i}": LOGITS * i / 9 + generator.normal(size=300) for i in range(16)}
    scores |= {
        "ratings": LOGITS.round(),
        "close": 1e15 + (LOGITS * 8).round() / 8,
        "zeros": np.where(LOGITS > 1, 1, 0.0 * LOGITS),
        "constant": np.ones(300),
        "perfect": LABELS * 1.0,
        "repeat": np.exp(scores["m9"]),
        "turned": -LOGITS,
    }
    body = {"labels": LABELS, "ci_method": method}
    result = api.ok("compare-many", named_scores=scores, reference="m9", lower=["turned"], **body)
    estimates = {item["name"]: item["estimate"] for item in result["estimates"]}
    for pair in result["differences"]:
        own = LOGITS if pair["name"] == "turned" else scores[pair["name"]]
        alone = api.ok("compare", scores=own, baseline_scores=scores["m9"], **body)
        assert estimates[pair["name"]] == pytest.approx(alone["estimate"], abs=1e-12)
        assert pair["difference"] == pytest.approx(alone["difference"], abs=1e-10)
        assert pair["p_value"] == pytest.approx(alone["p_value"], abs=1e-12)


def test_lower_turns_a_score_round(api):
    turned = {"labels": LABELS, "named_scores": RISKS | {"best": -RISKS["best"]}}
    assert codes(api.ok("compare-many", **turned)) == {"below_chance"}
    assert api.ok("compare-many", lower=["best"], **turned) == api.ok("compare-many", **ROWS)


def test_a_score_whose_measure_is_null_comes_last_and_is_not_tested(api):
    body = {"labels": LABELS, "named_scores": {"never": np.zeros(300)} | RISKS}
    result = api.ok("compare-many", measure="ppv", threshold=0.4, **body)
    assert names(result)[-1] == "never"
    assert codes(result, "estimates[3].estimate") == {"undefined"}
    without = api.ok("compare-many", measure="ppv", threshold=0.4, **ROWS)
    assert result["omnibus"] == without["omnibus"]
    assert [d for d in result["differences"] if d["baseline"] != "never"] == without["differences"]


def test_each_group_is_compared_alone(api):
    site = np.where(LABELS & (np.arange(300) < 20), "cases only", np.arange(300) % 2)
    groups = api.ok("compare-many", groups={"site": site}, **ROWS)["groups"]
    part = {name: scores[site == "0"] for name, scores in RISKS.items()}
    alone = api.ok("compare-many", labels=LABELS[site == "0"], named_scores=part)
    assert groups[0]["result"] == alone
    assert codes(groups[2]["result"]) == {"one_class"}


def test_bad_input_is_refused_with_its_cause(api):
    assert "two or more" in api.refused("compare-many", labels=LABELS, named_scores={"a": LOGITS})
    assert "'best'" in api.refused("compare-many", reference="Best", **ROWS)
    assert "`lower` names 'x'" in api.refused("compare-many", lower=["x"], **ROWS)
    assert "`lower` cannot" in api.refused("compare-many", lower=["best"], measure="brier", **ROWS)
    assert "`threshold`" in api.refused("compare-many", measure="f1", **ROWS)
    table = to_arrow({"label": LABELS, **RISKS})
    twice = api.send("compare-many", table, ARROW, score_columns=["best", "best"])
    assert "twice" in detail_of(twice, 422)


def test_scores_and_pairs_have_limits():
    with Api(max_pairs=2) as api:
        assert "`reference`" in api.refused("compare-many", 413, **ROWS)
        assert api.ok("compare-many", reference="best", **ROWS)
    with Api(max_scores=2) as api:
        assert "YOUDEN_MAX_SCORES" in api.refused("compare-many", 413, **ROWS)


def test_with_a_reference_memory_does_not_grow_with_rows_times_scores():
    scores = np.random.default_rng(0).normal(size=(300, 5000))
    cases = Cases(TwoClasses(np.arange(5000) % 2 == 0), {f"m{i}": s for i, s in enumerate(scores)})
    tracemalloc.start()
    ENDPOINT.analyse(Submission(Dataset("rows", cases)), ENDPOINT.options(reference="m0"), Budget())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < scores.nbytes / 4


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({}, "False positive rate"),
        ({"measure": "average_precision"}, "Recall"),
        ({"measure": "net_benefit", "threshold": 0.3}, "Treat all"),
        ({"measure": "brier"}, "Brier score (95% CI)"),
    ],
)
def test_the_figure_has_the_measures_own_curves(api, options, text):
    drawn = api.send("compare-many", to_json(ROWS | options), headers={"accept": "image/svg+xml"})
    assert all(word in drawn.text for word in (text, *RISKS))
