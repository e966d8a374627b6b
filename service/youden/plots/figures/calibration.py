"""Observed shares against predicted probabilities."""

from youden.plots.chart import UNIT, Chart, Figure, Series, guide
from youden.plots.curves import axis_end, overlaid
from youden.plots.subject import Subject
from youden.plots.wording import decimal, titled, why_null
from youden.schemas.results import Reply


def figure(subject: Subject) -> Figure:
    return [[calibration_chart(subject.reply)]]


def calibration_chart(reply: Reply) -> Chart:
    def reliability(result: Reply) -> Series:
        curve, brier, slope = result["curve"], result["brier"].value, result["slope"].value
        return Series(
            curve["predicted"],
            curve["observed"],
            "joined_points",
            detail=f"Brier {decimal(brier)}, slope {decimal(slope)}",
            interval=(curve["lower"], curve["upper"]),
        )

    series = overlaid(reply, reliability, "brier")
    # A rare outcome keeps every point near 0, so the axes end where the points do.
    top = axis_end([part for one in series for part in (one.x, one.y, *(one.interval or ()))])
    reach = 1.0 if top > 0.5 else 1.1 * top
    limits = UNIT[0] * reach, UNIT[1] * reach
    return Chart(
        titled("Calibration", reply, reply["brier"]),
        "Predicted probability",
        "Observed share of positives",
        [*series, guide((0, 1), (0, 1), "Perfect calibration")],
        limits,
        limits,
        why_blank=why_null(reply, "brier"),
    )
