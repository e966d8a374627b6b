"""What `drift` takes and returns."""

from typing import NotRequired

from youden.schemas.data import Columns, Data
from youden.schemas.fields import Name, Text
from youden.schemas.options import Confident, Directed, Sampling
from youden.schemas.results import Counts, Number, Part, Result
from youden.stats.inference.intervals import Estimate


class DriftData(Data):
    """Scores in any one form, with labels or without, and a `baseline`."""

    baseline: Data | None = None
    """The earlier data. It is read as this data is, unless it says."""


class DriftColumns(Columns):
    split_column: Name | None = None
    """The column that tells the baseline's rows from the rest."""
    baseline_value: Text | None = None
    """The baseline's value in `split_column`."""


class DriftOptions(Directed, Confident):
    threshold: float | None = None
    """Adds the sensitivity, specificity and PPV at this score to `estimated`."""
    sampling: Sampling | None = None
    """`estimated` needs a baseline whose own prevalence holds (`cross_sectional`). The default is
    `case_control` for two samples and histograms, and `cross_sectional` otherwise."""


class Estimated(Part):
    """What these rows' labels should show, if a score still means what it did in the baseline."""

    auc: Estimate
    prevalence: Estimate
    sensitivity: NotRequired[Estimate]
    specificity: NotRequired[Estimate]
    ppv: NotRequired[Estimate]


class Sized(Part):
    n_rows: int | None
    """The rows whose scores were compared, with labels or without."""


class BaselineCounts(Counts, Sized):
    pass


class Compared(Result, Sized):
    psi: Number
    """The population stability index, on the baseline's deciles."""
    ks: Number
    """The largest gap between the two distribution functions."""
    p_value: Number
    """Of Kolmogorov and Smirnov's test that the distributions are the same."""
    confidence_level: float
    baseline: BaselineCounts | None


class DriftResult(Compared):
    p_value_adjusted: NotRequired[Number]
    """In a group: by Holm's method, over all groups."""
    estimated: NotRequired[Estimated]
    """Given when the baseline has labels."""
    share_unsupported: NotRequired[Number]
    """With `estimated`: the share of rows whose scores lie past all of the baseline's."""
