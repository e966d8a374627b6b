"""The page shows no number for input that is invalid, out of date or other than what was typed."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support import binormal_rows
from tests.web.steps import (
    alert,
    cell,
    choose,
    download,
    expect_counts,
    measure,
    open_sample,
    reply_of,
    rows_of,
    settle,
    to_csv,
)

DASH = "\N{EN DASH}"
LARGE_ROWS = 60_000


@pytest.fixture
def calculator(page, server):
    page.goto(server.url)
    page.click("#calculator-tab")
    expect(measure(page, "ppv")).to_have_text("15.4%")
    return page


@pytest.fixture(scope="module")
def large():
    """Labels, scores of which many are exactly 130, and their file of over 1 MiB."""
    labels, scores = binormal_rows(LARGE_ROWS)
    scores = 140 - 15 * scores
    scores[::50] = 130
    rows = np.arange(LARGE_ROWS)
    columns = {"label": labels, "score": scores, "site": rows % 3, "id": rows // 2}
    return labels, scores, to_csv(columns)


def uploads_of(page):
    """A list that gains the endpoint of each call that sends the file."""
    sent = []

    def on_request(request):
        if request.headers.get("content-type") == "application/octet-stream":
            sent.append(request.url.split("?")[0].rsplit("/", 1)[1])

    page.on("request", on_request)
    return sent


def test_a_comma_is_a_decimal_mark(page, server):
    labels, scores = binormal_rows(200)
    page.goto(server.url)
    choose(page, "study.csv", to_csv({"label": labels, "score": scores}))
    for typed, meant in (("0,3", 0.3), ("-.5", -0.5), ("1.250", 1.25), ("2e-1", 0.2)):
        page.fill("#threshold", typed)
        expect_counts(page, labels, scores >= meant)
    for typed, advice in (("1,250", "1250 or 1.250"), ("1,2,3", "a number"), ("0x1", "a number")):
        page.fill("#threshold", typed)
        expect(alert(page)).to_contain_text(advice)
        expect(cell(page, "tp")).to_have_text(DASH)
        expect(page.get_by_role("button", name="Report")).to_be_disabled()
    page.fill("#threshold", "0")
    page.fill("#prevalence", "0,1")
    expect(cell(page, "'tp fn'")).to_have_text("100")
    expect(page.locator("#results pre")).to_contain_text("threshold=0&prevalence=0.001'")


def test_invalid_input_has_no_result(calculator):
    calculator.fill("#given-sensitivity", "")
    calculator.type("#given-sensitivity", "101", delay=50)
    expect(alert(calculator)).to_contain_text("Sensitivity")
    expect(calculator.locator("#given-sensitivity")).to_have_attribute("aria-invalid", "true")
    expect(measure(calculator, "ppv")).to_have_text(DASH)
    expect(calculator.locator("img:visible, pre:visible")).to_have_count(0)
    expect(calculator.locator(".takeaway button:visible:enabled")).to_have_count(0)
    calculator.keyboard.press("Backspace")
    expect(cell(calculator, "tp")).to_have_text("100")


@pytest.mark.parametrize("width", [1100, 360])
def test_the_page_stays_still_while_a_number_is_typed(page, server, width):
    page.set_viewport_size({"width": width, "height": 700})
    open_sample(page, server.url)
    settle(page)
    page.click("#prevalence")
    places = set()
    for key in ["0", ".", "5", "x", "Backspace"]:
        page.keyboard.press(key)
        expect(alert(page)).to_have_count(int(key == "x"))
        settle(page)
        places.add((page.locator("#prevalence").bounding_box()["y"], page.evaluate("scrollY")))
        places.add((measure(page, "npv").bounding_box()["y"], None))
    assert len(places) == 2


def test_arrow_keys_take_sensible_steps(page, server):
    open_sample(page, server.url)
    for start, key, reached in (
        ("", "ArrowUp", "30"),
        ("", "ArrowDown", "29"),
        ("1", "ArrowDown", "0.9"),
        ("0,1", "ArrowUp", "0.2"),
        ("0.1", "ArrowDown", "0.09"),
        ("99", "ArrowUp", "99.1"),
    ):
        page.fill("#prevalence", start)
        page.press("#prevalence", key)
        expect(page.locator("#prevalence")).to_have_value(reached)
    page.press("#threshold", "ArrowUp")
    assert 58.6 < float(page.input_value("#threshold")) < 60
    page.press("#threshold", "ArrowDown")
    assert 57 < float(page.input_value("#threshold")) <= 58.6


def test_old_numbers_are_dimmed_while_the_server_is_slow_and_gone_when_it_is_down(page, server):
    open_sample(page, server.url)
    settle(page)
    page.locator("#threshold").evaluate("box => box.scrollIntoView({block: 'center'})")
    held = []
    page.route("**/v1/measures*", lambda route: held.append(route))
    with page.expect_request("**/v1/measures*"):
        page.click("#threshold-slider", position={"x": 400, "y": 18})
    expect(page.locator("#results .outcome")).to_have_css("opacity", "0.3")
    expect(page.locator("#operating-point progress")).to_be_in_viewport()
    held.pop().abort()
    expect(page.locator("#operating-point [role=alert]")).to_contain_text("could not be reached")
    expect(cell(page, "tp")).to_have_text(DASH)
    page.unroute("**/v1/measures*")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#results .outcome")).to_have_css("opacity", "1")
    assert 0 < int(cell(page, "tp").inner_text()) < 345


def test_a_second_file_never_shows_the_first_one_s_numbers(page, server):
    open_sample(page, server.url)
    page.fill("#prevalence", "10")
    expect(cell(page, "'tp fn'")).to_have_text("10,000")
    page.route("**/v1/measures*", lambda route: route.fulfill(status=502))
    held = []
    page.route("**/v1/columns", lambda route: held.append(route), times=1)
    with page.expect_request("**/v1/columns"):
        choose(page, "second.csv", b"label,score\n0,1\n1,2\n0,3\n1,4\n")
    expect(page.locator("#results")).to_be_hidden()
    expect(page.locator("#status progress")).to_be_visible()
    held.pop().continue_()
    expect(page.locator("#auc")).to_have_text("0.750")
    expect(alert(page)).to_contain_text("status 502")
    expect(cell(page, "tp")).to_have_text(DASH)


def test_the_calculator_gives_likelihood_ratios_and_a_table_that_adds_up(calculator):
    expect(measure(calculator, "lr_positive")).to_have_text("18.0")
    expect(measure(calculator, "lr_negative")).to_have_text("0.105")
    calculator.fill("#given-sensitivity", "50,05")
    for prevalence, positives, population in (("1", 1000, 10**5), ("0.0015", 150, 10**7)):
        calculator.fill("#given-prevalence", prevalence)
        settle(calculator)
        tp, fp, fn, tn = (
            int(cell(calculator, name).inner_text().replace(",", ""))
            for name in ("tp", "fp", "fn", "tn")
        )
        assert (tp + fn, tp + fp + fn + tn) == (positives, population)
        assert tp == pytest.approx(0.5005 * positives, abs=0.51)
    calculator.fill("#given-specificity", "100")
    expect(measure(calculator, "lr_positive")).to_have_text("∞")


def test_the_calculator_s_figure_is_in_percent_like_its_boxes(calculator, tmp_path):
    figure = download(calculator, "SVG figure", tmp_path).read_text()
    assert ">80%<" in figure
    assert ">0.8<" not in figure


def test_a_table_from_a_paper_gets_every_measure(calculator, server, tmp_path):
    calculator.check("#from-table")
    for name, typed in {"tp": "44", "fp": "13", "fn": "7", "tn": "1,045"}.items():
        calculator.fill(f"#given-{name}", typed)
    settle(calculator)
    counts = {"tp": 44, "fp": 13, "fn": 7, "tn": 1045}
    reply = server.client.post("/v1/measures", json={"confusion_matrix": counts}).json()
    estimates = [one for one in reply.values() if isinstance(one, dict) and "lower" in one]
    rows = {name: rest for name, *rest in rows_of(calculator, "#all-measures")}
    assert len(rows) == len(estimates)
    assert all(" to " in limits for _, limits in rows.values())
    assert rows["PPV"] == ["77.2%", "{lower:.1%} to {upper:.1%}".format(**reply["ppv"])]
    calculator.fill("#table-prevalence", "50")
    expect(calculator.get_by_role("row", name="PPV")).to_contain_text("98.6%")
    assert "ppv_lower" in download(calculator, "CSV table", tmp_path).read_text()
    calculator.fill("#given-fn", "7,5")
    expect(alert(calculator)).to_contain_text("False negatives")
    assert {value for _, value, _ in rows_of(calculator, "#all-measures")} == {DASH}


def test_a_large_file_is_sent_once_and_counted_at_the_threshold_shown(page, server, large):
    labels, scores, content = large
    page.goto(server.url)
    sent = uploads_of(page)
    choose(page, "large.csv", content)
    page.select_option("[name=direction]", "lower")
    expect(page.locator("#binned")).to_contain_text("fine bins")
    for key in ("PageDown", "ArrowRight"):
        page.press("#threshold-slider", key)
        below = float(page.input_value("#threshold").removeprefix("< "))
        expect(page.locator("#rule")).to_contain_text(f"below {below}")
        expect_counts(page, labels, scores < below)
    settle(page)
    assert sent == ["columns", "summaries"]

    page.fill("#threshold", "130")
    expect_counts(page, labels, scores <= 130)
    expect(page.locator("#rule")).to_contain_text("is 130 or lower")
    page.type("#prevalence", "0.5")
    expect(cell(page, "'tp fn'")).to_have_text("500")
    expect(measure(page, "sensitivity")).to_have_text(f"{(scores[labels == 1] <= 130).mean():.1%}")
    assert sent[2:] == ["measures"]

    page.click("#reset")
    page.select_option("[name=group_by]", "site")
    expect(page.locator("#group-table")).to_contain_text("% to")
    settle(page)
    assert sent[3:] == ["summaries"]
    assert rows_of(page, "#group-table")[0][4] == f"{labels[::3].sum():,}"


def test_a_large_file_with_clusters_is_sent_again_only_on_request(page, server, large):
    labels, scores, content = large
    page.goto(server.url)
    choose(page, "large.csv", content)
    expect(page.locator("#binned")).to_be_visible()
    sent = uploads_of(page)
    page.select_option("[name=direction]", "lower")
    page.click("#more summary")
    page.select_option("[name=cluster_column]", "id")
    expect(page.locator("#draw")).to_be_visible()
    expect_counts(page, labels, scores <= float(page.input_value("#threshold")))
    assert sent == ["report"]
    page.press("#threshold-slider", "PageUp")
    expect_counts(page, labels, scores <= float(page.input_value("#threshold")))
    page.click("#draw")
    expect(page.locator(".half").first).to_be_visible()
    assert sent == ["report", "measures", "report"]


def test_a_large_file_s_missing_classes_are_dropped_only_on_request(page, server, large):
    page.goto(server.url)
    choose(page, "late.csv", large[2] + b",130,0,0\r\n")
    expect(alert(page)).to_contain_text("missing in 1 of the rows")
    page.select_option("[name=missing]", "drop")
    expect(page.locator("#counts")).to_contain_text("1 dropped")
    expect(page.locator("#binned")).to_be_visible()


def test_a_large_file_whose_bins_would_blur_the_auc_is_analysed_whole(page, server):
    labels, scores = binormal_rows(LARGE_ROWS)
    scores = np.where(np.arange(LARGE_ROWS) % 4, 1000 + scores * 1e-6, np.exp(4 * scores))
    content = to_csv({"label": labels, "score": scores})
    page.goto(server.url)
    choose(page, "crowded.csv", content)
    auc = reply_of(server, "auc", content)["auc"]["value"]
    expect(page.locator("#auc")).to_have_text(f"{auc:.3f}")
    expect(page.locator("#binned")).to_be_empty()
