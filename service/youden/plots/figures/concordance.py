"""Each C with its interval, or each group's."""

from youden.plots.chart import Figure
from youden.plots.estimates import by_group, forest
from youden.plots.subject import Subject
from youden.plots.wording import level, why_null


def figure(subject: Subject) -> Figure:
    reply = subject.reply
    names = {"harrell": "Harrell's C"}
    if "uno" in reply:
        names["uno"] = f"Uno's C to {reply['horizon']:g}"
    if reply.get("groups"):
        field = list(names)[-1]
        return [[by_group(reply, field, names[field], 0.5, subject.options.window)]]
    chart = forest([(name, reply[field]) for field, name in names.items()], "Concordance", 0.5)
    chart.title, chart.why_blank = "Concordance", why_null(reply, "harrell")
    if reply["harrell"].lower is not None:
        chart.title += f" ({level(reply)} CI)"
    return [[chart]]
