"""A report's methods paragraph. Each sentence follows from what the reply shows was done."""

import math
from collections.abc import Iterator

from youden import __version__
from youden.analyses.shared.citations import cited_in
from youden.data.cases import Cases
from youden.data.dataset import Dataset
from youden.schemas.endpoints.report import ReportOptions
from youden.schemas.results import Reply

MOST_UNSMOOTHED = 7
"""A calibration curve of no more points is of five scores or fewer, beside exactly 0 and 1."""
_AUC_INTERVALS = {
    "auto": "Its interval is the score interval (Wilson 1927) at the effective sample size (Korn "
    "and Graubard 1998), which moves toward a cautious size (after Newcombe 2006) when few cases "
    "are misranked.",
    "delong": "Its interval is Wald's.",
    "logit": "Its interval is Wald's on the logit scale (Pepe 2003).",
}
_PRECISION_INTERVALS = {
    "auto": "the score interval at the effective sample size (after Boyd et al. 2013), with its "
    "lower limit widened for high-scoring negatives that the sample may lack",
    "delong": "Wald's interval from its influence values",
    "logit": "Wald's interval on the logit scale, from its influence values",
    "bootstrap": "a percentile bootstrap interval",
}
_FITS = {
    "moments": "from each class's mean and standard deviation",
    "ordinal": "to the ranks by maximum likelihood (Dorfman and Alf 1969; Metz et al. 1998)",
}


def methods_paragraph(reply: Reply, options: ReportOptions, data: Dataset) -> tuple[str, list[str]]:
    """The paragraph, and its references."""
    sentences = [f"The analysis was made with youden {__version__}."]
    if data.form == "binormal":
        sentences.append(
            "Every number follows exactly from the means and standard deviations of two normal "
            "distributions, so there are no intervals."
        )
    else:
        tally = data.tally(options.sign)
        sentences += _design(reply, options, data)
        if tally.has_both_classes:
            sentences += _area(reply["auc"], is_clustered=tally.is_clustered)
            sentences += _fit(reply["binormal_roc"])
            sentences += _threshold(reply, options)
        if reply["measures"] and tally.has_variance:
            sentences += _matrix(options, is_plain=tally.is_plain, is_clustered=tally.is_clustered)
        sentences += _others(reply, options, has_intervals=tally.has_variance)
    text = " ".join(sentences)
    return text, list(cited_in(text))


def _design(reply: Reply, options: ReportOptions, data: Dataset) -> Iterator[str]:
    tally, cases = data.tally(options.sign), data.source if isinstance(data.source, Cases) else None
    if tally.has_variance:
        yield f"Confidence intervals are two-sided, at {100 * options.confidence_level:.10g}%."
    else:
        yield "Fractional counts did not tell the sample's size, so there are no intervals."
    if reply["n_dropped"]:
        yield f"Rows with a missing value were left out (n = {reply['n_dropped']:,})."
    if "horizon" in reply:
        yield (
            f"The outcome is the event by time {reply['horizon']:.10g}. Rows censored before then "
            f"(n = {reply['n_censored']:,}) were handled by inverse probability of censoring "
            "weights from the Kaplan-Meier curve (Uno et al. 2007), assuming independent "
            "censoring; variances allow for the weights being estimated (Blanche et al. 2013)."
        )
    elif tally.rows is not None and tally.rows.sample.study is not None:
        yield (
            f"Rows without a label (n = {reply['n_missing_label']:,}) were stood in for by "
            "labelled rows of like score (Begg and Greenes 1983), with the variance of two-phase "
            "sampling (Alonzo and Pepe 2005)."
        )
    is_weighted = tally.positive.weighted if cases is None else cases.weights is not None
    if is_weighted and tally.has_variance:
        yield "Estimates use the sampling weights, and variances are design-based."
    if tally.is_clustered:
        yield "Clusters, not rows, were taken as the independent units."
    if tally.unresolved().any():
        yield (
            f"Scores were held in {len(tally):,} bins, and those of one bin counted as tied; the "
            "intervals of the areas were widened by the most that this can have moved them."
        )


def _area(auc: Reply, *, is_clustered: bool) -> Iterator[str]:
    yield "The AUC is the empirical estimate, in which a tie counts half (Bamber 1975)."
    if auc["ci_method"] == "none":
        return
    if auc["ci_method"] == "bootstrap":
        yield (
            f"Its interval is the percentile bootstrap (Efron 1979) of {auc['replicates']:,} "
            f"replicates, stratified by class, with seed {auc['seed']}."
        )
    else:
        extended = ", extended to clusters (Obuchowski 1997)" if is_clustered else ""
        yield f"Its variance is from placement values (DeLong et al. 1988){extended}."
        yield _AUC_INTERVALS[auc["ci_method"]]
    yield "The test against 0.5 inverts that interval."
    yield (
        "Where the ROC curve is drawn with a band, the band is pointwise and allows for the "
        "threshold being estimated: it is a score form of the empirical likelihood interval "
        "(Claeskens et al. 2003)."
    )


def _fit(fit: Reply) -> Iterator[str]:
    if fit["binormal"] is None:
        return
    how = f"A binormal curve was fitted {_FITS[fit['binormal_fit']]}"
    if any(note.code == "poor_fit" for note in fit["notes"]):
        yield f"{how}, but missed the empirical curve and is not drawn."
    elif fit["ci_method"] == "none":
        yield f"{how}."
    else:
        yield f"{how}; its AUC has a delta-method interval on the probit scale."


def _threshold(reply: Reply, options: ReportOptions) -> Iterator[str]:
    search = reply["thresholds"]
    if options.threshold is None:
        yield "The threshold was chosen on the same data, to maximise Youden's J (Youden 1950)."
    elif any(note.code == "chosen_on_data" for note in reply["notes"]):
        yield "The threshold that was given maximises Youden's J (Youden 1950) on the same data."
    else:
        yield "The threshold was given."
        return
    if search["threshold_interval"]:
        yield "Its interval encloses the thresholds that a score test does not show to be worse."
    if search["expected"]:
        yield (
            "The sensitivity and specificity to expect on new data come from choosing it anew in "
            f"{search['replicates']:,} bootstrap replicates (seed {search['seed']}), each judged "
            "on the rows that it left out (Efron 1983)."
        )


def _matrix(options: ReportOptions, *, is_plain: bool, is_clustered: bool) -> Iterator[str]:
    cited = (
        "Rao and Scott 1992; Korn and Graubard 1998" if is_clustered else "Korn and Graubard 1998"
    )
    size = "" if is_plain else f", at an effective sample size ({cited})"
    yield (
        "Proportions at the threshold have the score interval (Wilson 1927), widened where needed "
        "to contain the exact interval (Clopper and Pearson 1934) at 1.6 times the error "
        f"rate{size}. Likelihood ratios have the score interval (Koopman 1984), with counts of 1 "
        "to 3 moved up to half a case toward zero."
    )
    if options.prevalence is not None:
        yield (
            f"Predictive values are for a prevalence of {options.prevalence:.10g}, and their "
            "limits follow from the likelihood ratios' by Bayes' rule."
        )


def _others(reply: Reply, options: ReportOptions, *, has_intervals: bool) -> Iterator[str]:
    precision = reply["precision_recall"]
    if precision and not math.isnan(precision["average_precision"].value):
        interval = _PRECISION_INTERVALS.get(precision["ci_method"])
        step_sum = "Average precision is the step sum without interpolation"
        yield f"{step_sum}; it has {interval}." if interval else f"{step_sum}."
    if reply["calibration"]:
        yield from _calibration(reply["calibration"])
    if reply["decision_curve"]:
        yield "The decision curve shows net benefit (Vickers and Elkin 2006)."
    if reply["decision_curve"] and has_intervals:
        yield (
            "Its pointwise limits combine those of the true and the false positives (Agresti and "
            "Coull 1998; Zou and Donner 2008)."
        )
    if precision and options.prevalence is not None:
        yield "For these, the classes were reweighted to the given prevalence."


def _calibration(found: Reply) -> Iterator[str]:
    yield (
        "Calibration is given by observed over expected events, the Brier score (Brier 1950), and "
        "the intercept and slope of a logistic regression on the score's logit (Cox 1958)."
    )
    if not (points := len(found["smooth"]["predicted"])):
        return
    if points <= MOST_UNSMOOTHED:
        yield "With so few distinct scores, its curve is each one's observed rate."
    else:
        yield (
            "Its smooth curve is a logistic regression on a restricted cubic spline in that logit, "
            "with a pointwise band from the penalised fit (Firth 1993)."
        )
    yield (
        "ICI and E90 are the mean and the 90th percentile of the curve's distance from the scores "
        "(Austin and Steyerberg 2019)."
    )
