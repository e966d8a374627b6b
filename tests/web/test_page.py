"""The page, from a file to its results and downloads."""

import gzip
import io
import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from playwright.sync_api import expect

from tests.support import ROOT, binormal_rows
from tests.web.steps import (
    KEY,
    alert,
    cell,
    choose,
    download,
    measure,
    open_sample,
    reply_of,
    rows_of,
    run_copied_command,
    settle,
    to_csv,
    to_workbook,
    with_limits,
)

MARKUP = "<img src=x onerror=alert(1)>"
SHELL = 'it\'s $(touch ran) `touch ran` "!" & 東京'
FOUR = {"Outcome": ["no", "yes", "no", "yes"], "risk": [1, 2, 3, 4]}


def test_sliders_move_the_measures_and_curl_gives_the_same(page, server, tmp_path):
    open_sample(page, server.url)
    settle(page)
    figure = page.locator(".half").first.get_attribute("src")
    page.fill("#threshold", "65")
    expect(page.locator(".half").first).not_to_have_attribute("src", figure)
    expect(page.locator("#rule")).to_contain_text("65 or higher")
    settle(page)
    counted = cell(page, "tp").inner_text()
    page.fill("#prevalence", "2")
    expect(page.locator("#results caption")).to_contain_text("100,000 cases at a prevalence of 2%")

    download(page, "Save the sample", tmp_path)
    report = run_copied_command(page, tmp_path)
    measures = report["measures"]
    assert (measures["threshold_used"], measures["prevalence"]["value"]) == (65, 0.02)
    assert counted == f"{measures['confusion_matrix']['tp']:.0f}"
    expect(page.locator("#auc")).to_have_text(f"{report['auc']['auc']['value']:.3f}")
    expect(page.locator("#meaning")).to_contain_text(f"{report['auc']['auc']['value']:.1%} of the")
    expect(page.locator("#best")).to_contain_text(
        f"{report['thresholds']['expected']['sensitivity']:.1%} sensitivity"
    )
    expect(measure(page, "ppv")).to_have_text(f"{measures['ppv']['value']:.1%}")
    expect(cell(page, "tp")).to_have_text(f"{2000 * measures['sensitivity']['value']:,.0f}")


def test_downloads_are_named_and_the_report_says_how_the_threshold_was_chosen(
    page, server, tmp_path
):
    open_sample(page, server.url)
    assert "threshold" not in page.inner_text("#results pre")
    expected = re.search(r"about ([\d.]+%) sensitivity", page.inner_text("#best"))[1]
    figure, report = (download(page, name, tmp_path) for name in ("PDF figure", "Report"))
    assert (figure.name, report.name) == ("sample-score.pdf", "sample-score-report.html")
    assert figure.read_bytes().startswith(b"%PDF")
    page.goto(report.as_uri())
    expect(page.locator(".lead")).to_contain_text("better than chance")
    expect(page.locator("body")).to_contain_text("chosen on this same data")
    expect(page.locator("body")).to_contain_text(f"expect a sensitivity of about {expected}")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_names_stay_text(page, server, tmp_path):
    labels, scores = binormal_rows(60)
    columns = {
        MARKUP: [SHELL if label else "<b>well" for label in labels],
        SHELL: scores,
        "$g$ [1]": ["</svg><script>", "_$x^$"] * 30,
    }
    (tmp_path / (name := f"-{SHELL}.csv")).write_bytes(to_csv(columns))
    page.goto(server.url)
    choose(page, name, to_csv(columns))
    page.select_option("[name=label_column]", MARKUP)
    expect(page.locator("#status")).to_contain_text("which class")
    page.select_option("[name=positive_label]", SHELL)
    page.select_option("[name=score_column]", SHELL)
    page.select_option("[name=group_by]", "$g$ [1]")
    expect(page.locator("#rule")).to_contain_text("all groups")
    page.wait_for_function("() => document.querySelector('.half').naturalWidth > 0")
    report = run_copied_command(page, tmp_path)
    assert (report["n_positive"], len(report["groups"])) == (labels.sum(), 2)
    assert not (tmp_path / "ran").exists()
    assert {row[0] for row in rows_of(page, "#group-table")} == set(columns["$g$ [1]"])
    assert page.locator("img[src=x]").count() == 0
    assert re.fullmatch(r"[\w-]+東京\.svg", download(page, "SVG figure", tmp_path).name)


@pytest.mark.parametrize("extension", ["xlsx", "parquet", "csv.gz"])
def test_dropped_files(page, server, extension):
    pq.write_table(pa.table(FOUR), parquet := io.BytesIO())
    content = {
        "xlsx": to_workbook(cases=FOUR),
        "parquet": parquet.getvalue(),
        "csv.gz": gzip.compress(to_csv(FOUR)),
    }[extension]
    page.goto(server.url)
    dropped = page.evaluate_handle(
        """([bytes, name]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], name));
            return transfer;
        }""",
        [list(content), f"study.{extension}"],
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    expect(page.locator("#auc")).to_have_text("0.750")
    page.select_option("[name=positive_label]", "no")
    expect(page.locator("#auc")).to_have_text("0.250")
    expect(page.locator("#notes")).to_contain_text("under 0.5")


def test_the_positive_class_follows_the_true_class(page, server):
    page.goto(server.url)
    columns = {"a": ["ill", "well"] * 2, "b": [0, 0, 1, 1], "c": [1, 2, 3, 4], "d": [4, 3, 1, 2]}
    choose(page, "study.csv", to_csv(columns))
    options = page.locator("[name=positive_label] option")
    page.select_option("[name=label_column]", "a")
    expect(options).to_have_text(["Choose…", "ill", "well"])
    page.select_option("[name=label_column]", "c")
    expect(alert(page)).to_contain_text("more than two classes")
    page.select_option("[name=label_column]", "b")
    expect(options).to_have_text(["1 (auto)", "0", "1"])
    expect(page.locator("#status")).to_contain_text("holds the score")


def test_a_workbook_is_read_one_named_sheet_at_a_time(page, server, tmp_path):
    second = {"Outcome": ["no", "no", "yes", "yes"], "risk": [1, 2, 3, 4], "site": list("abab")}
    page.goto(server.url)
    choose(page, "cohorts.xlsx", to_workbook(blank={}, first=FOUR, second=second))
    page.select_option("[name=sheet]", "first")
    expect(page.locator("#auc")).to_have_text("0.750")
    expect(page.locator("#counts")).to_contain_text("sheet “first”")
    expect(page.locator("[name=group_by] option")).to_have_text(["nothing", "Outcome", "risk"])
    page.select_option("[name=sheet]", "second")
    page.select_option("[name=group_by]", "site")
    expect(page.locator("#group-table tbody tr")).to_have_count(2)
    expect(page.locator("#auc")).to_have_text("1.000")
    expect(page.locator("#counts")).to_contain_text("sheet “second”")
    expect(cell(page, "tp")).to_have_text("2")
    expect(cell(page, "fp")).to_have_text("0")
    assert download(page, "SVG figure", tmp_path).name == "cohorts-second-risk.svg"


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_workbook_saved_by_libreoffice(page, server, suffix):
    page.goto(server.url)
    page.set_input_files("#file", ROOT / "tests" / "ingest" / "workbooks" / f"study.{suffix}")
    expect(alert(page)).to_contain_text("set “Missing values” to “drop the rows”")
    page.select_option("[name=missing]", "drop")
    expect(page.locator("#auc")).to_have_text("1.000")
    expect(page.locator("#counts")).to_contain_text("sheet “cases”; 1 dropped")
    expect(page.locator("#notes")).to_contain_text("taken for notes")


def test_groups_have_a_table_and_settings_outlive_other_choices(page, server, tmp_path):
    open_sample(page, server.url)
    page.fill("#threshold", "61")
    page.fill("#prevalence", "5")
    page.select_option("[name=group_by]", "site")
    expect(page.locator("#group-table")).to_contain_text("% to")
    download(page, "Save the sample", tmp_path)
    report = run_copied_command(page, tmp_path)
    assert (report["measures"]["threshold_used"], report["measures"]["prevalence"]["value"]) == (
        61,
        0.05,
    )
    for row, group in zip(rows_of(page, "#group-table"), report["groups"], strict=True):
        result = group["result"]
        assert row == [
            group["key"]["site"],
            with_limits(result["auc"]["auc"]),
            with_limits(result["measures"]["sensitivity"], ".1%"),
            with_limits(result["measures"]["specificity"], ".1%"),
            str(result["n_positive"]),
            str(result["n_negative"]),
        ]
    page.select_option("[name=score_column]", "older_score")
    expect(page.locator("#auc")).to_have_text("0.724")
    expect(page.locator("#best")).to_contain_text(f"are {page.input_value('#threshold')} or higher")
    assert page.input_value("#threshold") != "61"
    expect(page.locator("#results caption")).to_contain_text("prevalence of 5%")


def test_several_scores_are_ranked_each_in_its_own_direction(page, server, tmp_path):
    labels, scores = binormal_rows(200, separation=2)
    weak = binormal_rows(200, separation=0.5)[1]
    content = to_csv({"label": labels, "score": weak, MARKUP: -scores, "site": ["a", ""] * 100})
    (tmp_path / "markers.csv").write_bytes(content)
    page.goto(server.url)
    choose(page, "markers.csv", content)
    page.click("#compare summary")
    page.get_by_role("checkbox", name=MARKUP).check()
    expect(page.locator("#ranking tbody th")).to_have_text(["score", MARKUP])
    page.get_by_label(f"On {MARKUP}, positives score").select_option("lower")
    expect(page.locator("#ranking tbody th")).to_have_text([MARKUP, "score"])
    page.wait_for_function("() => document.querySelector('.half').naturalWidth > 0")
    reply = run_copied_command(page, tmp_path)
    shown = [" ".join(row[1:]) for row in rows_of(page, "#ranking")]
    assert shown == [with_limits(one["estimate"]) for one in reply["estimates"]]
    difference = with_limits(reply["differences"][0]["difference"])
    assert rows_of(page, "#pairs")[0][1].replace("\N{MINUS SIGN}", "-") == difference
    expect(page.locator("#operating-point")).to_be_hidden()
    page.select_option("[name=group_by]", "site")
    expect(page.locator("#group-table tbody th")).to_have_text(["a", "(missing)"])


def test_weights_clusters_and_follow_up(page, server):
    labels, scores = binormal_rows(120)
    rows = range(120)
    more = {"w": [1 + n % 3 for n in rows], "id": [n // 2 for n in rows], "months": list(rows)}
    content = to_csv({"label": labels, "score": scores} | more)
    page.goto(server.url)
    choose(page, "cohort.csv", content)
    page.click("#more summary")
    for options in ({"weight_column": "w", "cluster_column": "id"}, {"time_column": "months"}):
        for name in ("weight_column", "cluster_column", "time_column"):
            page.select_option(f"[name={name}]", options.get(name, ""))
        if "time_column" in options:
            expect(page.locator("#status")).to_contain_text("Horizon")
            expect(page.locator("#results")).to_be_hidden()
            page.fill("[name=horizon]", "60,5")
            options["horizon"] = 60.5
        auc = reply_of(server, "auc", content, **options)["auc"]
        expect(page.locator("#area .headline")).to_have_text(
            "AUC {value:.3f} 95% CI {lower:.3f} to {upper:.3f}".format(**auc)
        )
        expect(page.locator("#results caption")).to_contain_text("weighted")
        expect(page.locator("#notes")).to_be_empty()
    expect(page.locator("#counts")).to_contain_text("censored")


def test_refusals_are_readable_and_can_be_put_right(page, server):
    page.goto(server.url)
    choose(page, "gaps.csv", b"label,score\n0,1\n1,\n1,3\n")
    expect(alert(page)).to_contain_text("missing")
    page.select_option("[name=missing]", "drop")
    expect(page.locator("#counts")).to_contain_text("1 dropped")
    expect(alert(page)).to_have_count(0)
    choose(page, "one.csv", b"label,score\n1,1\n1,3\n")
    expect(page.locator("#notes")).to_contain_text("both classes")
    expect(page.locator("#operating-point")).to_be_hidden()
    for name, content, words in (
        ("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(64), "an image"),
        ("empty.csv", b"", "empty"),
        ("cut.xlsx", b"PK\x03\x04 and so on", "workbook"),
        ("paper.pdf", b"%PDF-1.7\n" + bytes(64), "not a table"),
        ("cut.csv.gz", gzip.compress(to_csv(FOUR))[:-9], "gzip"),
    ):
        choose(page, name, content)
        expect(alert(page)).to_contain_text(words)
        assert not re.search("curl|Content-|`", alert(page).inner_text())
        expect(page.locator("#results")).to_be_hidden()


def test_keyboard_alone(page, server, tmp_path):
    page.goto(server.url)
    for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(cell(page, "tp")).to_have_text("345")
    page.press("#threshold", "Tab")
    page.keyboard.press("Home")
    expect(measure(page, "sensitivity")).to_have_text("100%")
    page.press("#file-tab", "ArrowRight")
    expect(measure(page, "ppv")).to_have_text("15.4%")
    for key in ("Tab", "Tab", "Tab", "End"):
        page.keyboard.press(key)
    expect(cell(page, "tp")).to_have_text("1,000")
    assert run_copied_command(page, tmp_path)["npv"]["value"] == 1


def test_a_phone_needs_no_sideways_scrolling(page, server):
    page.set_viewport_size({"width": 340, "height": 700})
    open_sample(page, server.url)
    page.select_option("[name=group_by]", "site")
    for control in (
        "#more summary",
        "#compare summary",
        "#other-scores input:visible",
        "#calculator-tab",
        "#from-table",
    ):
        page.click(control)
        settle(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 340, control


def test_behind_a_proxy_a_key_is_asked_for_and_can_be_given_later(page, prefix, tmp_path):
    page.goto(f"{prefix}/")
    page.click("#calculator-tab")
    page.get_by_role("button", name="Cancel").click()
    expect(alert(page)).to_have_text("This server needs an API key.")
    page.get_by_role("button", name="PNG figure").click()
    enter = page.locator(".takeaway:visible").get_by_role("button", name="Enter the key")
    enter.click()
    with page.expect_download() as started:
        for key, hint in (("wrong", "forgotten"), (KEY, "refused")):
            expect(page.locator("#key-hint")).to_contain_text(hint)
            page.fill("#key", key)
            page.keyboard.press("Enter")
    assert started.value.path().read_bytes().startswith(b"\x89PNG")
    expect(measure(page, "ppv")).to_have_text("15.4%")
    expect(alert(page)).to_have_count(0)

    page.click("#file-tab")
    page.click("#sample")
    expect(cell(page, "tp")).to_have_text("345")
    expect(page.locator("#results pre")).to_contain_text(f"{prefix}/v1/report")
    expect(page.locator("#results pre")).not_to_contain_text(KEY)
    download(page, "Save the sample", tmp_path)
    assert run_copied_command(page, tmp_path, YOUDEN_API_KEY=KEY)["n_positive"] == 445


def test_the_api_reference_works_offline(page, server):
    response = page.goto(f"{server.url}/docs")
    assert "script-src 'self';" in response.headers["content-security-policy"]
    page.locator(".opblock-summary-path[data-path='/v1/auc']").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("gini")
