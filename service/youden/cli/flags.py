"""An endpoint's options as flags, and a refusal in those terms."""

import argparse
import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from youden.analyses.shared.endpoint import Endpoint
from youden.cli.terminal import Parser
from youden.engine.options import Option, all_options
from youden.errors import Refusal, Remedy, Unusable, quoted
from youden.python.result import suffixes
from youden.python.sources import FOR_TABLES

TEXT = "table"
"""The default format, which is for reading."""
_OWN = "format", "output", "rows", "require", "url", "encoding"
_EPILOG = """Exit status: 0 for a result; 1 when a --require fails or its value is null; 2 for bad
input. With --url, YOUDEN_API_KEY holds the server's key."""
_REMEDIES = {
    None: "",
    Remedy.WHOLE_FILE: "Check that the file was written, or copied, to its end.",
    Remedy.FORMAT: "Give the file the suffix of its format, such as .csv or .parquet.",
    Remedy.CHARSET: "Or name its encoding, as in --encoding shift_jis.",
    Remedy.COMPRESSION: "Unpack the file, and give the table that is in it.",
}
_METAVARS = {float: "NUMBER", int: "N"}
_NEGATIVE = re.compile(r"-\.?\d")


def flag(name: str) -> str:
    """An option's name on the command line."""
    return "--" + name.replace("_", "-")


def flagged(endpoint: Endpoint[Any]) -> dict[str, Option]:
    """The options that have a flag: all but arrays of rows, which come in files."""
    forms = "value", "values", "object"
    return {name: option for name, option in all_options(endpoint).items() if option.form in forms}


def parse(endpoint: Endpoint[Any], arguments: list[str]) -> argparse.Namespace:
    """Each of the endpoint's options is there under its flag, as a list of texts or as None."""
    parser, options = _parser(endpoint), flagged(endpoint)
    switches = {flag(name) for name, option in options.items() if option.item is bool}
    parsed, unknown = parser.parse_known_intermixed_args(list(_joined(arguments, switches)))
    if unknown:
        name = unknown[0].partition("=")[0]
        close = get_close_matches(name, map(flag, [*options, *_OWN]), 1, 0.7)
        remedy = f"Did you mean {close[0]}?" if close else f"See `{parser.prog} --help`."
        raise Unusable(f"{quoted(name)} is not an option of {endpoint.name}. {remedy}")
    return parsed


def given(endpoint: Endpoint[Any], parsed: argparse.Namespace) -> Iterator[tuple[str, str]]:
    """The options that were given, as names and text."""
    for name, option in flagged(endpoint).items():
        value = getattr(parsed, flag(name))
        for text in [str(value)] if isinstance(value, bool) else value or ():
            is_list_of_numbers = option.form == "values" and option.item in _METAVARS
            yield from (
                (name, item) for item in (text.split(",") if is_list_of_numbers else [text])
            )


def _joined(arguments: list[str], switches: set[str]) -> Iterator[str]:
    """argparse would take -1e-3 for a flag, and the `false` after a switch for a file."""
    rest = arguments[::-1]
    while rest:
        argument, following = rest.pop(), rest[-1] if rest else ""
        if argument in switches and following in ("true", "false"):
            yield argument if rest.pop() == "true" else argument.replace("--", "--no-", 1)
        elif re.fullmatch(r"--[\w-]+", argument) and _NEGATIVE.match(following):
            yield f"{argument}={rest.pop()}"
        else:
            yield argument


def _parser(endpoint: Endpoint[Any]) -> Parser:
    parser = Parser(
        prog=f"youden {endpoint.name}",
        usage="%(prog)s [FILE ...] [options]",
        description=f"{endpoint.summary}.",
        epilog=_EPILOG,
        allow_abbrev=False,
    )
    files = "A JSON body that holds the options."
    if endpoint.query_model is not None:
        files = (
            "A table, several parts of one, or a folder of parts; or a JSON body, or the JSON that "
            "`youden summaries` wrote. With none, or -, standard input is read."
        )
    parser.add_argument("files", nargs="*", metavar="FILE", help=files)
    own = endpoint.options.model_fields
    data, analysis = parser.add_argument_group("data"), parser.add_argument_group("analysis")
    for name, option in flagged(endpoint).items():
        group = analysis if name in own else data
        text = _as_flags(_help(name, option), endpoint).replace("%", "%%")
        group.add_argument(flag(name), dest=flag(name), help=text, **_reading(name, option))
    data.add_argument("--encoding", metavar="NAME", help="Of a text file, where it is not found.")
    _add_output(parser, endpoint)
    return parser


def _add_output(parser: Parser, endpoint: Endpoint[Any]) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--format", choices=[TEXT, *suffixes(endpoint.name)], help=f"Default: {TEXT}, for reading.")
    add(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help="Write to this file, in the format of its suffix. Repeat it for several.",
    )
    add("--rows", metavar="NAME", help="The list or curve that gives CSV its rows; or `result`.")
    add(
        "--require",
        action="append",
        default=[],
        metavar="CONDITION",
        help="Exit with 1 unless it holds: a path into the JSON reply, a comparison and a value, "
        "such as 'auc.lower>=0.8'. groups[*] is every group. Repeat it for several.",
    )
    add("--url", help="Send the call to this server.")


def _reading(name: str, option: Option) -> dict[str, Any]:
    if option.item is bool:
        return {"action": argparse.BooleanOptionalAction}
    metavar = _METAVARS.get(option.item, "COLUMN" if "_column" in name else "TEXT")
    if option.choices:
        metavar = "CHOICE"
    if option.form == "object":
        metavar = "JSON"
    return {"action": "append", "metavar": metavar}


def _help(name: str, option: Option) -> str:
    parts = [option.help]
    if option.choices:
        parts.append(f"One of: {', '.join(map(str, option.choices))}.")
    if option.form == "values":
        parts.append("Repeat it for several.")
    if option.form == "object":
        parts.append("JSON, or a file of it.")
    if name == "baseline":
        parts.append("Beside a table, another table or folder.")
    if option.is_required:
        parts.append("Required.")
    return " ".join(parts)


def _as_flags(text: str, endpoint: Endpoint[Any], *, of_table: bool = True) -> str:
    """With the flag for each `option`; and for a table, the column's flag for each JSON field."""
    names = {name: name for name in [*flagged(endpoint), *_OWN]}
    if of_table:
        names |= {field: option for field, option in FOR_TABLES.items() if option in names}

    def replaced(match: re.Match[str]) -> str:
        return flag(names[match[1]]) if match[1] in names else match[0]

    text = re.sub(r"`(\w+)(?:\[\d+\])?`", replaced, text)
    return re.sub(r"(--[\w-]+) \(\1\)", r"\1", text)


def worded(refusal: Refusal, endpoint: Endpoint[Any], *, of_table: bool) -> str:
    """A refusal's message and remedy, in flags."""
    return f"{_as_flags(str(refusal), endpoint, of_table=of_table)} {_REMEDIES[refusal.remedy]}"
