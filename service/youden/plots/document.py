"""The report as one HTML page that needs nothing else."""

import base64
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from jinja2 import Environment, PackageLoader, StrictUndefined

from youden.plots import wording
from youden.plots.chart import SVG, Chart, Figure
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
_OF_PARTS = *_PARTS, "distributions", "confidence_level"
"""Other notes of the whole report are about its rows, and are shown at its top."""
_NOT_SHOWN = "rank_sum_p_value", "thresholds", "threshold_interval"
"""Fields of the parts whose notes the page has no use for."""
_TEMPLATES = Environment(
    loader=PackageLoader("youden.plots", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def document(subject: Subject, policy: str) -> bytes:
    """The page, under this content security policy."""
    reply, options = subject.reply, subject.options
    # Each column is an image of its own, so that a narrow screen can stack them.
    distributions, curves = report.figure(subject)
    figures: dict[str, Figure] = {"roc": [curves], "distributions": [distributions]}
    figures |= {
        name: [[chart(part_of(reply, name))]] for name, chart in _CHARTS.items() if reply[name]
    }
    if groups := reply.get("groups", []):
        chart = by_group(part_of(reply, "auc"), "auc", "AUC", 0.5, options.window, options.rolling)
        figures["groups"], figures["groups_narrow"] = [[chart]], [[_narrow(chart)]]
    page = _TEMPLATES.get_template("report.html.jinja").render(
        reply,
        say=wording,
        options=options,
        fit=report.drawn_fit(reply),
        is_chosen=any(note.code == "chosen_on_data" for note in reply["notes"]),
        on_rows=[note.message for note in reply["notes"] if note.field not in _OF_PARTS],
        images={name: _image(figure) for name, figure in figures.items()},
        groups=groups[:MOST_LISTED_GROUPS],
        n_groups=len(groups),
        cautions=_cautions(reply),
        policy=policy,
    )
    return page.encode(errors="replace")


def _narrow(chart: Chart) -> Chart:
    """For a phone. The table under it repeats the numbers."""
    ticks = chart.x_ticks and dict(list(chart.x_ticks.items())[::2])
    return replace(chart, is_wide=False, x_ticks=ticks, has_names_inside=bool(chart.rows))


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
    for note in reply["notes"]:
        if note.field in _PARTS and note.code != "chosen_on_data":  # which has its own place
            yield note.field, note.message
    for part in _PARTS:
        if reply[part] and not (part == "binormal_roc" and reply.get("groups")):  # then not drawn
            for note in reply[part]["notes"]:
                if note.field.partition(".")[0] not in _NOT_SHOWN:
                    yield part, note.message
