"""The manual's examples run as written, and it leaves nothing out."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.doc_blocks import doc_blocks
from tests.support import ROOT
from youden.settings import Settings

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SHELLS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def runnable(page, url=""):
    return [
        (kind, code) for kind, code, may_run in doc_blocks(page, url) if may_run and kind in SHELLS
    ]


def run(kind, code, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables = os.environ | {"PATH": path, "COLUMNS": "100"}
    done = subprocess.run([*SHELLS[kind], code], cwd=folder, env=variables, capture_output=True)
    assert done.returncode == 0, f"{code}\n{done.stdout[-1000:]}\n{done.stderr[-2000:]}"
    return done.stdout


@pytest.mark.parametrize("page", [*filter(runnable, PAGES)], ids=lambda page: page.name)
def test_the_examples_run_and_print_what_is_shown(page, server, tmp_path):
    """A `text` block shows some of the lines that the example before it prints."""
    printed = None
    for kind, code, may_run in doc_blocks(page, server.url):
        if kind == "text" and printed is not None:
            assert [line for line in lines_of(code) if line not in printed] == []
        printed = None
        if may_run and kind in SHELLS:
            output = run(kind, code, tmp_path).decode()
            assert '"type":"about:blank"' not in output
            printed = lines_of(output)


def lines_of(text):
    """Without the last digits of long numbers, in which processors may differ."""
    rounded = re.sub(r"\d\.\d{7,}", lambda number: f"{float(number[0]):.6g}", text)
    return [" ".join(line.split()) for line in rounded.splitlines() if line.strip(" .")]


def test_the_readme_shows_the_real_reply(server, tmp_path):
    (shown,) = (code for kind, code, _ in doc_blocks(PAGES[0], "") if kind == "json")
    reply = run(*runnable(PAGES[0], server.url)[0], tmp_path)
    assert json.loads(shown) == json.loads(reply, parse_float=lambda text: round(float(text), 4))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
            assert anchor in [heading.replace(" ", "-") for heading in headings], anchor


def test_every_setting_and_note_is_documented():
    manual = "".join(page.read_text() for page in PAGES)
    assert [
        name for name in Settings.model_fields if f"`YOUDEN_{name.upper()}`" not in manual
    ] == []
    source = "".join(path.read_text() for path in (ROOT / "service/youden").rglob("*.py"))
    codes = set(re.findall(r'(?:Note\(|Cause = \(?\s*)"(\w+)"', source))
    assert len(codes) > 10
    assert [code for code in codes if f"`{code}`" not in manual] == []
