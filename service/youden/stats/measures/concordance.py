"""Concordance with censored times, as a measure: Harrell's C, or with a horizon Uno's."""

from youden.stats.discrimination.concordance import measure_concordance
from youden.stats.measures.definition import Measure

CONCORDANCE = Measure(
    name="concordance",
    title="concordance",
    compute=lambda tally, setting: measure_concordance(tally, [setting.horizon])[0],
    reads="follow_up",
    classes="positive",
    undefined="No row is seen to have its event before another row's time ends.",
    chance=0.5,
)
