"""Each class's ROC curve, or its estimate with its interval; or each group's."""

from dataclasses import replace

from youden.plots.chart import Chart, Figure, Series, guide, in_turn
from youden.plots.estimates import MOST_ROWS, by_group, forest
from youden.plots.subject import Subject
from youden.plots.wording import is_number, level, with_interval


def figure(subject: Subject) -> Figure:
    reply = subject.reply
    has_scores = is_number(reply["auc_macro"].value)
    mean, own, name = (
        ("auc_macro", "auc", "AUC")
        if has_scores
        else ("balanced_accuracy", "sensitivity", "Sensitivity")
    )
    if reply.get("groups"):
        label = "Macro AUC" if has_scores else "Balanced accuracy"
        whole = reply | {"n_positive": None, "n_negative": None}
        return [[by_group(whole, mean, label, None, subject.options.window)]]
    named = [(item["class"], item[own]) for item in reply["per_class"]]
    if has_scores and subject.backdrop:
        curves = [
            Series(fpr, tpr, "line", label, f"AUC {with_interval(estimate)}")
            for (label, estimate), (fpr, tpr) in zip(named, subject.backdrop["curves"], strict=True)
        ]
        series = [*in_turn(curves), guide((0, 1), (0, 1), "Chance")]
        axes = (
            "False positive rate (1 \N{MINUS SIGN} specificity)",
            "True positive rate (sensitivity)",
        )
        return [[Chart("Each class against the rest", *axes, series)]]
    title = f"{name} of each class"
    if len(named) > MOST_ROWS:
        known = [item for item in named if is_number(item[1].value)]
        named = sorted(known, key=lambda item: item[1].value)[:MOST_ROWS]
        title = f"{name} of the {len(named)} worst classes"
    chart = forest([*named, ("Mean of all", reply[mean])], name, None)
    return [[replace(chart, title=f"{title} ({level(reply)} CI)")]]
