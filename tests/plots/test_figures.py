import base64
import html
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.special import expit

from tests.support import Server, binormal_rows, to_json
from youden import plots
from youden.plots.thinning import visible_points

SVG, PNG, PDF, HTML = plots.media_types("report")
LABELS, SCORES = binormal_rows(240)
ROWS = {"labels": LABELS, "scores": expit(SCORES)}
DRAWN = "roc", "auc", "precision-recall", "calibration", "decision-curve", "report"
BODIES = dict.fromkeys(DRAWN, ROWS) | {
    "compare": ROWS | {"baseline_scores": SCORES.round()},
    "predictive-values": {"sensitivity": 0.9, "specificity": 0.95, "prevalence": 0.01},
}
OF_DATA = sorted(BODIES.keys() - {"predictive-values"})
NAMES = ["</text><script>", "$\\frac{$", "_hidden", "東京", "a\x00\u202eb", "x" * 999 + "end"]


def fetch(api, endpoint, body, media_type=SVG):
    response = api.send(endpoint, to_json(body), headers={"accept": media_type})
    assert response.status_code == 200, response.text
    assert response.headers["content-type"].startswith(media_type)
    return response.content


def words(svg):
    elements = ElementTree.fromstring(svg).findall(".//{*}text")
    return " ".join(element.text or "" for element in elements)


def written(estimate):
    return "{value:.3f} ({lower:.3f} to {upper:.3f})".format(**estimate)


@pytest.mark.parametrize(
    ("endpoint", "options", "pick"),
    [
        ("roc", {}, lambda reply: reply["auc"]),
        ("roc", {"method": "binormal"}, lambda reply: reply["empirical_auc"]),
        ("roc", {"at_fpr": [0.5, 0.1], "ci_method": "delong"}, lambda reply: reply["auc"]),
        ("auc", {"method": "binormal", "binormal_fit": "ordinal"}, lambda reply: reply["auc"]),
        ("auc", {"min_tpr": 0.8}, lambda reply: reply["partial_auc"]["raw"]),
        ("auc", {"groups": {"g": [0, 1] * 120}}, lambda reply: reply["groups"][1]["result"]["auc"]),
        ("compare", {"baseline_direction": "lower"}, lambda reply: reply["difference"]),
        ("compare", {"measure": "average_precision"}, lambda reply: reply["baseline_estimate"]),
        ("compare", {"measure": "partial_auc", "max_fpr": 0.4}, lambda reply: reply["estimate"]),
        ("compare", {"measure": "sensitivity", "threshold": 0.5}, lambda reply: reply["estimate"]),
        ("precision-recall", {}, lambda reply: reply["average_precision"]),
        ("report", {"direction": "lower"}, lambda reply: reply["binormal_roc"]["auc"]),
    ],
)
def test_a_figure_states_the_numbers_of_its_json(api, endpoint, options, pick):
    body = BODIES[endpoint] | options
    assert written(pick(api.ok(endpoint, **body))) in words(fetch(api, endpoint, body))


def test_predictive_values(api):
    def text(**changes):
        return words(fetch(api, "predictive-values", BODIES["predictive-values"] | changes))

    assert "PPV: 15.4%" in text()
    assert "PPV: 15.4% (" in text(n_positive=50, n_negative=80)
    assert "PPV: undefined" in text(prevalence=0, specificity=1)
    assert "NPV" in text(prevalence=None, prevalences=[1, 1e-300, 0])


@pytest.mark.parametrize("endpoint", OF_DATA)
def test_one_class_gives_a_figure_that_says_so(api, endpoint):
    text = words(fetch(api, endpoint, BODIES[endpoint] | {"labels": [0] * 240}))
    assert "both classes" in text or "one class only" in text


@pytest.mark.parametrize("endpoint", OF_DATA)
def test_many_groups_some_of_one_class(api, endpoint):
    svg = fetch(api, endpoint, BODIES[endpoint] | {"groups": {"g": np.arange(240) // 2}})
    assert " groups" in words(svg)
    assert len(svg) < 200_000


@pytest.mark.parametrize(
    "body",
    [
        {"labels": [0, 1], "scores": [0.5, 0.5]},
        {"labels": [0, 1, 0, 1], "scores": [-1.7e308, 1.7e308, 0, 1]},
        {"labels": [0, 1, 0, 1], "scores": [0, 5e-324, 1e-323, 2e-323]},
        {"labels": [1, 1], "scores": [0.2, 0.4], "groups": {"g": ["a", "b"]}},
        {"labels": [0, 1, 0, 1], "scores": [1, 2, 3, 4], "weights": [0.5, 1, 2, 0]},
        {"positive_scores": [0.4, 0.9], "negative_scores": [0.1, 0.5]},
        {"binormal": {"positive": {"mean": 1, "sd": 2}, "negative": {"mean": 0, "sd": 1}}},
        {
            "histogram": {
                "edges": [0, 1, 2],
                "positive": {"counts": [0, 0], "overflow": 3.5},
                "negative": {"counts": [4, 1]},
            }
        },
    ],
)
def test_the_report_of_any_data_has_no_stray_nulls(api, body):
    page = fetch(api, "report", body, HTML).decode()
    figures = [base64.b64decode(found) for found in re.findall(r'base64,([^"]+)', page)]
    text = re.sub(r'base64,[^"]+', "", page) + " ".join(map(words, figures))
    assert "ROC curve" in words(figures[0])
    assert not re.search(r"\b(nan|None|inf)\b", text)


def test_a_degenerate_fit_leaves_the_empirical_curve(api):
    body = {"labels": [0, 0, 1, 1], "scores": [1, 1, 2, 3], "method": "binormal"}
    text = words(fetch(api, "roc", body))
    assert "Empirical: AUC 1.000" in text
    assert "Binormal: AUC undefined" in text


def test_windows_lie_on_a_time_axis(api):
    days = [f"2026-03-{1 + row % 3:02}T12:00:00Z" for row in range(240)]
    body = ROWS | {"timestamps": days, "window": "day", "timezone": "Asia/Tokyo"}
    assert "2026-03-01 2026-03-02 2026-03-03" in words(fetch(api, "auc", body))


def test_names_stay_text(api):
    body = ROWS | {"groups": {"<i>": NAMES * 40}}
    for endpoint in ("auc", "report"):
        text = words(fetch(api, endpoint, body))
        assert all(name in text for name in [*NAMES[:4], "a[0][202E]b", "xend"])
    assert fetch(api, "report", body, PNG).startswith(b"\x89PNG")
    assert fetch(api, "report", body, PDF).startswith(b"%PDF")
    page = fetch(api, "report", body, HTML).decode()
    assert html.escape(NAMES[0]) in page
    assert "<script" not in page
    assert re.search(r'Content-Security-Policy" content="default-src &#39;none&#39;', page)


def test_every_point_costs_no_more_than_can_be_seen(api):
    labels, scores = binormal_rows(100_000)
    body = {"labels": labels, "scores": scores, "max_points": 0}
    assert len(fetch(api, "precision-recall", body)) < 150_000


def test_thinning_keeps_the_ends_and_each_spike():
    x, y = np.linspace(0, 1, 100_000), np.zeros(100_000)
    y[[12_345, 77_777]] = 1, -1
    for order in (slice(None), slice(None, None, -1)):
        kept = np.arange(len(x))[order][visible_points(x[order], y[order], 50)]
        assert len(kept) <= 200
        assert {0, 12_345, 77_777, 99_999} <= set(kept)
        assert (np.diff(kept) > 0).all()


def test_same_bytes_from_threads_of_a_process_without_a_home(api, tmp_path, monkeypatch):
    asked = [(endpoint, kind) for endpoint in ("roc", "report") for kind in (SVG, PNG, PDF)]
    expected = [fetch(api, endpoint, ROWS, kind) for endpoint, kind in asked]
    for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, os.devnull)
    (tmp_path / "matplotlibrc").write_text("axes.facecolor: red\n")

    def send(ask):
        headers = {"content-type": "application/json", "accept": ask[1]}
        return server.client.post(f"/v1/{ask[0]}", content=to_json(ROWS), headers=headers).content

    with Server(tmp_path) as server, ThreadPoolExecutor(6) as threads:
        assert list(threads.map(send, asked)) == expected


def test_json_needs_no_plotting_library():
    script = (
        "import sys; from youden.server.app import create_app; create_app();"
        "print('matplotlib' in sys.modules, 'jinja2' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False False\n"
