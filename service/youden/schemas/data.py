"""The forms that data takes: fields of a JSON body, or the names of a table's columns."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from youden.schemas.fields import (
    BinArray,
    Count,
    IsList,
    Name,
    NumberArray,
    Request,
    Text,
    TimeArray,
    ValueArray,
)
from youden.schemas.grouping import MOST_KEYS, Grouped
from youden.schemas.stored import StoredSummary

Mass: TypeAlias = Annotated[float, Field(ge=0)]


class Bins(Request):
    """One class's histogram."""

    counts: BinArray
    """k counts, or sums of weights."""
    underflow: Mass = 0
    overflow: Mass = 0
    variances: BinArray | None = None
    """For weighted events, each bin's sum of squared weights."""
    underflow_variance: Mass = 0
    overflow_variance: Mass = 0


class Histogram(Request):
    edges: BinArray
    """k + 1 increasing edges. A bin holds its lower edge and not its upper one."""
    positive: Bins
    negative: Bins


class Gaussian(Request):
    mean: Annotated[float, Field(ge=-1e50, le=1e50)]
    sd: Annotated[float, Field(ge=1e-50, le=1e50)]


class BinormalModel(Request):
    positive: Gaussian
    negative: Gaussian


class ConfusionCounts(Request):
    tp: Count
    fp: Count
    fn: Count
    tn: Count


class Reading(Grouped):
    """How rows are read, in any format."""

    positive_label: Text | None = None
    """Needed unless labels are 0/1, -1/1, true/false, yes/no or positive/negative."""
    missing: Literal["error", "drop", "adjust"] = "error"
    """What to do with a row that has a missing value. Dropped rows are counted. With `adjust`,
    labelled rows of like score stand in for rows without a label, and other rows are dropped."""
    horizon: Annotated[float, Field(ge=0)] | None = None
    """With follow-up times: the time by which the event makes a row positive, in their unit."""


class Data(Reading):
    """Exactly one form: rows, two samples, a histogram, a binormal model or summaries."""

    labels: ValueArray | None = None
    """Each row's true class."""
    scores: NumberArray | None = None
    """Each row's score."""
    weights: NumberArray | None = None
    """Sampling weights, such as 100 for a negative that was kept one time in 100."""
    frequencies: NumberArray | None = None
    """Whole numbers: how many times each row occurs."""
    clusters: ValueArray | None = None
    """Rows with the same value, such as a patient, are not independent."""
    groups: Annotated[dict[Name, ValueArray], Field(max_length=MOST_KEYS)] = {}
    """For each name, each row's value. Every combination gets a result of its own."""
    timestamps: TimeArray | None = None
    """For `window`: RFC 3339, or numbers since 1970."""
    times: NumberArray | None = None
    """How long each row was followed. Its label says whether that ended in the event."""
    positive_scores: NumberArray | None = None
    """The positives' scores. With `negative_scores`, in place of labelled rows."""
    negative_scores: NumberArray | None = None
    """The negatives' scores."""
    single_precision: bool = False
    """Whether the scores were 32-bit floats, which JSON cannot show. Thresholds are then rounded as
    the scores were, so that a score of 0.7 reaches a threshold of 0.7."""
    histogram: Histogram | None = None
    """Each class's counts in bins of the score, in place of rows."""
    binormal: BinormalModel | None = None
    """Each class's mean and standard deviation, in place of rows."""
    summaries: Annotated[list[StoredSummary], IsList] | None = None
    """Results of `summaries`, in place of their rows. They are merged."""


class PredictedData(Data):
    """Exactly one form of data; or `labels` with `predictions`; or a confusion matrix."""

    predictions: ValueArray | None = None
    """Each row's predicted class, spelt like the labels."""
    confusion_matrix: ConfusionCounts | None = None
    """The four counts of a 2x2 table, in place of rows."""


class Columns(Reading):
    """Which columns of a table to read."""

    label_column: Name = "label"
    """The column of true classes."""
    score_column: Name = "score"
    """The column of scores. A member of a list or a struct is written `probability[1]` or
    `prediction.score`."""
    weight_column: Name | None = None
    """Sampling weights."""
    frequency_column: Name | None = None
    """Whole numbers: how many times each row occurs."""
    cluster_column: Name | None = None
    """Rows with the same value, such as a patient, are not independent."""
    timestamp_column: Name = "timestamp"
    """For `window`."""
    time_column: Name | None = None
    """How long each row was followed. Its label says whether that ended in the event."""
    sheet: Name | None = None
    """The sheet of a workbook. By default, the first visible one that has the named columns."""


class PredictedColumns(Columns):
    prediction_column: Name | None = None
    """Predicted classes, in place of scores and a threshold."""
