# Written by scripts/generate from the schemas. Do not edit.

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from youden.analyses.shared.endpoint import Endpoint
from youden.ingest.sources import Source
from youden.python.result import Result

_Array: TypeAlias = ArrayLike | Iterable[Any]
_Flag: TypeAlias = bool | np.bool_
_Text: TypeAlias = str | float | date | np.generic

class Calls:
    def answer(self, endpoint: Endpoint[Any], source: Source) -> Result: ...
    def auc(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        max_fpr: SupportsFloat | None = ...,
        min_tpr: SupportsFloat | None = ...,
        replicates: SupportsIndex | None = ...,
        seed: SupportsIndex | None = ...,
        confidence_level: SupportsFloat | None = ...,
        ci_method: Literal["auto", "delong", "logit", "bootstrap", "none"] | None = ...,
        direction: Literal["higher", "lower"] | None = ...,
        method: Literal["empirical", "binormal"] | None = ...,
        binormal_fit: Literal["moments", "ordinal"] | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
    ) -> Result:
        """The area under the ROC curve, whole or partial.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            max_fpr: A partial area over FPR from 0 to this.
            min_tpr: A partial area over TPR from this to 1.
            replicates: How many times a bootstrap resamples. Default: 2000.
            seed: Of a bootstrap's random numbers. The same seed gives the same interval.
                Default: 0.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            ci_method: `auto` holds its coverage in small samples; `delong` is Wald's interval,
                as in pROC. Default: auto.
            direction: `higher`: a row is predicted positive when score >= threshold. `lower`:
                when <=. Default: higher.
            method: `empirical` uses the scores as they are; `binormal` fits a smooth curve.
                Default: empirical.
            binormal_fit: `moments`: class means and standard deviations. `ordinal`: maximum
                likelihood on ranks. Default: moments.
            label_column: The column of true classes. Default: label.
            score_column: The column of scores. A member of a list or a struct is written
                `probability[1]` or `prediction.score`. Default: score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
        """
    def calibration(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        confidence_level: SupportsFloat | None = ...,
        sampling: Literal["cross_sectional", "case_control"] | None = ...,
        prevalence: SupportsFloat | None = ...,
        direction: Literal["higher", "lower"] | None = ...,
        bins: SupportsIndex | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
    ) -> Result:
        """How well probabilities match outcomes.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            sampling: Whether the data's own prevalence holds (`cross_sectional`). The default
                is `case_control` for two samples, histograms and models, and `cross_sectional`
                otherwise.
            prevalence: Replaces the data's own, in every group.
            direction: `higher`: a row is predicted positive when score >= threshold. `lower`:
                when <=. Default: higher.
            bins: The most points on the reliability curve; each holds about as many rows.
                Default: 10.
            label_column: The column of true classes. Default: label.
            score_column: The column of scores. A member of a list or a struct is written
                `probability[1]` or `prediction.score`. Default: score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
        """
    def columns(self, table: object = ..., /, *, sheet: _Text | None = ...) -> Result:
        """A table's columns, and a workbook's sheets.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            sheet: The sheet of a workbook. By default, the first visible one that an analysis
                could read.
        """
    def compare(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        predictions: _Array | None = ...,
        confusion_matrix: Mapping[str, Any] | None = ...,
        baseline_scores: _Array | None = ...,
        baseline_predictions: _Array | None = ...,
        baseline: object | None = ...,
        sampling: Literal["cross_sectional", "case_control"] | None = ...,
        prevalence: SupportsFloat | None = ...,
        max_fpr: SupportsFloat | None = ...,
        min_tpr: SupportsFloat | None = ...,
        replicates: SupportsIndex | None = ...,
        seed: SupportsIndex | None = ...,
        confidence_level: SupportsFloat | None = ...,
        ci_method: Literal["auto", "delong", "logit", "bootstrap", "none"] | None = ...,
        direction: Literal["higher", "lower"] | None = ...,
        measure: Literal[
            "auc",
            "partial_auc",
            "average_precision",
            "concordance",
            "sensitivity_at_specificity",
            "specificity_at_sensitivity",
            "sensitivity",
            "specificity",
            "ppv",
            "npv",
            "accuracy",
            "f1",
            "predicted_prevalence",
            "net_benefit",
            "brier",
            "log_loss",
            "observed_expected",
        ]
        | None = ...,
        threshold: SupportsFloat | None = ...,
        target: SupportsFloat | None = ...,
        baseline_direction: Literal["higher", "lower"] | None = ...,
        baseline_threshold: SupportsFloat | None = ...,
        alternative: Literal["two_sided", "less", "greater"] | None = ...,
        margin: SupportsFloat | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
        prediction_column: _Text | None = ...,
        baseline_score_column: _Text | None = ...,
        baseline_prediction_column: _Text | None = ...,
        split_column: _Text | None = ...,
        baseline_value: _Text | None = ...,
    ) -> Result:
        """The difference from a baseline, paired or unpaired, and its test.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            predictions: Each row's predicted class, spelt like the labels.
            confusion_matrix: The four counts of a 2x2 table, in place of rows. A dict with tp,
                fp, fn, tn.
            baseline_scores: A second score of the same rows, for a paired comparison.
            baseline_predictions: The baseline's predicted class for each of the same rows.
            baseline: Other data, for an unpaired comparison. It is read as this data is, unless
                it says. A dict of such fields as these.
            sampling: Whether the data's own prevalence holds (`cross_sectional`). The default
                is `case_control` for two samples, histograms and models, and `cross_sectional`
                otherwise.
            prevalence: Replaces the data's own, in every group.
            max_fpr: A partial area over FPR from 0 to this.
            min_tpr: A partial area over TPR from this to 1.
            replicates: How many times a bootstrap resamples. Default: 2000.
            seed: Of a bootstrap's random numbers. The same seed gives the same interval.
                Default: 0.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            ci_method: `auto` holds its coverage in small samples; `delong` is Wald's interval,
                as in pROC. Default: auto.
            direction: `higher`: a row is predicted positive when score >= threshold. `lower`:
                when <=. Default: higher.
            measure: What is compared. Default: auc.
            threshold: Turns scores into predictions, for a measure of predictions such as
                sensitivity. For `net_benefit` it is also the risk whose odds a false positive
                costs.
            target: The specificity for `sensitivity_at_specificity`, or the sensitivity for the
                reverse.
            baseline_direction: By default, `direction`.
            baseline_threshold: By default, `threshold`.
            alternative: `less` tests difference < -margin, a real drop; `greater` tests
                difference > -margin. Default: two_sided.
            margin: The drop that a one-sided test lets pass, in the measure's own units.
                Default: 0.
            label_column: The column of true classes. Default: label.
            score_column: The column of scores. A member of a list or a struct is written
                `probability[1]` or `prediction.score`. Default: score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
            prediction_column: Predicted classes, in place of scores and a threshold.
            baseline_score_column: A second score of the same rows, for a paired comparison.
            baseline_prediction_column: The column of the baseline's predicted classes.
            split_column: For an unpaired comparison: the column that tells the baseline's rows
                from the rest.
            baseline_value: The baseline's value in `split_column`.
        """
    def compare_groups(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        predictions: _Array | None = ...,
        confusion_matrix: Mapping[str, Any] | None = ...,
        sampling: Literal["cross_sectional", "case_control"] | None = ...,
        prevalence: SupportsFloat | None = ...,
        max_fpr: SupportsFloat | None = ...,
        min_tpr: SupportsFloat | None = ...,
        replicates: SupportsIndex | None = ...,
        seed: SupportsIndex | None = ...,
        confidence_level: SupportsFloat | None = ...,
        ci_method: Literal["auto", "delong", "logit", "bootstrap", "none"] | None = ...,
        direction: Literal["higher", "lower"] | None = ...,
        measure: Literal[
            "auc",
            "partial_auc",
            "average_precision",
            "concordance",
            "sensitivity_at_specificity",
            "specificity_at_sensitivity",
            "sensitivity",
            "specificity",
            "ppv",
            "npv",
            "accuracy",
            "f1",
            "predicted_prevalence",
            "net_benefit",
            "brier",
            "log_loss",
            "observed_expected",
        ]
        | None = ...,
        threshold: SupportsFloat | None = ...,
        target: SupportsFloat | None = ...,
        reference: Iterable[_Text] | _Text | None = ...,
        average: Literal["equal", "rows", "positives"] | None = ...,
        groups_are: Literal["fixed", "sampled"] | None = ...,
        list_groups: _Flag | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
        prediction_column: _Text | None = ...,
    ) -> Result:
        """One measure across groups: its mean, its gap and ratio, and whether all are equal.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            predictions: Each row's predicted class, spelt like the labels.
            confusion_matrix: The four counts of a 2x2 table, in place of rows. A dict with tp,
                fp, fn, tn.
            sampling: Whether the data's own prevalence holds (`cross_sectional`). The default
                is `case_control` for two samples, histograms and models, and `cross_sectional`
                otherwise.
            prevalence: Replaces the data's own, in every group.
            max_fpr: A partial area over FPR from 0 to this.
            min_tpr: A partial area over TPR from this to 1.
            replicates: How many times a bootstrap resamples. Default: 2000.
            seed: Of a bootstrap's random numbers. The same seed gives the same interval.
                Default: 0.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            ci_method: `auto` holds its coverage in small samples; `delong` is Wald's interval,
                as in pROC. Default: auto.
            direction: `higher`: a row is predicted positive when score >= threshold. `lower`:
                when <=. Default: higher.
            measure: What is compared. Default: auc.
            threshold: Turns scores into predictions, for a measure of predictions such as
                sensitivity. For `net_benefit` it is also the risk whose odds a false positive
                costs.
            target: The specificity for `sensitivity_at_specificity`, or the sensitivity for the
                reverse.
            reference: The group that the others are compared with: its value of each key, in
                their order or as `name=value`. By default each group is compared with the rest.
            average: What a group counts for in `mean`: the same as any other, its rows or its
                positives. Default: equal.
            groups_are: Whether `mean` is about just these groups, or about all that they are a
                sample of, such as all users. The default is `sampled` from 30 groups.
            list_groups: False leaves out `groups`, for when there are very many. Default: True.
            label_column: The column of true classes. Default: label.
            score_column: The column of scores. A member of a list or a struct is written
                `probability[1]` or `prediction.score`. Default: score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
            prediction_column: Predicted classes, in place of scores and a threshold.
        """
    def compare_many(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        named_scores: Mapping[Any, _Array] | _Array | None = ...,
        sampling: Literal["cross_sectional", "case_control"] | None = ...,
        prevalence: SupportsFloat | None = ...,
        max_fpr: SupportsFloat | None = ...,
        min_tpr: SupportsFloat | None = ...,
        replicates: SupportsIndex | None = ...,
        seed: SupportsIndex | None = ...,
        confidence_level: SupportsFloat | None = ...,
        ci_method: Literal["auto", "delong", "logit", "bootstrap", "none"] | None = ...,
        direction: Literal["higher", "lower"] | None = ...,
        measure: Literal[
            "auc",
            "partial_auc",
            "average_precision",
            "concordance",
            "sensitivity_at_specificity",
            "specificity_at_sensitivity",
            "sensitivity",
            "specificity",
            "ppv",
            "npv",
            "accuracy",
            "f1",
            "predicted_prevalence",
            "net_benefit",
            "brier",
            "log_loss",
            "observed_expected",
        ]
        | None = ...,
        threshold: SupportsFloat | None = ...,
        target: SupportsFloat | None = ...,
        lower: Iterable[_Text] | _Text | None = ...,
        reference: _Text | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
        score_columns: Iterable[_Text] | _Text | None = ...,
    ) -> Result:
        """Many scores of the same rows: a ranking, one test of all, and adjusted differences.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            named_scores: For each name, each row's score. A row that lacks any of them is
                missing for all.
            sampling: Whether the data's own prevalence holds (`cross_sectional`). The default
                is `case_control` for two samples, histograms and models, and `cross_sectional`
                otherwise.
            prevalence: Replaces the data's own, in every group.
            max_fpr: A partial area over FPR from 0 to this.
            min_tpr: A partial area over TPR from this to 1.
            replicates: How many times a bootstrap resamples. Default: 2000.
            seed: Of a bootstrap's random numbers. The same seed gives the same interval.
                Default: 0.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            ci_method: `auto` holds its coverage in small samples; `delong` is Wald's interval,
                as in pROC. Default: auto.
            direction: `higher`: a row is predicted positive when score >= threshold. `lower`:
                when <=. Default: higher.
            measure: What is compared. Default: auc.
            threshold: Turns scores into predictions, for a measure of predictions such as
                sensitivity. For `net_benefit` it is also the risk whose odds a false positive
                costs.
            target: The specificity for `sensitivity_at_specificity`, or the sensitivity for the
                reverse.
            lower: The scores whose lower values look positive.
            reference: The score that each other is compared with. Without it, all pairs are
                compared.
            label_column: The column of true classes. Default: label.
            score_column: The column of scores. A member of a list or a struct is written
                `probability[1]` or `prediction.score`. Default: score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
            score_columns: The two or more columns to compare. A row that lacks any of them is
                missing for all.
        """
    def concordance(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        confidence_level: SupportsFloat | None = ...,
        direction: Literal["higher", "lower"] | None = ...,
        ci_method: Literal["auto", "delong", "logit", "none"] | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
    ) -> Result:
        """Harrell's and Uno's C, of scores against censored times.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            direction: `higher`: a row is predicted positive when score >= threshold. `lower`:
                when <=. Default: higher.
            ci_method: `auto` holds its coverage with few events; `delong` is Wald's interval,
                as in R. Default: auto.
            label_column: The column of true classes. Default: label.
            score_column: The column of scores. A member of a list or a struct is written
                `probability[1]` or `prediction.score`. Default: score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
        """
    def decision_curve(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        confidence_level: SupportsFloat | None = ...,
        sampling: Literal["cross_sectional", "case_control"] | None = ...,
        prevalence: SupportsFloat | None = ...,
        direction: Literal["higher", "lower"] | None = ...,
        at_thresholds: Iterable[SupportsFloat] | SupportsFloat | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
    ) -> Result:
        """Net benefit at each threshold probability.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            sampling: Whether the data's own prevalence holds (`cross_sectional`). The default
                is `case_control` for two samples, histograms and models, and `cross_sectional`
                otherwise.
            prevalence: Replaces the data's own, in every group.
            direction: `higher`: a row is predicted positive when score >= threshold. `lower`:
                when <=. Default: higher.
            at_thresholds: Threshold probabilities; by default 0.01, 0.02, ..., 0.99.
            label_column: The column of true classes. Default: label.
            score_column: The column of scores. A member of a list or a struct is written
                `probability[1]` or `prediction.score`. Default: score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
        """
    def drift(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        baseline: object | None = ...,
        confidence_level: SupportsFloat | None = ...,
        direction: Literal["higher", "lower"] | None = ...,
        threshold: SupportsFloat | None = ...,
        sampling: Literal["cross_sectional", "case_control"] | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
        split_column: _Text | None = ...,
        baseline_value: _Text | None = ...,
    ) -> Result:
        """How far scores have moved from a baseline's, and what their labels should then show.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            baseline: The earlier data. It is read as this data is, unless it says. A dict of
                such fields as these.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            direction: `higher`: a row is predicted positive when score >= threshold. `lower`:
                when <=. Default: higher.
            threshold: Adds the sensitivity, specificity and PPV at this score to `estimated`.
            sampling: `estimated` needs a baseline whose own prevalence holds
                (`cross_sectional`). The default is `case_control` for two samples and
                histograms, and `cross_sectional` otherwise.
            label_column: The column of true classes. Default: label.
            score_column: The column of scores. A member of a list or a struct is written
                `probability[1]` or `prediction.score`. Default: score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
            split_column: The column that tells the baseline's rows from the rest.
            baseline_value: The baseline's value in `split_column`.
        """
    def likelihood_ratios(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        sampling: Literal["cross_sectional", "case_control"] | None = ...,
        prevalence: SupportsFloat | None = ...,
        confidence_level: SupportsFloat | None = ...,
        proportion_ci: Literal["auto", "wilson", "exact"] | None = ...,
        ratio_ci: Literal["score", "log"] | None = ...,
        direction: Literal["higher", "lower"] | None = ...,
        cuts: Iterable[SupportsFloat] | SupportsFloat | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
    ) -> Result:
        """A likelihood ratio for each band of scores.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            sampling: Whether the data's own prevalence holds (`cross_sectional`). The default
                is `case_control` for two samples, histograms and models, and `cross_sectional`
                otherwise.
            prevalence: Replaces the data's own, in every group.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            proportion_ci: `auto` is Wilson's interval, a little wider where counts are few, so
                that a 95% interval never covers under 92%. `wilson` is his as it stands;
                `exact` is Clopper and Pearson's. Default: auto.
            ratio_ci: `score` works with empty cells. With `log`, PPV and NPV have Mercaldo's
                logit interval. Default: score.
            direction: `higher`: a row is predicted positive when score >= threshold. `lower`:
                when <=. Default: higher.
            cuts: Up to 100 scores that part the bands. By default each rating is a band, if
                there are at most 12 distinct scores, and otherwise each fifth of all rows.
                Groups share the cuts.
            label_column: The column of true classes. Default: label.
            score_column: The column of scores. A member of a list or a struct is written
                `probability[1]` or `prediction.score`. Default: score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
        """
    def measures(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        predictions: _Array | None = ...,
        confusion_matrix: Mapping[str, Any] | None = ...,
        sampling: Literal["cross_sectional", "case_control", "by_prediction"] | None = ...,
        prevalence: SupportsFloat | None = ...,
        confidence_level: SupportsFloat | None = ...,
        proportion_ci: Literal["auto", "wilson", "exact"] | None = ...,
        ratio_ci: Literal["score", "log"] | None = ...,
        direction: Literal["higher", "lower"] | None = ...,
        threshold: SupportsFloat | None = ...,
        top_k: SupportsIndex | None = ...,
        predicted_prevalence: SupportsFloat | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
        prediction_column: _Text | None = ...,
    ) -> Result:
        """Sensitivity, specificity and the other measures of a confusion matrix.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            predictions: Each row's predicted class, spelt like the labels.
            confusion_matrix: The four counts of a 2x2 table, in place of rows. A dict with tp,
                fp, fn, tn.
            sampling: What the study fixed: nothing (`cross_sectional`), the class sizes
                (`case_control`, the default for two samples, histograms and models) or the
                predictions' (`by_prediction`).
            prevalence: Replaces the data's own, in every group.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            proportion_ci: `auto` is Wilson's interval, a little wider where counts are few, so
                that a 95% interval never covers under 92%. `wilson` is his as it stands;
                `exact` is Clopper and Pearson's. Default: auto.
            ratio_ci: `score` works with empty cells. With `log`, PPV and NPV have Mercaldo's
                logit interval. Default: score.
            direction: `higher`: a row is predicted positive when score >= threshold. `lower`:
                when <=. Default: higher.
            threshold: Turns scores into predictions.
            top_k: In place of `threshold`: predict this many of the most positive-looking rows
                positive, with any that tie with the last. Rows count by their frequencies and
                weights, in each group apart.
            predicted_prevalence: With `by_prediction`: the share of the population that is
                predicted positive.
            label_column: The column of true classes. Default: label.
            score_column: The column of scores. A member of a list or a struct is written
                `probability[1]` or `prediction.score`. Default: score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
            prediction_column: Predicted classes, in place of scores and a threshold.
        """
    def monitor(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        predictions: _Array | None = ...,
        confusion_matrix: Mapping[str, Any] | None = ...,
        sampling: Literal["cross_sectional", "case_control"] | None = ...,
        prevalence: SupportsFloat | None = ...,
        max_fpr: SupportsFloat | None = ...,
        min_tpr: SupportsFloat | None = ...,
        replicates: SupportsIndex | None = ...,
        seed: SupportsIndex | None = ...,
        confidence_level: SupportsFloat | None = ...,
        ci_method: Literal["auto", "delong", "logit", "bootstrap", "none"] | None = ...,
        direction: Literal["higher", "lower"] | None = ...,
        measure: Literal[
            "auc",
            "partial_auc",
            "average_precision",
            "concordance",
            "sensitivity_at_specificity",
            "specificity_at_sensitivity",
            "sensitivity",
            "specificity",
            "ppv",
            "npv",
            "accuracy",
            "f1",
            "predicted_prevalence",
            "net_benefit",
            "brier",
            "log_loss",
            "observed_expected",
            "psi",
        ]
        | None = ...,
        threshold: SupportsFloat | None = ...,
        target: SupportsFloat | None = ...,
        baseline_until: _Text,
        watch_until: _Text | None = ...,
        margin: SupportsFloat | None = ...,
        false_alarm_rate: SupportsFloat | None = ...,
        per_windows: SupportsIndex | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
        prediction_column: _Text | None = ...,
    ) -> Result:
        """A measure over time in each segment, with an alarm when it has got worse.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            predictions: Each row's predicted class, spelt like the labels.
            confusion_matrix: The four counts of a 2x2 table, in place of rows. A dict with tp,
                fp, fn, tn.
            sampling: Whether the data's own prevalence holds (`cross_sectional`). The default
                is `case_control` for two samples, histograms and models, and `cross_sectional`
                otherwise.
            prevalence: Replaces the data's own, in every group.
            max_fpr: A partial area over FPR from 0 to this.
            min_tpr: A partial area over TPR from this to 1.
            replicates: How many times a bootstrap resamples. Default: 2000.
            seed: Of a bootstrap's random numbers. The same seed gives the same interval.
                Default: 0.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            ci_method: `auto` holds its coverage in small samples; `delong` is Wald's interval,
                as in pROC. Default: auto.
            direction: `higher`: a row is predicted positive when score >= threshold. `lower`:
                when <=. Default: higher.
            measure: What is watched. `psi` and `predicted_prevalence` need no labels. Default:
                auc.
            threshold: Turns scores into predictions, for a measure of predictions such as
                sensitivity. For `net_benefit` it is also the risk whose odds a false positive
                costs.
            target: The specificity for `sensitivity_at_specificity`, or the sensitivity for the
                reverse.
            baseline_until: A time. The windows that have ended by then are the baseline, and
                later ones are watched.
            watch_until: A time, such as now. Windows that have not ended by then are left out,
                and those that have are listed even if no segment has data. By default, the end
                of the last window with data.
            margin: A change for the worse that is let pass, in the measure's own units.
                Default: 0.
            false_alarm_rate: The chance of any false alarm in `per_windows` windows, from all
                segments together. Default: 0.05.
            per_windows: The default is a week of hours. Default: 168.
            label_column: The column of true classes. Default: label.
            score_column: The column of scores. A member of a list or a struct is written
                `probability[1]` or `prediction.score`. Default: score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
            prediction_column: Predicted classes, in place of scores and a threshold.
        """
    def multiclass(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        class_scores: Mapping[Any, _Array] | _Array | None = ...,
        predictions: _Array | None = ...,
        confidence_level: SupportsFloat | None = ...,
        classes: Iterable[_Text] | _Text | None = ...,
        top_k: SupportsIndex | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
        prediction_column: _Text | None = ...,
        score_columns: Iterable[_Text] | _Text | None = ...,
    ) -> Result:
        """Measures of three or more classes, each with its interval.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            class_scores: For each class, spelt like the labels, each row's score. The highest
                is the prediction.
            predictions: Each row's predicted class, spelt like the labels.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            classes: The class of each score, in their order. By default the scores' names, or
                0, 1, 2 and so on for lists. With predictions, the classes to report, in order.
            top_k: `top_k_accuracy` counts a row whose class has one of so many highest scores.
                Default: 2.
            label_column: The column of true classes. Default: label.
            score_column: One column of lists, which hold a score for each class. Default:
                score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
            prediction_column: Predicted classes, in place of scores and a threshold.
            score_columns: In place of that, a column of scores for each class.
        """
    def precision_recall(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        max_points: SupportsIndex | None = ...,
        sampling: Literal["cross_sectional", "case_control"] | None = ...,
        prevalence: SupportsFloat | None = ...,
        replicates: SupportsIndex | None = ...,
        seed: SupportsIndex | None = ...,
        confidence_level: SupportsFloat | None = ...,
        ci_method: Literal["auto", "delong", "logit", "bootstrap", "none"] | None = ...,
        direction: Literal["higher", "lower"] | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
    ) -> Result:
        """The precision-recall curve and average precision.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            max_points: The most points to return; 0 for every one. Default: 1000.
            sampling: Whether the data's own prevalence holds (`cross_sectional`). The default
                is `case_control` for two samples, histograms and models, and `cross_sectional`
                otherwise.
            prevalence: Replaces the data's own, in every group.
            replicates: How many times a bootstrap resamples. Default: 2000.
            seed: Of a bootstrap's random numbers. The same seed gives the same interval.
                Default: 0.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            ci_method: `auto` holds its coverage in small samples; `delong` is Wald's interval,
                as in pROC. Default: auto.
            direction: `higher`: a row is predicted positive when score >= threshold. `lower`:
                when <=. Default: higher.
            label_column: The column of true classes. Default: label.
            score_column: The column of scores. A member of a list or a struct is written
                `probability[1]` or `prediction.score`. Default: score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
        """
    def predictive_values(
        self,
        /,
        *,
        n_positive: SupportsIndex | None = ...,
        n_negative: SupportsIndex | None = ...,
        confidence_level: SupportsFloat | None = ...,
        proportion_ci: Literal["auto", "wilson", "exact"] | None = ...,
        ratio_ci: Literal["score", "log"] | None = ...,
        sensitivity: SupportsFloat | None = ...,
        specificity: SupportsFloat | None = ...,
        lr_positive: SupportsFloat | None = ...,
        lr_negative: SupportsFloat | None = ...,
        prevalence: SupportsFloat | None = ...,
        prevalence_n: SupportsIndex | None = ...,
        prevalences: Iterable[SupportsFloat] | SupportsFloat | None = ...,
    ) -> Result:
        """PPV and NPV at a prevalence, by Bayes' rule.

        Args:
            n_positive: The positives in the study behind `sensitivity`. With `n_negative`,
                intervals allow for the two rates being estimates.
            n_negative: The negatives in the study behind `specificity`.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            proportion_ci: `auto` is Wilson's interval, a little wider where counts are few, so
                that a 95% interval never covers under 92%. `wilson` is his as it stands;
                `exact` is Clopper and Pearson's. Default: auto.
            ratio_ci: `score` works with empty cells. With `log`, PPV and NPV have Mercaldo's
                logit interval. Default: score.
            sensitivity: The share of positives that test positive.
            specificity: The share of negatives that test negative.
            lr_positive: In place of the two rates: the likelihood ratio of a positive result,
                which gives PPV.
            lr_negative: In place of the two rates: the likelihood ratio of a negative result,
                which gives NPV.
            prevalence: The share of positives where the test is used.
            prevalence_n: The size of the survey that measured `prevalence`. Intervals then
                allow for its error.
            prevalences: A sweep, returned as `curve`. Each is taken as known.
        """
    def prevalence(
        self,
        /,
        *,
        n_positive: SupportsIndex | None = ...,
        n_negative: SupportsIndex | None = ...,
        confidence_level: SupportsFloat | None = ...,
        proportion_ci: Literal["auto", "wilson", "exact"] | None = ...,
        test_positive: SupportsIndex,
        n_tested: SupportsIndex,
        sensitivity: SupportsFloat,
        specificity: SupportsFloat,
    ) -> Result:
        """The true prevalence, from a survey with an imperfect test.

        Args:
            n_positive: The positives in the study behind `sensitivity`. With `n_negative`,
                intervals allow for the two rates being estimates.
            n_negative: The negatives in the study behind `specificity`.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            proportion_ci: `auto` is Wilson's interval, a little wider where counts are few, so
                that a 95% interval never covers under 92%. `wilson` is his as it stands;
                `exact` is Clopper and Pearson's. Default: auto.
            test_positive: How many in the survey tested positive.
            n_tested: How many the survey tested.
            sensitivity: The share of positives that test positive.
            specificity: The share of negatives that test negative.
        """
    def report(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        max_points: SupportsIndex | None = ...,
        replicates: SupportsIndex | None = ...,
        seed: SupportsIndex | None = ...,
        sampling: Literal["cross_sectional", "case_control"] | None = ...,
        prevalence: SupportsFloat | None = ...,
        confidence_level: SupportsFloat | None = ...,
        direction: Literal["higher", "lower"] | None = ...,
        ci_method: Literal["auto", "delong", "logit", "bootstrap", "none"] | None = ...,
        binormal_fit: Literal["auto", "moments", "ordinal"] | None = ...,
        threshold: SupportsFloat | None = ...,
        bins: SupportsIndex | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
    ) -> Result:
        """Every analysis that applies, from one upload.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            max_points: The most points to return; 0 for every one. Default: 1000.
            replicates: How many times a bootstrap resamples. Default: 2000.
            seed: Of a bootstrap's random numbers. The same seed gives the same interval.
                Default: 0.
            sampling: Whether the data's own prevalence holds (`cross_sectional`). The default
                is `case_control` for two samples, histograms and models, and `cross_sectional`
                otherwise.
            prevalence: Replaces the data's own, in every group.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            direction: `higher`: a row is predicted positive when score >= threshold. `lower`:
                when <=. Default: higher.
            ci_method: For the AUC and the average precision. `delong` is Wald's interval, as in
                pROC. Default: auto.
            binormal_fit: `auto` is the fit by `moments`, or the `ordinal` one where the first
                misses the data. Default: auto.
            threshold: Where to take the measures; by default at the first threshold that is
                best by Youden's J.
            bins: The most bins in the score distributions. Default: 40.
            label_column: The column of true classes. Default: label.
            score_column: The column of scores. A member of a list or a struct is written
                `probability[1]` or `prediction.score`. Default: score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
        """
    def roc(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        max_points: SupportsIndex | None = ...,
        replicates: SupportsIndex | None = ...,
        seed: SupportsIndex | None = ...,
        confidence_level: SupportsFloat | None = ...,
        ci_method: Literal["auto", "delong", "logit", "bootstrap", "none"] | None = ...,
        direction: Literal["higher", "lower"] | None = ...,
        method: Literal["empirical", "binormal"] | None = ...,
        binormal_fit: Literal["moments", "ordinal"] | None = ...,
        max_error: SupportsFloat | None = ...,
        at_thresholds: Iterable[SupportsFloat] | SupportsFloat | None = ...,
        at_fpr: Iterable[SupportsFloat] | SupportsFloat | None = ...,
        at_tpr: Iterable[SupportsFloat] | SupportsFloat | None = ...,
        band: Literal["pointwise", "simultaneous"] | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
    ) -> Result:
        """The ROC curve, empirical or binormal.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            max_points: The most points to return; 0 for every one. Default: 1000.
            replicates: How many times a bootstrap resamples. Default: 2000.
            seed: Of a bootstrap's random numbers. The same seed gives the same interval.
                Default: 0.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            ci_method: `auto` holds its coverage in small samples; `delong` is Wald's interval,
                as in pROC. Default: auto.
            direction: `higher`: a row is predicted positive when score >= threshold. `lower`:
                when <=. Default: higher.
            method: `empirical` uses the scores as they are; `binormal` fits a smooth curve.
                Default: empirical.
            binormal_fit: `moments`: class means and standard deviations. `ordinal`: maximum
                likelihood on ranks. Default: moments.
            max_error: In place of `max_points`: keep enough points to stay this close to the
                whole curve.
            at_thresholds: Return just the points at these thresholds.
            at_fpr: Return just the best attainable point whose FPR does not pass each of these,
                with limits for its TPR: the sensitivity at a specificity of 1 - FPR.
            at_tpr: Return just the best attainable point whose TPR reaches each of these, with
                limits for its FPR: 1 - the specificity at that sensitivity.
            band: Give confidence limits along the curve. `pointwise` ones hold at each point
                alone, and `simultaneous` ones at all points at once.
            label_column: The column of true classes. Default: label.
            score_column: The column of scores. A member of a list or a struct is written
                `probability[1]` or `prediction.score`. Default: score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
        """
    def sample_size(
        self,
        /,
        *,
        auc: SupportsFloat | None = ...,
        null_auc: SupportsFloat | None = ...,
        baseline_auc: SupportsFloat | None = ...,
        correlation: SupportsFloat | None = ...,
        margin: SupportsFloat | None = ...,
        ci_method: Literal["auto", "delong"] | None = ...,
        sensitivity: SupportsFloat | None = ...,
        specificity: SupportsFloat | None = ...,
        null_sensitivity: SupportsFloat | None = ...,
        null_specificity: SupportsFloat | None = ...,
        power: SupportsFloat | None = ...,
        alpha: SupportsFloat | None = ...,
        alternative: Literal["two_sided", "greater"] | None = ...,
        half_width: SupportsFloat | None = ...,
        confidence_level: SupportsFloat | None = ...,
        negatives_per_positive: SupportsFloat | None = ...,
        sampling: Literal["cross_sectional", "case_control"] | None = ...,
        prevalence: SupportsFloat | None = ...,
    ) -> Result:
        """How many cases a study needs.

        Args:
            auc: The AUC that is expected.
            null_auc: The AUC that the study is to rule out; 0.5 by default.
            baseline_auc: The AUC expected of another marker on the same cases, to be told from
                `auc`.
            correlation: With `baseline_auc`: that of the two markers' scores, within a class.
            margin: With `baseline_auc` and `greater`: how far below it `auc` may be and still
                pass. Default: 0.
            ci_method: The test of AUCs to plan for. `delong` gives the sizes of pROC's
                `power.roc.test`. Default: auto.
            sensitivity: The sensitivity that is expected.
            specificity: The specificity that is expected.
            null_sensitivity: The sensitivity that the study is to show the test exceeds.
            null_specificity: The specificity that the study is to show the test exceeds.
            power: The chance of finding the difference if it is there; for two rates, of each.
                Default: 0.8.
            alpha: The test's size: its chance of a false finding. Default: 0.05.
            alternative: Whether the test is two-sided or one-sided. Default: two_sided.
            half_width: Half the width wanted of the interval of the AUC, of the difference, or
                of each rate.
            confidence_level: Of the interval that `half_width` is of. Default: 0.95.
            negatives_per_positive: How many negatives are recruited for each positive. Default:
                1.
            sampling: `cross_sectional`, the default when `prevalence` is given, recruits
                without regard to class, so that the prevalence sets the classes' shares.
            prevalence: The share of positives among those recruited.
        """
    def summaries(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
    ) -> Result:
        """A small, mergeable stand-in for rows.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            label_column: The column of true classes. Default: label.
            score_column: The column of scores. A member of a list or a struct is written
                `probability[1]` or `prediction.score`. Default: score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
        """
    def thresholds(
        self,
        table: object = ...,
        /,
        *,
        group_by: Iterable[_Text] | _Text | None = ...,
        window: _Text | None = ...,
        rolling: SupportsIndex | None = ...,
        timezone: _Text | None = ...,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = ...,
        positive_label: _Text | None = ...,
        missing: Literal["error", "drop", "adjust"] | None = ...,
        horizon: SupportsFloat | None = ...,
        labels: _Array | None = ...,
        scores: _Array | None = ...,
        weights: _Array | None = ...,
        frequencies: _Array | None = ...,
        clusters: _Array | None = ...,
        groups: Mapping[Any, _Array] | _Array | None = ...,
        timestamps: _Array | None = ...,
        times: _Array | None = ...,
        positive_scores: _Array | None = ...,
        negative_scores: _Array | None = ...,
        single_precision: _Flag | None = ...,
        histogram: Mapping[str, Any] | None = ...,
        binormal: Mapping[str, Any] | None = ...,
        summaries: Iterable[Mapping[str, Any]] | None = ...,
        replicates: SupportsIndex | None = ...,
        seed: SupportsIndex | None = ...,
        sampling: Literal["cross_sectional", "case_control"] | None = ...,
        prevalence: SupportsFloat | None = ...,
        confidence_level: SupportsFloat | None = ...,
        direction: Literal["higher", "lower"] | None = ...,
        criterion: Literal[
            "youden",
            "closest_top_left",
            "f1",
            "cost",
            "min_sensitivity",
            "min_specificity",
            "min_ppv",
        ]
        | None = ...,
        cost_fp: SupportsFloat | None = ...,
        cost_fn: SupportsFloat | None = ...,
        target: SupportsFloat | None = ...,
        assured: _Flag | None = ...,
        expected: _Flag | None = ...,
        label_column: _Text | None = ...,
        score_column: _Text | None = ...,
        weight_column: _Text | None = ...,
        frequency_column: _Text | None = ...,
        cluster_column: _Text | None = ...,
        timestamp_column: _Text | None = ...,
        time_column: _Text | None = ...,
        sheet: _Text | None = ...,
    ) -> Result:
        """The best threshold, and what to expect of it.

        Args:
            table: A data frame, a dict of columns, or the path of a file or a folder of parts.
            group_by: The columns, or the summaries' keys, that split the data into groups.
            window: Also split the data by its timestamps: `hour`, `day`, `week`, `month`,
                `quarter`, `year`, or a count and a unit, such as `15min`, `6h` or `7d`. Weeks
                start on Monday.
            rolling: How many windows each result covers: its own and those before it, empty
                ones included. Default: 1.
            timezone: The IANA zone of windows, and of timestamps that have no offset. Default:
                UTC.
            timestamp_unit: For timestamps that are numbers since 1970. Not needed for times
                from 1990 to 2100.
            positive_label: Needed unless labels are 0/1, -1/1, true/false, yes/no or
                positive/negative.
            missing: What to do with a row that has a missing value. Dropped rows are counted.
                With `adjust`, labelled rows of like score stand in for rows without a label,
                and other rows are dropped. Default: error.
            horizon: With follow-up times: the time by which the event makes a row positive, in
                their unit.
            labels: Each row's true class.
            scores: Each row's score.
            weights: Sampling weights, such as 100 for a negative that was kept one time in 100.
            frequencies: Whole numbers: how many times each row occurs.
            clusters: Rows with the same value, such as a patient, are not independent.
            groups: For each name, each row's value. Every combination gets a result of its own.
            timestamps: For `window`: RFC 3339, or numbers since 1970.
            times: How long each row was followed. Its label says whether that ended in the
                event.
            positive_scores: The positives' scores. With `negative_scores`, in place of labelled
                rows.
            negative_scores: The negatives' scores.
            single_precision: Whether the scores were 32-bit floats, which JSON cannot show.
                Thresholds are then rounded as the scores were, so that a score of 0.7 reaches a
                threshold of 0.7. Default: False.
            histogram: Each class's counts in bins of the score, in place of rows. A dict with
                edges, positive, negative.
            binormal: Each class's mean and standard deviation, in place of rows. A dict with
                positive, negative.
            summaries: Results of `summaries`, in place of their rows. They are merged. A list
                of dicts with summary, key, timestamp, until.
            replicates: How many times a bootstrap resamples. Default: 2000.
            seed: Of a bootstrap's random numbers. The same seed gives the same interval.
                Default: 0.
            sampling: Whether the data's own prevalence holds (`cross_sectional`). The default
                is `case_control` for two samples, histograms and models, and `cross_sectional`
                otherwise.
            prevalence: Replaces the data's own, in every group.
            confidence_level: The share of samples in which an interval should hold the true
                value. Default: 0.95.
            direction: `higher`: a row is predicted positive when score >= threshold. `lower`:
                when <=. Default: higher.
            criterion: What makes a threshold best. `youden` is the highest sensitivity +
                specificity. Default: youden.
            cost_fp: With `cost`: the cost of a false positive. Default: 1.
            cost_fn: With `cost`: the cost of a false negative. Default: 1.
            target: With a `min_` criterion: the least that is acceptable.
            assured: Hold the lower confidence limit to the target, not just the estimate.
                Default: False.
            expected: Whether to resample for the out-of-sample sensitivity and specificity.
                Default: True.
            label_column: The column of true classes. Default: label.
            score_column: The column of scores. A member of a list or a struct is written
                `probability[1]` or `prediction.score`. Default: score.
            weight_column: Sampling weights.
            frequency_column: Whole numbers: how many times each row occurs.
            cluster_column: Rows with the same value, such as a patient, are not independent.
            timestamp_column: For `window`. Default: timestamp.
            time_column: How long each row was followed. Its label says whether that ended in
                the event.
            sheet: The sheet of a workbook. By default, the first visible one that has the named
                columns.
        """
