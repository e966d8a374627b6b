"""The package, installed from a wheel or from git and run outside the checkout."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT, Server

pytest.importorskip("hatchling", reason="hatchling, which builds the wheel, is absent")


def python(*arguments, cwd):
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    python("-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_of_the_package_and_nothing_else(wheel):
    source = ROOT / "service"
    expected = {
        path.relative_to(source).as_posix()
        for path in (source / "youden").rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert {"youden/web/docs.html", "youden/py.typed", "youden/__init__.pyi"} <= held
    assert held == expected


@pytest.fixture
def git_url(tmp_path):
    """A repository of the files that git would take from this checkout."""
    repository = tmp_path / "repository"
    for name in ("service", "pyproject.toml", "README.md", ".gitignore"):
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, repository / name)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_every_door_works_outside_the_checkout(origin, request, tmp_path, monkeypatch):
    site, offline = tmp_path / "site", ("--no-deps", "--no-index", "--no-build-isolation")
    package = request.getfixturevalue(origin)
    python("-m", "pip", "install", *offline, "--target", site, package, cwd=tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(site))  # ahead of the editable install
    script = site / "bin" / "youden"
    (tmp_path / "rows.csv").write_text("label,score\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n")
    python(script, "report", "rows.csv", "--require=auc.auc==0.75", "-o", "r.html", cwd=tmp_path)
    assert "</html>" in (tmp_path / "r.html").read_text()

    with Server(tmp_path, command=(sys.executable, script, "serve")) as server:
        doors = f"youden, youden.Client({server.url!r}, trust_env=False)"
        aucs = f"[door.auc('rows.csv')['auc']['value'] for door in ({doors})]"
        printed = python("-c", f"import youden; print(youden.__file__, {aucs})", cwd=tmp_path)
        assert printed == f"{site / 'youden' / '__init__.py'} [0.75, 0.75]\n"
        assert server.client.get("/docs").content == (site / "youden/web/docs.html").read_bytes()
        assert server.client.get("/web/docs.js").status_code == 200
