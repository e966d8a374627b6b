"""`decision-curve`: its band under each design, and the figures of both calibration endpoints."""

import numpy as np
import pytest
from scipy.special import expit

from tests.support import codes, dataset
from youden.analyses.calibration import calibration
from youden.analyses.decision_curve import decision_curve
from youden.data.budget import Budget
from youden.plots.figures.calibration import calibration_chart
from youden.plots.figures.decision_curve import decision_chart
from youden.schemas.endpoints.calibration import CalibrationOptions
from youden.schemas.endpoints.decision_curve import DecisionCurveOptions
from youden.stats.core.sample import Sample
from youden.stats.kernels.crossings import cluster_products

approx = pytest.approx
ROWS = 3000
_generator = np.random.default_rng(0)
CLUSTERS = np.arange(ROWS) // 5
SCORES = expit(_generator.normal(size=ROWS) + _generator.normal(size=ROWS // 5)[CLUSTERS])
LABELS = _generator.random(ROWS // 5)[CLUSTERS] < SCORES
VERIFIED = np.where(_generator.random(ROWS) < 0.3 + 0.6 * SCORES, LABELS, None).tolist()
DESIGNS = {
    "plain": {},
    "weights": {"weights": _generator.lognormal(0, 0.7, ROWS)},
    "clusters": {"clusters": CLUSTERS},
    "prevalence": {"prevalence": 0.3},
    "clusters and prevalence": {"clusters": CLUSTERS, "prevalence": 0.3},
    "censored": {"times": _generator.exponential(2 - LABELS), "horizon": 1},
    "adjusted": {"labels": VERIFIED, "missing": "adjust"},
}


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_the_band_of_many_rows_is_as_wide_as_the_standard_error_says(api, design):
    """A comparison's standard error comes from each row's influence, at that threshold alone."""
    rows = {"labels": LABELS, "scores": SCORES} | design
    curve = api.ok("decision-curve", **rows)
    baseline = {
        field: rows[field][:500] for field in ("labels", "scores", "times") if field in rows
    }
    for index in (26, 43, 62):
        at = {"measure": "net_benefit", "threshold": curve["thresholds"][index]}
        own = api.ok("compare", **rows, baseline=baseline, **at)["estimate"]
        width = curve["net_benefit_upper"][index] - curve["net_benefit_lower"][index]
        assert curve["net_benefit"][index] == approx(own["value"])
        assert width == approx(2 * 1.96 * own["standard_error"], rel=0.03)


def test_products_of_clusters_are_those_of_brute_force():
    entry, mass = _generator.integers(0, 6, 80), _generator.random(80)
    cluster, positive = CLUSTERS[:80], LABELS[:80]
    for point, found in enumerate(cluster_products(entry, cluster, positive, mass, 6)):
        cells = np.zeros((16, 4))
        np.add.at(cells, (cluster, 2 * (entry >= point) + ~positive), mass)
        assert found == approx(cells.T @ cells, abs=1e-10)


def test_interventions_avoided_are_the_gain_over_treating_all_at_its_odds(api):
    curve = api.ok("decision-curve", labels=LABELS, scores=SCORES, at_thresholds=[0.4, 0, 0.1])
    gains = np.subtract(curve["net_benefit"], curve["treat_all"])
    assert curve["interventions_avoided"] == approx([gains[0] * 1.5, 0, gains[2] * 9])


def test_a_threshold_that_flags_nobody_still_has_a_band(api):
    curve = api.ok("decision-curve", labels=[0, 1] * 20, scores=[0.2] * 40, at_thresholds=[0.5])
    assert -0.12 < curve["net_benefit_lower"][0] < -0.07
    assert 0.07 < curve["net_benefit_upper"][0] < 0.12


def test_a_lower_confidence_level_narrows_the_band(api):
    rows = {"labels": LABELS, "scores": SCORES}
    wide, narrow = (api.ok("decision-curve", **rows, confidence_level=c) for c in (0.95, 0.5))
    assert np.greater(narrow["net_benefit_lower"], wide["net_benefit_lower"]).all()


def test_sums_of_weights_give_no_band(api):
    sides = {"positive": {"counts": [0.5, 2.5]}, "negative": {"counts": [3.5, 1.5]}}
    histogram = {"edges": [0, 0.5, 1], **sides}
    curve = api.ok("decision-curve", histogram=histogram, prevalence=0.3, at_thresholds=[0.5])
    assert curve["net_benefit_lower"] == [None]
    assert codes(curve, "net_benefit_lower") == {"no_sample_size"}


def grouped(analyse, options, count):
    def of(rows):
        return analyse(dataset(Sample(LABELS[rows], SCORES[rows])), options, Budget())

    parts = np.array_split(SCORES.argsort(), count)  # whose prevalences differ widely
    groups = [{"key": {"g": str(i)}, "result": of(rows)} for i, rows in enumerate(parts)]
    return of(slice(None)) | {"groups": groups}


def test_each_group_is_drawn_against_its_own_treat_all_line():
    reply = grouped(decision_curve, DecisionCurveOptions(), 2)
    series = decision_chart(reply).series
    for group in reply["groups"]:
        (colour,) = (one.colour for one in series if one.name == group["key"]["g"])
        (line,) = (one for one in series if one.colour == colour and one.dashed)
        assert line.y == approx(group["result"]["treat_all"])


def test_many_groups_are_drawn_as_gains_over_their_own_defaults():
    reply = grouped(decision_curve, DecisionCurveOptions(), 8)
    (drawn,) = (one for one in decision_chart(reply).series if one.name == "7")
    own = reply["groups"][7]["result"]
    assert drawn.y == approx(own["net_benefit"] - own["treat_all"].clip(0))


@pytest.mark.parametrize("count", [2, 5, 20])
def test_a_title_names_a_confidence_level_only_over_a_band(count):
    for chart in (
        decision_chart(grouped(decision_curve, DecisionCurveOptions(), count)),
        calibration_chart(grouped(calibration, CalibrationOptions(), count)),
    ):
        assert ("95% CI" in chart.title) == any(one.interval is not None for one in chart.series)
