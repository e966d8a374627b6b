"""The area under the curve, empirical or binormal, as `auc` and `roc` both report it."""

import math
from dataclasses import dataclass

from youden.analyses.shared.curves import drawn_curve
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
from youden.data.submission import Submission
from youden.schemas.options import AreaOptions
from youden.schemas.results import Area, BinormalParameters, Fitted, Note, Reply
from youden.stats.arrays import dot
from youden.stats.core.tally import Tally
from youden.stats.discrimination.auc import measure_auc
from youden.stats.discrimination.binormal import Binormal, Fit, fit_moments
from youden.stats.discrimination.ordinal import fit_ordinal
from youden.stats.discrimination.partial_auc import Region, measure_partial_auc
from youden.stats.inference.intervals import Estimate, Interval, critical_value
from youden.stats.inference.measured import Measured
from youden.stats.summary.summary import Summary

DEGENERATE: dict[str, Cause] = {
    "moments": (
        "degenerate",
        "A class has no spread, or over 1% of it lies in an open-ended bin, so its moments fit no "
        "binormal curve. Use the empirical AUC, or `binormal_fit` `ordinal`.",
    ),
    "ordinal": (
        "degenerate",
        "The classes overlap in too few categories for the likelihood to have a maximum. "
        "Use the empirical AUC.",
    ),
}
NEGLIGIBLE_MISFIT = 0.005
ORDINAL_FIT_BYTES = 100_000


@dataclass(frozen=True, slots=True)
class AreaAnalysis:
    fields: Area
    method: str
    cautions: tuple[Note, ...] = ()
    tally: Tally | None = None
    interval: Interval | None = None
    empirical: float = math.nan
    model: Binormal | None = None
    fit: Fit | None = None
    cause: Cause | None = None
    """Why the area is null."""

    def notes(self) -> list[Note]:
        """A list of its own for each result that is made from this."""
        value = self.fields["auc"].value
        is_below_chance = value is not None and value < 0.5
        return [*self.cautions, note(BELOW_CHANCE, "auc")] if is_below_chance else [*self.cautions]


def analyse_area(data: Dataset, options: AreaOptions, budget: Budget) -> AreaAnalysis:
    if model := data.model(options.sign):
        refuse_intervals_of_model(options)
        options.refuse("binormal_fit", because="the model is given, and needs no fit")
        fields = _fields(Estimate(model.auc), options, None)
        fields["binormal"] = _parameters(model)
        return AreaAnalysis(fields, "binormal", model=model)
    area = _empirical(data.tally(options.sign), options, budget)
    return fitted(area, data, options, budget) if options.method == "binormal" else area


def area_backdrop(reply: Reply, options: AreaOptions, submission: Submission) -> Reply:
    """The empirical curve, for a figure whose reply has none or only a fit's."""
    if submission.groups is not None or submission.overall.form == "binormal":
        return {}
    return drawn_curve(submission.overall, options.sign)


def fitted_estimate(
    fit: Fit, tally: Tally, options: AreaOptions, region: Region | None = None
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
    return AreaAnalysis(fields, "empirical", tuple(notes), tally, interval, measured.value)


def fitted(area: AreaAnalysis, data: Dataset, options: AreaOptions, budget: Budget) -> AreaAnalysis:
    """The analysis of a binormal fit, from the empirical one."""
    tally, fields, notes, fit = area.tally, area.fields.copy(), area.cautions, None
    assert tally is not None
    empirical = fields["empirical_auc"] = fields["auc"]
    fields["binormal_fit"], fields["binormal"] = options.binormal_fit, None
    if tally.has_both_classes and options.binormal_fit == "ordinal":
        budget.reserve(ORDINAL_FIT_BYTES)
        fit = fit_ordinal(tally)
    elif tally.has_both_classes:
        known = data.source.moments() if isinstance(data.source, Summary) else None
        fit = fit_moments(tally, known)
    if fit is None:
        fields["auc"], cause = Estimate(math.nan), area.cause or DEGENERATE[options.binormal_fit]
        notes = *notes, note(cause, "binormal")
        return AreaAnalysis(fields, "binormal", notes, tally, None, area.empirical, cause=cause)
    fields["binormal"] = _parameters(fit.model)
    fields["auc"], interval = fitted_estimate(fit, tally, options)

    # Both areas come from the same rows, so they should differ by less than either's error.
    gap = abs(fit.model.auc - area.empirical)
    if options.binormal_fit == "ordinal" or tally.peaks is not None:
        # Ties and bins hide an order, which these fits fill in by design.
        gap -= dot(tally.positive.mass, tally.negative.mass / tally.negative.total) / (
            2 * tally.positive.total
        )
    if gap > max(empirical.standard_error or 0.0, NEGLIGIBLE_MISFIT):
        message = "The fitted and the empirical AUC disagree: the scores do not look binormal."
        notes = *notes, Note("poor_fit", "auc", message)
    return AreaAnalysis(fields, "binormal", notes, tally, interval, area.empirical, fit.model, fit)


def _parameters(model: Binormal) -> BinormalParameters:
    return {
        "positive": model.positive,
        "negative": model.negative,
        "a": model.a,
        "b": model.b,
        "separation": model.separation,
    }
