"""Tables of text, aligned for a terminal or marked up for a notebook."""

import textwrap
import unicodedata
from dataclasses import dataclass
from html import escape


@dataclass(frozen=True, slots=True)
class Block:
    """A table of text. Its first `n_keys` columns name the rows."""

    title: str
    header: list[str]
    rows: list[list[str]]
    n_keys: int = 1
    caption: str = ""


def printable(text: str) -> str:
    """With control and direction characters escaped, so that text cannot drive a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def as_text(title: str, tables: list[Block], remarks: list[str], width: int) -> str:
    """A table that is wider than `width` goes on below, with its keys again."""
    paragraphs = [title]
    for block in tables:
        lines = [f"{block.title}:"] if block.title else []
        lines += _aligned(block, width) if block.rows else []
        paragraphs.append("\n".join(lines + textwrap.wrap(block.caption, width)))
    if remarks:
        wrapped = (textwrap.fill(f"- {text}", width, subsequent_indent="  ") for text in remarks)
        paragraphs.append("\n".join(["notes:", *wrapped]))
    return "\n\n".join(filter(None, paragraphs))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    spacing = (c for c in text if not unicodedata.combining(c))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)


def _aligned(block: Block, width: int) -> list[str]:
    rows = [block.header, *block.rows]
    widths = [max(map(_width, column)) + 2 for column in zip(*rows, strict=True)]
    keys = list(range(block.n_keys))
    panels = [keys.copy()]
    for index in range(block.n_keys, len(widths)):
        if panels[-1] != keys and sum(widths[i] for i in [*panels[-1], index]) > width + 2:
            panels.append(keys.copy())
        panels[-1].append(index)
    lines = []
    for panel in panels:
        for row in rows:
            cells = (row[i] + " " * (widths[i] - _width(row[i])) for i in panel)
            lines.append("".join(cells).rstrip())
        lines.append("")
    return lines[:-1]


def as_html(title: str, tables: list[Block], remarks: list[str]) -> str:
    """A fragment for a notebook."""

    def row(tag: str, cells: list[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    parts = [f"<p><strong>{escape(title)}</strong></p>"]
    for block in tables:
        body = "".join(row("td", cells) for cells in block.rows)
        parts.append(
            f"<table><caption>{escape(block.title)}</caption>"
            f"<thead>{row('th', block.header)}</thead><tbody>{body}</tbody></table>"
            f"<p><small>{escape(block.caption)}</small></p>"
        )
    parts.append("<ul>" + "".join(f"<li>{escape(text)}</li>" for text in remarks) + "</ul>")
    # Without these classes a notebook typesets the text between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
