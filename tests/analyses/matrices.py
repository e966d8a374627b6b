"""What the tests of confusion matrices and of prevalence share."""

import math

from hypothesis import strategies as st

from tests.support import to_json
from youden.stats.inference.intervals import Estimate

INNER = st.one_of(st.sampled_from([1e-12, 0.5, 0.95, 1 - 1e-12]), st.floats(1e-12, 1 - 1e-12))
PROPORTION_METHODS = st.sampled_from(["auto", "wilson", "exact"])
RATIO_METHODS = st.sampled_from(["score", "log"])


def limits(estimate):
    return [estimate["lower"], estimate["upper"]]


def assert_intervals_hold_their_values(fields):
    for name, estimate in fields.items():
        if isinstance(estimate, Estimate) and estimate.lower is not None:
            assert (
                math.isnan(estimate.value) or estimate.lower <= estimate.value <= estimate.upper
            ), name


def drawn(api, endpoint, body):
    """The text of the figure's SVG."""
    response = api.send(endpoint, to_json(body), headers={"accept": "image/svg+xml"})
    assert response.status_code == 200, response.text
    return response.text
