"""What the report says of itself, and what its figures promise."""

import base64
import re

import numpy as np
import pytest
from scipy.special import expit

from tests.plots.test_figures import HTML, fetch, words
from tests.support import binormal_rows, codes, dataset, reference_rows
from youden.analyses.shared.citations import WORKS
from youden.stats.core.sample import Sample
from youden.stats.discrimination.score_axis import readable_axis

LABELS, SCORES = binormal_rows(240)
ROWS = {"labels": LABELS, "scores": SCORES}
HOLED = np.where(np.arange(240) % 5, LABELS, None)


def asah(marker):
    rows = reference_rows("asah.csv")
    return {
        "labels": [row["outcome"] == "Poor" for row in rows],
        "scores": [float(row[marker]) for row in rows],
    }


def page_of(api, **body):
    """The report's own text, and that of its figures."""
    page = fetch(api, "report", body, HTML).decode()
    figures = " ".join(words(base64.b64decode(one)) for one in re.findall(r'base64,([^"]+)', page))
    return " ".join(re.sub(r"<style>.*</style>|<[^>]*>", "", page, flags=re.S).split()), figures


@pytest.mark.parametrize(
    ("extra", "named"),
    [
        ({"weights": 1 + np.arange(240) % 3}, "sampling weights"),
        ({"clusters": np.arange(240) // 3}, "Obuchowski 1997"),
        ({"ci_method": "bootstrap", "replicates": 60, "seed": 4}, "60 replicates, stratified"),
        ({"ci_method": "delong"}, "Its interval is Wald's."),
        ({"binormal_fit": "ordinal"}, "Dorfman and Alf 1969"),
        ({"prevalence": 0.02}, "prevalence of 0.02"),
        ({"threshold": -1}, "The threshold was given."),
        ({"scores": expit(SCORES)}, "Brier 1950"),
        ({"labels": HOLED, "missing": "drop"}, "left out (n = 48)"),
        ({"labels": HOLED, "missing": "adjust"}, "Begg and Greenes 1983"),
        ({"times": 1 + np.arange(240) % 9, "horizon": 5}, "Uno et al. 2007"),
    ],
)
def test_the_methods_name_what_was_used_and_nothing_else(api, extra, named):
    found = api.ok("report", **ROWS | extra)
    assert named in found["methods"]
    assert named not in api.ok("report", **ROWS)["methods"]
    cited = re.findall(r"(?:[A-Z]\w+ and )?[A-Z]\w+(?: et al\.)? (?:19|20)\d\d\b", found["methods"])
    assert sorted({WORKS[citation] for citation in cited}) == sorted(found["references"])


def test_the_methods_name_bins(api):
    sides = {"positive": {"counts": [2, 9, 30]}, "negative": {"counts": [20, 9, 3]}}
    assert "3 bins" in api.ok("report", histogram={"edges": [0, 1, 2, 3], **sides})["methods"]


@pytest.mark.parametrize("method", ["delong", "bootstrap", "none"])
def test_the_areas_take_the_reports_method(api, method):
    found = api.ok("report", **ROWS, ci_method=method)
    assert found["auc"] == api.ok("auc", **ROWS, ci_method=method)
    assert found["precision_recall"] == api.ok("precision-recall", **ROWS, ci_method=method)
    of_fit = "none" if method == "none" else "auto"
    assert found["binormal_roc"] == api.ok("roc", **ROWS, method="binormal", ci_method=of_fit)


def test_only_a_fit_that_fits_is_drawn(api):
    rows = asah("s100b")
    assert api.ok("report", **rows)["binormal_roc"] == api.ok(
        "roc", **rows, method="binormal", binormal_fit="ordinal"
    )
    figure = words(fetch(api, "report", rows))
    assert "Binormal, ranks" in figure
    assert "Score (log scale)" in figure
    text, figures = page_of(api, **rows, binormal_fit="moments")
    assert "Binormal" not in figures
    assert "No binormal curve is drawn" in text


def test_the_best_threshold_is_flagged_however_it_came(api):
    rows = asah("s100b")
    # pROC reports this optimum as 0.205, midway between two scores.
    for threshold, is_best in ((None, True), (0.22, True), (0.205, True), (0.3, False)):
        assert ("chosen_on_data" in codes(api.ok("report", **rows, threshold=threshold))) == is_best
    expected = api.ok("thresholds", **rows)["expected"]["sensitivity"]
    text, _ = page_of(api, **rows, threshold=0.205)
    assert "chosen on this same data" in text
    assert f"expect a sensitivity of about {expected:.1%}" in text


def test_dropped_rows_come_before_the_results(api):
    text, _ = page_of(api, **ROWS | {"labels": HOLED}, missing="drop")
    assert text.index("48 rows left out") < text.index("The area under")


@pytest.mark.parametrize(
    ("endpoint", "extra", "has_band"),
    [
        ("roc", {}, True),
        ("auc", {"method": "binormal"}, True),
        ("roc", {"groups": {"g": [0, None] * 120}}, True),
        ("roc", {"groups": {"g": np.arange(240) % 5}}, False),
        ("roc", {"ci_method": "none"}, False),
        ("report", {}, True),
    ],
)
def test_a_title_that_names_an_interval_has_a_band(api, endpoint, extra, has_band):
    svg = fetch(api, endpoint, ROWS | extra)
    assert ("ROC curve (95% CI)" in words(svg)) == has_band == (b"PolyCollection" in svg)


def test_short_windows_show_the_time_and_a_null_key_its_name(api):
    times = [f"2026-03-01T09:{row % 60:02}:00Z" for row in range(240)]
    body = ROWS | {"timestamps": times, "window": "15min", "groups": {"g": ["a", None] * 120}}
    text = words(fetch(api, "auc", body))
    assert all(part in text for part in ("AUC by 15min window", "09:45", "(missing)"))


@pytest.mark.parametrize(
    ("scores", "name"),
    [
        (50 + 10 * SCORES, "linear"),
        (SCORES.round(), "linear"),
        (np.exp(2 * SCORES), "log"),
        (np.floor(np.exp(2 * SCORES + 2)), "asinh"),
        (-np.exp(-2 * SCORES), "asinh"),
        (expit(5 * SCORES), "logit"),
    ],
)
def test_the_axis_suits_the_scores(scores, name):
    assert readable_axis(dataset(Sample(LABELS == 1, scores)).tally(1)).name == name
