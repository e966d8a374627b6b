"""Paths, folders of parts and open files as parts of a table; and writing a file safely."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from youden.errors import Unusable, quoted
from youden.ingest.sources import File


def listed_files(paths: Iterable[str | os.PathLike[str]]) -> list[tuple[Path, str]]:
    """Each file with its name as a part: for one in a folder, its path inside that folder."""
    found: list[tuple[Path, str]] = []
    for path in (Path(os.path.expanduser(given)) for given in paths):
        with refusing("read", path):
            if not path.is_dir():
                path.stat()
                found.append((path, path.name))
            elif parts := list(_parts_in(path)):
                found += [(part, part.relative_to(path).as_posix()) for part in parts]
            else:
                raise Unusable(f"The folder {quoted(path, 200)} holds no files of data.")
    return found


def _parts_in(folder: Path) -> Iterator[Path]:
    """As Spark reads a folder: without `_SUCCESS`, `_temporary/`, checksums and hidden files."""
    for path in sorted(folder.iterdir()):
        is_marker = path.name.startswith("_") and "=" not in path.name
        if is_marker or path.name.startswith(".") or path.suffix == ".crc":
            continue
        yield from _parts_in(path) if path.is_dir() else [path]


def read_file(path: Path, name: str, charset: str | None = None) -> File:
    """A file on disk is mapped, so that only the columns in use are ever read from it."""
    with refusing("read", path):
        if path.is_file() and path.stat().st_size:
            with pa.memory_map(str(path)) as mapped:
                return File(mapped.read_buffer(), charset=charset, name=name)
        return File(pa.py_buffer(path.read_bytes()), charset=charset, name=name)


def detached(file: File) -> File:
    """With a copy of the bytes, for whatever outlives the call.

    Touching a mapped file that has since been rewritten would crash the process.
    """
    return replace(file, body=pa.py_buffer(file.body.to_pybytes()))


def write_file(path: Path, pieces: Iterable[bytes]) -> None:
    """All or nothing: a file that was there stays as it was until the new one is whole."""
    with refusing("written", path):
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            with path.open("wb") as stream:
                stream.writelines(pieces)
            return
        target = path.resolve()
        draft = target.with_name(f".youden-{secrets.token_hex(8)}")
        try:
            with draft.open("xb") as stream:
                stream.writelines(pieces)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def refusing(verb: str, path: Path) -> Iterator[None]:
    """The system's complaint about a path, as a refusal."""
    try:
        yield
    except BrokenPipeError:
        raise
    except ValueError:
        raise Unusable(f"{quoted(path, 200)} is not a valid path.") from None
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else str(error)
        raise Unusable(f"{quoted(path, 200)} cannot be {verb}: {reason}.") from None
