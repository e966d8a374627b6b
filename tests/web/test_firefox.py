"""The page in Firefox, with decimal commas, behind a proxy with a path prefix and a key."""

import shutil

import pytest

from tests.support import ROOT, binormal_rows
from tests.web.firefox import ARROW_UP, ENTER, launched, until
from tests.web.steps import KEY, to_csv


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    if not (program := shutil.which("firefox-esr")):
        pytest.skip("there is no `firefox-esr` on PATH")
    with launched(program, tmp_path_factory.mktemp("firefox")) as firefox:
        yield firefox


@pytest.fixture
def firefox(running, prefix):
    """With the calculator's first result shown, for which the key was asked."""
    running.visit(f"{prefix}/")
    assert running.evaluate("(0.5).toLocaleString()")["value"] == "0,5"
    running.press("#calculator-tab")
    running.type("#key", KEY + ENTER)
    running.expect("[data-measure=ppv] dd", "15.4%")
    return running


def test_commas_groups_and_a_download(firefox, tmp_path):
    labels, scores = binormal_rows(200)
    path = tmp_path / "my study.csv"
    path.write_bytes(to_csv({"label": labels, "score": scores, "ward": ["a", "b"] * 100}))
    firefox.choose(path)
    firefox.type("#threshold", "0,3")
    firefox.expect("[data-cell=tp]", str((scores[labels == 1] >= 0.3).sum()))
    firefox.type("#prevalence", "0,1")
    firefox.select("group_by", "w")
    firefox.expect("#group-table tbody th", "a")
    firefox.expect("#results caption", "Of 100,000 cases at a prevalence of 0.1%")
    assert firefox.read("#threshold", "value") == "0,3"
    until(lambda: firefox.read(".half", "naturalWidth"), "the figure")
    firefox.press("#results [data-extension=html]")
    saved = firefox.downloads / "my-study-score-report.html"
    until(lambda: saved.exists() and b"</html>" in saved.read_bytes(), "the report")


def test_a_workbook_saved_by_libreoffice(firefox):
    firefox.choose(ROOT / "tests" / "ingest" / "workbooks" / "study.ods")
    until(lambda: "missing value" in firefox.read("#status", "textContent"), "the refusal")
    firefox.select("missing", "d")
    firefox.expect("#auc", "1.000")


def test_the_calculator(firefox):
    firefox.type("#given-prevalence", "0,1" + ARROW_UP)
    firefox.expect("[data-measure=ppv] dd", "3.5%")
    firefox.type("#given-sensitivity", "101")
    firefox.expect("[data-measure=ppv] dd", "\N{EN DASH}")
