"""The measures of a confusion matrix with their intervals, or two of them for each group."""

from dataclasses import replace

from youden.plots.chart import BLUE, UNIT, VERMILION, Chart, Figure
from youden.plots.estimates import by_group, forest
from youden.plots.subject import Subject
from youden.plots.wording import count, is_number, percent, titled, why_null
from youden.schemas.results import Reply

LABELS = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "PPV",
    "npv": "NPV",
    "accuracy": "Accuracy",
    "f1": "F1",
    "youden_j": "Youden's J",
    "mcc": "MCC",
    "cohen_kappa": "Cohen's kappa",
}


def figure(subject: Subject) -> Figure:
    reply, options = subject.reply, subject.options
    if not reply.get("groups"):
        return [[_all_measures(reply, options.prevalence)]]
    fields = "sensitivity", "ppv" if options.top_k else "specificity"
    first, second = (by_group(reply, name, LABELS[name], None, options.window) for name in fields)
    if not first.rows:
        return [[first], [second]]
    chart = _stacked({LABELS[fields[0]]: first, LABELS[fields[1]]: second})
    chart.title = titled("Measures by group", reply, reply[fields[0]])
    return [[chart]]


def _all_measures(reply: Reply, prevalence: float | None) -> Chart:
    named = [(label, reply[name]) for name, label in LABELS.items() if is_number(reply[name].value)]
    shown = named or [(LABELS["sensitivity"], reply["sensitivity"])]
    lowest = min(0.0, *(one.lower or one.value for _, one in shown))
    chart = forest(shown, f"At a prevalence of {percent(prevalence)}" if prevalence else "", None)
    chart.x_limits = lowest + UNIT[0], UNIT[1]
    title = "Measures"
    if "threshold_used" in reply:
        title += f" at a threshold of {reply['threshold_used']:.4g}"
    chart.title = titled(title, reply, shown[0][1])
    cells = reply["confusion_matrix"]
    if cells["tp"] is not None:
        chart.title += "\n" + ", ".join(f"{name.upper()} {count(n)}" for name, n in cells.items())
    chart.why_blank = why_null(reply, "sensitivity")
    return chart


def _stacked(charts: dict[str, Chart]) -> Chart:
    """Forests one under the other, each in a colour of its own and after a row with its name."""
    rows: list[tuple[str, str]] = []
    series = []
    for (name, chart), colour in zip(charts.items(), (BLUE, VERMILION), strict=True):
        rows.append((name.upper(), ""))
        series += [replace(one, y=one.y + len(rows), colour=colour) for one in chart.series]
        rows += chart.rows
    return replace(chart, x_label="", series=series, rows=rows, y_limits=(len(rows) - 0.4, -0.6))
