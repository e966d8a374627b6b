# Written by scripts/generate from the schemas. Do not edit.

from youden.errors import Refusal as Refusal
from youden.python.client import Client as Client
from youden.python.local import LOCAL
from youden.python.result import Result as Result

__version__: str
auc = LOCAL.auc
calibration = LOCAL.calibration
columns = LOCAL.columns
compare = LOCAL.compare
compare_groups = LOCAL.compare_groups
compare_many = LOCAL.compare_many
concordance = LOCAL.concordance
decision_curve = LOCAL.decision_curve
drift = LOCAL.drift
likelihood_ratios = LOCAL.likelihood_ratios
measures = LOCAL.measures
monitor = LOCAL.monitor
multiclass = LOCAL.multiclass
precision_recall = LOCAL.precision_recall
predictive_values = LOCAL.predictive_values
prevalence = LOCAL.prevalence
report = LOCAL.report
roc = LOCAL.roc
sample_size = LOCAL.sample_size
summaries = LOCAL.summaries
thresholds = LOCAL.thresholds
