"""Clients in five languages, by the commands and code of docs/clients.md."""

import json
import os
import re
import shutil
import subprocess
import sysconfig

import pytest

from tests.doc_blocks import doc_block
from tests.support import ROOT

NODE_MODULES = ROOT / "tests" / "clients" / "node_modules"
ENVIRONMENT = os.environ | {
    "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
    "npm_config_offline": "true",
    "npm_config_update_notifier": "false",
    "REDOCLY_TELEMETRY": "off",
}
ANSWER = "AUC 0.75 from 2 positives\n"
REFUSAL = "`scores` has 3 values"


def require(*commands):
    for command in commands:
        if not shutil.which(command, path=ENVIRONMENT["PATH"]):
            pytest.skip(f"{command} is absent")


def shell(script, folder):
    return subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True
    )


def rerun(script, source, old, new):
    """Run a script on a changed source file, then put the file back."""
    original = source.read_text()
    assert old in original
    source.write_text(original.replace(old, new))
    try:
        return shell(script, source.parent)
    finally:
        source.write_text(original)


@pytest.fixture
def folder(tmp_path):
    shutil.copy(ROOT / "openapi" / "openapi.json", tmp_path)
    return tmp_path


def test_the_typescript_client_is_typed_and_calls_the_server(server, folder):
    require("node", "npx")
    if not NODE_MODULES.exists():
        pytest.skip("the TypeScript tools are absent: run `npm install` in tests/clients")
    (folder / "node_modules").symlink_to(NODE_MODULES)
    source = folder / "auc.mts"
    source.write_text(doc_block("clients.md", "ts", "createClient", server.url))
    script = doc_block("clients.md", "sh", "npx tsc", server.url)

    done = shell(script, folder)
    assert done.stdout.endswith(ANSWER), done.stdout + done.stderr
    assert REFUSAL in rerun("node auc.mjs", folder / "auc.mjs", ", 0.8]", "]").stderr
    grouped = ", 0.8], groups: { g: [null, null, null, 'a'] }"
    assert rerun(script, source, ", 0.8]", grouped).stdout.endswith(ANSWER)
    assert "Type 'string' is not assignable" in rerun(script, source, "0.8]", '"0.8"]').stdout


def test_the_go_client_has_wide_numbers_and_calls_the_server(server, folder):
    require("go", "java", "openapi-generator-cli")
    source = folder / "main.go"
    source.write_text(doc_block("clients.md", "go", "package main", server.url))

    done = shell(doc_block("clients.md", "sh", "go run", server.url), folder)
    assert done.stdout.endswith(ANSWER), done.stdout[-2000:] + done.stderr
    assert REFUSAL in rerun("go run .", source, ", 0.8}", "}").stderr
    call = "\tresult, _, err :="
    grouped = f'\trequest.SetGroups(map[string][]any{{"g": {{nil, nil, nil, "a"}}}})\n{call}'
    assert rerun("go run .", source, call, grouped).stdout == ANSWER

    generated = [*folder.glob("youden/model_*.go"), *folder.glob("youden/api_*.go")]
    code = "".join(path.read_text() for path in generated)
    assert set(re.findall(r"(?:float|int)(?:32|64)", code.lower())) == {"float64", "int64"}
    assert "DisallowUnknownFields" not in (folder / "youden/model_auc_response.go").read_text()


def test_the_python_client_generates_cleanly_and_its_arguments_count(server, folder):
    require("openapi-python-client")
    source = folder / "auc.py"
    source.write_text(doc_block("clients.md", "python", "youden_client", server.url))

    done = shell(doc_block("clients.md", "sh", "--fail-on-warning", server.url), folder)
    assert done.stdout.endswith(ANSWER), done.stdout[-2000:] + done.stderr
    assert REFUSAL in rerun("python auc.py", source, ", 0.8]", "]").stderr
    level = rerun("python auc.py", source, "result.auc.value", "result.confidence_level")
    assert level.stdout.startswith("AUC 0.9 "), level.stderr
    rows = {"labels": [0, 0, 1, 1], "scores": [0.1, 0.4, 0.35, 0.8], "groups": {"g": [None] * 4}}
    grouped = rerun("python auc.py", source, "body=body", f"body=AucRequest.from_dict({rows})")
    assert grouped.stdout == ANSWER, grouped.stderr


def test_r_calls_the_server(server, folder):
    require("Rscript")
    source = folder / "auc.R"
    source.write_text(doc_block("clients.md", "r", "httr2", server.url))

    done = shell("Rscript auc.R", folder)
    assert done.stdout == ANSWER, done.stderr
    assert REFUSAL in rerun("Rscript auc.R", source, ", 0.8)", ")").stderr


def test_javas_default_client_calls_the_server(server, folder):
    require("javac")
    source = folder / "Auc.java"
    source.write_text(doc_block("clients.md", "java", "HttpClient", server.url))
    rows = "well,0.1\nwell,0.4\nill,0.35\nill,0.8\n"
    (folder / "small.csv").write_text(f"outcome,risk\n{rows}")
    (folder / "large.csv").write_text(f"outcome,risk\n{rows * 50_000}")
    script = "java Auc.java small.csv large.csv small.csv"

    chunked = "ofInputStream(() -> Auc.class.getClassLoader().getResourceAsStream(file))"
    for done in (
        shell(script, folder),
        rerun(f"CLASSPATH=. {script}", source, "ofFile(Path.of(file))", chunked),
    ):
        areas = [json.loads(line)["auc"]["value"] for line in done.stdout.splitlines()]
        assert areas == [0.75] * 3, done.stderr
