"""What a call reserves covers what it really uses, for each endpoint and design."""

import gc
import tracemalloc

import numpy as np
import pyarrow as pa
import pytest

from tests.bodies import OF_ROWS, choosing, enlarged, example_of, takes
from youden.data.budget import Budget
from youden.engine.output import JSON, written
from youden.engine.run import run
from youden.errors import Unusable
from youden.ingest.sources import Fields
from youden.schemas.fields import JsonArray
from youden.stats.measures import MEASURES
from youden.stats.warm_up import warm_up

ROWS = 250_000
UNANNOUNCED = 3 << 20
"""Blocks and batches of a fixed size, which the room for light work covers."""
COUNTED = np.arange(ROWS)
RANDOM = np.random.default_rng(1).random(ROWS)
DESIGNS = {
    "plain": {},
    "weights": {"weights": 0.5 + RANDOM, "frequencies": 1 + COUNTED % 3},
    "clusters": {"clusters": COUNTED, "weights": 0.5 + RANDOM},
    "groups": {"groups": {"g": COUNTED % 2}, "weights": 1.0 * (COUNTED > 9)},
    "many groups": {"groups": {"g": np.minimum(COUNTED % 1000, 150)}},
    "censored": {"times": RANDOM, "horizon": 0.5, "clusters": COUNTED},
    "dropped": {"missing": "drop", "weights": np.where(COUNTED, 1, np.nan)},
    "adjusted": {"missing": "adjust"},
}
RESAMPLED = {"ci_method": "bootstrap", "replicates": 20}
CHOICES = [
    ("auc", {"max_fpr": 0.9}),
    ("auc", {"method": "binormal", "max_fpr": 0.9}),
    ("auc", {"method": "binormal", "binormal_fit": "ordinal"}),
    ("auc", RESAMPLED),
    ("compare", RESAMPLED),
    ("roc", {"max_points": 0}),
    ("roc", {"band": "simultaneous"}),
    ("precision-recall", {"max_points": 0, "prevalence": 0.1}),
    ("thresholds", {"criterion": "min_ppv", "target": 0.6, "assured": True}),
    *(("compare", choosing(m)) for m in MEASURES if MEASURES[m].reads != "follow_up"),
]


@pytest.fixture(autouse=True, scope="module")
def _compiled():
    """So that loading the kernels does not count."""
    warm_up()


def as_fields(value):
    if isinstance(value, dict):
        return {name: as_fields(item) for name, item in value.items()}
    if isinstance(value, np.ndarray):
        return JsonArray(pa.chunked_array([pa.array(value, from_pandas=True)]))
    return value


def peak_and_reserved(name, body):
    """The peaks of numpy's and Python's memory, and of Arrow's, added up."""
    fields, reserved = as_fields(body), []
    budget, own_pool = Budget(reserve=reserved.append), pa.default_memory_pool()
    pool = pa.proxy_memory_pool(own_pool)
    pa.set_memory_pool(pool)
    tracemalloc.start()
    try:
        written(run(OF_ROWS[name], Fields(fields), budget), JSON, budget)
        return tracemalloc.get_traced_memory()[1] + pool.max_memory(), sum(reserved)
    finally:
        tracemalloc.stop()
        pa.set_memory_pool(own_pool)
        POOLS.append(pool)
        gc.collect(0)


POOLS = []
"""A pool must outlive its buffers."""


def body_of(name, design):
    body = enlarged(example_of(name), ROWS) | DESIGNS[design]
    if design == "adjusted":
        body["labels"] = np.where(RANDOM < 0.05, None, body["labels"])
    return body


def check(api, name, body):
    api.ok(name, **example_of(name))  # so that loading modules does not count
    peak, reserved = peak_and_reserved(name, body)
    assert peak <= reserved + UNANNOUNCED, (
        f"{peak / ROWS:.0f} bytes a row, {reserved / ROWS:.0f} reserved"
    )


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("name", OF_ROWS)
def test_each_endpoint_and_design(api, name, design):
    try:
        check(api, name, body_of(name, design))
    except Unusable as refusal:
        assert design != "plain", refusal  # noqa: PT017 - only some designs apply


@pytest.mark.parametrize("design", ["plain", "clusters"])
@pytest.mark.parametrize(("name", "options"), CHOICES, ids=str)
def test_options_that_need_more(api, name, options, design):
    assert all(takes(name, option) for option in options)
    check(api, name, body_of(name, design) | options)


@pytest.mark.parametrize("name", ["auc", "compare"])
def test_replicates_are_reserved(api, name):
    few = {f: v[2:6] if isinstance(v, list) else v for f, v in example_of(name).items()}
    body = {field: np.array(values) for field, values in few.items()}
    check(api, name, body | RESAMPLED | {"replicates": 500_000})
