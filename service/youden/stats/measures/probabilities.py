"""How well probabilities match outcomes, as measures."""

from youden.stats.calibration.losses import Losses
from youden.stats.core.tally import Tally
from youden.stats.inference.scales import POSITIVE
from youden.stats.measures.definition import Measure, Setting


def _losses(tally: Tally, setting: Setting) -> Losses:
    return Losses(tally, setting.prevalence, setting.sums)


BRIER = Measure(
    name="brier",
    title="Brier score",
    compute=lambda tally, setting: _losses(tally, setting).brier(),
    reads="probabilities",
    takes=("prevalence",),
    classes="either",
    better="lower",
)
LOG_LOSS = Measure(
    name="log_loss",
    title="log loss",
    compute=lambda tally, setting: _losses(tally, setting).log_loss(),
    reads="probabilities",
    takes=("prevalence",),
    classes="either",
    better="lower",
    bounds=POSITIVE,
    undefined="A score of exactly 0 or 1 was wrong, so the loss is infinite. Scores are never "
    "clipped.",
)
OBSERVED_EXPECTED = Measure(
    name="observed_expected",
    title="observed over expected events",
    compute=lambda tally, setting: _losses(tally, setting).observed_expected(),
    reads="probabilities",
    takes=("prevalence",),
    classes="either",
    better="neither",
    ideal=1.0,
    bounds=POSITIVE,
    undefined="Every score is 0, or next to it, so no event is expected.",
)
