"""The curve behind an AUC, or each group's AUC."""

from youden.plots import curves
from youden.plots.chart import Figure
from youden.plots.estimates import by_group
from youden.plots.figures.roc import range_limit, whole_curve, with_data_under
from youden.plots.subject import Subject, of_each
from youden.plots.wording import with_interval


def figure(subject: Subject) -> Figure:
    reply, options = subject.reply, subject.options
    if reply.get("groups") and options.region:
        partial = of_each(reply, lambda part: {**part, "auc": part["partial_auc"]["mcclish"]})
        return [
            [
                by_group(
                    partial, "auc", "McClish's partial AUC", 0.5, options.window, options.rolling
                )
            ]
        ]
    if reply.get("groups"):
        return [[by_group(reply, "auc", "AUC", 0.5, options.window, options.rolling)]]
    series = with_data_under(subject, [whole_curve(subject)])
    if options.region:
        series.append(range_limit(options, f"area {with_interval(reply['partial_auc']['raw'])}"))
    return [[curves.roc_chart(reply, series)]]
