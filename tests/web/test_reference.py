"""/docs in a browser, behind nginx with a path prefix, on a server that needs a key."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.web.steps import KEY
from youden.analyses.shared.endpoint import ROWS


@pytest.fixture
def auc(page, prefix):
    """The page with the key entered and /v1/auc open."""
    page.goto(f"{prefix}/docs")
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.fill("#auth-bearer-value", KEY)
    page.locator(".modal-ux button.authorize").click()
    page.locator(".modal-ux .btn-done").click()
    page.locator(".opblock-summary-path[data-path='/v1/auc']").click()
    return page


def test_a_call_keeps_the_prefix_and_hides_the_key(auc, prefix):
    auc.get_by_role("button", name="Execute").click()
    expect(auc.locator(".live-responses-table")).to_contain_text("gini")
    expect(auc.locator(".request-url")).to_contain_text(f"{prefix}/v1/auc")
    auc.locator(".curl-command .copy-to-clipboard button").click()
    copied = auc.evaluate("navigator.clipboard.readText()")
    assert "Bearer YOUR_API_KEY" in copied
    assert KEY not in copied + auc.locator("body").inner_text()


def test_a_file_can_be_tried(auc, tmp_path):
    (tmp_path / "cases.csv").write_text("label,risk\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n")
    auc.get_by_label("Request content type").select_option("multipart/form-data")
    auc.fill("tr[data-param-name=score_column] input", "risk")
    auc.locator("input[type=file]").set_input_files(tmp_path / "cases.csv")
    auc.get_by_role("button", name="Execute").click()
    expect(auc.locator(".live-responses-table")).to_contain_text('"value": 0.75')


def test_a_pdf_downloads_whole(auc, prefix):
    auc.get_by_label("Media Type").first.select_option("application/pdf")
    auc.get_by_role("button", name="Execute").click()
    with auc.expect_download() as download:
        auc.get_by_role("link", name="Download file").click()
    headers = {"accept": "application/pdf", "authorization": f"Bearer {KEY}"}
    direct = httpx.post(f"{prefix}/v1/auc", json=ROWS, headers=headers, trust_env=False)
    assert download.value.suggested_filename == "auc.pdf"
    assert download.value.path().read_bytes() == direct.content
