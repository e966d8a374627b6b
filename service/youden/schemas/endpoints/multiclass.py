"""What `multiclass` takes and returns."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from youden.schemas.data import Data, PredictedColumns
from youden.schemas.fields import IsList, Name, NumberArray, Text, ValueArray
from youden.schemas.options import Confident
from youden.schemas.results import Noted
from youden.stats.inference.intervals import Estimate


class MulticlassData(Data):
    """`labels`, with `class_scores` or with `predictions`."""

    class_scores: dict[Name, NumberArray] = {}
    """For each class, spelt like the labels, each row's score. The highest is the prediction."""
    predictions: ValueArray | None = None
    """Each row's predicted class, spelt like the labels."""


class MulticlassColumns(PredictedColumns):
    score_column: Name = "score"
    """One column of lists, which hold a score for each class."""
    score_columns: Annotated[list[Name], IsList] = []
    """In place of that, a column of scores for each class."""


class MulticlassOptions(Confident):
    classes: Annotated[list[Text], IsList] = []
    """The class of each score, in their order. By default the scores' names, or 0, 1, 2 and so on
    for lists. With predictions, the classes to report, in order."""
    top_k: Annotated[int, Field(ge=1, le=1000)] = 2
    """`top_k_accuracy` counts a row whose class has one of so many highest scores."""


ClassResult = TypedDict(
    "ClassResult",
    {
        "class": str,
        "n_rows": int,
        "auc": Estimate,
        "average_precision": Estimate,
        "sensitivity": Estimate,
        "specificity": Estimate,
        "ppv": Estimate,
        "npv": Estimate,
    },
)


class MulticlassResult(Noted):
    per_class: list[ClassResult]
    """Each class against all the others."""
    classes: list[str]
    confusion_matrix: list[list[float]]
    """A row for each true class, and a column for each predicted one."""
    accuracy: Estimate
    balanced_accuracy: Estimate
    """The mean of the classes' sensitivities."""
    top_k_accuracy: Estimate
    macro_f1: Estimate
    cohen_kappa: Estimate
    mcc: Estimate
    log_loss: Estimate
    auc_macro: Estimate
    """The mean of the classes' AUCs."""
    auc_weighted: Estimate
    """That mean, weighted by the classes' sizes."""
    auc_hand_till: Estimate
    """The mean AUC of each class against each other one, which their sizes do not move."""
    top_k: int
    confidence_level: float
    n_rows: int
    n_dropped: int
    n_missing_label: int
