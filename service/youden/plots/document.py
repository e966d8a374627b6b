"""The report as one HTML page that needs nothing else."""

import base64
from collections import defaultdict
from collections.abc import Iterator

from jinja2 import Environment, PackageLoader, StrictUndefined

from youden import __version__
from youden.plots import wording
from youden.plots.chart import SVG, Figure
from youden.plots.drawing import draw
from youden.plots.estimates import by_group
from youden.plots.figures import report
from youden.plots.figures.calibration import calibration_chart
from youden.plots.figures.decision_curve import decision_chart
from youden.plots.figures.precision_recall import precision_recall_chart
from youden.plots.figures.report import part_of
from youden.plots.subject import Subject
from youden.schemas.results import Reply

MOST_LISTED_GROUPS = 200
_CHARTS = {
    "precision_recall": precision_recall_chart,
    "calibration": calibration_chart,
    "decision_curve": decision_chart,
}
_PARTS = "auc", "binormal_roc", "thresholds", "measures", *_CHARTS
_TEMPLATES = Environment(
    loader=PackageLoader("youden.plots", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def document(subject: Subject, policy: str) -> bytes:
    reply = subject.reply
    figures: dict[str, Figure] = {"roc": report.figure(subject)}
    figures |= {
        name: [[chart(part_of(reply, name))]] for name, chart in _CHARTS.items() if reply[name]
    }
    if groups := reply.get("groups", []):
        chart = by_group(part_of(reply, "auc"), "auc", "AUC", 0.5, subject.options.window)
        figures["groups"] = [[chart]]
    page = _TEMPLATES.get_template("report.html.jinja").render(
        reply,
        say=wording,
        options=subject.options,
        images={name: _image(figure) for name, figure in figures.items()},
        groups=groups[:MOST_LISTED_GROUPS],
        n_groups=len(groups),
        cautions=_cautions(reply),
        policy=policy,
        version=__version__,
    )
    return page.encode(errors="replace")


def _image(figure: Figure) -> str:
    """As an image's address, so that no figure's styles or ids reach the page or another figure."""
    return f"data:{SVG};base64,{base64.b64encode(draw(figure, SVG)).decode()}"


def _cautions(reply: Reply) -> dict[str, list[str]]:
    """Each distinct note, and the parts of the report that it is about."""
    cautions: dict[str, list[str]] = defaultdict(list)
    for part, message in dict.fromkeys(_notes(reply)):
        cautions[message].append(part.replace("_", " ").replace("auc", "AUC").replace("roc", "fit"))
    return cautions


def _notes(reply: Reply) -> Iterator[tuple[str, str]]:
    yield from ((note.field, note.message) for note in reply["notes"] if note.field in _PARTS)
    for part in _PARTS:
        if reply[part] and not (part == "binormal_roc" and reply.get("groups")):  # then not drawn
            yield from ((part, note.message) for note in reply[part]["notes"])
