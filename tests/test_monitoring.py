"""examples/monitoring.py, and the SQL recipe as docs/sql.md shows it."""

import runpy
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.metrics import roc_auc_score

import youden
from tests.doc_blocks import doc_block
from tests.support import ROOT, binormal_rows

EXAMPLE = ROOT / "examples" / "monitoring.py"


def test_the_example_alarms_on_a_planted_drop_and_only_there(server, tmp_path):
    command = [sys.executable, EXAMPLE, "--url", server.url, "--drop", "--output", tmp_path]
    lines = subprocess.check_output(command, text=True).splitlines()
    assert [line.split(" since 2026-03-13T")[0] for line in lines] == [
        f"{measure} {state}"
        for measure in ("psi", "auc")
        for state in ("BR: ALARM", "DE: ok", "JP: ok")
    ]
    assert len((tmp_path / "dashboard.csv").read_text().splitlines()) == 1 + 3 * 330


def test_the_example_counts_each_row_once_and_weighs_negatives_back():
    example, hours = runpy.run_path(EXAMPLE), 24
    early, labelled = example["collect"](youden, hours + example["LABEL_DELAY"], False)
    assert youden.auc(summaries=early[:3])["n_missing_label"] == example["ROWS_PER_HOUR"]

    result = youden.auc(summaries=labelled)
    logged = [example["logged_rows"](hour, False) for hour in range(hours)]
    _, is_fraud, scores = map(np.concatenate, zip(*logged, strict=True))
    assert (result["n_positive"], result["n_missing_label"]) == (is_fraud.sum(), 0)
    assert result["n_negative"] < len(scores) / 10
    assert result["weight_negative"] == pytest.approx((~is_fraud).sum(), rel=0.04)
    assert result["auc"]["value"] == pytest.approx(roc_auc_score(is_fraud, scores), abs=0.005)


def probabilities(logits):
    return 1 / (1 + np.exp(-logits))


def around_edges(logits):
    """On the edges of 1,024 bins and of 1,000, and one float to either side."""
    generator = np.random.default_rng(1)
    bins = generator.choice([1000, 1024], len(logits))
    edges = np.round(probabilities(logits) * bins) / bins
    return np.nextafter(edges, edges + generator.integers(-1, 2, len(logits)))


SHAPES = {
    "probabilities": (probabilities, 0.002),
    "float32": (lambda logits: probabilities(logits).astype(np.float32), 0.002),
    "signed": (lambda logits: logits, 0.002),
    "around edges": (around_edges, 0.002),
    "many at 0 and 1": (lambda logits: logits.clip(0, 1), 0.3),
    "crowded near 0": (lambda logits: probabilities(logits - 9), 1),
}


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(("shape", "widest"), SHAPES.values(), ids=SHAPES)
def test_the_sql_recipe_bounds_the_exact_auc(
    api, tmp_path, monkeypatch, shape, widest, is_weighted
):
    labels, logits = binormal_rows(20_000)
    scores = shape(logits)
    weights = np.random.default_rng(2).uniform(0.1, 9, len(labels)) if is_weighted else labels**0
    rows = pa.table({"label": labels, "score": scores, "weight": weights})
    unusable = pa.table({"label": [None, 1], "score": [0.5, None], "weight": [1, 1]}, rows.schema)
    monkeypatch.chdir(tmp_path)
    pq.write_table(pa.concat_tables([rows, unusable]), "predictions.parquet")

    recipe = {}
    exec(doc_block("sql.md", "python", "GROUP BY", ""), recipe)
    result, histogram = recipe["result"], recipe["histogram"]

    bounds = result["binning_bounds"]
    exact = roc_auc_score(labels, scores, sample_weight=weights)
    assert bounds["lower"] <= exact <= bounds["upper"] <= bounds["lower"] + widest
    # Every row is in the bin that the edges say, so thresholds are exact too.
    bins = np.searchsorted(histogram["edges"], scores.astype(float), side="right") - 1
    assert histogram["positive"]["counts"] == pytest.approx(np.bincount(bins, weights * labels))
    if widest < 0.01:
        of_rows = api.ok("auc", labels=labels, scores=scores, weights=weights)["auc"]
        assert result["auc"]["standard_error"] == pytest.approx(of_rows["standard_error"], rel=0.01)
