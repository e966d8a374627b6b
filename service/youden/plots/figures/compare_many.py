"""The scores' curves on one chart, or else their ranked estimates."""

from youden.plots.chart import Figure
from youden.plots.compared import capitalised, compared
from youden.plots.estimates import MOST_ROWS
from youden.plots.subject import Subject
from youden.plots.wording import p_value


def figure(subject: Subject) -> Figure:
    reply, measure = subject.reply, subject.options.definition
    named = [(item["name"], item["estimate"]) for item in reply["estimates"]]
    title = capitalised(measure.title)
    if len(named) > MOST_ROWS:
        title += f", the best {MOST_ROWS} of {len(named):,}"
    chart = compared(subject, named[:MOST_ROWS], title, "estimates[0].estimate")
    if reply["omnibus"]["method"]:
        chart.title += f"\nTest that all are equal: {p_value(reply['omnibus']['p_value'])}"
    return [[chart]]
