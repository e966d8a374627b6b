"""The area under the curve, empirical or binormal, as `auc` and `roc` both report it."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from youden.analyses.shared.inference import (
    binned,
    infer,
    interval_options,
    refuse_intervals_of_model,
    zero_width,
)
from youden.analyses.shared.notes import BELOW_CHANCE, ONE_CLASS, Cause, note
from youden.data.budget import Budget
from youden.data.dataset import Dataset
from youden.schemas.options import AreaOptions, Inferred
from youden.schemas.results import Area, BinormalParameters, Fitted, Note
from youden.stats.core.tally import Tally
from youden.stats.discrimination.auc import measure_auc
from youden.stats.discrimination.binormal import Binormal, Normal
from youden.stats.discrimination.fit import Fit, fit_moments, misses
from youden.stats.discrimination.ordinal import fit_ordinal
from youden.stats.discrimination.partial_auc import Region, measure_partial_auc
from youden.stats.inference.intervals import Estimate, Interval, critical_value
from youden.stats.inference.measured import Measured
from youden.stats.summary.summary import Summary

FitName: TypeAlias = Literal["moments", "ordinal"]
DEGENERATE: dict[str, Cause] = {
    "moments": (
        "degenerate",
        "A class has no spread, or an infinite score, or over 1% of it in an open-ended bin, so "
        "its moments fit no binormal curve. Use the empirical AUC, or `binormal_fit` `ordinal`.",
    ),
    "ordinal": (
        "degenerate",
        "The classes overlap in too few categories for the likelihood to have a maximum. "
        "Use the empirical AUC.",
    ),
}
_MISSES = "The fitted curve misses the empirical one by more than chance. Use the empirical curve"
POOR_FIT: dict[str, Cause] = {
    "moments": ("poor_fit", f"{_MISSES}, or `binormal_fit` `ordinal`, which allows for skew."),
    "ordinal": ("poor_fit", f"{_MISSES}."),
}
ORDINAL_FIT_BYTES = 100_000


@dataclass(slots=True)
class AreaAnalysis:
    """An area with what it was made from, so that several results can share it."""

    fields: Area
    method: str
    cautions: tuple[Note, ...] = ()
    tally: Tally | None = None
    interval: Interval | None = None
    empirical: float = math.nan
    design_effect: float = 1.0
    model: Binormal | None = None
    fit: Fit | None = None
    cause: Cause | None = None
    """Why the area is null."""

    def notes(self) -> list[Note]:
        """A list of its own for each result that is made from this."""
        value = self.fields["auc"].value
        is_below_chance = value is not None and value < 0.5
        return [*self.cautions, note(BELOW_CHANCE, "auc")] if is_below_chance else [*self.cautions]

    @property
    def fits(self) -> bool:
        """Whether a binormal curve was fitted, and follows the data."""
        return self.fit is not None and all(one.code != "poor_fit" for one in self.cautions)


def analyse_area(data: Dataset, options: AreaOptions, budget: Budget) -> AreaAnalysis:
    if model := data.model(options.sign):
        refuse_intervals_of_model(options)
        options.refuse("binormal_fit", because="the model is given, and needs no fit")
        fields = _fields(Estimate(model.auc), options, None)
        fields["binormal"] = _parameters(model)
        return AreaAnalysis(fields, "binormal", model=model)
    area = _empirical(data.tally(options.sign), options, budget)
    if options.method == "binormal":
        return fitted(area, data, options, options.binormal_fit, budget)
    return area


def fitted_estimate(
    fit: Fit, tally: Tally, options: Inferred, region: Region | None = None
) -> tuple[Estimate, Interval | None]:
    if options.ci_method == "none" or not tally.has_variance:
        return Estimate(fit.model.partial_area(region) if region else fit.model.auc), None
    interval, error = fit.area(region)
    if fit.is_blurred:
        empirical = measure_partial_auc(tally, region) if region else measure_auc(tally)
        interval = empirical.with_binning(interval)
    return interval.estimate(critical_value(options.confidence_level), error), interval


def _fields(
    auc: Estimate, options: AreaOptions, tally: Tally | None, measured: Measured | None = None
) -> Area:
    unfitted: Fitted = {}
    return {"auc": auc, **interval_options(options, tally), **binned(measured), **unfitted}


def _empirical(tally: Tally, options: AreaOptions, budget: Budget) -> AreaAnalysis:
    if not tally.has_both_classes:
        fields = _fields(Estimate(math.nan), options, tally)
        return AreaAnalysis(fields, "empirical", tally=tally, cause=ONE_CLASS)
    measured = measure_auc(tally)
    estimate, interval = infer(measured, options, budget)
    fields, notes = _fields(estimate, options, tally, measured), zero_width(estimate, "auc")
    effect = measured.spread.design_effect
    return AreaAnalysis(fields, "empirical", tuple(notes), tally, interval, measured.value, effect)


def fitted(
    area: AreaAnalysis, data: Dataset, options: Inferred, how: FitName, budget: Budget
) -> AreaAnalysis:
    """The analysis of a binormal fit, from the empirical one."""
    tally, fields, notes, fit = area.tally, area.fields.copy(), area.cautions, None
    assert tally is not None
    fields["empirical_auc"], fields["binormal_fit"], fields["binormal"] = fields["auc"], how, None
    if tally.has_both_classes and how == "ordinal":
        budget.reserve(ORDINAL_FIT_BYTES)
        fit = fit_ordinal(tally)
    elif tally.has_both_classes:
        known = data.source.moments() if isinstance(data.source, Summary) else None
        fit = fit_moments(tally, known)
    area = replace(area, fields=fields, method="binormal", interval=None)
    if fit is None:
        fields["auc"], cause = Estimate(math.nan), area.cause or DEGENERATE[how]
        return replace(area, cautions=(*notes, note(cause, "binormal")), cause=cause)
    fields["binormal"] = _parameters(fit.model)
    fields["auc"], interval = fitted_estimate(fit, tally, options)
    if misses(fit.model, tally, area.design_effect):
        notes = *notes, note(POOR_FIT[how], "auc")
    return replace(area, cautions=notes, interval=interval, model=fit.model, fit=fit)


def _parameters(model: Binormal) -> BinormalParameters:
    return {
        "positive": Normal(model.positive.mean, model.positive.sd),
        "negative": Normal(model.negative.mean, model.negative.sd),
        "a": model.a,
        "b": model.b,
        "separation": model.separation,
    }
