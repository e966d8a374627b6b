"""What a user does on the page, and the files that they bring."""

import csv
import io
import json
import os
import subprocess

import openpyxl
from playwright.sync_api import expect

KEY = "a-secret-key"


def to_csv(columns):
    text = io.StringIO()
    csv.writer(text).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return text.getvalue().encode()


def choose(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "", "buffer": content})


def measure(page, name):
    return page.locator(f"section:visible [data-measure={name}] dd").first


def cell(page, name):
    return page.locator(f"section:visible [data-cell={name}]")


def run_copied_command(page, folder, **environment):
    page.get_by_role("button", name="Copy the curl call").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    command = page.evaluate("navigator.clipboard.readText()")
    environment = {"PATH": os.environ["PATH"], **environment}
    done = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_text(name, exact=True).filter(visible=True).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def to_workbook(**sheets):
    book, sink = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, columns in sheets.items():
        sheet = book.create_sheet(name)
        for row in [list(columns), *zip(*columns.values(), strict=True)]:
            sheet.append(row)
    book.save(sink)
    return sink.getvalue()


def reply_of(server, endpoint, content, **options):
    """What the server says of a file when it is asked directly."""
    headers = {"content-type": "text/csv"}
    sent = server.client.post(f"/v1/{endpoint}", content=content, headers=headers, params=options)
    return sent.raise_for_status().json()


def settle(page):
    """Wait until nothing more is asked of the server."""
    expect(page.locator("progress:visible")).to_have_count(0)


def open_sample(page, url):
    page.goto(url)
    page.click("#sample")
    expect(cell(page, "tp")).to_have_text("345")


def expect_counts(page, labels, called):
    for name, rows in {
        "tp": called & (labels == 1),
        "fp": called & (labels == 0),
        "fn": ~called & (labels == 1),
        "tn": ~called & (labels == 0),
    }.items():
        expect(cell(page, name)).to_have_text(f"{rows.sum():,}")


def alert(page):
    return page.locator("[role=alert]:visible")


def rows_of(page, table):
    """The text of each cell of a table's body."""
    texts = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    return page.locator(f"{table} tbody tr").evaluate_all(texts)


def with_limits(estimate, form=".3f"):
    return "{value:{0}} {lower:{0}} to {upper:{0}}".format(form, **estimate)
