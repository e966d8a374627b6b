"""Generated requests: none may give a 500, or a reply outside the schema.

Set FUZZ_EXAMPLES for a longer run.
"""

import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import ROOT, detail_of, result_of, to_json

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "0"))


def test_schemathesis(server, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    checks += ",response_schema_conformance"
    command = [
        sys.executable,
        "-c",
        "from schemathesis.cli import schemathesis; schemathesis()",
        "run",
    ]
    command += [str(ROOT / "openapi" / "openapi.json"), "--url", server.url, "--checks", checks]
    command += [
        "--seed",
        "1",
        "--max-examples",
        str(EXAMPLES or 15),
        "--suppress-health-check",
        "all",
    ]
    command += ["--phases", "examples,coverage,fuzzing" if EXAMPLES else "examples,fuzzing"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-6000:] + run.stderr[-2000:]


# Schemathesis seldom builds data that passes every check, so these go on to the statistics.
def maybe(**options):
    return st.fixed_dictionaries({}, optional=options)


def choice(*values):
    return st.sampled_from(values)


unit = choice(0.0, 1.0, 0.5, 1e-12, 1 - 1e-12) | st.floats(0, 1)
inner = choice(1e-12, 1 - 1e-12) | st.floats(0.001, 0.999)
anything = st.floats(allow_nan=False, allow_infinity=False) | unit
mass = choice(0, 1, 1, 2, 1e-100, 1e100, 0.3)
count = choice(0, 0, 1, 2, 7, 10**14)
gaussian = st.fixed_dictionaries(
    {"mean": st.floats(-1e50, 1e50) | unit, "sd": st.floats(1e-50, 1e50) | inner}
)


@st.composite
def rows(draw, paired=False):
    size, values = draw(st.integers(1, 9)), draw(choice(unit, unit, anything))

    def column(items):
        return st.lists(items, min_size=size, max_size=size)

    body = {"labels": draw(column(choice(0, 1))), "scores": draw(column(values))}
    body |= {"baseline_scores": draw(column(values))} if paired else {}
    small = column(st.integers(0, 2))
    groups = st.fixed_dictionaries({"g": small})
    return body | draw(
        maybe(weights=column(mass), frequencies=column(count), clusters=small, groups=groups)
    )


@st.composite
def histograms(draw):
    edges = sorted(draw(st.sets(anything, min_size=2, max_size=5)))
    bins = st.lists(count | mass, min_size=len(edges) - 1, max_size=len(edges) - 1)

    def side():
        counts = draw(bins)
        outside = maybe(underflow=count, overflow=count)
        return {"counts": counts} | draw(
            outside | st.just({"variances": [c * c / 3 for c in counts]})
        )

    return {"histogram": {"edges": edges, "positive": side(), "negative": side()}}


models = st.fixed_dictionaries(
    {"binormal": st.fixed_dictionaries({"positive": gaussian, "negative": gaussian})}
)
matrices = st.fixed_dictionaries(
    {"confusion_matrix": st.fixed_dictionaries(dict.fromkeys(("tp", "fp", "fn", "tn"), count))}
)
data = rows() | rows() | histograms() | models
common = maybe(direction=choice("higher", "lower"), confidence_level=inner)
design = maybe(prevalence=inner, sampling=choice("cross_sectional", "case_control"))
intervals = choice(
    {},
    {"ci_method": "delong"},
    {"ci_method": "logit"},
    {"ci_method": "none"},
    {"ci_method": "bootstrap", "replicates": 20},
)
fits = choice({"method": "binormal"}, {"method": "binormal", "binormal_fit": "ordinal"})
ranges = maybe(max_fpr=inner) | maybe(min_tpr=inner)
methods = maybe(proportion_ci=choice("exact"), ratio_ci=choice("log"))
fixed = st.fixed_dictionaries
cut = fixed({"threshold": anything})
PARTS = {
    "auc": [data, common, intervals | fits, ranges],
    "roc": [
        data,
        common,
        intervals | fits,
        maybe(max_points=st.integers(2, 5))
        | maybe(at_fpr=st.lists(unit))
        | maybe(at_thresholds=st.lists(anything)),
    ],
    "measures": [
        data,
        common,
        cut,
        methods,
        design | fixed({"sampling": st.just("by_prediction"), "predicted_prevalence": inner}),
    ],
    "measures of a matrix": [
        matrices,
        methods,
        design | st.just({"sampling": "by_prediction", "predicted_prevalence": 0.2}),
    ],
    "compare": [
        rows(paired=True) | st.builds(lambda a, b: a | {"baseline": b}, data, data),
        common,
        intervals,
        choice(
            {}, {"alternative": "less", "margin": 1.0}, {"alternative": "greater", "margin": 0.1}
        ),
        choice(
            {},
            {"measure": "partial_auc", "min_tpr": 0.5},
            {"measure": "average_precision"},
            {"measure": "average_precision", "prevalence": 1e-9},
            {"measure": "sensitivity", "threshold": 0.5},
            {"measure": "specificity", "threshold": 0.5},
        ),
    ],
    "thresholds": [
        data,
        common,
        design,
        maybe(criterion=choice("f1", "cost", "closest_top_left"))
        | fixed(
            {
                "criterion": choice("min_ppv", "min_sensitivity", "min_specificity"),
                "target": unit,
                "assured": st.booleans(),
            }
        ),
    ],
    "precision-recall": [data, common, design, intervals, maybe(max_points=st.integers(2, 5))],
    "calibration": [rows(), design, maybe(confidence_level=inner)],
    "decision-curve": [data, design],
    "summaries": [rows()],
    "report": [data, common, design, maybe(bins=st.integers(1, 4))],
    "predictive-values": [
        fixed(
            {
                "sensitivity": unit,
                "specificity": unit,
                "prevalence": unit,
                "prevalences": st.lists(unit),
            }
        ),
        maybe()
        | fixed(
            {
                "n_positive": count,
                "n_negative": count,
                "ratio_ci": choice("log", "score"),
                "confidence_level": inner,
            }
        ),
    ],
    "sample-size": [
        fixed(
            {
                "auc": inner,
                "power": inner,
                "alpha": inner,
                "alternative": choice("greater", "two_sided"),
            }
        )
        | fixed({"sensitivity": unit, "half_width": inner, "confidence_level": inner}),
        maybe(prevalence=inner),
    ],
}


@pytest.mark.parametrize("name", PARTS)
@settings(max_examples=EXAMPLES or 100)
@given(st.data())
def test_extreme_data(api, name, source):
    endpoint = name.split()[0]
    body = {field: value for part in PARTS[name] for field, value in source.draw(part).items()}
    response = api.send(endpoint, to_json(body))
    if response.status_code == 422:
        detail_of(response, 422)
    else:
        result_of(response, endpoint)
