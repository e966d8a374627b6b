"""What holds for every endpoint and form, on data made to be awkward.

`result_of` checks each reply: no 500, the schema, a note for every null, and every interval in
order around its value. Set FUZZ_EXAMPLES for a longer run.
"""

import csv
import io
import json
import os

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.bodies import OF_ROWS, as_table, choosing, example_of, takes, with_rows
from tests.ingest.tables import parquet_bytes, xlsx_bytes
from tests.support import ARROW, Api, detail_of, result_of, to_arrow, to_json
from youden.ingest.formats.media_types import XLSX
from youden.stats.measures import MEASURES

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "0"))
COMPARISONS = [name for name in OF_ROWS if takes(name, "measure")]
ABOUT_GROUPS = {name for name, endpoint in OF_ROWS.items() if not endpoint.repeats_for_groups}
METHODS = ["auto", "delong", "logit", "bootstrap", "none"]
choice = st.sampled_from
risks = choice([0.0, 1.0, 0.5, 0.25, 0.75]) | st.integers(0, 256).map(lambda step: step / 256)


def answer(api, name, body):
    """The reply; None for a refusal, which must be well formed."""
    response = api.send(name, to_json(body))
    if response.status_code == 422:
        detail_of(response, 422)
        return None
    return result_of(response, name)


@st.composite
def bodies(draw, name, counts=(1, 2, 7, 2**48), weights=(1, 2, 0.3, 1e-100, 1e100)):
    """The endpoint's example with other rows, and any design."""
    example = example_of(name)
    size = max(draw(st.integers(1, 12)), len(example.get("timestamps", ())))

    def column(items):
        return st.lists(items, min_size=size, max_size=size)

    def redrawn(field, values):
        if field == "timestamps":
            return values
        return draw(column(risks if field.endswith("scores") else choice(values)))

    body = with_rows(example, redrawn)
    design = {
        "weights": column(choice([0, *weights])),
        "frequencies": column(choice([0, *counts])),
        "clusters": column(st.integers(0, 3)),
    }
    body |= draw(st.fixed_dictionaries({}, optional=design))
    unknown = draw(choice([None, None, "drop", "adjust", "censored"]))
    if unknown == "censored":
        body |= {"times": draw(column(st.integers(0, 3))), "horizon": draw(choice([0, 1, 2]))}
    elif unknown:
        is_known = draw(column(choice([True, True, False])))
        labels = [y if known else None for y, known in zip(body["labels"], is_known, strict=True)]
        body |= {"labels": labels, "missing": unknown}
    return body


def with_method(name, method):
    options = {"ci_method": method} | ({"replicates": 20} if method == "bootstrap" else {})
    return {option: value for option, value in options.items() if takes(name, option)}


@pytest.mark.parametrize("name", OF_ROWS)
@settings(max_examples=EXAMPLES or 40)
@given(st.data())
def test_grouping_never_changes_the_overall_result(api, name, source):
    body = source.draw(bodies(name)) | with_method(name, source.draw(choice(METHODS)))
    whole = answer(api, name, body)
    if name in ABOUT_GROUPS or "groups" in body:
        return
    rows = len(body["labels"])
    keys = st.lists(choice(["a", "NA", 2, None]), min_size=rows, max_size=rows)
    grouped = answer(api, name, body | {"groups": {"g": source.draw(keys)}})
    assert (grouped is None) == (whole is None)
    if whole is not None:
        by_group = {"groups", "summaries"}
        assert {f: v for f, v in grouped.items() if f not in by_group} == {
            f: v for f, v in whole.items() if f not in by_group
        }


def test_many_groups_do_not_shrink_the_overall_resampling():
    generator = np.random.default_rng(0)
    rows = {"labels": generator.random(3000) < 0.5, "scores": generator.random(3000)}
    with Api(max_resampling_work=10**7) as limited:
        whole = limited.ok("thresholds", **rows)
        grouped = limited.ok("thresholds", **rows, groups={"g": np.arange(3000) % 10})
    assert grouped.pop("groups")[0]["result"]["replicates"] < 2000
    assert grouped == whole


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("name", COMPARISONS)
@settings(max_examples=EXAMPLES or 12)
@given(st.data())
def test_every_method_with_every_measure(api, name, measure, source):
    body = source.draw(bodies(name)) | choosing(measure)
    answer(api, name, body | with_method(name, source.draw(choice(METHODS))))


@pytest.fixture(scope="module")
def binned(api):
    """Summaries and histograms of thousands of bins, with counts up to 2^53 in all."""
    generator, found = np.random.default_rng(0), []
    for rows, most, weights in ((1000, 1, None), (20_000, 2**38, None), (9000, 3, [1, 20, 1e9])):
        scores = generator.beta(1, 2, rows)
        body = {"labels": generator.random(rows) < scores, "scores": scores}
        body["frequencies"] = generator.integers(1, most + 1, rows)
        body["weights"] = weights and generator.choice(weights, rows)
        found.append({"summaries": [{"summary": api.ok("summaries", **body)["summary"]}]})
    for most in (2, 2**41):
        sides = {
            side: {"counts": generator.integers(0, most, 3000)} for side in ("positive", "negative")
        }
        histogram = {"edges": np.linspace(0, 1, 3001), **sides}
        found.append({"histogram": histogram})
    return found


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("measure", [m for m in MEASURES if MEASURES[m].reads != "follow_up"])
def test_thousands_of_bins_are_compared(api, binned, measure, method):
    options = choosing(measure) | with_method("compare", method)
    for data, baseline in zip(binned, binned[1:] + binned[:1], strict=True):
        assert answer(api, "compare", data | options | {"baseline": baseline}) is not None


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", OF_ROWS)
def test_thousands_of_bins_are_analysed(api, binned, name, method):
    options = {f: v for f, v in example_of(name).items() if not isinstance(v, list | dict)}
    if method == "auto" or takes(name, "ci_method"):
        for data in binned:
            other = {"baseline": binned[0]} if takes(name, "baseline") else {}
            answer(api, name, data | options | other | with_method(name, method))


def in_every_format(columns):
    rows = list(zip(*columns.values(), strict=True))
    for delimiter, media_type in ((",", "text/csv"), ("\t", "text/tab-separated-values")):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows([columns, *rows])
        yield text.getvalue(), media_type
    lines = (json.dumps(dict(zip(columns, row, strict=True))) for row in rows)
    yield "\n".join(lines), "application/x-ndjson"
    yield to_arrow(columns), ARROW
    yield parquet_bytes(pa.table(columns)), "application/vnd.apache.parquet"
    yield xlsx_bytes(data=[list(columns), *rows]), XLSX


@pytest.mark.parametrize("name", [n for n in OF_ROWS if "baseline" not in example_of(n)])
@settings(max_examples=EXAMPLES or 8)
@given(st.data())
def test_the_format_never_changes_the_answer(api, name, source):
    body = source.draw(bodies(name, counts=(1, 2, 7), weights=(1, 2, 0.25)))
    rows = len(body["labels"])
    keys = st.lists(choice([10, 2, None]), min_size=rows, max_size=rows)
    body = {"groups": {"site": source.draw(keys)}} | body
    expected, (columns, options) = answer(api, name, body), as_table(body)
    for content, media_type in in_every_format(columns):
        response = api.send(name, content, media_type, **options)
        if expected is None:
            detail_of(response, 422)
        else:
            found = result_of(response, name)
            found.pop("sheet", None)
            assert found == expected, media_type
