"""`youden summaries` of files on disk, at flat memory and with a progress bar."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from youden.engine.streaming import summarise_batches
from youden.errors import Refusal, quoted
from youden.ingest.columns import Kind
from youden.ingest.formats import file_batches
from youden.ingest.sources import File, Part
from youden.python.files import refusing
from youden.python.local import result_of
from youden.python.result import Result
from youden.schemas.data import Columns

_BAR = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


def streamed(files: list[tuple[Path, str]], options: Columns, charset: str | None) -> Result:
    """The bar shows only on a terminal. It moves by files, and counts the batches of each."""
    passes = iter(["Checking", "Summarising"])

    def batches(wanted: Mapping[str, Kind], optional: Set[str]) -> Iterator[tuple[str, Part]]:
        bar.set_description_str(next(passes), refresh=False)
        bar.set_postfix_str("", refresh=False)
        bar.reset(sum(path.stat().st_size for path, _ in files))
        for index, (path, name) in enumerate(files, 1):
            for number, part in enumerate(_batches(path, name, wanted, optional), 1):
                bar.set_postfix_str(f"file {index} of {len(files)}, batch {number}", refresh=False)
                bar.update(0)
                place = quoted(name, 120) + (f", batch {number}" if number > 1 else "")
                yield place, replace(part, charset=charset) if isinstance(part, File) else part
            bar.update(path.stat().st_size)

    with tqdm(disable=None, leave=False, miniters=0, bar_format=_BAR) as bar:
        return result_of(summarise_batches(batches, options))


def _batches(
    path: Path, name: str, wanted: Mapping[str, Kind], optional: Set[str]
) -> Iterator[Part]:
    with refusing("read", path):
        try:
            yield from file_batches(path, wanted, name=name, optional=optional)
        except Refusal as refusal:
            refusal.args = (f"In {quoted(name, 120)}: {refusal}",)
            raise
