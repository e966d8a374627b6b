"""A command's files and flags as a source for the engine."""

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from youden.analyses.shared.endpoint import Endpoint
from youden.engine.options import all_options, options_of
from youden.engine.validation import from_text
from youden.errors import Unparseable, Unusable, quoted
from youden.ingest.sources import File, JsonText, Part, Parts, Source
from youden.python.files import listed_files, read_file
from youden.python.sources import SPLIT, stacked, takes_baseline_table
from youden.server.query import query_fields

STANDARD_INPUT = "-"
NOUN = "flag"
MOST_BYTES_READ_WHOLE = 1 << 20
"""Even well compressed, this is about one batch of rows."""
_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
_NEXT_RECORD = re.compile(rb"\}[ \t\r]*\n\s*\{")
"""One JSON text has a comma there, and no string holds a bare line break."""
_SUMMARIES_REPLY = re.compile(rb'\s*\{\s*"summary"\s*:')


@dataclass(slots=True)
class Inputs:
    """What a command was given, before any of it is read."""

    endpoint: Endpoint[Any]
    paths: list[str]
    pairs: list[tuple[str, str]]
    charset: str | None
    is_table: bool = True
    """Until `source` finds JSON."""

    def source(self) -> Source:
        """A table in parts, or one JSON body; either with the flags as its options."""
        options = all_options(self.endpoint)
        objects = {name: text for name, text in self.pairs if options[name].form == "object"}
        pairs = [pair for pair in self.pairs if pair[0] not in objects]
        paths = self.paths
        if not paths and self.endpoint.query_model is not None and objects.keys() <= {"baseline"}:
            paths = [STANDARD_INPUT]
        files = self._files(paths)
        are_bodies = not any(Path(path).is_dir() for path in paths) and all(map(_is_body, files))
        self.is_table = not are_bodies or self.endpoint.body_model is None
        if self.is_table:
            return self._table(files, objects, pairs)
        return JsonText(self._body(files, objects), options=self._beside_body(pairs))

    def large_files(self) -> list[tuple[Path, str]]:
        """The files, if they are worth streaming and can be read twice, as a pipe cannot."""
        files = [] if STANDARD_INPUT in self.paths else listed_files(self.paths)
        is_large = sum(path.stat().st_size for path, _ in files) > MOST_BYTES_READ_WHOLE
        return files if is_large and all(path.is_file() for path, _ in files) else []

    def _files(self, paths: list[str]) -> list[File]:
        files = []
        for path in paths:
            if path == STANDARD_INPUT:
                files.append(File(_standard_input(), charset=self.charset))
            else:
                files += [read_file(*found, self.charset) for found in listed_files([path])]
        return files

    def _table(self, files: list[File], objects: dict[str, str], pairs: list[Any]) -> Parts:
        model = self.endpoint.query_model
        if model is None:
            raise Unusable(f"{self.endpoint.name} takes no table. Give its numbers as flags.")
        parts: list[Part] = list(files)
        if takes_baseline_table(model) and (baseline := objects.pop("baseline", None)):
            others = self._files([baseline])
            if any(map(_is_body, others)):
                raise Unusable("`baseline` is JSON, and the data is a table. Give two of a kind.")
            parts, pairs = stacked(files, others), [*pairs, *SPLIT.items()]
        for name in [*objects, *dict(pairs)]:
            if name not in options_of(model):
                raise Unusable(f"`{name}` cannot go with a table. Leave one of them out.")
        return Parts(parts, from_text(model, pairs, NOUN))

    def _beside_body(self, pairs: list[tuple[str, str]]) -> dict[str, Any]:
        for name, _ in pairs:
            if name not in options_of(self.endpoint.body_model):
                raise Unusable(f"`{name}` is for a table, and the data is JSON. Remove it.")
        options = from_text(query_fields(self.endpoint), pairs, NOUN)
        return options.model_dump(exclude_unset=True)

    def _body(self, files: list[File], objects: dict[str, str]) -> pa.Buffer:
        if len(files) == 1 and not objects and not _SUMMARIES_REPLY.match(_head(files[0])):
            return files[0].body
        document = _merged(files)
        for name, text in objects.items():
            is_inline = text.lstrip().startswith("{")
            inline = File(pa.py_buffer(text.encode(errors="replace")), name=f"`{name}`")
            document[name] = _merged([inline] if is_inline else self._files([text]))
        return pa.py_buffer(json.dumps(document).encode())


def _standard_input() -> pa.Buffer:
    content = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
    if not content:
        raise Unusable("There is no data. Name a file or a folder, or pipe one in.")
    return pa.py_buffer(content)


def _head(file: File) -> bytes:
    return file.body[:256].to_pybytes()


def _is_body(file: File) -> bool:
    """Whether it is one JSON object, as against a table, even one with an object on each line."""
    if (file.name or "").lower().endswith((".ndjson", ".jsonl")):
        return False
    return bool(_OBJECT.match(_head(file))) and not _NEXT_RECORD.search(memoryview(file.body))


def _merged(files: list[File]) -> dict[str, Any]:
    """One object; or the summaries of any number, without the rest of the replies they came in."""
    documents = [_parsed(file) for file in files]
    if len(documents) == 1 and not {"summary", "summaries"} <= documents[0].keys():
        return documents[0]
    if not all(isinstance(document.get("summaries"), list) for document in documents):
        raise Unusable("Several JSON files go together only if `youden summaries` wrote them.")
    entries = [entry for document in documents for entry in document["summaries"]]
    return {"summaries": entries} if documents else {}


def _parsed(file: File) -> dict[str, Any]:
    name = quoted(file.name or "standard input", 200)
    try:
        document = json.loads(file.body.to_pybytes())
    except (ValueError, RecursionError) as error:
        raise Unparseable(f"{name} is not valid JSON: {error}.") from None
    if not isinstance(document, dict):
        raise Unusable(f"{name} should hold one JSON object.")
    return document
