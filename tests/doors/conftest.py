import io
import sys
from dataclasses import dataclass

import pytest

import youden
from youden.cli import main


@dataclass
class Done:
    status: int
    out: bytes
    err: str


@pytest.fixture
def command(capsysbinary, monkeypatch, tmp_path):
    """Runs `youden` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = 0
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        out, err = capsysbinary.readouterr()
        return Done(status, out, err.decode())

    return run


@pytest.fixture(scope="session")
def client(server):
    with youden.Client(server.url, trust_env=False) as connected:
        yield connected
