"""Figures and the HTML report, drawn from a reply."""

from importlib import import_module
from importlib.util import find_spec

from youden.plots.chart import IMAGE_FORMATS
from youden.plots.subject import Subject

HTML = "text/html"
STYLES_ONLY = "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'"
"""The content security policy that an SVG needs."""
REPORT_POLICY = f"{STYLES_ONLY}; img-src data:"


def _module(endpoint: str) -> str:
    return f"youden.plots.figures.{endpoint.replace('-', '_')}"


def media_types(endpoint: str) -> tuple[str, ...]:
    """An endpoint has a figure if `figures/` has a module of its name."""
    if find_spec(_module(endpoint)) is None:
        return ()
    return (*IMAGE_FORMATS, HTML) if endpoint == "report" else tuple(IMAGE_FORMATS)


def render(endpoint: str, media_type: str, subject: Subject) -> bytes:
    # Imported on first use, so that matplotlib and jinja2 cost nothing until a figure is wanted.
    if media_type == HTML:
        from youden.plots.document import document

        return document(subject, REPORT_POLICY)
    from youden.plots.drawing import draw

    return draw(import_module(_module(endpoint)).figure(subject), media_type)
