"""The works that a methods paragraph may cite, by the words with which it cites them."""

from functools import lru_cache

WORKS = {
    "Agresti and Coull 1998": 'Agresti A, Coull BA. Approximate is better than "exact" for '
    "interval estimation of binomial proportions. Am Stat 1998;52:119.",
    "Alonzo and Pepe 2005": "Alonzo TA, Pepe MS. Assessing accuracy of a continuous screening "
    "test in the presence of verification bias. Appl Stat 2005;54:173.",
    "Austin and Steyerberg 2019": "Austin PC, Steyerberg EW. The Integrated Calibration Index "
    "(ICI) and related metrics for quantifying the calibration of logistic regression models. Stat "
    "Med 2019;38:4051.",
    "Bamber 1975": "Bamber D. The area above the ordinal dominance graph and the area below the "
    "receiver operating characteristic graph. J Math Psychol 1975;12:387.",
    "Begg and Greenes 1983": "Begg CB, Greenes RA. Assessment of diagnostic tests when disease "
    "verification is subject to selection bias. Biometrics 1983;39:207.",
    "Blanche et al. 2013": "Blanche P, Dartigues JF, Jacqmin-Gadda H. Estimating and comparing "
    "time-dependent areas under receiver operating characteristic curves for censored event times "
    "with competing risks. Stat Med 2013;32:5381.",
    "Boyd et al. 2013": "Boyd K, Eng KH, Page CD. Area under the precision-recall curve: point "
    "estimates and confidence intervals. Lect Notes Comput Sci 2013;8190:451.",
    "Brier 1950": "Brier GW. Verification of forecasts expressed in terms of probability. Mon "
    "Weather Rev 1950;78:1.",
    "Claeskens et al. 2003": "Claeskens G, Jing BY, Peng L, Zhou W. Empirical likelihood "
    "confidence regions for comparison distributions and ROC curves. Can J Stat 2003;31:173.",
    "Clopper and Pearson 1934": "Clopper CJ, Pearson ES. The use of confidence or fiducial limits "
    "illustrated in the case of the binomial. Biometrika 1934;26:404.",
    "Cox 1958": "Cox DR. Two further applications of a model for binary regression. Biometrika "
    "1958;45:562.",
    "DeLong et al. 1988": "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two "
    "or more correlated receiver operating characteristic curves: a nonparametric approach. "
    "Biometrics 1988;44:837.",
    "Dorfman and Alf 1969": "Dorfman DD, Alf E. Maximum-likelihood estimation of parameters of "
    "signal-detection theory and determination of confidence intervals: rating-method data. J Math "
    "Psychol 1969;6:487.",
    "Efron 1979": "Efron B. Bootstrap methods: another look at the jackknife. Ann Stat 1979;7:1.",
    "Efron 1983": "Efron B. Estimating the error rate of a prediction rule: improvement on "
    "cross-validation. J Am Stat Assoc 1983;78:316.",
    "Firth 1993": "Firth D. Bias reduction of maximum likelihood estimates. Biometrika 1993;80:27.",
    "Koopman 1984": "Koopman PAR. Confidence intervals for the ratio of two binomial proportions. "
    "Biometrics 1984;40:513.",
    "Korn and Graubard 1998": "Korn EL, Graubard BI. Confidence intervals for proportions with "
    "small expected number of positive counts estimated from survey data. Surv Methodol "
    "1998;24:193.",
    "Metz et al. 1998": "Metz CE, Herman BA, Shen JH. Maximum likelihood estimation of receiver "
    "operating characteristic (ROC) curves from continuously-distributed data. Stat Med "
    "1998;17:1033.",
    "Newcombe 2006": "Newcombe RG. Confidence intervals for an effect size measure based on the "
    "Mann-Whitney statistic. Part 2: asymptotic methods and evaluation. Stat Med 2006;25:559.",
    "Obuchowski 1997": "Obuchowski NA. Nonparametric analysis of clustered ROC curve data. "
    "Biometrics 1997;53:567.",
    "Pepe 2003": "Pepe MS. The Statistical Evaluation of Medical Tests for Classification and "
    "Prediction. Oxford University Press; 2003.",
    "Rao and Scott 1992": "Rao JNK, Scott AJ. A simple method for the analysis of clustered binary "
    "data. Biometrics 1992;48:577.",
    "Uno et al. 2007": "Uno H, Cai T, Tian L, Wei LJ. Evaluating prediction rules for t-year "
    "survivors with censored regression models. J Am Stat Assoc 2007;102:527.",
    "Vickers and Elkin 2006": "Vickers AJ, Elkin EB. Decision curve analysis: a novel method for "
    "evaluating prediction models. Med Decis Making 2006;26:565.",
    "Wilson 1927": "Wilson EB. Probable inference, the law of succession, and statistical "
    "inference. J Am Stat Assoc 1927;22:209.",
    "Youden 1950": "Youden WJ. Index for rating diagnostic tests. Cancer 1950;3:32.",
    "Zou and Donner 2008": "Zou GY, Donner A. Construction of confidence limits about effect "
    "measures: a general approach. Stat Med 2008;27:1693.",
}


@lru_cache(maxsize=16)  # the groups of one report mostly have the same paragraph
def cited_in(text: str) -> tuple[str, ...]:
    """The references of a text, in alphabetical order."""
    return tuple(reference for citation, reference in WORKS.items() if citation in text)
