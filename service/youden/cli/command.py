"""An endpoint's command, from its arguments to its exit status."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from youden.analyses.shared.endpoint import Endpoint
from youden.cli import flags
from youden.cli.inputs import Inputs
from youden.cli.requirements import Requirement
from youden.cli.terminal import FAILED, complain, emit, is_terminal, show
from youden.engine.flat.printing import printable
from youden.engine.flat.shape import shape_of
from youden.errors import Refusal, Unusable, quoted
from youden.ingest.sources import Parts
from youden.python.calls import Calls
from youden.python.files import write_file
from youden.python.local import LOCAL
from youden.python.result import TABLE_SUFFIXES, Result, checked_suffix
from youden.schemas.data import Columns

_BINARY = "png", "pdf", "arrows", "arrow", "parquet"


def run_command(endpoint: Endpoint[Any], arguments: list[str]) -> int:
    """Whatever can be refused without the data is refused before it is read."""
    parsed = flags.parse(endpoint, arguments)
    inputs = Inputs(endpoint, parsed.files, list(flags.given(endpoint, parsed)), parsed.encoding)
    requirements = [Requirement.read(text, shape_of(endpoint.reply)) for text in parsed.require]
    try:
        outputs = _outputs(endpoint, parsed)
        with _calls(parsed.url) as calls:
            result = _result(calls, inputs)
            for path, form in outputs:
                _write(result, path, form, parsed.rows)
    except Refusal as refusal:
        raise Unusable(flags.worded(refusal, endpoint, of_table=inputs.is_table)) from None
    failures = [failure for each in requirements if (failure := each.failure(result))]
    for failure in failures:
        complain(failure)
    return FAILED if failures else 0


@contextmanager
def _calls(url: str | None) -> Iterator[Calls]:
    if url is None:
        yield LOCAL
        return
    import httpx

    from youden.python.client import Client

    try:
        with Client(url, os.environ.get("YOUDEN_API_KEY")) as client:
            yield client
    except httpx.HTTPStatusError as error:
        status = f"{error.response.status_code} {error.response.reason_phrase}"
        raise Unusable(f"The server at `url` answered {status}.") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Unusable(f"The call to `url` failed: {str(error).rstrip('.')}.") from None
    except Refusal as refusal:
        if refusal.code == "unauthorized":
            raise Unusable("The server needs one of its API keys in YOUDEN_API_KEY.") from None
        raise


def _result(calls: Calls, inputs: Inputs) -> Result:
    """Summaries merge, so they alone can be made without holding all the rows."""
    source = inputs.source()
    is_local_summary = calls is LOCAL and inputs.endpoint.name == "summaries"
    if is_local_summary and isinstance(source, Parts) and (files := inputs.large_files()):
        from youden.cli.streaming import streamed

        assert isinstance(source.options, Columns)
        source.parts.clear()
        return streamed(files, source.options, inputs.charset)
    return calls.answer(inputs.endpoint, source)


def _outputs(endpoint: Endpoint[Any], parsed: Namespace) -> list[tuple[Path | None, str]]:
    """Each file, or None for standard output, with its format."""
    outputs: list[tuple[Path | None, str]] = []
    for name in parsed.output or ["-"]:
        path = None if name == "-" else Path(name)
        suffix = "txt" if path is None else path.suffix.removeprefix(".").lower()
        form = parsed.format or (flags.TEXT if suffix == "txt" else suffix)
        if path is None and form in _BINARY and is_terminal():
            raise Unusable(f"A terminal cannot show {form}. Name a file with `output`.")
        if path is not None and not path.parent.is_dir():
            raise Unusable(f"`output` names the folder {quoted(path.parent, 200)}. Make it first.")
        outputs.append((path, form))
    forms = {checked_suffix(endpoint.name, form) for _, form in outputs if form != flags.TEXT}
    if parsed.rows and forms.isdisjoint(TABLE_SUFFIXES):
        raise Unusable("`rows` applies only to a flat table. Add `format` csv.")
    return outputs


def _write(result: Result, path: Path | None, form: str, rows: str | None) -> None:
    if form == flags.TEXT:
        text = result.text(most_rows=None)
        if path is None:
            show(text)
        else:
            write_file(path, [f"{text}\n".encode()])
        return
    pieces = result.written(form, rows if form in TABLE_SUFFIXES else None)
    if path is not None:
        write_file(path, pieces)
    elif is_terminal():  # CSV holds names as they came, control characters too
        lines = b"".join(pieces).decode().removesuffix("\n").split("\n")
        show("\n".join(map(printable, lines)))
    else:
        emit(pieces)
